"""Three rules for a head with no gaze, which the network follows nearly always, but not always.

A head that has rested on the middle of one target is on it. A head that has turned away from a
lone target, and is unfocused, does not return to it before it has turned some of the way back.
And a head that points at one target is hardly ever on another that is far aside.
"""

import numpy as np

from vfoa_ros.model.correction.features import HeadAim
from vfoa_ros.model.data.arrays import Bools, Floats, total
from vfoa_ros.model.geometry.reindexing import Reindexing
from vfoa_ros.model.inference.recurrence import recur

MIDDLE = 4.0
"""Degrees from a target's centre within which a head is on its middle."""

REST_TIME, REST_SHARE = 1.1, 0.72
"""A head rests where it has been for this share of about this many seconds. That takes 1.4 s."""

FACING, TURNED_AWAY, COMING_BACK = 10.0, 18.0, 10.0
"""Degrees: the first two from a target's centre, and the last from the furthest turn since."""

FAR_ASIDE = 28.0
"""Degrees from the head's direction to a target's edge, beyond which that target is far aside."""

ALONE = 50.0
"""Degrees from the head with no second target. Among many, the eyes do return without the head."""

_NEVER_FACED = 500.0  # Stands for the furthest turn: any angle is far back from it.


def far_aside(aim: HeadAim) -> Floats:
    """Return a penalty (T, B, K) on the logits of far targets, where the head points at one."""
    past_edge = np.maximum(np.abs(aim.miss[:, 0]) - aim.extent, 0.0)
    gap = np.where(aim.applies, np.hypot(past_edge[0], past_edge[1]), _NEVER_FACED)
    points_at_one = total(gap == 0) > 0
    penalty: Floats = np.maximum(gap - FAR_ASIDE, 0.0) * (aim.applies & points_at_one) / 3
    return penalty


class CommonSense:
    """Remembers for each target how long the head has rested on it, and how far it has left it."""

    def __init__(self) -> None:
        """Start with nobody."""
        self._rest = self._furthest = np.zeros((0, 1))

    def reindex(self, change: Reindexing) -> None:
        """Follow people and targets that came or went."""
        self._rest = change.per_state(self._rest)
        self._furthest = change.per_state(self._furthest, _NEVER_FACED)

    def follow(self, aim: HeadAim, elapsed: Floats) -> tuple[Bools, Bools]:
        """Return where (T, B, K) the head rests on a target, and where it has turned away."""
        angles = np.where(aim.applies, np.hypot(aim.miss[0], aim.miss[1]), _NEVER_FACED)
        smooth = angles[1]
        resting = self._rests(np.minimum(angles[0], smooth), elapsed)
        away = self._turned_away(smooth, elapsed > 0) & (smooth < ALONE)
        if np.count_nonzero(resting) or np.count_nonzero(away):
            within = np.abs(aim.miss[:, 1]) < aim.extent + MIDDLE
            near = within[0] & within[1] & aim.applies
            resting &= total(resting | near) == 1
            away &= (total(smooth < ALONE) == 1) & ~near
        return resting, away

    def _rests(self, angle: Floats, elapsed: Floats) -> Bools:
        decay = np.exp(elapsed / -REST_TIME)
        # One pose is no rest, even if it is the first and stands for all the past.
        fresh = np.minimum(1 - decay, REST_SHARE / 2) * (angle < MIDDLE)
        rest = recur(decay, fresh, self._rest)
        self._rest = rest[-1]
        resting: Bools = rest > REST_SHARE
        return resting

    def _turned_away(self, angle: Floats, seen: Bools) -> Bools:
        # Each facing step lifts all later ones, which makes a running maximum start afresh there.
        lift = np.add.accumulate((angle < FACING) & seen, dtype=float) * (2 * _NEVER_FACED)
        furthest = np.maximum(np.maximum.accumulate(angle * seen + lift), self._furthest) - lift
        self._furthest = furthest[-1]
        away: Bools = angle > np.maximum(furthest - COMING_BACK, TURNED_AWAY)
        return away
