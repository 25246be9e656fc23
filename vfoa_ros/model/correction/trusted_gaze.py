"""How much of a doubtful gaze reaches the network, whose training had no errors as gross."""

import numpy as np

from vfoa_ros.model.data.arrays import total
from vfoa_ros.model.geometry.angles import wrap
from vfoa_ros.model.geometry.scene_geometry import SceneGeometry, half_angles
from vfoa_ros.model.settings import Settings

LEAST_CONFIDENCE = 0.1
"""Below this a camera's gaze can be 25 degrees off."""


def with_trusted_gaze(geometry: SceneGeometry, settings: Settings) -> SceneGeometry:
    """Drop a gaze that is not wanted, and doubt one that would overrule a head on a target.

    There a hardly trusted gaze is dropped. And the eyes' tilt counts by the square of their
    confidence, because a camera reads some people's eyes 20 degrees too high.
    """
    confidence = geometry.heads['gaze_confidence']
    if not np.count_nonzero(confidence):
        return geometry
    pose, heads = geometry.field('pose'), geometry.heads.copy()
    within = np.abs(wrap(geometry.direction - pose)) < half_angles(geometry.size, geometry.distance)
    points_at_one = total(within[0] & within[1] & geometry.visible) > 0
    heads['gaze_confidence'] *= settings.use_gaze & ~(
        points_at_one & (confidence < LEAST_CONFIDENCE)
    )
    tilt = heads['gaze'][..., 1]
    tilt += points_at_one * (1 - confidence**2) * (pose[1] - tilt)
    return geometry._replace(heads=heads)
