"""Who speaks when, and which things they mention."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vfoa_ros.analysis.simulation.room import Room
from vfoa_ros.model.data.arrays import Floats
from vfoa_ros.model.data.recording import Recording, Situation
from vfoa_ros.model.data.time import SECOND

TURN = 5.0  # The median length of a turn to speak, in seconds.
SILENCE = 0.2  # The share of turns that nobody takes.
NOBODY = -1


class Conversation(NamedTuple):
    """Turns and mentions, as start times and indices into the room's names."""

    turn_times: Floats
    speakers: list[int]
    mention_times: Floats
    mentioned: list[int]

    def speaker(self, time: float) -> int:
        """Who speaks at `time`, or NOBODY."""
        return self.speakers[int(self.turn_times.searchsorted(time, side='right')) - 1]

    def added_to(self, recording: Recording, names: list[str]) -> Recording:
        """Give each turn and each mention to the first step that follows it."""
        stamps = recording.stamps / SECOND
        mentions = {
            int(stamps.searchsorted(time)): (names[thing],)
            for time, thing in zip(self.mention_times, self.mentioned, strict=True)
            if time >= 0
        }
        starts = {*stamps.searchsorted(self.turn_times).tolist(), *mentions} - {len(stamps)}
        situations = []
        for start in sorted(starts):
            speaker = self.speaker(stamps[start])
            speaking = () if speaker == NOBODY else (names[speaker],)
            targets = recording.situations[0].targets
            situations.append(Situation(start, targets, speaking, mentions.get(start, ())))
        return replace(recording, situations=tuple(situations))


def converse(rng: np.random.Generator, room: Room, start: float, end: float) -> Conversation:
    """Draw a conversation among the room's talkers."""
    turn_times = _starts(rng, start, end, TURN)
    talkers = [room.names.index(name) for name in room.talkers]
    objects = [index for index, thing in enumerate(room.things) if thing.kind == 'object']
    speakers = [
        talkers[rng.integers(len(talkers))] if talkers and rng.random() > SILENCE else NOBODY
        for _ in turn_times
    ]
    if not (room.mentions and objects):
        return Conversation(turn_times, speakers, np.empty(0), [])
    mention_times = _starts(rng, start, end, 50.0 / room.mentions)
    mentioned = rng.choice(objects, len(mention_times)).tolist()
    return Conversation(turn_times, speakers, mention_times, mentioned)


def _starts(rng: np.random.Generator, start: float, end: float, median: float) -> Floats:
    starts = [start]
    while (following := starts[-1] + median * rng.lognormal(0.0, 0.6)) < end:
        starts.append(following)
    return np.array(starts)
