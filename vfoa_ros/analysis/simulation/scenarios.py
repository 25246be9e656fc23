"""Two set rooms, after those of the papers: a visit to a robot, and a meeting."""

import math
from dataclasses import replace

import numpy as np

from vfoa_ros.analysis.simulation.room import Person, Point, Room, Sensor, Thing

ROBOT_SIZE = (0.25, 0.4)


def somebody(
    rng: np.random.Generator, name: str, stops: tuple[Point, ...], facing: float
) -> Person:
    """A standing person with habits of their own."""
    return Person(
        name,
        stops,
        facing,
        turning_time=rng.uniform(6.0, 30.0),
        head_share=(rng.uniform(0.5, 0.95), rng.uniform(0.3, 0.7)),
        head_lag=rng.uniform(0.12, 0.3),
        posture=rng.normal(1.0, 3.5),
    )


def visit(rng: np.random.Generator) -> Room:
    """Two visitors stand before a robot that talks about three paintings."""
    things = (
        Thing('robot', (0.0, 0.0, 1.2), ROBOT_SIZE, pull=3.0, kind='robot'),
        Thing('landscape', (0.0, -2.0, 1.6), (0.9, 0.6), pull=0.7),
        Thing('portrait', (-0.7, 1.5, 1.8), (0.5, 0.7), pull=0.7),
        Thing('still_life', (0.5, 2.2, 1.55), (0.7, 0.55), pull=0.7),
    )
    people = []
    for name, side in (('visitor_1', -1), ('visitor_2', 1)):
        x, y = rng.uniform(1.4, 1.7), side * rng.uniform(0.4, 0.6)
        place = (x, y, rng.uniform(1.5, 1.75))
        people.append(somebody(rng, name, (place,), math.degrees(math.atan2(-y, -x))))
    talkers = ('robot',) * 4 + tuple(person.name for person in people)
    return Room(things, tuple(people), unfocused_share=0.05, dwell=2.0, talkers=talkers, mentions=4)


def meeting(rng: np.random.Generator, turning: bool = False, biased: bool = False) -> Room:
    """Four people sit round a table and take turns to speak.

    With `turning` their chairs swivel. With `biased` the tracker is wrong about each of them by
    a constant angle, about 8 degrees on each axis.
    """
    people = []
    for seat, name in enumerate(('east', 'north', 'west', 'south')):
        angle = math.pi / 2 * seat
        place = (0.8 * math.cos(angle), 0.8 * math.sin(angle), rng.uniform(1.15, 1.3))
        person = somebody(rng, name, (place,), facing=math.degrees(angle) - 180.0)
        people.append(replace(person, swivel=45.0 if turning else 0.0))
    return Room(
        things=(Thing('table', (0.0, 0.0, 0.72), (0.6, 0.25), pull=0.8),),
        people=tuple(people),
        sensor=Sensor(bias=8.0 if biased else 2.0),
        unfocused_share=0.04,
        dwell=2.0,
        talkers=tuple(person.name for person in people),
    )
