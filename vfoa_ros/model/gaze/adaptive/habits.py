"""How each person's head follows their gaze, learnt by online Bayesian regression."""

import numpy as np

from vfoa_ros.model.arrays import Floats
from vfoa_ros.model.gaze.adaptive.lesson import LONG_MEMORY, ONE_LOOK, Lesson, Outlook, total
from vfoa_ros.model.settings import Settings
from vfoa_ros.model.sight import Rearrangement

SHARE_RANGE = (0.3, 1.1)
"""No run of mistakes can teach a pan share outside this."""

READING_TILT = -15.0
"""Degrees. The eyes take more of a look that goes lower than this."""


class Habits:
    """Estimates three traits: a bias in pan, one in tilt, and the head's pan share alpha.

    Each is held as a change from its usual value. Doubt about a trait widens the spread of the
    head poses that depend on it, until evidence has removed the doubt.
    """

    def __init__(self) -> None:
        """Start with nobody."""
        self._information = self._evidence = np.zeros((3, 0, 1))

    def rearrange(self, change: Rearrangement) -> None:
        """Follow people who came or went."""
        self._information = change.per_observer(self._information)
        self._evidence = change.per_observer(self._evidence)

    def head_pose(
        self, outlook: Outlook, target: Floats, jitter: Floats, settings: Settings
    ) -> tuple[Floats, Floats]:
        """Return the mean and the variance (2, B, K) of the head's pose in each state.

        ``target`` and the mean are angles from the reference. Unfocused gets only its variance.
        """
        pan, tilt = target
        axes = np.array([1.0, settings.tilt_tightness])[:, None, None]
        doubt = self._doubt(settings)
        self._traits = traits = self._evidence * doubt
        share = np.minimum(
            np.maximum(settings.head_share + traits[2], SHARE_RANGE[0]), SHARE_RANGE[1]
        )
        low = np.minimum(outlook.direction[1] - READING_TILT, 0.0)
        mean = traits[:2] + np.array(
            [
                pan * (share + settings.far_head_share / 90 * np.abs(pan)),
                tilt * settings.head_tilt_share - low * settings.low_eye_share,
            ]
        )
        variance = (settings.head_spread * axes) ** 2 + jitter + doubt[:2]
        variance = variance + (settings.size_spread * outlook.extent) ** 2
        variance[0] += doubt[2] * pan * pan
        variance[..., -1] = [[settings.neck_range**2], [settings.unfocused_tilt_spread**2]]
        self._pan, self._variance = pan, variance
        return mean, variance

    def learn(self, lesson: Lesson, _settings: Settings) -> None:
        """Count each look's length of errors as one observation."""
        weight = lesson.looks / (ONE_LOOK * self._variance)
        weight[..., -1] = 0.0
        miss, lever = weight * lesson.error, self._pan
        information = total(np.concatenate([weight, weight[:1] * lever * lever]))
        correction = total(np.concatenate([miss, miss[:1] * lever]))
        kept = lesson.kept(LONG_MEMORY)
        self._information = kept * self._information + information
        self._evidence = kept * self._evidence + correction + information * self._traits

    def _doubt(self, settings: Settings) -> Floats:
        """Return each trait's variance (3, B, 1)."""
        bias = settings.bias_doubt
        usual = np.array([bias, bias * settings.tilt_tightness, settings.head_share_doubt]) ** 2
        before = usual[:, None, None]
        doubt: Floats = before / (1 + before * self._information)
        return doubt
