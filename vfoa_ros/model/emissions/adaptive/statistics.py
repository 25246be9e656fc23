"""What the adaptive parts see between two learning periods. Nothing here has a time axis."""

from typing import NamedTuple

import numpy as np

from vfoa_ros.model.data.arrays import Bools, Floats, Ints, total
from vfoa_ros.model.geometry.scene_geometry import NEAREST, ROBOT, SceneGeometry, half_angles

LONG_MEMORY = 300.0
"""Seconds in which a person's parameters are forgotten, so that no mistake stays for ever."""

ONE_LOOK = 2.5
"""Seconds. Residuals stay alike for about this long, so they count as one sample."""


class SufficientStatistics(NamedTuple):
    """The last step of a period, which stands for all of it, because residuals change slowly."""

    seconds: Floats  # (B, 1) since the last update; 0 for somebody who was not seen
    occupancy: Floats  # (B, K) those seconds, shared among the states by the posterior
    residual: Floats  # (2, B, K) the head minus its expected pose, within limits
    pose: Floats  # (2, B, 1) smoothed
    lag: Floats  # (2, B, 1) the raw pose minus the smoothed one
    walked: Floats  # (B, 1) metres since the last update

    def decay(self, memory: float) -> Floats:
        """Return the share (B, 1) of older statistics that is left after these seconds."""
        return np.exp(self.seconds * (-1 / memory))


class StepGeometry(NamedTuple):
    """The scene at the first step of a period."""

    pose: Floats  # (2, B, 1)
    direction: Floats  # (2, B, K)
    distance: Floats  # (B, K)
    extent: Floats  # (2, B, K) half the width and height, in degrees
    visible: Bools  # (B, K)
    kind: Ints  # (B, K)
    robot: Floats  # (B, K) shares 1 among the visible robots, if there are any

    @classmethod
    def of(cls, geometry: SceneGeometry, step: int) -> 'StepGeometry':
        """Take one step out of a run."""
        distance = geometry.distance[step]
        extent = half_angles(geometry.size[:, min(step, geometry.size.shape[1] - 1)], distance)
        pose = geometry.heads[step]['pose'].transpose(2, 0, 1)
        visible = distance > NEAREST
        robots = np.where(geometry.kind == ROBOT, visible, 0.0)
        robots /= np.maximum(total(robots), 1.0)
        direction = geometry.direction[:, step]
        return cls(pose, direction, distance, extent, visible, geometry.kind, robots)
