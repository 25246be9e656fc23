"""How each person's head follows their gaze, learnt by online Bayesian regression."""

import numpy as np

from vfoa_ros.model.data.arrays import Floats, total
from vfoa_ros.model.emissions.adaptive.statistics import (
    LONG_MEMORY,
    ONE_LOOK,
    StepGeometry,
    SufficientStatistics,
)
from vfoa_ros.model.geometry.reindexing import Reindexing
from vfoa_ros.model.settings import Settings

SHARE_RANGE = (0.3, 1.1)
"""No run of mistakes can teach a pan share outside this."""

READING_TILT = -15.0
"""Degrees. The eyes take more of a look that goes lower than this."""


class PersonParameters:
    """Estimates a bias in pan, one in tilt, and the head's pan share alpha.

    Each is held as a change from its usual value, in information form. Its posterior variance
    widens the spread of the head poses that depend on it.
    """

    def __init__(self) -> None:
        """Start with nobody."""
        self._information = self._information_mean = np.zeros((3, 0, 1))

    def reindex(self, change: Reindexing) -> None:
        """Follow people who came or went."""
        self._information = change.per_observer(self._information)
        self._information_mean = change.per_observer(self._information_mean)

    def head_pose(
        self, scene: StepGeometry, target: Floats, jitter: Floats, settings: Settings
    ) -> tuple[Floats, Floats]:
        """Return the mean and the variance (2, B, K) of the head's pose in each state.

        ``target`` and the mean are angles from the reference. Unfocused gets only its variance.
        """
        pan, tilt = target
        axes = np.array([1.0, settings.tilt_tightness])[:, None, None]
        uncertainty = self._posterior_variance(settings)
        self._estimates = estimates = self._information_mean * uncertainty
        estimates[:2] = np.minimum(
            np.maximum(estimates[:2], -settings.bias_limit), settings.bias_limit
        )
        share = np.minimum(
            np.maximum(settings.head_share + estimates[2], SHARE_RANGE[0]), SHARE_RANGE[1]
        )
        low = np.minimum(scene.direction[1] - READING_TILT, 0.0)
        mean = estimates[:2] + np.array(
            [
                pan * (share + settings.far_head_share / 90 * np.abs(pan)),
                tilt * settings.head_tilt_share - low * settings.low_eye_share,
            ]
        )
        variance = (settings.head_spread * axes) ** 2 + jitter + uncertainty[:2]
        variance = variance + (settings.size_spread * scene.extent) ** 2
        variance[0] += uncertainty[2] * pan * pan
        variance[..., -1] = [
            [settings.unfocused_pan_spread**2],
            [settings.unfocused_tilt_spread**2],
        ]
        self._pan, self._variance = pan, variance
        return mean, variance

    def learn(self, statistics: SufficientStatistics, _settings: Settings) -> None:
        """Count each look's length of residuals as one sample."""
        weight = statistics.occupancy / (ONE_LOOK * self._variance)
        weight[..., -1] = 0.0
        residual, lever = weight * statistics.residual, self._pan
        information = total(np.concatenate([weight, weight[:1] * lever * lever]))
        correction = total(np.concatenate([residual, residual[:1] * lever]))
        decay = statistics.decay(LONG_MEMORY)
        self._information = decay * self._information + information
        self._information_mean = (
            decay * self._information_mean + correction + information * self._estimates
        )

    def _posterior_variance(self, settings: Settings) -> Floats:
        """Return each parameter's posterior variance (3, B, 1)."""
        bias = settings.bias_doubt
        usual = np.array([bias, bias * settings.tilt_bias_ratio, settings.head_share_doubt]) ** 2
        before = usual[:, None, None]
        uncertainty: Floats = before / (1 + before * self._information)
        return uncertainty
