"""Viterbi decoding with the re-estimation of Stiefelhagen et al. 1998, section 3.2."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from vfoa_ros.model import hmm
from vfoa_ros.model.arrays import Bools, Floats, Ints
from vfoa_ros.model.geometry import wrap
from vfoa_ros.model.settings import Settings
from vfoa_ros.model.sight import Sight

VARIANCE_FLOOR = 2.0**2
"""Square degrees. Without it a state with a few equal poses would claim those alone."""

TRANSITION_FLOOR = 1e-6
"""A switch that was never seen stays possible, since its alternatives may leave the room."""

MOST_ROUNDS = 50
_CHUNK = 1_000_000


class Model(NamedTuple):
    """One person's HMM. Means are offsets from the targets' directions, which may move."""

    means: Floats  # (2, K)
    variances: Floats  # (2, K)
    transitions: Floats  # (K, K)


class Observations(NamedTuple):
    """One person's head poses, as offsets (2, T, K) from each state that is possible (T, K)."""

    offsets: Floats
    possible: Bools

    @classmethod
    def of(cls, sight: Sight) -> 'Observations':
        """Take them from a sight of one observer. Unfocused is left for frames with no target."""
        possible = sight.visible[:, 0]
        possible[:, -1] = ~possible.any(axis=1)
        return cls(wrap(sight.head - sight.direction)[:, :, 0], possible)


def decode_track(sight: Sight, settings: Settings) -> tuple[Ints, Floats, Model]:
    """Re-estimate until the path stays. Return it, its states' probabilities, and the model."""
    seen = Observations.of(sight)
    model = _initial_model(seen, float(np.median(sight.elapsed)), settings)
    path = _best_path(seen, model)
    for _ in range(MOST_ROUNDS if settings.reestimate else 0):
        model = reestimated(seen, model, path)
        path, earlier = _best_path(seen, model), path
        if np.array_equal(path, earlier):
            break
    return path, _posteriors(seen, model)[np.arange(len(path)), path], model


def reestimated(seen: Observations, model: Model, path: Ints) -> Model:
    """Fit the model to a path. A state that the path never visits, or never leaves, is kept."""
    means, variances = model.means.copy(), model.variances.copy()
    for state in np.unique(path):
        offsets = seen.offsets[:, path == state, state]
        means[:, state] = offsets.mean(axis=1)
        variances[:, state] = offsets.var(axis=1).clip(min=VARIANCE_FLOOR)
    counts = np.zeros_like(model.transitions)
    np.add.at(counts, (path[:-1], path[1:]), 1)
    counts = np.where(counts.any(axis=1, keepdims=True), counts, model.transitions)
    return Model(means, variances, hmm.normalised(counts).clip(min=TRANSITION_FLOOR))


def _initial_model(seen: Observations, frame_time: float, settings: Settings) -> Model:
    states = seen.possible.shape[1]
    keep = np.exp(-settings.switch_rate * frame_time)
    transitions = keep * np.eye(states) + (1 - keep) / seen.possible.any(axis=0).sum()
    spreads = np.array([[settings.pan_spread], [settings.tilt_spread]])
    return Model(np.zeros((2, states)), np.repeat(spreads**2, states, axis=1), transitions)


def _log_steps(seen: Observations, model: Model, backwards: bool = False) -> Iterator[Floats]:
    """Give the logarithms of the steps (T, K, K) a chunk at a time, to keep memory small."""
    length = _CHUNK // model.transitions.size + 1
    starts = range(0, len(seen.possible), length)
    for start in reversed(starts) if backwards else starts:
        frames = slice(start, start + length)
        error = wrap(seen.offsets[:, frames] - model.means[:, None])
        density = -(error**2 / model.variances[:, None] + np.log(model.variances[:, None])) / 2
        emission = np.where(seen.possible[frames], density.sum(axis=0), -np.inf)
        emission = (emission - emission.max(axis=1, keepdims=True)).clip(min=hmm.LOG_FLOOR)
        steps = np.log(model.transitions) + emission[:, None]
        if start == 0:
            steps[0] = emission[0]  # the first state is drawn evenly
        yield steps


def _best_path(seen: Observations, model: Model) -> Ints:
    score, pointers = np.zeros(len(model.transitions)), []
    for steps in _log_steps(seen, model):
        score, chunk = hmm.viterbi(score, steps)
        pointers.append(chunk)
    return hmm.best_path(score, np.concatenate(pointers))


def _posteriors(seen: Observations, model: Model) -> Floats:
    belief = future = np.ones((1, len(model.transitions)))
    beliefs, futures = [], []
    for steps in _log_steps(seen, model):
        beliefs.append(hmm.filtered(belief, np.exp(steps)[:, None]))
        belief = beliefs[-1][-1]
    for steps in _log_steps(seen, model, backwards=True):
        chunk = hmm.backward(future, np.exp(steps)[:, None])
        future = chunk[0]
        futures.append(chunk[1:])
    return hmm.normalised(np.concatenate(beliefs) * np.concatenate(futures[::-1]))[:, 0]
