"""How eyes and head share the work of a sequence of looks."""

from typing import NamedTuple

import numpy as np

from vfoa_ros.analysis.simulation.looks import NOTHING, Look
from vfoa_ros.analysis.simulation.room import Person
from vfoa_ros.analysis.simulation.sight import View
from vfoa_ros.analysis.simulation.signals import RATE, lagged, wandering
from vfoa_ros.model.data.arrays import Floats, Ints
from vfoa_ros.model.geometry.angles import wrap

FIXATION = 0.7  # Mean seconds before the eyes move on to another spot of the same target.
SHARE_SPREAD = 0.1  # How much the head's share varies from look to look.
LAZINESS = (0.0, 0.35)  # The part of its turn that the head puts off at the start of a look.
SETTLING = 1.2  # Seconds in which it makes up for that.
EYE_RANGE = (35.0, 28.0)  # How far the eyes turn in the head, in pan and in tilt.


class TrueMotion(NamedTuple):
    """A head's true pose and target, a row per tick. Pan is not wrapped."""

    pan: Floats
    tilt: Floats
    target: Ints
    gaze: Floats  # The eyes' pan and tilt, as two columns.


def move_head(
    rng: np.random.Generator, person: Person, looks: list[Look], seen: View, times: Floats
) -> TrueMotion:
    """Turn the head part of the way from the body's front to each gaze point, a little late."""
    starts, targets, directions, body_from, body_to, body_time = map(
        np.array, zip(*looks, strict=True)
    )
    ticks = np.arange(len(times))
    look = starts.searchsorted(ticks, side='right') - 1
    age = (ticks - starts[look]) / RATE
    body = body_to[look] + (body_from - body_to)[look] * np.exp(-age / body_time[look])
    pan, tilt = _gaze(rng, seen, targets[look], directions[look], age)
    laziness = rng.uniform(*LAZINESS, len(looks))[look] * np.exp(-age / SETTLING)

    def follow(axis: int, gaze: Floats, rest: Floats) -> Floats:
        share = rng.normal(person.head_share[axis], SHARE_SPREAD, len(looks)).clip(0.1, 1.0)
        goal = rest + share[look] * (gaze - rest)
        goal += (gaze - goal) * -np.expm1(-age / person.recentring)
        goal += laziness * (goal[np.maximum(starts - 1, 0)][look] - goal)
        goal = goal.clip(gaze - EYE_RANGE[axis], gaze + EYE_RANGE[axis])
        return lagged(goal, person.head_lag) + wandering(rng, times, person.fidget, 0.6)

    return TrueMotion(
        pan=follow(0, body + wrap(pan - body), body),
        tilt=follow(1, tilt, wandering(rng, times, 3.0, 20.0)) + person.posture,
        target=targets[look],
        gaze=np.column_stack([pan, tilt]),
    )


def _gaze(
    rng: np.random.Generator, seen: View, target: Ints, direction: Floats, age: Floats
) -> tuple[Floats, Floats]:
    """The eyes' pan and tilt: from spot to spot on the target, more often near its middle."""
    fixation = np.cumsum((age == 0) | (rng.random(len(age)) < 1 / (FIXATION * RATE)))
    across, up = rng.triangular(-1.0, 0.0, 1.0, (2, fixation[-1] + 1))[:, fixation]
    on = np.arange(len(target)), target
    idle = target == NOTHING
    return (
        np.where(idle, direction[:, 0] + 4.0 * across, seen.pan[on] + seen.half_width[on] * across),
        np.where(idle, direction[:, 1] + 4.0 * up, seen.tilt[on] + seen.half_height[on] * up),
    )
