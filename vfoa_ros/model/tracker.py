"""Live decoding: one frame in, everybody's focus out."""

from typing import NamedTuple

import numpy as np

from vfoa_ros.model.arrays import Floats
from vfoa_ros.model.decoder import Decoder
from vfoa_ros.model.frame import Frame
from vfoa_ros.model.room import Room
from vfoa_ros.model.settings import Settings
from vfoa_ros.model.sight import Rearrangement


class Focuses(NamedTuple):
    """What the people of one frame look at.

    ``states`` names the targets, then everybody remembered, then ``unfocused``. For each of
    ``people``, ``probabilities`` has a row over the states, ``best`` the likeliest one's index, and
    ``lasted`` the nanoseconds for which that has been the likeliest. ``restarted`` says that the
    stamps jumped back, so that all before this frame is forgotten.
    """

    stamp: int
    people: tuple[str, ...]
    states: tuple[str, ...]
    kinds: tuple[str, ...]
    probabilities: Floats
    best: list[int]
    lasted: list[int]
    restarted: bool


class Tracker:
    """Decodes frames as they come, with the same answers as ``decoding.decode``."""

    def __init__(self, settings: Settings) -> None:
        """Start with nobody."""
        self.settings = settings
        self._room = Room(settings)
        self._decoder = Decoder(settings)
        self._looks: list[tuple[int, int]] = []  # each observer's state, and its first stamp

    def configure(self, settings: Settings) -> None:
        """Use these settings from the next frame on. Another gaze model starts afresh."""
        if settings.gaze_model != self.settings.gaze_model:
            self._room, self._decoder = Room(settings), Decoder(settings)
        self.settings = settings
        self._room.configure(settings)
        self._decoder.configure(settings)

    def step(self, frame: Frame) -> Focuses:
        """Decode one frame. Raise ``VfoaError``, and change nothing, if it is past the limits."""
        room = self._room
        change = room.admit(frame)
        layout = room.layout
        if frame.people == layout.people:
            rows: slice | list[int] = slice(None)
            poses = frame.poses
        else:
            rows = [layout.rows[name] for name in frame.people]
            poses = np.zeros((len(layout.people), 6))
            poses[rows] = frame.poses
        sight = room.look(np.array([frame.stamp]), poses.T[:, None, :, None])
        probabilities = self._decoder.calibrated(self._decoder.advance(change, sight)[0, rows])
        if change is not None:
            self._follow(change)
        best = probabilities.argmax(axis=1).tolist()
        return Focuses(
            frame.stamp,
            frame.people,
            layout.states,
            layout.kinds,
            probabilities,
            best,
            self._lasted(frame, best),
            room.restarted,
        )

    def whereabouts(self) -> dict[str, tuple[float, float, float]]:
        """Return where everybody remembered was last seen."""
        return self._room.whereabouts()

    def _follow(self, change: Rearrangement) -> None:
        moved = {old: new for new, old in enumerate(change.states.tolist())}
        looks = [(moved.get(state, -1), since) for state, since in self._looks]
        self._looks = [(-1, 0) if old < 0 else looks[old] for old in change.observers.tolist()]

    def _lasted(self, frame: Frame, best: list[int]) -> list[int]:
        lasted, looks, rows = [], self._looks, self._room.layout.rows
        for person, state in zip(frame.people, best, strict=True):
            row = rows[person]
            if looks[row][0] != state:
                looks[row] = (state, frame.stamp)
            lasted.append(max(frame.stamp - looks[row][1], 0))
        return lasted
