"""Who and what is there at the moment, and how each head sees the rest."""

import numpy as np

from vfoa_ros.model.arrays import Bools, Floats, Ints
from vfoa_ros.model.dialog import Dialog
from vfoa_ros.model.frame import ANGLES, CONFIDENCE, JUMP, POSITION, SECOND, Frame
from vfoa_ros.model.layout import Layout
from vfoa_ros.model.limits import MAX_PEOPLE, check_crowd
from vfoa_ros.model.scene import Target
from vfoa_ros.model.settings import Settings
from vfoa_ros.model.sight import LEARNING_PERIOD, Rearrangement, Sight, preceding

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
        self._poses: Floats = np.zeros((6, 1, 0, 1))
        self._last_seen: Ints = np.zeros((1, 0, 1), dtype=np.int64)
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
        self.restarted = restart or stamp < self._latest - JUMP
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
        """Take poses (6, T, B, 1) of ``layout.people``, all zero where somebody was not seen."""
        if stamps[0] < self._latest:
            stamps = np.maximum(stamps, self._latest)
        self._latest = int(stamps[-1])
        since_origin = stamps - self._origin
        confidence = poses[CONFIDENCE]
        time, elapsed, poses = self._remember(since_origin[:, None, None], poses, confidence > 0)
        layout, position = self.layout, poses[POSITION]
        return Sight(
            [moment // LEARNING_PERIOD for moment in since_origin.tolist()],
            time,
            elapsed,
            confidence,
            position,
            poses[ANGLES],
            *layout.view_from(position),
            layout.sizes,
            layout.kind_numbers,
            self._dialog.gains(stamps, layout.states, self._settings),
        )

    def whereabouts(self) -> dict[str, tuple[float, float, float]]:
        """Return where everybody remembered was last seen."""
        places = zip(self.layout.people, self._poses[POSITION, 0, :, 0].T.tolist(), strict=True)
        return {name: (x, y, z) for name, (x, y, z) in places}

    def _rename(self, old: str, new: str) -> None:
        rows = self.layout.rows
        if old not in rows or old == new:
            return
        if new in rows:  # the same person's earlier self takes the old name, and is forgotten
            self._last_seen[0, rows[new]] = LONG_AGO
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
        self._last_seen = np.append(self._last_seen, LONG_AGO)[None, change.observers, None]
        self._poses = change.per_observer(self._poses)
        return change

    def _remember(self, now: Ints, poses: Floats, seen: Bools) -> tuple[Ints, Floats, Floats]:
        """Return when each person was last seen, the seconds that each pose covers, and poses."""
        time: Ints = np.where(seen, now, self._last_seen)
        if np.count_nonzero(seen) < seen.size:
            np.maximum.accumulate(time, out=time)
            source = np.maximum.accumulate(seen * np.arange(1, len(time) + 1)[:, None, None])
            poses = np.take_along_axis(np.concatenate([self._poses, poses], 1), source[None], 1)
        elapsed = np.maximum(
            (time - preceding(self._last_seen, time)) / SECOND, SHORTEST_STEP * seen
        )
        self._last_seen, self._poses = time[-1:].copy(), poses[:, -1:]
        return time, elapsed, poses
