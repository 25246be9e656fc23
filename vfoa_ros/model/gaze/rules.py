"""Rules that map a head pose straight to a target, with no memory."""

from collections.abc import Callable

import numpy as np

from vfoa_ros.model.arrays import Floats
from vfoa_ros.model.chain import Chain
from vfoa_ros.model.geometry import angle_between, wrap
from vfoa_ros.model.settings import Settings
from vfoa_ros.model.sight import Rearrangement, Sight

SECTOR = 10.0
"""Degrees between the 1998 network's pan outputs. Targets nearer in pan share a sector."""


def cone(sight: Sight, settings: Settings) -> Floats:
    """Choose the target nearest to the head's direction, if one is within the cone."""
    return _nearest(sight, angle_between(sight.head, sight.direction), settings.cone_angle)


def sectors(sight: Sight, _settings: Settings) -> Floats:
    """Let pan choose a sector and tilt a target in it: Stiefelhagen et al. 1998, Table 3."""
    pan_error, tilt_error = np.abs(wrap(sight.head - sight.direction))
    pans = sight.direction[0]
    middle = (_nearest(sight, pan_error, 360.0) * pans).sum(axis=-1, keepdims=True)
    in_sector = np.abs(wrap(pans - middle)) < SECTOR
    return _nearest(sight, np.where(in_sector, tilt_error, np.inf), 360.0)


def _nearest(sight: Sight, distance: Floats, limit: float) -> Floats:
    """Put all belief on the nearest visible target within the limit, or else on unfocused."""
    distance = np.where(sight.visible, distance, np.inf)
    distance[..., -1] = limit
    chosen = distance.argmin(axis=-1)[..., None] == np.arange(distance.shape[-1])
    return np.asarray(chosen, dtype=float)


class Rule:
    """A gaze model that only applies a rule."""

    def __init__(self, rule: Callable[[Sight, Settings], Floats]) -> None:
        """Wrap the rule."""
        self._rule = rule

    def configure(self, settings: Settings) -> None:
        """Use these settings from the next frame on."""
        self._settings = settings

    def rearrange(self, change: Rearrangement) -> None:
        """Do nothing: a rule keeps nothing about anybody."""

    def follow(self, sight: Sight, chain: Chain) -> Floats:
        """Return the rule's choice in each frame."""
        return self._rule(sight, self._settings)
