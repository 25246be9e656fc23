"""The two moments between learning periods that the adaptive parts see. Neither has a time axis."""

from typing import NamedTuple

import numpy as np

from vfoa_ros.model.arrays import Bools, Floats, Ints
from vfoa_ros.model.sight import NEAREST, ROBOT, Sight

LONG_MEMORY = 300.0
"""Seconds in which a person's lasting traits are forgotten, so that no mistake stays for ever."""

ONE_LOOK = 2.5
"""Seconds. Errors repeat themselves for about this long, so that they teach as one."""


class Lesson(NamedTuple):
    """The last frame of a period, which stands for all of it: errors change slowly."""

    seconds: Floats  # (B, 1) since the lesson before; 0 for somebody who was not seen
    looks: Floats  # (B, K) those seconds, shared among the states by belief
    error: Floats  # (2, B, K) the head minus its expected pose, within limits
    head: Floats  # (2, B, 1) smoothed
    lag: Floats  # (2, B, 1) the raw head minus the smoothed one
    position: Floats  # (3, B, 1)

    def kept(self, memory: float) -> Floats:
        """Return the share (B, 1) of old evidence that outlasts this lesson."""
        return np.exp(self.seconds * (-1 / memory))


class Outlook(NamedTuple):
    """The first frame of a period."""

    head: Floats  # (2, B, 1)
    direction: Floats  # (2, B, K)
    distance: Floats  # (B, K)
    extent: Floats  # (2, B, K) half the width and height, in degrees
    visible: Bools  # (B, K)
    kind: Ints  # (B, K)
    robot: Floats  # (B, K) shares 1 among the visible robots, if there are any

    @classmethod
    def of(cls, sight: Sight, frame: int) -> 'Outlook':
        """Take it from one frame of a sight."""
        distance = sight.distance[frame]
        size = sight.size[:, min(frame, sight.size.shape[1] - 1)]
        extent = np.degrees(np.arctan2(size, 2 * distance))
        head, direction = sight.head[:, frame], sight.direction[:, frame]
        visible = distance > NEAREST
        robots = np.where(sight.kind == ROBOT, visible, 0.0)
        robots /= np.maximum(total(robots), 1.0)
        return cls(head, direction, distance, extent, visible, sight.kind, robots)


def total(values: Floats) -> Floats:
    """Add up over the states, keeping their axis."""
    summed: Floats = np.add.reduce(values, axis=-1, keepdims=True)
    return summed
