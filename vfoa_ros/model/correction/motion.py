"""What the network is told of a head's recent motion."""

from typing import NamedTuple

import numpy as np

from vfoa_ros.model.data.arrays import Floats
from vfoa_ros.model.data.time import SECOND
from vfoa_ros.model.geometry.angles import wrap
from vfoa_ros.model.geometry.reindexing import Reindexing
from vfoa_ros.model.geometry.scene_geometry import FOR_EVER, SceneGeometry, preceding
from vfoa_ros.model.inference.recurrence import recur

MEAN_TIMES = np.array([0.12, 0.4, 1.5, 6.0, 25.0])[:, None, None, None]
"""Seconds over which the running means of a head's pan, tilt, x and y are taken."""


class HeadMotion(NamedTuple):
    """Each lag is a value minus its running mean, with an entry for each of ``MEAN_TIMES``."""

    pose_lag: Floats  # (times, 2, T, B, 1) degrees
    position_lag: Floats  # (times, 2, T, B, 1) metres along x and y
    age: Floats  # (T, B, 1) seconds since the person was first seen


class RunningMeans:
    """Follows each head's pose and its place on the floor."""

    def __init__(self) -> None:
        """Start with nobody."""
        self._last = np.zeros((4, 1, 0, 1))
        self._lag = np.zeros((len(MEAN_TIMES), 4, 0, 1))
        self._first_seen = np.zeros((0, 1))

    def reindex(self, change: Reindexing) -> None:
        """Follow people who came or went."""
        self._last, self._lag = map(change.per_observer, (self._last, self._lag))
        self._first_seen = change.per_observer(self._first_seen)

    def follow(self, geometry: SceneGeometry, pose: Floats) -> HeadMotion:
        """Take in these steps."""
        now, elapsed = geometry.time / SECOND, geometry.elapsed
        first_seen = np.maximum.accumulate(np.where(elapsed < FOR_EVER, self._first_seen, now))
        self._first_seen, age = first_seen[-1], now - first_seen
        values = np.concatenate([pose, geometry.field('position')[:2]])
        change = values - preceding(self._last, values)
        change[0] = wrap(change[0])
        # While a person is new, a slow mean is the plain mean of all their poses so far.
        rate = np.maximum(1 / MEAN_TIMES, 1 / (age + 0.1)[:, None, None])
        decay = np.exp(-rate * elapsed[:, None, None])
        lag = recur(decay, decay * change.swapaxes(0, 1)[:, None], self._lag)
        self._last, self._lag = values[:, -1:], lag[-1]
        lag = lag.transpose(1, 2, 0, 3, 4)
        return HeadMotion(lag[:, :2], lag[:, 2:], age)
