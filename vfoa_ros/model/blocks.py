"""Cuts a recording into the longest runs of frames in which nobody comes or goes."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from vfoa_ros.model.arrays import Ints
from vfoa_ros.model.layout import Layout
from vfoa_ros.model.recording import Recording, Situation
from vfoa_ros.model.room import Room
from vfoa_ros.model.settings import Settings
from vfoa_ros.model.sight import Rearrangement, Sight

BLOCK_SIZE = 500_000
"""The most pairs of states, over all frames and observers, in one block."""


class Block(NamedTuple):
    """A run of frames. Row ``rows[i]`` of the recording is observer ``observers[i]`` there."""

    layout: Layout
    change: Rearrangement | None
    sight: Sight
    rows: Ints
    frames: Ints
    observers: Ints

    @property
    def cells(self) -> tuple[Ints, Ints]:
        """The index that takes the recording's rows out of an array (T, B, ...)."""
        return self.frames, self.observers


def blocks(recording: Recording, settings: Settings) -> Iterator[Block]:
    """Take the recording through a room, exactly as the live tracker would."""
    cutter = _Cutter(recording, Room(settings))
    for situation, end in recording.spans():
        first = situation.start
        while first < end:
            block = cutter.cut(situation, first, end)
            first += len(block.sight.period)
            yield block


class _Cutter:
    def __init__(self, recording: Recording, room: Room) -> None:
        self._room = room
        self._recording = recording
        self._rows, self._bounds = recording.rows_by_frame()
        self._ids = {name: number for number, name in enumerate(recording.people)}
        self._observer_of = np.full(len(recording.people) + 1, -1)

    def cut(self, situation: Situation, first: int, end: int) -> Block:
        """Take as many frames as one block can hold, from ``first`` up to ``end`` at most."""
        recording = self._recording
        opening = recording.frame_at(situation, first, self._rows_of(first, first + 1))
        change = self._room.admit(opening)
        layout = self._room.layout
        rows = self._rows_of(first, end := self._on_time(first, end))
        observers = self._observers(rows)
        if (observers < 0).any():
            end = int(recording.frame[rows[observers.argmin()]])
            rows = self._rows_of(first, end)
            observers = observers[: len(rows)]
        frames = recording.frame[rows] - first
        poses = np.zeros((6, end - first, len(layout.people), 1))
        poses[:, frames, observers, 0] = recording.poses[rows].T
        sight = self._room.look(recording.stamps[first:end], poses)
        return Block(layout, change, sight, rows, frames, observers)

    def _rows_of(self, first: int, end: int) -> Ints:
        return self._rows[self._bounds[first] : self._bounds[end]]

    def _on_time(self, first: int, end: int) -> int:
        """Return the first frame that goes back, passes the deadline or overfills the block."""
        layout = self._room.layout
        longest = BLOCK_SIZE // (max(len(layout.people), 4) * len(layout.states) ** 2)
        stamps = self._recording.stamps[first : min(end, first + longest + 1)]
        stop = (stamps[1:] < stamps[:-1]) | (stamps[1:] > self._room.deadline)
        return first + 1 + int(np.append(stop, True).argmax())

    def _observers(self, rows: Ints) -> Ints:
        """Return the room's index of each row's person, or -1 for a newcomer."""
        present = [self._ids.get(name, -1) for name in self._room.layout.people]
        self._observer_of[present] = np.arange(len(present))
        observers: Ints = self._observer_of[self._recording.person[rows]]
        self._observer_of[present] = -1
        return observers
