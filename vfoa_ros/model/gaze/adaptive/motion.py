"""The eyes lead the head, so a moving head is read as where it is going."""

import numpy as np

from vfoa_ros.model.arrays import Floats
from vfoa_ros.model.gaze.adaptive.lesson import LONG_MEMORY, Lesson
from vfoa_ros.model.geometry import wrap
from vfoa_ros.model.settings import Settings
from vfoa_ros.model.sight import Rearrangement, Sight, preceding


class Motion:
    """Follows each head's *lag*: its pose minus its running mean, which grows with its speed."""

    def __init__(self) -> None:
        """Start with nobody."""
        self._head = self._lag = np.zeros((2, 1, 0, 1))
        self._tremor = self._seconds = self.jitter = np.zeros((0, 1))

    def rearrange(self, change: Rearrangement) -> None:
        """Follow people who came or went."""
        self._head, self._lag = map(change.per_observer, (self._head, self._lag))
        self._tremor, self._seconds = map(change.per_observer, (self._tremor, self._seconds))
        self.jitter = change.per_observer(self.jitter, np.pi / 2)

    def lag(self, sight: Sight, settings: Settings) -> Floats:
        """Return the lag (2, T, B, 1) in these frames."""
        turn = wrap(sight.head - preceding(self._head, sight.head))
        turn[:, :1] += self._lag
        kept = np.exp(sight.elapsed * (-1 / settings.head_lag))
        lag = _faded_sum(kept, kept * turn)
        self._head, self._lag = sight.head[:, -1:], lag[:, -1:]
        return lag

    def lead_and_calm(self, lag: Floats, settings: Settings) -> tuple[Floats, Floats]:
        """Return what to add to the head's pose, and how far (0 to 1) to trust the result.

        A lag well above the tracker's jitter is carried on. One within it is taken off, which
        leaves the smoothed pose.
        """
        square = lag * lag
        real = square / (square + settings.jitter_gate * self.jitter)
        blur = settings.motion_blur**2
        return lag * ((1 + settings.eye_lead) * real - 1), blur / (blur + square[0] + square[1])

    def learn(self, lesson: Lesson, _settings: Settings) -> None:
        """Measure the jitter's variance, on tilt because heads move least in it."""
        kept = lesson.kept(LONG_MEMORY)
        self._tremor = kept * self._tremor + lesson.seconds * np.abs(lesson.lag[1])
        self._seconds = kept * self._seconds + lesson.seconds
        # The mean size starts at 1 degree. Gaussian noise has pi / 2 times its square as variance.
        self.jitter = np.pi / 2 * ((self._tremor + 1) / (self._seconds + 1)) ** 2


def _faded_sum(kept: Floats, fresh: Floats) -> Floats:
    """Solve x[t] = kept[t] x[t - 1] + fresh[t] in log T array steps, overwriting both."""
    reach = 1
    while reach < len(kept):
        fresh[:, reach:] += kept[reach:] * fresh[:, :-reach]
        kept[reach:] *= kept[:-reach]
        reach *= 2
    return fresh
