"""The eyes lead the head, so a moving head is read as where it is going."""

import numpy as np

from vfoa_ros.model.data.arrays import Floats
from vfoa_ros.model.emissions.adaptive.statistics import LONG_MEMORY, SufficientStatistics
from vfoa_ros.model.geometry.angles import wrap
from vfoa_ros.model.geometry.reindexing import Reindexing
from vfoa_ros.model.geometry.scene_geometry import preceding
from vfoa_ros.model.inference.recurrence import recur
from vfoa_ros.model.settings import Settings


class Motion:
    """Follows each head's *lag*: its pose minus its running mean, which grows with its speed."""

    def __init__(self) -> None:
        """Start with nobody."""
        self._pose = self._lag = np.zeros((2, 1, 0, 1))
        self._tremor = self._seconds = self.jitter = np.zeros((0, 1))

    def reindex(self, change: Reindexing) -> None:
        """Follow people who came or went."""
        self._pose, self._lag = map(change.per_observer, (self._pose, self._lag))
        self._tremor, self._seconds = map(change.per_observer, (self._tremor, self._seconds))
        self.jitter = change.per_observer(self.jitter, np.pi / 2)

    def lag(self, pose: Floats, elapsed: Floats, settings: Settings) -> Floats:
        """Return the lag (2, T, B, 1) in these steps."""
        turn = wrap(pose - preceding(self._pose, pose))
        decay = np.exp(elapsed * (-1 / settings.head_lag))
        fresh = (decay * turn).swapaxes(0, 1)
        lag = recur(decay[:, None], fresh, self._lag[:, 0]).swapaxes(0, 1)
        self._pose, self._lag = pose[:, -1:], lag[:, -1:]
        return lag

    def lead_and_confidence(self, lag: Floats, settings: Settings) -> tuple[Floats, Floats]:
        """Return what to add to the head's pose, and how far (0 to 1) to trust the result.

        A lag well above the tracker's jitter is a real turn, and the eyes are further along it. A
        smaller one is noise and is taken off, which leaves the smoothed pose.
        """
        square = lag * lag
        real = square / (square + settings.jitter_gate * self.jitter)
        blur = settings.motion_blur**2
        return lag * ((1 + settings.eye_lead) * real - 1), blur / (blur + square[0] + square[1])

    def learn(self, statistics: SufficientStatistics, _settings: Settings) -> None:
        """Measure the jitter's variance, on tilt because heads move least in it."""
        decay = statistics.decay(LONG_MEMORY)
        self._tremor = decay * self._tremor + statistics.seconds * np.abs(statistics.lag[1])
        self._seconds = decay * self._seconds + statistics.seconds
        # The mean size starts at 1 degree. Gaussian noise has pi / 2 times its square as variance.
        self.jitter = np.pi / 2 * ((self._tremor + 1) / (self._seconds + 1)) ** 2
