"""Rooms of every kind, so that a model cannot be fitted to just one."""

import math
from dataclasses import replace

import numpy as np

from vfoa_ros.analysis.simulation.room import HEAD_SIZE, Person, Point, Room, Sensor, Thing
from vfoa_ros.analysis.simulation.scenarios import ROBOT_SIZE, somebody
from vfoa_ros.analysis.simulation.sight import overlapping, view
from vfoa_ros.model.data.arrays import Floats

DISTANCE = (0.4, 8.0)
WIDTH = (0.12, 4.0)
APPARENT_WIDTH = (0.09, 0.9)  # Width over distance: 5 to 50 degrees.
HEIGHT_ABOVE_FLOOR = (0.3, 2.8)
WIDEST = 30.0  # Half the angle that one target may fill.
GAP = 5.0  # Degrees between the edges of two targets, from wherever somebody stops.
ELBOW_ROOM = 0.7  # Metres between two people.


def random_room(rng: np.random.Generator) -> Room:
    """1 to 4 people, who sit, stand or walk, and 2 to 12 things, none hidden behind another."""
    head_count, thing_count = int(rng.integers(1, 5)), int(rng.integers(2, 13))
    with_robot = rng.random() < 0.5
    things = None
    while things is None:
        front = rng.uniform(-180.0, 180.0)
        people = _people(rng, head_count, front)
        things = _things(rng, thing_count, people, front, with_robot)
    talkers = [person.name for person in people if head_count > 1] + ['robot'] * with_robot
    return Room(
        things,
        people,
        random_sensor(rng),
        unfocused_share=rng.triangular(0.02, 0.02, 0.35),
        dwell=log_uniform(rng, 0.9, 3.0),
        talkers=tuple(talkers),
        mentions=rng.uniform(0.0, 4.0) if talkers else 0.0,
    )


def log_uniform(rng: np.random.Generator, low: float, high: float) -> float:
    return math.exp(rng.uniform(math.log(low), math.log(high)))


def _towards(origin: Point, pan: float, distance: float, height: float) -> Point:
    x, y = distance * math.cos(math.radians(pan)), distance * math.sin(math.radians(pan))
    return round(origin[0] + x, 2), round(origin[1] + y, 2), round(height, 2)


def random_sensor(rng: np.random.Generator) -> Sensor:
    error = rng.uniform(0.15, 1.0)  # From motion capture to a small face in a poor camera.
    bias, drift, jitter = error * rng.uniform(0.6, 1.2, 3) * (4.0, 3.5, 3.0)
    return Sensor(
        rate=log_uniform(rng, 5.0, 30.0),
        unevenness=rng.uniform(0.0, 0.25),
        dropped=rng.uniform(0.0, 0.12),
        losses=rng.uniform(0.0, 1.5),
        bias=bias,
        drift=drift,
        jitter=jitter,
        position_jitter=0.025 * error,
    )


def _people(rng: np.random.Generator, count: int, front: float) -> tuple[Person, ...]:
    """A loose arc of people, all turned roughly to its middle and to the room's `front`."""
    seated_share = rng.choice([0.0, 0.0, 0.5, 1.0])
    while True:
        people = tuple(
            _person(rng, f'person_{number + 1}', front, seated=rng.random() < seated_share)
            for number in range(count)
        )
        if all(_apart(one, other) for one in people for other in people if one is not other):
            return people


def _person(rng: np.random.Generator, name: str, front: float, seated: bool) -> Person:
    height = rng.uniform(1.1, 1.3) if seated else rng.uniform(1.45, 1.8)
    around = rng.uniform(-85.0, 85.0)
    stops = [_towards((0.0, 0.0, 0.0), front + 180.0 + around, rng.uniform(0.6, 1.8), height)]
    if not seated and rng.random() < 0.3:
        for _ in range(rng.integers(1, 3)):
            stops.append(_towards(stops[-1], rng.uniform(0, 360), rng.uniform(0.8, 2.5), height))
    person = somebody(rng, name, tuple(stops), facing=front + rng.normal(0.5 * around, 10.0))
    swivel = rng.uniform(5.0, 35.0) if seated else 180.0
    return replace(person, swivel=swivel, pull=rng.lognormal(0.2, 0.7))


