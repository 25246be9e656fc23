"""What a person looks at, look after look, and how their body comes round to it."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from vfoa_ros.analysis.simulation.dialog import NOBODY, Conversation
from vfoa_ros.analysis.simulation.room import Person, Room
from vfoa_ros.analysis.simulation.sight import View
from vfoa_ros.analysis.simulation.signals import RATE
from vfoa_ros.model.data.arrays import Floats
from vfoa_ros.model.geometry.angles import wrap

NOTHING = -1  # The target of an unfocused look.

COMFORT = 75.0  # Degrees from the body's front at which a target draws half as many looks.
REACH = 110.0  # How far neck and eyes turn together.
TWIST = 55.0  # A longer look beyond this brings the body round at once.
QUICK_TURN = 0.7  # Seconds that the body takes for that, and to face where it walks.
DWELL_SPREAD = 0.75  # Of the logarithm of a look's length.
SHORTEST_LOOK = 0.25
SPEAKER_PULL = 5.0  # How many times likelier a look at whoever speaks is.
FOLLOWS_MENTION = 0.7  # The share of mentions that make a listener look.
REACTION = (0.4, 1.3)  # Seconds that this takes.


class Look(NamedTuple):
    """From tick `start` until the next look, with the body easing from one pan to another."""

    start: int
    target: int
    direction: tuple[float, float]  # The pan and tilt of an unfocused look.
    body_from: float
    body_to: float
    body_time: float


class Looker:
    """One person choosing what to look at. `seen` has a row per tick and a column per name."""

    def __init__(
        self,
        rng: np.random.Generator,
        room: Room,
        person: Person,
        seen: View,
        heading: Floats,
        dialog: Conversation,
        times: Floats,
    ) -> None:
        self._rng, self._room, self._person, self._dialog = rng, room, person, dialog
        self._seen, self._heading, self._times = seen, heading, times
        self._others = np.array(room.names) != person.name
        self._interest = room.pulls * rng.lognormal(0.0, 0.35, len(room.names)) * self._others
        # What is popular is also looked at for longer.
        self._dwell = room.dwell * (self._interest / self._interest.max()) ** 0.2
        self._prompts = self._heeded_mentions()
        walking = np.isfinite(heading)
        self._breaks = np.union1d(
            np.flatnonzero(walking[1:] != walking[:-1]) + 1, [*self._prompts, len(times)]
        )

    def looks(self) -> Iterator[Look]:
        """Every look, in order, until the time is up."""
        tick, body, target, unfocused_ticks = 0, self._person.facing, NOTHING, 0
        while tick < len(self._times):
            seen = self._seen.at(tick)
            owed = self._room.unfocused_share * tick - unfocused_ticks
            target = self._choose(tick, seen, body, target, owed / RATE)
            direction = self._gaze(seen, body, target)
            ticks = self._length(tick, target)
            body_to, body_time = self._turn(tick, body, direction[0], ticks / RATE)
            yield Look(tick, target, direction, body, body_to, body_time)
            body = body_to + (body - body_to) * math.exp(-ticks / RATE / body_time)
            unfocused_ticks += ticks * (target == NOTHING)
            tick += ticks

    def _heeded_mentions(self) -> dict[int, int]:
        prompts = {}
        for time, thing in zip(self._dialog.mention_times, self._dialog.mentioned, strict=True):
            if self._rng.random() < FOLLOWS_MENTION:
                prompts[int(self._times.searchsorted(time + self._rng.uniform(*REACTION)))] = thing
        return prompts

    def _choose(self, tick: int, seen: View, body: float, previous: int, owed: float) -> int:
        """Pick the next target; `owed` is how far the unfocused time lags behind its share."""
        weights = self._interest / (1.0 + (wrap(seen.pan - body) / COMFORT) ** 4)
        weights *= self._in_sight(seen, body, walking=math.isfinite(self._heading[tick]))
        prompt = self._prompts.get(tick)
        if prompt is not None and weights[prompt] > 0:
            return prompt
        share = self._room.unfocused_share
        if share and self._rng.random() < share / self._room.idle_dwell + 0.03 * owed:
            return NOTHING
        if (speaker := self._dialog.speaker(self._times[tick])) != NOBODY:
            weights[speaker] *= SPEAKER_PULL
        if previous != NOTHING:
            weights[previous] *= 0.1
        total = weights.cumsum()
        return int(total.searchsorted(total[-1] * self._rng.random())) if total[-1] else NOTHING

    def _in_sight(self, seen: View, body: float, walking: bool) -> Floats:
        covered = (
            (np.abs(wrap(seen.pan[:, None] - seen.pan)) < seen.half_width)
            & (np.abs(seen.tilt[:, None] - seen.tilt) < seen.half_height)
            & (seen.distance[:, None] > seen.distance)
            & self._others
        )
        front, swivel = (body, 0.0) if walking else (self._person.facing, self._person.swivel)
        in_reach = np.abs(wrap(seen.pan - front)) < REACH + swivel
        return np.where(in_reach & ~covered.any(axis=1), 1.0, 0.0)

    def _gaze(self, seen: View, body: float, target: int) -> tuple[float, float]:
        """Where the look goes: to its target, or to some spot where there is none."""
        if target != NOTHING:
            return seen.pan[target], seen.tilt[target]
        pan, tilt = self._rng.normal((body, -12.0), (self._room.idle_spread, 17.0), (16, 2)).T
        beside = np.abs(wrap(pan[:, None] - seen.pan)) - seen.half_width
        above = np.abs(tilt[:, None] - seen.tilt) - seen.half_height
        clear = np.maximum(beside, above)[:, self._others].min(axis=1) > 5.0
        return pan[clear.argmax()], tilt[clear.argmax()]

    def _length(self, tick: int, target: int) -> int:
        median = (
            self._room.dwell * self._room.idle_dwell if target == NOTHING else self._dwell[target]
        )
        seconds = max(median * self._rng.lognormal(0.0, DWELL_SPREAD), SHORTEST_LOOK)
        interrupted = self._breaks[self._breaks.searchsorted(tick, side='right')]
        return int(min(round(seconds * RATE), interrupted - tick))

    def _turn(self, tick: int, body: float, pan: float, seconds: float) -> tuple[float, float]:
        """Where the body heads during a look, and the time constant of getting there."""
        if math.isfinite(self._heading[tick]):
            return body + math.remainder(self._heading[tick] - body, 360.0), QUICK_TURN
        aside = math.remainder(pan - body, 360.0)
        goal, time = body + aside, self._person.turning_time
        if abs(aside) > (TWIST if seconds > 1.5 else REACH - 20.0):
            goal, time = goal - math.copysign(self._rng.uniform(20.0, TWIST), aside), QUICK_TURN
        facing, swivel = self._person.facing, self._person.swivel
        if swivel < 180.0:
            goal = facing + min(max(math.remainder(goal - facing, 360.0), -swivel), swivel)
        return goal, time
