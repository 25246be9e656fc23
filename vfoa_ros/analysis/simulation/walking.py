"""Where each person's head is over time."""

import itertools
from typing import NamedTuple

import numpy as np

from vfoa_ros.analysis.simulation.room import Person
from vfoa_ros.analysis.simulation.signals import lagged, wandering
from vfoa_ros.model.data.arrays import Floats

SWAY = (0.025, 0.025, 0.008)  # Metres: nobody keeps quite still.


class Path(NamedTuple):
    """A person's movement, a row per tick."""

    position: Floats
    heading: Floats  # The direction of walking; NaN while standing or sitting.


def walk(rng: np.random.Generator, person: Person, times: Floats) -> Path:
    """Pause at each of the person's stops in turn, there and back, and sway a little."""
    moments, places = _timetable(rng, person, times)
    exact = np.stack([np.interp(times, moments, axis) for axis in places.T], axis=1)
    dx, dy, _ = np.gradient(exact, axis=0).T
    heading = np.where(np.hypot(dx, dy) > 1e-6, np.degrees(np.arctan2(dy, dx)), np.nan)
    position = [
        lagged(axis, 0.3) + wandering(rng, times, sway, 3.0)
        for axis, sway in zip(exact.T, SWAY, strict=True)
    ]
    return Path(np.stack(position, axis=1), heading)


def _timetable(rng: np.random.Generator, person: Person, times: Floats) -> tuple[Floats, Floats]:
    route = itertools.cycle(np.array(person.stops + person.stops[-2:0:-1]))
    speed = rng.uniform(*person.speed)
    moments, places = [times[0]], [next(route)]
    while moments[-1] < times[-1]:
        here, there = places[-1], next(route)
        leaves = moments[-1] + rng.uniform(*person.pause)
        moments += [leaves, leaves + np.linalg.norm(there - here) / speed + 1e-3]
        places += [here, there]
    return np.array(moments), np.array(places)
