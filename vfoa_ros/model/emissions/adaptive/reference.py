"""Where each person's body points: the 2012 paper's reference R, which no tracker reports."""

import numpy as np

from vfoa_ros.model.data.arrays import Floats, total
from vfoa_ros.model.emissions.adaptive.prior import within_view
from vfoa_ros.model.emissions.adaptive.statistics import (
    LONG_MEMORY,
    ONE_LOOK,
    StepGeometry,
    SufficientStatistics,
)
from vfoa_ros.model.geometry.angles import wrap
from vfoa_ros.model.geometry.reindexing import Reindexing
from vfoa_ros.model.settings import Settings

BODY_TURN = 0.5
"""Seconds in which the body comes round to a head that is turned too far."""

ROBOT_PULL = 0.1
"""Whoever talks with a robot keeps facing it a little, wherever they look."""


def drawn_by_scene(
    scene: StepGeometry, aside: Floats, shares: Floats, settings: Settings
) -> Floats:
    """Return the step (2, B, 1) from the body to the reference, given the targets' angles aside.

    People face what they look at, so when a head is turned to one side of all the targets, the
    targets say more about the body than the head does.
    """
    step = total(shares * aside)
    step[0] = settings.scene_pull * step[0] + ROBOT_PULL * _to_robot(scene, aside[0])
    step[1] = settings.scene_tilt_pull * step[1] + settings.reference_lift
    return step


def _to_robot(scene: StepGeometry, aside: Floats) -> Floats:
    """Return the pan towards the robots, less for one that is far aside, and 0 with none."""
    return total(scene.robot * within_view(aside) * aside)


class Reference:
    """A running mean of the head's pose, as in the paper, that the neck and the misses correct."""

    def __init__(self) -> None:
        """Start with nobody."""
        self._pan = self._pan_seconds = self._tilt_sum = self._tilt_seconds = np.zeros((0, 1))

    def reindex(self, change: Reindexing) -> None:
        """Follow people who came or went."""
        self._pan = change.per_observer(self._pan, np.nan)
        self._pan_seconds = change.per_observer(self._pan_seconds)
        self._tilt_sum = change.per_observer(self._tilt_sum)
        self._tilt_seconds = change.per_observer(self._tilt_seconds)

    def body(self, scene: StepGeometry, settings: Settings) -> Floats:
        """Return its pan and tilt (2, B, 1). A newcomer's lies between their head and a robot."""
        if (new := np.isnan(self._pan)).any():
            to_robot = _to_robot(scene, wrap(scene.direction[0] - scene.pose[0]))
            self._pan = np.where(new, scene.pose[0] + to_robot / 2, self._pan)
            self._pan_seconds = np.where(new, ONE_LOOK, self._pan_seconds)
        return np.array([self._pan, self._tilt_sum / (self._tilt_seconds + ONE_LOOK)])

    def learn(self, statistics: SufficientStatistics, settings: Settings) -> None:
        """Move towards the head."""
        pan, tilt = statistics.pose
        self._pan_seconds = (
            statistics.decay(settings.short_memory) * self._pan_seconds + statistics.seconds
        )
        twist = wrap(pan - self._pan) * (1 - statistics.seconds / self._pan_seconds)
        too_far = twist - np.minimum(np.maximum(twist, -settings.neck_range), settings.neck_range)
        twist -= too_far * (1 - statistics.decay(BODY_TURN))
        twist *= np.exp(statistics.walked * -settings.walking_turn)
        # A head that keeps missing its target's expected pose has a body on the side of the miss.
        # This also holds the reference still during a stare, which would draw the mean along.
        miss = total(statistics.occupancy[:, :-1] * statistics.residual[0, :, :-1])
        self._pan = pan - twist + settings.miss_pull * miss
        decay = statistics.decay(LONG_MEMORY)
        self._tilt_sum = decay * self._tilt_sum + statistics.seconds * tilt
        self._tilt_seconds = decay * self._tilt_seconds + statistics.seconds
