"""How likely each state is before the head is seen: the prior pi."""

import numpy as np

from vfoa_ros.model.data.arrays import Bools, Floats, total
from vfoa_ros.model.emissions.adaptive.statistics import StepGeometry, SufficientStatistics
from vfoa_ros.model.geometry.reindexing import Reindexing
from vfoa_ros.model.settings import Settings

WALKING_MEMORY = 1.0
"""Metres of walking in which past looks are forgotten."""

_TINY = 1e-12


def within_view(aside: Floats) -> Floats:
    """Weigh angles from the body's front, from 1 ahead to 0.14 behind."""
    return np.exp(aside * aside * (-0.5 / 90.0**2))


def appeal_of(scene: StepGeometry, aside: Floats, settings: Settings) -> Floats:
    """Return how much each target (B, K) draws looks: 1 for a near object, 20 degrees wide."""
    appeal: Floats = (scene.extent[0] * scene.extent[1] / 100) ** settings.size_appeal
    appeal *= within_view(aside) / np.hypot(scene.distance / settings.near_distance, 1.0)
    by_kind = np.array([1.0, settings.person_appeal, settings.robot_appeal])
    appeal *= by_kind[scene.kind] * scene.visible
    return appeal


class StatePrior:
    """Starts from what is near, large and ahead, and adds the time spent looking at each state."""

    def __init__(self) -> None:
        """Start with nobody."""
        self._looks = np.zeros((0, 1))
        self._unfocused = self._seconds = np.zeros((0, 1))

    def reindex(self, change: Reindexing) -> None:
        """Follow people and targets that came or went."""
        self._looks = change.per_state(self._looks)
        self._unfocused, self._seconds = map(change.per_observer, (self._unfocused, self._seconds))

    def shares(self, appeal: Floats, visible: Bools, settings: Settings) -> Floats:
        """Return each target's share (B, K) of the looks at targets."""
        seconds = appeal * (settings.prior_seconds / (total(appeal) + _TINY))
        seconds += self._looks * visible
        shares: Floats = seconds / (total(seconds) + _TINY)
        return shares

    def with_unfocused(self, shares: Floats, appeal: Floats, settings: Settings) -> Floats:
        """Return the prior (B, K) over all states. The less the scene offers, the more is left."""
        background = settings.background_appeal / (
            settings.background_appeal + total(appeal) + _TINY
        )
        usual = settings.unfocused_share + (1 - settings.unfocused_share) * background
        seconds = usual * settings.prior_seconds + self._unfocused
        prior = shares * (1 - seconds / (settings.prior_seconds + self._seconds))
        prior[:, -1:] = 1 - total(prior)
        return prior

    def learn(self, statistics: SufficientStatistics, settings: Settings) -> None:
        """Count looks. Old ones fade with time, and with walking, which changes what matters."""
        fading = statistics.seconds / -settings.look_memory - statistics.walked / WALKING_MEMORY
        self._looks = np.exp(fading) * self._looks + statistics.occupancy
        decay = np.exp(fading * (settings.look_memory / settings.unfocused_memory))
        self._unfocused = decay * self._unfocused + statistics.occupancy[:, -1:]
        self._seconds = decay * self._seconds + statistics.seconds
