"""Who and what is there at the moment, and how each head sees the rest."""

import numpy as np

from vfoa_ros.model.data.arrays import Floats, Ints
from vfoa_ros.model.data.heads import Heads, new_heads
from vfoa_ros.model.data.limits import MAX_PEOPLE, check_crowd
from vfoa_ros.model.data.observation import Observation
from vfoa_ros.model.data.scene import Target
from vfoa_ros.model.data.time import JUMP, SECOND
from vfoa_ros.model.geometry.dialog_prior import DialogPrior
from vfoa_ros.model.geometry.reindexing import Reindexing
from vfoa_ros.model.geometry.scene_geometry import LEARNING_PERIOD, SceneGeometry, preceding
from vfoa_ros.model.geometry.states import Paths, StateSpace
from vfoa_ros.model.settings import Settings

LONG_AGO = -(2**62)
"""When a newcomer was last seen: long enough for the past to count for nothing."""

SHORTEST_STEP = 0.001
"""Seconds that a pose counts for when its stamp repeats, so that it is never ignored."""


class Roster:
    """Keeps the list of people and targets, and turns their heads into a ``SceneGeometry``.

    Steps go through in blocks: ``admit`` takes a block's first observation, and ``geometry`` takes
    the heads of all its steps. Within a block nobody arrives, and no stamp goes back or passes
    ``deadline``, at which somebody may have to be forgotten.
    """

    def __init__(self, settings: Settings) -> None:
        """Start empty."""
        self.space = StateSpace((), ())
        self._dialog = DialogPrior()
        self.restarted = False
        self._last_heads = new_heads(0)[None, :, None]
        self._last_seen: Ints = np.zeros((1, 0, 1), dtype=np.int64)
        self._origin, self._latest = 0, LONG_AGO
        self.configure(settings)

    def configure(self, settings: Settings) -> None:
        """Use these settings from the next step on."""
        self._settings = settings
        self.deadline = LONG_AGO

    def admit(self, seen: Observation) -> Reindexing | None:
        """Let people and targets come and go. Return what changed in the list, if anything."""
        stamp, people, targets = seen.stamp, seen.people, seen.targets
        check_crowd(len(people), len(targets))
        self.restarted = seen.restart or stamp < self._latest - JUMP
        if self.restarted:
            self._dialog, self._latest, self.deadline = DialogPrior(), stamp, LONG_AGO
        self._dialog.hear(stamp, seen.speaking, seen.mentioned)
        for old, new in seen.renamed:
            self._rename(old, new)
        if stamp <= self.deadline and targets is self.space.targets and self.space.holds(people):
            return None
        staying = self._staying(stamp, people, targets)
        if not staying:
            self._origin = stamp
        everybody = (*staying, *(person for person in people if person not in staying))
        change = self._move_to(StateSpace(everybody, targets), staying)
        known = self._last_seen[self._last_seen > LONG_AGO]
        self.deadline = self._origin + int(known.min(initial=stamp - self._origin)) + self._memory()
        return change

    def geometry(self, stamps: Ints, heads: Heads, paths: Paths | None = None) -> SceneGeometry:
        """Take over heads (T, B, 1) of ``space.people``, all zero where somebody was not seen."""
        if stamps[0] < self._latest:
            stamps = np.maximum(stamps, self._latest)
        self._latest = int(stamps[-1])
        since_origin = stamps - self._origin
        time, elapsed, heads = self._carry_forward(since_origin[:, None, None], heads)
        space = self.space
        return SceneGeometry(
            [moment // LEARNING_PERIOD for moment in since_origin.tolist()],
            time,
            elapsed,
            heads,
            *space.view_from(heads['position'].transpose(3, 0, 1, 2), paths),
            space.sizes,
            space.kind_numbers,
            self._dialog.gains(stamps, space.states, self._settings),
        )

    def whereabouts(self) -> dict[str, tuple[float, float, float]]:
        """Return where everybody remembered was last seen."""
        places = zip(self.space.people, self._last_heads['position'][0, :, 0].tolist(), strict=True)
        return {name: (x, y, z) for name, (x, y, z) in places}

    def _rename(self, old: str, new: str) -> None:
        rows = self.space.rows
        if old not in rows or old == new:
            return
        if new in rows:  # the same person's earlier self takes the old name, and is forgotten
            self._last_seen[0, rows[new]] = LONG_AGO
        names = tuple({old: new, new: old}.get(name, name) for name in rows)
        self.space, self.deadline = StateSpace(names, self.space.targets), LONG_AGO

    def _memory(self) -> int:
        return round(self._settings.remember_people * SECOND)

    def _staying(
        self, stamp: int, seen: tuple[str, ...], targets: tuple[Target, ...]
    ) -> dict[str, int]:
        """Return the people who are still remembered, each with their present index."""
        if self.restarted:
            return {}
        last = dict(zip(self.space.people, self._last_seen.ravel().tolist(), strict=True))
        oldest = stamp - self._origin - self._memory()
        taken = {*seen, *(target.name for target in targets)}
        unseen = sorted((name for name in last if name not in taken), key=lambda name: -last[name])
        wanted = {*seen, *unseen[: MAX_PEOPLE - len(seen)]}
        return {
            name: index
            for index, name in enumerate(last)
            if name in wanted and last[name] >= oldest
        }

    def _move_to(self, new: StateSpace, staying: dict[str, int]) -> Reindexing | None:
        old, self.space = self.space, new
        if new.states == old.states and len(staying) == len(new.people) == len(old.people):
            return None
        known = {name: index for index, name in enumerate(old.states)}
        change = Reindexing(
            np.array([staying.get(name, -1) for name in new.people], dtype=np.int64),
            np.array([known.get(name, -1) for name in new.states], dtype=np.int64),
        )
        self._last_seen = change.per_observer(self._last_seen, LONG_AGO)
        self._last_heads = change.per_observer(self._last_heads)
        return change

    def _carry_forward(self, now: Ints, heads: Heads) -> tuple[Ints, Floats, Heads]:
        """Return when each person was last seen, the seconds that each pose covers, and heads."""
        confidence = heads['confidence']
        seen = confidence > 0
        time: Ints = np.where(seen, now, self._last_seen)
        if np.count_nonzero(seen) < seen.size:
            np.maximum.accumulate(time, out=time)
            source = np.maximum.accumulate(seen * np.arange(1, len(time) + 1)[:, None, None])
            heads = np.take_along_axis(np.concatenate([self._last_heads, heads]), source, 0)
            heads['confidence'] = confidence
        elapsed = np.maximum(
            (time - preceding(self._last_seen, time)) / SECOND, SHORTEST_STEP * seen
        )
        self._last_seen, self._last_heads = time[-1:].copy(), heads[-1:]
        return time, elapsed, heads
