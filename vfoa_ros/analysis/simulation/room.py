"""What a simulated room holds: things, people with their habits, and a head tracker.

Angles are in degrees, lengths in metres and times in seconds.
"""

import math
from dataclasses import dataclass

import numpy as np

from vfoa_ros.model.data.arrays import Floats

Point = tuple[float, float, float]

HEAD_SIZE = (0.25, 0.35)  # Looks at a person land on the face and a little around it.


@dataclass(frozen=True)
class Thing:
    """Something that stays where it is and draws looks."""

    name: str
    position: Point
    size: tuple[float, float]
    pull: float = 1.0  # How popular it is, relative to the room's other things and people.
    kind: str = 'object'


@dataclass(frozen=True)
class Person:
    """Somebody who is tracked, and how they move their head."""

    name: str
    stops: tuple[Point, ...]  # Where the head is; with several, they walk from one to the next.
    facing: float  # The direction of the body, or of the chair, at the start.
    swivel: float = 180.0  # How far the body can turn from there.
    turning_time: float = 12.0  # How slowly the body comes round to what is looked at.
    head_share: tuple[float, float] = (0.7, 0.5)  # Of a gaze shift, in pan and in tilt.
    head_lag: float = 0.2  # How far the head is behind the eyes.
    posture: float = 0.0  # The head's tilt when looking level.
    pull: float = 1.0
    fidget: float = 1.3  # Of nodding and swaying.
    recentring: float = math.inf  # How slowly the head takes over from the eyes in a long look.
    pause: tuple[float, float] = (8.0, 35.0)  # The shortest and the longest stay at a stop.
    speed: tuple[float, float] = (0.5, 1.0)  # The same for walking, in metres a second.


@dataclass(frozen=True)
class EyeSensor:
    """How a tracker reads the eyes. Its errors are those of pan, as a ``Sensor``'s are."""

    bias: float = 2.0
    drift: float = 2.0
    jitter: float = 2.0
    tilt_error: float = 2.0  # How many times larger the errors in tilt are.
    missing: float = 0.2  # The share of the time with no gaze, as in blinks.
    confidence: float = 1.0  # Below 1, the errors grow by its inverse square root.


@dataclass(frozen=True)
class Sensor:
    """A head tracker and its faults."""

    rate: float = 10.0
    unevenness: float = 0.1  # Of the images' spacing, as a share of the period.
    dropped: float = 0.03  # The share of images that never arrive.
    losses: float = 0.5  # How many times a minute a face is lost for a moment.
    bias: float = 2.0  # The size of each person's constant error.
    drift: float = 2.0  # The size of the error that wanders over seconds.
    jitter: float = 1.5  # The size of the error that changes with every image.
    position_jitter: float = 0.01
    eyes: EyeSensor | None = None


@dataclass(frozen=True)
class Room:
    """Everything that a simulation needs but its length and its seed."""

    things: tuple[Thing, ...]
    people: tuple[Person, ...]
    sensor: Sensor = Sensor()
    unfocused_share: float = 0.1  # Of the time, roughly.
    dwell: float = 1.5  # The median length of a look.
    idle_dwell: float = 0.7  # The length of an unfocused look, relative to the others.
    idle_spread: float = 35.0  # How far such looks stray from the body's front.
    talkers: tuple[str, ...] = ()  # Who takes turns to speak.
    mentions: float = 0.0  # How many times a minute a thing is mentioned.

    @property
    def names(self) -> list[str]:
        """Everything that can be looked at: the things, then the people."""
        return [each.name for each in self.things] + [each.name for each in self.people]

    @property
    def sizes(self) -> Floats:
        """The width and height of each of `names`."""
        return np.array([thing.size for thing in self.things] + [HEAD_SIZE] * len(self.people))

    @property
    def pulls(self) -> Floats:
        """The popularity of each of `names`."""
        return np.array([each.pull for each in self.things] + [each.pull for each in self.people])
