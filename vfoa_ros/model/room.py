"""Who and what is there at the moment, and how each head sees the rest."""

import numpy as np

from vfoa_ros.model.arrays import Floats, Ints
from vfoa_ros.model.dialog import Dialog
from vfoa_ros.model.frame import ANGLES, CONFIDENCE, POSITION, SECOND, Frame
from vfoa_ros.model.layout import Layout
from vfoa_ros.model.limits import MAX_PEOPLE, check_crowd
from vfoa_ros.model.scene import Target
from vfoa_ros.model.settings import Settings
from vfoa_ros.model.sight import LEARNING_PERIOD, Rearrangement, Sight

LONG_AGO = -(2**62)
"""When a newcomer was last seen: long enough for the past to count for nothing."""

SHORTEST_STEP = 0.001
"""Seconds that a pose counts for when its stamp repeats, so that it is never ignored."""


class Room:
    """Keeps the list of people and targets, and turns their poses into a ``Sight``.

    Frames go through in blocks: ``admit`` takes a block's first frame, and ``look`` takes all of
    them. Within a block nobody arrives, and no stamp goes back or passes ``deadline``.
    """

    def __init__(self, settings: Settings) -> None:
        """Start empty."""
        self.layout = Layout((), ())
        self._dialog = Dialog()
        self.restarted = False
        self.positions: Floats = np.zeros((3, 0))
        self._last_seen: Ints = np.zeros((0, 1), dtype=np.int64)
        self._origin, self._latest = 0, LONG_AGO
        self.configure(settings)

    def configure(self, settings: Settings) -> None:
        """Use these settings from the next frame on."""
        self._settings = settings
        self.deadline = LONG_AGO

    def admit(self, frame: Frame) -> Rearrangement | None:
        """Let people and targets come and go. Return what changed in the list, if anything."""
        stamp, people, _, targets, speaking, mentioned, renamed, restart = frame
        check_crowd(len(people), len(targets))
        self.restarted = restart or stamp < self._latest - SECOND
        if self.restarted:
            self._dialog, self._latest, self.deadline = Dialog(), stamp, LONG_AGO
        self._dialog.hear(stamp, speaking, mentioned)
        for old, new in renamed:
            self._rename(old, new)
        if stamp <= self.deadline and targets is self.layout.targets and self.layout.holds(people):
            return None
        staying = self._staying(stamp, people, targets)
        if not staying:
            self._origin = stamp
        roster = (*staying, *(person for person in people if person not in staying))
        change = self._move_in(Layout(roster, targets), staying)
        seen = self._last_seen[self._last_seen > LONG_AGO]
        self.deadline = self._origin + int(seen.min(initial=stamp - self._origin)) + self._memory()
        return change

    def look(self, stamps: Ints, poses: Floats) -> Sight:
        """Take poses (6, T, B) of ``layout.people``, all zero where somebody was not seen."""
        stamps = np.maximum(stamps, self._latest)
        self._latest = int(stamps[-1])
        since_origin = stamps - self._origin
        poses = poses[..., None]
        confidence = poses[CONFIDENCE]
        time, elapsed, position = self._remember(since_origin, poses[POSITION], confidence)
        layout = self.layout
        return Sight(
            (since_origin // LEARNING_PERIOD).tolist(),
            time,
            elapsed,
            confidence,
            position,
            poses[ANGLES],
            *layout.view_from(position),
            layout.robot,
            layout.social,
            self._dialog.gains(stamps, layout.states, self._settings),
        )

    def _rename(self, old: str, new: str) -> None:
        rows = self.layout.rows
        if old not in rows or old == new:
            return
        if new in rows:  # the same person's earlier self takes the old name, and is forgotten
            self._last_seen[rows[new]] = LONG_AGO
        names = tuple({old: new, new: old}.get(name, name) for name in rows)
        self.layout, self.deadline = Layout(names, self.layout.targets), LONG_AGO

    def _memory(self) -> int:
        return round(self._settings.remember_people * SECOND)

    def _staying(
        self, stamp: int, seen: tuple[str, ...], targets: tuple[Target, ...]
    ) -> dict[str, int]:
        """Return the people who are still remembered, each with their present index."""
        if self.restarted:
            return {}
        last = dict(zip(self.layout.people, self._last_seen.ravel().tolist(), strict=True))
        oldest = stamp - self._origin - self._memory()
        taken = {*seen, *(target.name for target in targets)}
        unseen = sorted((name for name in last if name not in taken), key=lambda name: -last[name])
        wanted = {*seen, *unseen[: MAX_PEOPLE - len(seen)]}
        return {
            name: index
            for index, name in enumerate(last)
            if name in wanted and last[name] >= oldest
        }

    def _move_in(self, new: Layout, staying: dict[str, int]) -> Rearrangement | None:
        old, self.layout = self.layout, new
        if new.states == old.states and len(staying) == len(new.people) == len(old.people):
            return None
        known = {name: index for index, name in enumerate(old.states)}
        change = Rearrangement(
            np.array([staying.get(name, -1) for name in new.people], dtype=np.int64),
            np.array([known.get(name, -1) for name in new.states], dtype=np.int64),
        )
        self._last_seen = np.append(self._last_seen, LONG_AGO)[change.observers, None]
        self.positions = change.per_observer(self.positions[..., None])[..., 0]
        return change

    def _remember(
        self, since_origin: Ints, position: Floats, confidence: Floats
    ) -> tuple[Ints, Floats, Floats]:
        """Return when and where each person was last seen, and the time that each pose covers."""
        seen = confidence > 0
        time = np.concatenate(
            [self._last_seen[None], np.where(seen, since_origin[:, None, None], LONG_AGO)]
        )
        if not seen.all():
            np.maximum.accumulate(time, out=time)
            source = np.maximum.accumulate(seen * np.arange(1, len(time))[:, None, None])
            places = np.concatenate([self.positions[:, None, :, None], position], axis=1)
            position = np.take_along_axis(places, source[None], axis=1)
        self._last_seen, self.positions = time[-1].copy(), position[:, -1, :, 0]
        elapsed = np.maximum((time[1:] - time[:-1]) / SECOND, SHORTEST_STEP) * seen
        return time[1:], elapsed, position
