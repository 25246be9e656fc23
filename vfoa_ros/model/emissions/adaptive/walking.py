"""How far each person walks, as opposed to swaying on the spot."""

import numpy as np

from vfoa_ros.model.data.arrays import Floats
from vfoa_ros.model.geometry.reindexing import Reindexing

SWAY = 0.25
"""Metres that a head moves without its owner walking."""


class Odometer:
    """Keeps a spot on the floor within ``SWAY`` of each person, and measures how far it moves."""

    def __init__(self) -> None:
        """Start with nobody."""
        self._spot = np.zeros((2, 0, 1))

    def reindex(self, change: Reindexing) -> None:
        """Follow people who came or went."""
        self._spot = change.per_observer(self._spot, np.nan)

    def walk_to(self, place: Floats) -> Floats:
        """Return the metres (B, 1) walked to these places (2, B, 1) since the last call."""
        offset = np.where(np.isnan(self._spot), 0.0, place - self._spot)
        length = np.hypot(*offset)
        self._spot = place - offset * (SWAY / np.maximum(length, SWAY))
        walked: Floats = np.maximum(length - SWAY, 0.0)
        return walked
