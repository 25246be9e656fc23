"""The learnt correction: a small recurrent network that adds a logit to each of G2's states."""

import math

import numpy as np

from vfoa_ros.model.correction.common_sense import CommonSense, far_aside
from vfoa_ros.model.correction.features import Features, HeadAim
from vfoa_ros.model.correction.hysteresis import Hysteresis
from vfoa_ros.model.correction.network import Memory, Weights, forward
from vfoa_ros.model.correction.trusted_gaze import with_trusted_gaze
from vfoa_ros.model.data.arrays import Bools, Floats
from vfoa_ros.model.geometry.reindexing import Reindexing
from vfoa_ros.model.geometry.scene_geometry import FOR_EVER, SceneGeometry, preceding
from vfoa_ros.model.inference.hmm import normalised
from vfoa_ros.model.settings import Settings

CONTEXT_SHARE = 0.5
"""The network passes on only part of the dialog's gain on G2's prior, so this much is added."""


class Correction:
    """Runs the network for each observer, in the precision of its weights.

    Where ``correction`` is 0 the network serves only the eyes. It then starts for each person at
    their first gaze, and costs nothing before.
    """

    def __init__(self, weights: Weights) -> None:
        """Start with nobody."""
        precision = weights['logit'].dtype
        self._weights, self._features = weights, Features(precision)
        self._common_sense, self._hysteresis = CommonSense(), Hysteresis()
        self._started: Floats = np.zeros((1, 0, 1))
        channels = len(weights['past_rate']), len(weights['habit_rate'])
        self._memory = Memory(*(np.zeros((0, 1, each), precision) for each in channels))

    def reindex(self, change: Reindexing) -> None:
        """Follow people and targets that came or went."""
        for part in (self._features, self._common_sense, self._hysteresis):
            part.reindex(change)
        self._started = change.per_observer(self._started)
        states, person = (part.transpose(2, 0, 1) for part in self._memory)  # Channels in front.
        moved = change.per_state(states), change.per_observer(person)
        self._memory = Memory(*(part.transpose(1, 2, 0) for part in moved))

    def apply(
        self, geometry: SceneGeometry, posteriors: Floats, expected: Floats, settings: Settings
    ) -> Floats:
        """Return the probabilities (T, B, K), given G2's calibrated posteriors and mean poses."""
        geometry = with_trusted_gaze(geometry, settings)
        if settings.correction:
            return self._corrected(geometry, posteriors, expected, settings)[0]
        gazes = geometry.heads['gaze_confidence']
        if not (np.count_nonzero(self._started) or np.count_nonzero(gazes)):
            return posteriors
        since = geometry._replace(elapsed=self._elapsed_since_start(geometry.elapsed, gazes > 0))
        corrected, no_gaze = self._corrected(since, posteriors, expected, settings)
        return np.where(no_gaze, posteriors, corrected)

    def _elapsed_since_start(self, elapsed: Floats, has_gaze: Bools) -> Floats:
        """Make each person's first gaze look like their first pose."""
        started = np.maximum(np.maximum.accumulate(has_gaze), self._started)
        before, self._started = preceding(self._started, started), started[-1:]
        return np.where(before, elapsed, FOR_EVER * started)

    def _corrected(
        self, geometry: SceneGeometry, posteriors: Floats, expected: Floats, settings: Settings
    ) -> tuple[Floats, Bools]:
        inputs, aim = self._features.inputs(geometry, posteriors, expected, settings.tilt_offset)
        logits, self._memory = forward(self._weights, inputs, self._memory)
        logits = logits.astype(float)
        # G2 has seen only the head, so it gets no say of its own against the eyes.
        logits += (1 - settings.correction) * aim.no_gaze * (inputs.log_posterior[..., 0] - logits)
        if geometry.context is not None:
            logits += CONTEXT_SHARE * np.log(geometry.context)
        logits[..., -1] += math.log(settings.unfocused_odds)
        self._choose(logits, aim, geometry.elapsed, settings)
        return normalised(np.exp(logits)), aim.no_gaze

    def _choose(self, logits: Floats, aim: HeadAim, elapsed: Floats, settings: Settings) -> None:
        resting, turned_away = self._common_sense.follow(aim, elapsed)
        if settings.common_sense:
            logits -= far_aside(aim)
        else:
            resting[:] = turned_away[:] = False
        margin = math.log(settings.switch_odds)
        self._hysteresis.choose(logits, elapsed, margin, resting, turned_away)
