"""How things look from a point of view: where, how big, and whether they are hidden."""

from typing import NamedTuple

import numpy as np

from vfoa_ros.model.data.arrays import Bools, Floats
from vfoa_ros.model.geometry.angles import pan_tilt, wrap


class View(NamedTuple):
    """Targets as they are seen, in degrees. The last axis of each array is the target."""

    pan: Floats
    tilt: Floats
    half_width: Floats
    half_height: Floats
    distance: Floats

    def at(self, index: int) -> 'View':
        """One moment of a view whose first axis is time."""
        return View(*(column[index] for column in self))


def view(offsets: Floats, sizes: Floats) -> View:
    """See targets of `sizes` (..., targets, 2) at `offsets` (..., targets, 3) from the eyes."""
    pan, tilt = pan_tilt(np.moveaxis(offsets, -1, 0))
    distance = np.linalg.norm(offsets, axis=-1)
    return View(
        pan,
        tilt,
        half_width=np.degrees(np.arctan2(sizes[..., 0] / 2, distance)),
        half_height=np.degrees(np.arctan2(sizes[..., 1] / 2, distance)),
        distance=distance,
    )


def overlapping(seen: View, margin: float = 0.0) -> Bools:
    """Which pairs (..., targets, targets) cover part of each other, or come within `margin`."""

    def apart(centre: Floats, half: Floats) -> Bools:
        gap = np.abs(wrap(centre[..., :, None] - centre[..., None, :]))
        return gap > half[..., :, None] + half[..., None, :] + margin

    separate = apart(seen.pan, seen.half_width) | apart(seen.tilt, seen.half_height)
    touching: Bools = ~separate & ~np.eye(seen.pan.shape[-1], dtype=bool)
    return touching
