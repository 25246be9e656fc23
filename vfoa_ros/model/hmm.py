"""Inference in a hidden Markov model, as pure functions.

All take ``steps`` (T, B, K, K) for B independent chains. ``steps[t, b, m, n]`` is proportional to
the probability of going from state m to state n and then seeing frame t. As the observation may
depend on both states, this covers the pairwise emission of Sheikhi and Odobez's G2 exactly.
``belief`` (B, K) is the distribution before the first frame.
"""

import numpy as np

from vfoa_ros.model.arrays import Floats, Ints

LOG_FLOOR = -60.0
"""No step is less likely than this beside the best, so that no belief ever becomes all zero."""

_SAFE_RUN = 8
"""This many steps at the floor in a row still cannot underflow."""


def normalised(weights: Floats) -> Floats:
    """Scale the last axis to sum to 1."""
    shares: Floats = weights / np.add.reduce(weights, axis=-1, keepdims=True)
    return shares


def filtered(belief: Floats, steps: Floats) -> Floats:
    """Return P(state at t | frames up to t), as (T, B, K)."""
    beliefs = np.empty((*steps.shape[:2], 1, steps.shape[2]))
    current = belief[:, None]
    for t in range(len(steps)):
        current = np.matmul(current, steps[t], out=beliefs[t])
        if t % _SAFE_RUN == _SAFE_RUN - 1:
            current = normalised(current)
    return normalised(beliefs[:, :, 0])


def backward(future: Floats, steps: Floats) -> Floats:
    """Return P(later frames | state) up to a factor, as (T + 1, B, K), from before frame 0 on.

    ``future`` (B, K) is the same after the last frame. Times ``filtered``, this is the smoother.
    """
    earlier = filtered(future, steps[::-1].swapaxes(2, 3))
    return np.concatenate([earlier[::-1], future[None]])


def greedy(belief: Floats, steps: Floats) -> Floats:
    """Return P(state at t | frame t, the likeliest state at t - 1), as (T, B, K)."""
    rows = np.empty(steps.shape[:3])
    chains, state = np.arange(len(belief)), belief.argmax(axis=1)
    for t in range(len(steps)):
        rows[t] = steps[t, chains, state]
        state = rows[t].argmax(axis=1)
    return normalised(rows)


def viterbi(log_belief: Floats, log_steps: Floats) -> tuple[Floats, Ints]:
    """Run the Viterbi recursion of one chain over the logarithms of a belief and steps (T, K, K).

    Return the best paths' final scores (K,) and the pointers (T, K) that ``best_path`` follows.
    """
    pointers = np.empty(log_steps.shape[:2], dtype=np.int64)
    score, states = log_belief, np.arange(len(log_belief))
    for t in range(len(log_steps)):
        candidates = score[:, None] + log_steps[t]
        score = candidates[candidates.argmax(axis=0, out=pointers[t]), states]
    return score, pointers


def best_path(score: Floats, pointers: Ints) -> Ints:
    """Trace the likeliest sequence of states (T,) back from the end."""
    path = np.empty(len(pointers), dtype=np.int64)
    state = int(score.argmax())
    for t in reversed(range(len(pointers))):
        path[t] = state
        state = pointers[t, state]
    return path
