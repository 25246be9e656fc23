"""What the network is told of the eyes: their direction, their bias, and signs of a bad tracker."""

from typing import NamedTuple

import numpy as np

from vfoa_ros.model.data.arrays import Bools, Floats, total
from vfoa_ros.model.geometry.angles import wrap
from vfoa_ros.model.geometry.reindexing import Reindexing
from vfoa_ros.model.geometry.scene_geometry import SceneGeometry, preceding
from vfoa_ros.model.inference.recurrence import recur

BIAS_SPREAD = np.array([8.0, 12.0])[:, None, None, None]
"""Degrees of pan and tilt. A gaze that misses a target by much more was not aimed at it."""

STUCK = 0.01
"""Real eyes change by more than this share of the head's change, and follow no head so exactly."""

NOISE = 24.0
"""Degrees of pan and tilt together. A trusted gaze that jumps further at each step is noise."""

_MEANS = np.array(
    [
        # The seconds over which each mean is taken, and the weight of its prior, which is 0.
        (0.25, 0.001),  # the eyes' angle in the head, which outlasts a blink
        (25.0, 0.001),  # the same, as it usually is
        (3.0, 0.02),  # how much the gaze and that angle change in a step
        (120.0, 0.03),  # the gaze's miss of the target that is looked at
    ]
).T[:, :, None, None, None, None]


class EyeFeatures(NamedTuple):
    """Angles are from the head's direction, (2, T, B, 1) in degrees, and 0 with no gaze."""

    now: Floats
    recent: Floats
    usual: Floats
    unrest: Floats  # the mean change of the gaze and of ``now``: 0 if stuck, and large if noise
    bias: Floats  # what to add to the gaze
    weights: Floats  # (4, T, B, 1) from 0 to 1: how much went into each of the last four
    confidence: Floats  # (T, B, 1)


class EyeMeans:
    """Keeps weighted running means, in which a step with no gaze has no weight."""

    def __init__(self) -> None:
        """Start with nobody."""
        self._last: Floats = np.zeros((5, 1, 0, 1))
        self._sums = np.zeros((4, 3, 0, 1))

    def reindex(self, change: Reindexing) -> None:
        """Follow people who came or went."""
        self._last, self._sums = map(change.per_observer, (self._last, self._sums))

    def follow(
        self, geometry: SceneGeometry, pose: Floats, extent: Floats, posteriors: Floats
    ) -> EyeFeatures:
        """Take in these steps. The ``posteriors`` say which target the gaze should have met."""
        confidence = geometry.heads['gaze_confidence']
        if not (
            np.count_nonzero(self._sums) or np.count_nonzero(confidence)
        ):  # Most trackers never read the eyes.
            none = np.zeros((4, *confidence.shape))
            zero = none[:2]
            return EyeFeatures(zero, zero, zero, zero, zero, none, confidence)
        gaze = geometry.field('gaze')
        now = wrap(gaze - pose) * (confidence > 0)
        samples = np.empty((4, 3, *confidence.shape))  # Each mean's weight, and weighted values.
        samples[:2, 0], samples[:2, 1:] = confidence, confidence * now
        samples[2] = self._changes(gaze, now, confidence)
        samples[3] = confidence * _misses(geometry, gaze, extent, posteriors)
        decay = np.exp(-geometry.elapsed / _MEANS[0])
        fresh = ((1 - decay) * samples).transpose(2, 0, 1, 3, 4)  # The steps go in front.
        sums = recur(decay.transpose(2, 0, 1, 3, 4), fresh, self._sums)
        self._sums, sums = sums[-1], sums.transpose(1, 2, 0, 3, 4)
        recent, usual, unrest, bias = sums[:, 1:] / (sums[:, :1] + _MEANS[1])
        works = _works(unrest, sums[2, 0], sums[1, 0])
        eyes = now, recent, usual, unrest, bias, sums[:, 0], confidence
        return EyeFeatures(*(eyes if works.all() else (part * works for part in eyes)))

    def _changes(self, gaze: Floats, in_head: Floats, confidence: Floats) -> Floats:
        values = np.concatenate([gaze, in_head, np.sign(confidence)[None]])
        before = preceding(self._last, values)
        self._last = values[:, -1:]
        change = np.abs(wrap(values[:4] - before[:4]))
        both_read = values[4:] * before[4:]
        return np.concatenate([both_read, both_read * (change[::2] + change[1::2])])


def _works(unrest: Floats, evidence: Floats, confidence: Floats) -> Bools:
    """Tell where (T, B, 1) the gaze is neither stuck, in the room or in the head, nor noise."""
    least, most = np.minimum(*unrest), np.maximum(*unrest)
    broken = (least < STUCK * most - 0.01) | (least * np.sqrt(confidence) > NOISE)
    works: Bools = ~broken | (evidence < 0.3)
    return works


def _misses(geometry: SceneGeometry, gaze: Floats, extent: Floats, posteriors: Floats) -> Floats:
    """Return a weight and the weighted miss (3, T, B, 1). A small target tells the most."""
    miss = wrap(geometry.direction - gaze)
    variance = BIAS_SPREAD**2 + extent * extent
    fit = np.exp(miss * miss / (-2 * variance)) * (BIAS_SPREAD**2 / variance)
    # A newcomer's first step covers all the past, but one sample must not set the bias.
    weight = posteriors * fit[0] * fit[1] * geometry.visible * (geometry.elapsed < 2.0)
    return total(np.concatenate([weight[None], weight * miss]))
