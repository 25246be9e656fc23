"""The default gaze model: G2, adapted online to each person and to the scene.

``motion`` works on every frame. The rest changes only between learning periods: each part learns
from the last frame of the period before, and together they make the plan for the next.
"""

from itertools import groupby
from typing import NamedTuple

import numpy as np

from vfoa_ros.model.arrays import Floats
from vfoa_ros.model.chain import IMPOSSIBLE, Chain, Evidence
from vfoa_ros.model.frame import SECOND
from vfoa_ros.model.gaze.adaptive.habits import Habits
from vfoa_ros.model.gaze.adaptive.interest import Interest
from vfoa_ros.model.gaze.adaptive.lesson import Lesson, Outlook
from vfoa_ros.model.gaze.adaptive.motion import Motion
from vfoa_ros.model.gaze.adaptive.reference import Reference, drawn_by_scene
from vfoa_ros.model.geometry import wrap
from vfoa_ros.model.hmm import normalised
from vfoa_ros.model.settings import Settings
from vfoa_ros.model.sight import LEARNING_PERIOD, Rearrangement, Sight

LONGEST_STEP = LEARNING_PERIOD / SECOND
"""Seconds. After a gap, one pose counts for no more than this."""

LARGEST_MISS = 2.0
"""Spreads. A larger error teaches no more: the belief has just not caught up with the head."""


class Plan(NamedTuple):
    """What holds for one learning period: the parts of ``Evidence`` that need no head pose."""

    offset: Floats  # (2, 1, B, K) the expected head pose minus the state's direction
    sharpness: Floats
    level: Floats
    pull: Floats
    prior: Floats
    reference: Floats


class _Latest(NamedTuple):
    """The frames that were decoded last, from which the next lesson is taken."""

    sight: Sight
    lag: Floats
    frame: int
    error: Floats
    beliefs: Floats


class AdaptiveGaze:
    """Puts the parts together."""

    def __init__(self) -> None:
        """Start with nobody."""
        self._motion, self._reference = Motion(), Reference()
        self._habits, self._interest = Habits(), Interest()
        self._parts = (self._motion, self._reference, self._habits, self._interest)
        self._taught_until: Floats = np.zeros((0, 1))
        self._latest: _Latest | None = None
        self._period: int | None = None

    def configure(self, settings: Settings) -> None:
        """Use these settings from the next frame on."""
        self._settings, self._period = settings, None

    def rearrange(self, change: Rearrangement) -> None:
        """Follow people and targets that came or went. That ends the learning period."""
        self._learn()
        self._taught_until = change.per_observer(self._taught_until, -np.inf)
        self._period = None
        for part in self._parts:
            part.rearrange(change)

    def follow(self, sight: Sight, chain: Chain) -> Floats:
        """Put these frames through the chain, a period at a time, and return the beliefs."""
        settings = self._settings
        lag = self._motion.lag(sight, settings)
        # Poses closer in time than the head's lag say the same thing, and share one vote.
        weight = np.minimum(sight.elapsed, LONGEST_STEP) * sight.confidence / settings.head_lag
        runs, end = [], 0
        for period, group in groupby(sight.period):
            frames = slice(end, end := end + len(list(group)))
            if period != self._period:
                self._learn()
                self._period, self._plan = period, self._make_plan(Outlook.of(sight, frames.start))
            evidence = self._evidence(sight, frames, lag[:, frames], weight[frames])
            runs.append(chain.update(evidence))
            self._latest = _Latest(sight, lag, end - 1, evidence.error, runs[-1])
        return runs[0] if len(runs) == 1 else np.concatenate(runs)

    def _evidence(self, sight: Sight, frames: slice, lag: Floats, weight: Floats) -> Evidence:
        offset, sharpness, level, pull, prior, reference = self._plan
        lead, calm = self._motion.lead_and_calm(lag, self._settings)
        head = sight.head[:, frames] + lead
        error = wrap(head - sight.direction[:, frames] - offset)
        if sight.context is not None:
            gain = sight.context[frames]
            prior, level = normalised(prior * gain), level + np.log(gain)
        keep = np.exp(sight.elapsed[frames] * -self._settings.leaving_rate)
        return Evidence(
            error, sharpness * (weight * calm), level * weight, pull, keep, prior, head, reference
        )

    def _learn(self) -> None:
        if self._latest is None:
            return
        (sight, lag, frame, error, beliefs), self._latest = self._latest, None
        now = sight.time[frame] / SECOND
        seconds = np.minimum(now - self._taught_until, 2 * LONGEST_STEP)
        self._taught_until = now
        lag = lag[:, frame]
        head, position = sight.head[:, frame] - lag, sight.position[:, frame]
        limit = LARGEST_MISS / np.sqrt(2 * self._plan.sharpness[:, 0])
        miss = np.minimum(np.maximum(error[:, -1], -limit), limit)
        lesson = Lesson(seconds, beliefs[-1] * seconds, miss, head, lag, position)
        for part in self._parts:
            part.learn(lesson, self._settings)

    def _make_plan(self, outlook: Outlook) -> Plan:
        settings = self._settings
        body = self._reference.body(outlook, settings)
        aside = wrap(outlook.direction - body)
        shares = self._interest.shares(outlook, aside[0], settings)
        reference = body + drawn_by_scene(outlook, aside, shares, settings)
        target = wrap(outlook.direction - reference) * outlook.visible
        expected, variance = self._habits.head_pose(outlook, target, self._motion.jitter, settings)
        expected += reference
        expected[:, :, -1] = reference[0, :, 0], body[1, :, 0] + settings.unfocused_lift
        prior = self._interest.with_unfocused(shares, settings)
        # The prior weighs every pose too, so that unlikely targets do not catch a passing head.
        level = np.full(prior.shape, IMPOSSIBLE)
        np.log(prior / np.sqrt(variance[0] * variance[1]), out=level, where=prior > 0)
        return Plan(
            (expected - outlook.direction)[:, None],
            0.5 / variance[:, None],
            level,
            settings.shift_pull * target[:, None],
            prior,
            reference[:, None],
        )
