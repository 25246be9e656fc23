"""Labelled recordings of people in rooms.

They are built from how people behave, and share no equation with the decoder: ``looks`` chooses
what each person attends to, ``head`` moves the head after the eyes, and ``sensing`` adds a
tracker's errors.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from vfoa_ros.analysis.simulation.dialog import converse
from vfoa_ros.analysis.simulation.head import move_head
from vfoa_ros.analysis.simulation.looks import Looker
from vfoa_ros.analysis.simulation.random_room import random_room
from vfoa_ros.analysis.simulation.room import EyeSensor, Room
from vfoa_ros.analysis.simulation.scenarios import meeting, visit
from vfoa_ros.analysis.simulation.sensing import as_recording, image_times, measure, read_eyes
from vfoa_ros.analysis.simulation.sight import view
from vfoa_ros.analysis.simulation.signals import RATE
from vfoa_ros.analysis.simulation.varied_room import conversation, varied_room
from vfoa_ros.analysis.simulation.walking import walk
from vfoa_ros.model.data.recording import Recording

__all__ = ['SCENARIOS', 'Room', 'play', 'simulate']

SCENARIOS: dict[str, Callable[[np.random.Generator], Room]] = {
    'visit': visit,
    'meeting': meeting,
    'turning-meeting': partial(meeting, turning=True),
    'biased-meeting': partial(meeting, biased=True),
    'room': random_room,
    'varied-room': varied_room,
    'conversation': conversation,
}

UNSEEN = 20.0  # Seconds that pass before the first step, so that it catches people mid-look.


def simulate(
    scenario: str,
    seed: int = 0,
    duration: float = 120.0,
    rate: float | None = None,
    cues: bool = False,
    gaze: bool = False,
) -> Recording:
    """Draw a room of one of the ``SCENARIOS`` and record it, at its own ``rate`` or at this one.

    With ``gaze`` the tracker reads the eyes too.
    """
    rng = np.random.default_rng(seed)
    room = SCENARIOS[scenario](rng)
    sensor = replace(room.sensor, rate=rate or room.sensor.rate, eyes=EyeSensor() if gaze else None)
    return play(replace(room, sensor=sensor), rng, duration, cues)


def play(room: Room, rng: np.random.Generator, duration: float, cues: bool = False) -> Recording:
    """Record ``duration`` seconds of a room.

    People follow the dialog either way. With ``cues`` the recording also tells who speaks and
    what is mentioned.
    """
    times = np.arange(-UNSEEN, duration + 1.0, 1 / RATE)
    dialog = converse(rng, room, times[0], times[-1])
    paths = [walk(rng, person, times) for person in room.people]
    still = [np.broadcast_to(thing.position, (len(times), 3)) for thing in room.things]
    places = np.stack(still + [path.position for path in paths], axis=1)
    motions = []
    for person, path in zip(room.people, paths, strict=True):
        seen = view(places - path.position[:, None], room.sizes)
        looks = list(Looker(rng, room, person, seen, path.heading, dialog, times).looks())
        motions.append(move_head(rng, person, looks, seen, times))
    stamps = image_times(rng, room.sensor, duration)
    measurements = [
        measure(rng, room.sensor, motion, path.position, times, stamps)
        for motion, path in zip(motions, paths, strict=True)
    ]
    for each in measurements:  # Last, so that a seed gives the same heads with and without eyes.
        read_eyes(rng, room.sensor.eyes, each.heads, stamps)
    recording = as_recording(room, stamps, measurements)
    return dialog.added_to(recording, room.names) if cues else recording
