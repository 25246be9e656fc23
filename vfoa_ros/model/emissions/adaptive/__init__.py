"""G2, adapted online to each person and to the scene.

``motion`` works on every step. The rest changes only between learning periods: each part learns
from the last step of the period before, and together they give the next one's parameters.
"""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np

from vfoa_ros.model.data.arrays import Floats
from vfoa_ros.model.data.time import SECOND
from vfoa_ros.model.emissions import gaussian
from vfoa_ros.model.emissions.adaptive.motion import Motion
from vfoa_ros.model.emissions.adaptive.person import PersonParameters
from vfoa_ros.model.emissions.adaptive.prior import StatePrior, appeal_of
from vfoa_ros.model.emissions.adaptive.reference import Reference, drawn_by_scene
from vfoa_ros.model.emissions.adaptive.statistics import StepGeometry, SufficientStatistics
from vfoa_ros.model.emissions.adaptive.walking import Odometer
from vfoa_ros.model.emissions.base import IMPOSSIBLE, EmissionModel, ExpectedPoses, HmmTerms
from vfoa_ros.model.geometry.angles import wrap
from vfoa_ros.model.geometry.reindexing import Reindexing
from vfoa_ros.model.geometry.scene_geometry import LEARNING_PERIOD, SceneGeometry
from vfoa_ros.model.inference.hmm import normalised, sticky_transitions
from vfoa_ros.model.settings import Settings

LONGEST_STEP = LEARNING_PERIOD / SECOND
"""Seconds. After a gap, one pose counts for no more than this."""

LARGEST_RESIDUAL = 2.0
"""Standard deviations. A larger error means that the posterior has not caught up with the head."""


class EmissionParameters(NamedTuple):
    """What holds for one learning period."""

    offset: Floats  # (2, 1, B, K) the expected head pose minus the state's direction
    flat_top: tuple[Floats, Floats]  # (2, 1, B, K) the least and most error that costs nothing
    precision: Floats  # (2, 1, B, K)
    log_normaliser: Floats  # (B, K)
    pull: Floats  # (2, 1, B, K)
    prior: Floats  # (B, K)
    reference: Floats  # (2, 1, B, 1)


class _Run(NamedTuple):
    """Some steps of one learning period."""

    geometry: SceneGeometry
    steps: slice
    lag: Floats  # (2, T, B, 1) of these steps
    error: Floats  # (2, T, B, K) of these steps


