"""Where a face is in an image, and how to cut it out."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from vfoa_ros.model.data.arrays import Floats

Image = NDArray[Any]
"""Rows of 8-bit pixels: blue, green and red unless it is called grey."""

SAME_FACE = 0.4
"""Two detections that are fewer face heights apart than this show one face."""


@dataclass(frozen=True, eq=False)
class Face:
    """A face in pixels, with x to the right and y down."""

    centre: Floats  # (2,)
    extent: Floats  # (2,) width and height
    score: float  # the detector's confidence that this is a face, 0 to 1
    roll: float = 0.0  # radians clockwise
    points: Floats = field(default_factory=lambda: np.zeros((5, 2)))
    """From the detector: eyes, nose tip and mouth corners, each pair from the image's left."""

    @property
    def size(self) -> float:
        """Measure the face by its height, which turning the head changes less than its width."""
        return float(self.extent[1])

    def distance_to(self, other: Face) -> float:
        """Return how far apart two faces are, in face heights."""
        return math.hypot(*(self.centre - other.centre)) / max(self.size, other.size)


def distinct(faces: Iterable[Face]) -> list[Face]:
    """Keep the first detection of each face."""
    kept: list[Face] = []
    for face in faces:
        if all(face.distance_to(other) >= SAME_FACE for other in kept):
            kept.append(face)
    return kept


def cut_out(
    image: Image,
    centre: Floats,
    span: float,
    pixels: int,
    roll: float = 0.0,
    aspect: float = 1.0,
    interpolation: int = cv2.INTER_LINEAR,
) -> Image:
    """Resample the patch around ``centre`` to a square of ``pixels``, undoing a roll.

    The patch is ``span`` high, and ``aspect`` times that wide.
    """
    # Sampling a big face straight down to a few pixels would alias, so average it down instead.
    side = pixels * min(max(round(span / pixels), 1), 4)
    cos, sin = span / side * math.cos(roll), span / side * math.sin(roll)
    axes = np.array([[cos * aspect, -sin], [sin * aspect, cos]])
    to_image = np.column_stack([axes, centre - axes.sum(axis=1) * (side - 1) / 2])
    flags = interpolation | cv2.WARP_INVERSE_MAP
    return resized(cv2.warpAffine(image, to_image, (side, side), flags=flags), pixels, pixels)


def resized(image: Image, width: float, height: float) -> Image:
    """Average an image down to this size."""
    size = max(round(width), 1), max(round(height), 1)
    if size == image.shape[1::-1]:
        return image
    slightly = 1.5 * size[0] > image.shape[1]  # Then interpolating is as good, and far quicker.
    return cv2.resize(image, size, interpolation=cv2.INTER_LINEAR if slightly else cv2.INTER_AREA)


def grey(image: Image) -> Image:
    return cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
