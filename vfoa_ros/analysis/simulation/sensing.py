"""What a head tracker makes of the true motion."""

from typing import NamedTuple

import numpy as np

from vfoa_ros.analysis.simulation.head import Motion
from vfoa_ros.analysis.simulation.looks import NOTHING
from vfoa_ros.analysis.simulation.room import Room, Sensor
from vfoa_ros.analysis.simulation.signals import RATE, wandering
from vfoa_ros.model.data.arrays import Bools, Floats, Ints
from vfoa_ros.model.data.heads import Heads, new_heads
from vfoa_ros.model.data.recording import Recording
from vfoa_ros.model.data.scene import UNFOCUSED, Target
from vfoa_ros.model.data.time import SECOND
from vfoa_ros.model.geometry.angles import wrap

DRIFT_PERIOD = 4.0
LOSS = (0.2, 1.2)  # Seconds for which a face is lost.


class Measurements(NamedTuple):
    """One person as reported, a row per frame."""

    heads: Heads
    target: Ints
    found: Bools


def frame_times(rng: np.random.Generator, sensor: Sensor, duration: float) -> Floats:
    """When frames arrive, in whole milliseconds from 0: unevenly, and with some missing."""
    count = max(int(duration * sensor.rate), 1)
    late = rng.normal(0.0, sensor.unevenness, count).clip(-0.4, 0.4)
    arrives = rng.random(count) >= sensor.dropped
    late[0], arrives[0] = 0.0, True
    return np.unique(np.round((np.arange(count) + late)[arrives] / sensor.rate, 3))


def track(
    rng: np.random.Generator,
    sensor: Sensor,
    motion: Motion,
    position: Floats,
    times: Floats,
    frames: Floats,
) -> Measurements:
    """Sample motion that is known at `times` at the `frames`, with the sensor's errors."""

    def measured(angle: Floats) -> Floats:
        error = rng.normal(sensor.bias * rng.normal(), sensor.jitter, len(frames))
        error += wandering(rng, frames, sensor.drift, DRIFT_PERIOD)
        return error + np.interp(frames, times, angle)

    tick = np.round((frames - times[0]) * RATE).astype(np.int64)
    place = rng.normal(position[tick], sensor.position_jitter).round(3)
    pose = np.column_stack([wrap(measured(motion.pan)), measured(motion.tilt).clip(-85.0, 85.0)])
    heads = new_heads(len(frames), position=place, pose=pose.round(2))
    return Measurements(heads, motion.target[tick], _found(rng, sensor, frames))


def as_recording(room: Room, frames: Floats, tracks: list[Measurements]) -> Recording:
    """Collect everybody's tracks, labelled, with the room's things as targets."""
    heads, target, found = (np.stack(column, axis=1) for column in zip(*tracks, strict=True))
    frame, person = np.nonzero(found)
    labels = (*room.names, UNFOCUSED)
    return Recording.from_rows(
        time=np.round(frames[frame] * SECOND).astype(np.int64),
        person=person,
        people=tuple(person.name for person in room.people),
        heads=heads[found],
        targets=tuple(Target(t.name, t.kind, t.position, size=t.size) for t in room.things),
        label=np.where(target == NOTHING, labels.index(UNFOCUSED), target)[found],
        labels=labels,
    )


def _found(rng: np.random.Generator, sensor: Sensor, frames: Floats) -> Bools:
    found = np.ones(len(frames), dtype=bool)
    for lost in rng.uniform(0.0, frames[-1], rng.poisson(sensor.losses * frames[-1] / 60.0)):
        first, last = frames.searchsorted([lost, lost + rng.uniform(*LOSS)], side='right')
        found[first:last] = False
    return found