class AdaptiveG2(EmissionModel):
    """Puts the parts together."""

    is_corrected = True

    def __init__(self) -> None:
        """Start with nobody."""
        self._motion, self._reference = Motion(), Reference()
        self._person, self._prior = PersonParameters(), StatePrior()
        self._parts = (self._motion, self._reference, self._person, self._prior)
        self._odometer = Odometer()
        self._learnt_until: Floats = np.zeros((0, 1))
        self._posterior: Floats | None = None  # After the last run, until it has been learnt from.
        self._period: int | None = None

    def configure(self, settings: Settings) -> None:
        self.settings, self._period = settings, None
        self.inverse_temperature = settings.certainty

    def reindex(self, change: Reindexing) -> None:
        """Follow people and targets that came or went. That ends the learning period."""
        self._learn()
        self._learnt_until = change.per_observer(self._learnt_until, -np.inf)
        self._period = None
        for part in (*self._parts, self._odometer):
            part.reindex(change)

    def terms(self, geometry: SceneGeometry) -> Iterator[HmmTerms]:
        """Yield the terms of one learning period at a time."""
        settings, pose = self.settings, geometry.field('pose')
        lag = self._motion.lag(pose, geometry.elapsed, settings)
        # Poses that are close in time have the same error, so together they count as one.
        seconds = np.minimum(geometry.elapsed, LONGEST_STEP) * geometry.heads['confidence']
        weight, end = seconds / settings.correlation_time, 0
        keep = np.exp(geometry.elapsed * -settings.leaving_rate)
        for period, group in groupby(geometry.period):
            steps = slice(end, end := end + len(list(group)))
            if period != self._period:
                self._learn()
                self._period = period
                self._parameters = self._parameters_at(StepGeometry.of(geometry, steps.start))
            lead, confidence = self._motion.lead_and_confidence(lag[:, steps], settings)
            error = pose[:, steps] + lead - geometry.direction[:, steps] - self._parameters.offset
            self._run = _Run(geometry, steps, lag[:, steps], wrap(error))
            yield self._terms_of_run(weight[steps], confidence, keep[steps])

    def observe(self, posteriors: Floats) -> None:
        self._posterior = posteriors[-1]

    def expected_poses(self) -> ExpectedPoses:
        direction = self._run.geometry.direction[:, self._run.steps]
        return ExpectedPoses(self._parameters.reference, direction + self._parameters.offset)

    def _terms_of_run(self, weight: Floats, confidence: Floats, keep: Floats) -> HmmTerms:
        _, (least, most), precision, log_normaliser, pull, prior, _ = self._parameters
        geometry, steps, _, error = self._run
        if geometry.context is not None:
            gain = geometry.context[steps]
            prior, log_normaliser = normalised(prior * gain), log_normaliser + np.log(gain)
        beyond = error - np.minimum(np.maximum(error, least), most)
        log_likelihoods = gaussian.log_likelihoods(
            beyond, precision * (weight * confidence), log_normaliser * weight, pull
        )
        return HmmTerms(log_likelihoods, sticky_transitions(keep, prior))

    def _learn(self) -> None:
        if self._posterior is None:
            return
        (geometry, steps, lag, error), last = self._run, self._run.steps.stop - 1
        now, head = geometry.time[last] / SECOND, geometry.heads[steps][-1]
        seconds = np.minimum(now - self._learnt_until, 2 * LONGEST_STEP)
        limit = LARGEST_RESIDUAL / np.sqrt(self._parameters.precision[:, 0])
        statistics = SufficientStatistics(
            seconds,
            occupancy=self._posterior * seconds,
            residual=np.minimum(np.maximum(error[:, -1], -limit), limit),
            pose=head['pose'].transpose(2, 0, 1) - lag[:, -1],
            lag=lag[:, -1],
            walked=self._odometer.walk_to(head['position'].transpose(2, 0, 1)[:2]),
        )
        self._learnt_until, self._posterior = now, None
        for part in self._parts:
            part.learn(statistics, self.settings)

    def _parameters_at(self, scene: StepGeometry) -> EmissionParameters:
        settings = self.settings
        body = self._reference.body(scene, settings)
        aside = wrap(scene.direction - body)
        appeal = appeal_of(scene, aside[0], settings)
        shares = self._prior.shares(appeal, scene.visible, settings)
        reference = body + drawn_by_scene(scene, aside, shares, settings)
        target = wrap(scene.direction - reference) * scene.visible
        mean, variance = self._person.head_pose(scene, target, self._motion.jitter, settings)
        mean += reference
        mean[:, :, -1] = reference[0, :, 0], body[1, :, 0] + settings.unfocused_lift
        prior = self._prior.with_unfocused(shares, appeal, settings)
        # The prior weighs every pose too, so that unlikely targets do not catch a passing head.
        offset = wrap(mean - scene.direction)
        least, most = _flat_top(scene, offset, settings)
        width = np.sqrt(2 * np.pi * variance) + most - least
        log_normaliser = np.full(prior.shape, IMPOSSIBLE)
        np.log(prior / (width[0] * width[1]), out=log_normaliser, where=prior > 0)
        return EmissionParameters(
            offset[:, None],
            (least[:, None], most[:, None]),
            1 / variance[:, None],
            log_normaliser,
            settings.shift_pull * target[:, None],
            prior,
            reference[:, None],
        )


def _flat_top(scene: StepGeometry, offset: Floats, settings: Settings) -> tuple[Floats, Floats]:
    """Return the range of errors (2, B, K) over which a target's likelihood is flat.

    A target has edges, and some people turn their head all the way to it.
    """
    half = scene.extent * scene.visible * settings.edge_share
    half[0] /= np.maximum(
        np.cos(np.radians(scene.direction[1])), 0.05
    )  # Overhead, any pan will do.
    to_target = offset * scene.visible * -settings.full_turn
    return np.minimum(to_target, 0.0) - half, np.maximum(to_target, 0.0) + half
