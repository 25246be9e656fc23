"""Cuts a recording into the longest runs of steps in which nobody comes or goes."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from vfoa_ros.model.data.arrays import Ints
from vfoa_ros.model.data.heads import HEAD
from vfoa_ros.model.data.recording import Recording, Situation
from vfoa_ros.model.geometry.reindexing import Reindexing
from vfoa_ros.model.geometry.roster import Roster
from vfoa_ros.model.geometry.scene_geometry import SceneGeometry
from vfoa_ros.model.geometry.states import StateSpace
from vfoa_ros.model.settings import Settings

BLOCK_SIZE = 500_000
"""The most pairs of states, over all steps and observers, in one block."""


class Block(NamedTuple):
    """A run of steps. Row ``rows[i]`` of the recording is ``observers[i]`` at ``steps[i]``."""

    space: StateSpace
    change: Reindexing | None
    geometry: SceneGeometry
    rows: Ints
    steps: Ints
    observers: Ints

    @property
    def cells(self) -> tuple[Ints, Ints]:
        """The index that takes the recording's rows out of an array (T, B, ...)."""
        return self.steps, self.observers


def blocks(recording: Recording, settings: Settings) -> Iterator[Block]:
    """Take the recording through a roster, exactly as the live tracker would."""
    cutter = _Cutter(recording, Roster(settings))
    for situation, end in recording.spans():
        first = situation.start
        while first < end:
            block = cutter.cut(situation, first, end)
            first += len(block.geometry.period)
            yield block


class _Cutter:
    def __init__(self, recording: Recording, roster: Roster) -> None:
        self._roster = roster
        self._recording = recording
        self._rows, self._bounds = recording.rows_by_step()
        self._ids = {name: number for number, name in enumerate(recording.people)}
        self._observer_of = np.full(len(recording.people) + 1, -1)

    def cut(self, situation: Situation, first: int, end: int) -> Block:
        """Take as many steps as one block can hold, from ``first`` up to ``end`` at most."""
        recording = self._recording
        opening = recording.observation_at(situation, first, self._rows_of(first, first + 1))
        change = self._roster.admit(opening)
        space = self._roster.space
        rows = self._rows_of(first, end := self._on_time(first, end))
        observers = self._observers(rows)
        if (observers < 0).any():
            end = int(recording.step[rows[observers.argmin()]])
            rows = self._rows_of(first, end)
            observers = observers[: len(rows)]
        steps = recording.step[rows] - first
        heads = np.zeros((end - first, len(space.people), 1), HEAD)
        heads[steps, observers, 0] = recording.heads[rows]
        geometry = self._roster.geometry(recording.stamps[first:end], heads)
        return Block(space, change, geometry, rows, steps, observers)

    def _rows_of(self, first: int, end: int) -> Ints:
        return self._rows[self._bounds[first] : self._bounds[end]]

    def _on_time(self, first: int, end: int) -> int:
        """Return the first step that goes back, passes the deadline or overfills the block."""
        space = self._roster.space
        longest = BLOCK_SIZE // (max(len(space.people), 4) * len(space.states) ** 2)
        stamps = self._recording.stamps[first : min(end, first + longest + 1)]
        stop = (stamps[1:] < stamps[:-1]) | (stamps[1:] > self._roster.deadline)
        return first + 1 + int(np.append(stop, True).argmax())

    def _observers(self, rows: Ints) -> Ints:
        """Return the roster's index of each row's person, or -1 for a newcomer."""
        present = [self._ids.get(name, -1) for name in self._roster.space.people]
        self._observer_of[present] = np.arange(len(present))
        observers: Ints = self._observer_of[self._recording.person[rows]]
        self._observer_of[present] = -1
        return observers
