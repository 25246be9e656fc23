"""Directions as pan and tilt in degrees, and their vector and quaternion forms."""

import math

import numpy as np

from vfoa_ros.model.data.arrays import Floats


def wrap(degrees: Floats) -> Floats:
    """Return the same angles between -180 and 180."""
    wrapped: Floats = degrees - 360.0 * np.rint(degrees / 360.0)
    return wrapped


def pan_tilt(vectors: Floats) -> Floats:
    """Turn vectors (3, ...) into directions (2, ...)."""
    x, y, z = vectors
    return np.degrees([np.arctan2(y, x), np.arctan2(z, np.hypot(x, y))])


def unit_vectors(directions: Floats) -> Floats:
    """Turn directions (2, ...) into unit vectors (3, ...)."""
    pan, tilt = np.radians(directions)
    return np.array([np.cos(pan) * np.cos(tilt), np.sin(pan) * np.cos(tilt), np.sin(tilt)])


def angle_between(first: Floats, second: Floats) -> Floats:
    """Return the angle on the sphere between directions (2, ...), in degrees."""
    cosine = (unit_vectors(first) * unit_vectors(second)).sum(axis=0)
    angle: Floats = np.degrees(np.arccos(cosine.clip(-1.0, 1.0)))
    return angle


def quaternion(pan: float, tilt: float) -> tuple[float, float, float, float]:
    """Return x, y, z, w of an upright head that faces this way."""
    yaw, pitch = math.radians(pan) / 2, math.radians(-tilt) / 2
    return (
        -math.sin(yaw) * math.sin(pitch),
        math.cos(yaw) * math.sin(pitch),
        math.sin(yaw) * math.cos(pitch),
        math.cos(yaw) * math.cos(pitch),
    )
