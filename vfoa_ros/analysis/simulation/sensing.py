"""What a head tracker makes of the true motion."""

from typing import NamedTuple

import numpy as np

from vfoa_ros.analysis.simulation.head import TrueMotion
from vfoa_ros.analysis.simulation.looks import NOTHING
from vfoa_ros.analysis.simulation.room import EyeSensor, Room, Sensor
from vfoa_ros.analysis.simulation.signals import RATE, wandering
from vfoa_ros.model.data.arrays import Bools, Floats, Ints
from vfoa_ros.model.data.heads import Heads, new_heads
from vfoa_ros.model.data.recording import Recording
from vfoa_ros.model.data.scene import UNFOCUSED, Target
from vfoa_ros.model.data.time import SECOND
from vfoa_ros.model.geometry.angles import wrap

DRIFT_PERIOD = 4.0
BLINK = 0.3  # The mean seconds of a spell in which the eyes are read, or are not.
LOSS = (0.2, 1.2)  # Seconds for which a face is lost.


class Measurements(NamedTuple):
    """One person as reported, a row for each image."""

    heads: Heads  # With the true gaze, until ``read_eyes``.
    target: Ints
    found: Bools


def image_times(rng: np.random.Generator, sensor: Sensor, duration: float) -> Floats:
    """When images arrive, in whole milliseconds from 0: unevenly, and with some missing."""
    count = max(int(duration * sensor.rate), 1)
    late = rng.normal(0.0, sensor.unevenness, count).clip(-0.4, 0.4)
    arrives = rng.random(count) >= sensor.dropped
    late[0], arrives[0] = 0.0, True
    return np.unique(np.round((np.arange(count) + late)[arrives] / sensor.rate, 3))


def measure(
    rng: np.random.Generator,
    sensor: Sensor,
    motion: TrueMotion,
    position: Floats,
    times: Floats,
    stamps: Floats,
) -> Measurements:
    """Sample motion that is known at `times` at the `stamps`, with the sensor's errors."""

    def measured(angle: Floats) -> Floats:
        return angle_error(rng, sensor, stamps) + np.interp(stamps, times, angle)

    tick = np.round((stamps - times[0]) * RATE).astype(np.int64)
    place = rng.normal(position[tick], sensor.position_jitter).round(3)
    pose = np.column_stack([wrap(measured(motion.pan)), measured(motion.tilt).clip(-85.0, 85.0)])
    heads = new_heads(len(stamps), position=place, pose=pose.round(2))
    heads['gaze'] = motion.gaze[tick]
    return Measurements(heads, motion.target[tick], _found(rng, sensor, stamps))


def angle_error(rng: np.random.Generator, sensor: Sensor | EyeSensor, stamps: Floats) -> Floats:
    """A constant bias, a slow drift and jitter, added up."""
    error = rng.normal(sensor.bias * rng.normal(), sensor.jitter, len(stamps))
    return error + wandering(rng, stamps, sensor.drift, DRIFT_PERIOD)


def read_eyes(
    rng: np.random.Generator, sensor: EyeSensor | None, heads: Heads, stamps: Floats
) -> None:
    """Replace one person's true gaze by what the sensor reads of it."""
    if sensor is None:
        heads['gaze'] = heads['gaze_confidence'] = 0.0
        return
    error = np.column_stack([angle_error(rng, sensor, stamps) for _ in range(2)])
    gaze = heads['gaze'] + error * [1.0, sensor.tilt_error] / sensor.confidence**0.5
    spell = np.cumsum(rng.random(len(stamps)) < np.diff(stamps, prepend=0.0) / BLINK)
    read = rng.random(spell[-1] + 1)[spell] >= sensor.missing
    gaze = np.column_stack([wrap(gaze[:, 0]), gaze[:, 1].clip(-89.0, 89.0)]).round(2)
    heads['gaze'], heads['gaze_confidence'] = gaze * read[:, None], sensor.confidence * read


def as_recording(room: Room, stamps: Floats, measurements: list[Measurements]) -> Recording:
    """Collect everybody's measurements, labelled, with the room's things as targets."""
    heads, target, found = (np.stack(column, axis=1) for column in zip(*measurements, strict=True))
    step, person = np.nonzero(found)
    labels = (*room.names, UNFOCUSED)
    return Recording.from_rows(
        time=np.round(stamps[step] * SECOND).astype(np.int64),
        person=person,
        people=tuple(person.name for person in room.people),
        heads=heads[found],
        targets=tuple(Target(t.name, t.kind, t.position, size=t.size) for t in room.things),
        label=np.where(target == NOTHING, labels.index(UNFOCUSED), target)[found],
        labels=labels,
    )


def _found(rng: np.random.Generator, sensor: Sensor, stamps: Floats) -> Bools:
    found = np.ones(len(stamps), dtype=bool)
    for lost in rng.uniform(0.0, stamps[-1], rng.poisson(sensor.losses * stamps[-1] / 60.0)):
        first, last = stamps.searchsorted([lost, lost + rng.uniform(*LOSS)], side='right')
        found[first:last] = False
    return found