def _trodden(person: Person) -> Floats:
    """Points all along a person's route."""
    stops = np.array(person.stops)
    return np.concatenate([stops, np.linspace(stops[:-1], stops[1:], 12).reshape(-1, 3)])


def _apart(one: Person, other: Person) -> bool:
    gaps = _trodden(one)[:, None, :2] - _trodden(other)[:, :2]
    return bool(np.linalg.norm(gaps, axis=-1).min() > ELBOW_ROOM)


def _things(
    rng: np.random.Generator, count: int, people: tuple[Person, ...], front: float, with_robot: bool
) -> tuple[Thing, ...] | None:
    """Furnish the room, or give up if these people leave no space."""
    floor = _Floor(people)
    size_appeal = rng.uniform(0.0, 0.7)  # In some rooms what looks big draws the looks.
    if floor.somebody_is_hidden():
        return None
    for _ in range(40 * count):
        owner = people[rng.integers(len(people))]
        eyes = owner.stops[rng.integers(len(owner.stops))]
        if with_robot and not floor.things:
            thing = _robot(rng, eyes, front)
        else:
            thing = _object(rng, f'object_{len(floor.things) + 1 - with_robot}', eyes, front)
        if floor.has_space_for(thing):
            looks_big = math.sqrt(math.prod(thing.size)) / math.dist(eyes, thing.position) / 0.25
            floor.things.append(replace(thing, pull=thing.pull * looks_big**size_appeal))
        if len(floor.things) == count:
            return tuple(floor.things)
    return None


def _robot(rng: np.random.Generator, eyes: Point, front: float) -> Thing:
    place = _towards(eyes, rng.normal(front, 20.0), rng.uniform(0.7, 2.8), rng.uniform(0.6, 1.5))
    return Thing('robot', place, ROBOT_SIZE, rng.lognormal(0.9, 0.8), kind='robot')


def _object(rng: np.random.Generator, name: str, eyes: Point, front: float) -> Thing:
    distance = log_uniform(rng, *DISTANCE)
    pan = rng.uniform(0.0, 360.0) if rng.random() < 0.08 else rng.normal(front, 50.0)
    tilt = math.radians(np.clip(rng.normal(-8.0, 18.0), -50.0, 30.0))
    height = float(np.clip(eyes[2] + distance * math.sin(tilt), *HEIGHT_ABOVE_FLOOR))
    width = float(np.clip(distance * log_uniform(rng, *APPARENT_WIDTH), *WIDTH))
    size = round(width, 2), round(min(width * log_uniform(rng, 0.5, 1.5), 2 * height), 2)
    place = _towards(eyes, pan, distance * math.cos(tilt), height)
    return Thing(name, place, size, rng.lognormal(0.0, 1.0))


class _Floor:
    """The things placed so far, as seen from each stop of each person."""

    def __init__(self, people: tuple[Person, ...]) -> None:
        self.things: list[Thing] = []
        self._trodden = np.concatenate([_trodden(person) for person in people])
        self._eyes = np.array([stop for person in people for stop in person.stops])
        self._others = np.array(
            [
                [other.stops[0] for other in people if other is not person]
                for person in people
                for _ in person.stops
            ]
        ).reshape(len(self._eyes), len(people) - 1, 3)

    def somebody_is_hidden(self) -> bool:
        return self._crowded([])

    def has_space_for(self, thing: Thing) -> bool:
        distances = np.linalg.norm(self._trodden - thing.position, axis=1)
        nearest = max(DISTANCE[0], max(thing.size) / 2 / math.tan(math.radians(WIDEST)))
        in_range = nearest <= distances.min() and distances.max() <= DISTANCE[1]
        return bool(in_range) and not self._crowded([*self.things, thing])

    def _crowded(self, things: list[Thing]) -> bool:
        places = np.array([thing.position for thing in things]).reshape(-1, 3)
        places = np.concatenate([np.tile(places, (len(self._eyes), 1, 1)), self._others], axis=1)
        sizes = [thing.size for thing in things] + [HEAD_SIZE] * self._others.shape[1]
        seen = view(places - self._eyes[:, None], np.array(sizes).reshape(-1, 2))
        return bool(overlapping(seen, GAP).any())
