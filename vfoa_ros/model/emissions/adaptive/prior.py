"""How likely each state is before the head is seen: the prior pi."""

import numpy as np

from vfoa_ros.model.data.arrays import Floats
from vfoa_ros.model.emissions.adaptive.statistics import StepGeometry, SufficientStatistics, total
from vfoa_ros.model.geometry.reindexing import Reindexing
from vfoa_ros.model.settings import Settings

SWAY = 0.25
"""Metres that a head moves without its owner walking."""

WALKING_MEMORY = 1.0
"""Metres of walking in which past looks are forgotten."""

_TINY = 1e-12


def within_view(aside: Floats) -> Floats:
    """Weigh angles from the body's front, from 1 ahead to 0.14 behind."""
    return np.exp(aside * aside * (-0.5 / 90.0**2))


class StatePrior:
    """Starts from what is near, large and ahead, and adds the time spent looking at each state."""

    def __init__(self) -> None:
        """Start with nobody."""
        self._looks = np.zeros((0, 1))
        self._unfocused = self._seconds = np.zeros((0, 1))
        self._spot = np.zeros((2, 0, 1))

    def reindex(self, change: Reindexing) -> None:
        """Follow people and targets that came or went."""
        self._looks = change.per_state(self._looks)
        self._unfocused, self._seconds = map(change.per_observer, (self._unfocused, self._seconds))
        self._spot = change.per_observer(self._spot, np.nan)

    def shares(self, scene: StepGeometry, aside: Floats, settings: Settings) -> Floats:
        """Return each target's share (B, K) of the looks at targets."""
        appeal = (scene.extent[0] * scene.extent[1]) ** settings.size_appeal
        appeal *= within_view(aside) / np.hypot(scene.distance, settings.near_distance)
        by_kind = np.array([1.0, settings.person_appeal, settings.robot_appeal])
        appeal *= by_kind[scene.kind] * scene.visible
        seconds = appeal * (settings.prior_seconds / (total(appeal) + _TINY))
        seconds += self._looks * scene.visible
        shares: Floats = seconds / (total(seconds) + _TINY)
        return shares

    def with_unfocused(self, shares: Floats, settings: Settings) -> Floats:
        """Return the prior (B, K) over all states."""
        usual = settings.unfocused_share * settings.prior_seconds
        unfocused = (usual + self._unfocused) / (settings.prior_seconds + self._seconds)
        prior = shares * (1 - unfocused)
        prior[:, -1:] = 1 - total(prior)
        return prior

    def learn(self, statistics: SufficientStatistics, settings: Settings) -> None:
        """Count looks. Old ones fade with time, and with walking, which changes what matters."""
        walked = self._walk_to(statistics.position[:2])
        fading = statistics.seconds / -settings.look_memory - walked / WALKING_MEMORY
        self._looks = np.exp(fading) * self._looks + statistics.occupancy
        decay = np.exp(fading * (settings.look_memory / settings.unfocused_memory))
        self._unfocused = decay * self._unfocused + statistics.occupancy[:, -1:]
        self._seconds = decay * self._seconds + statistics.seconds

    def _walk_to(self, place: Floats) -> Floats:
        """Keep each person's spot within ``SWAY`` of them, and return how far it had to move."""
        offset = np.where(np.isnan(self._spot), 0.0, place - self._spot)
        length = np.hypot(*offset)
        self._spot = place - offset * (SWAY / np.maximum(length, SWAY))
        walked: Floats = np.maximum(length - SWAY, 0.0)
        return walked
