"""Inference in a hidden Markov model, as pure functions.

They work on B independent chains at once. ``initial`` (B, K) is the distribution before the first
step. ``potentials[t, b, m, n]`` is proportional to the probability of going from state m to state n
and then seeing observation t. As the observation may depend on both states, this covers the
emissions of Sheikhi and Odobez's G2 exactly.
"""

import numpy as np

from vfoa_ros.model.data.arrays import Floats, Ints, total

LOG_FLOOR = -60.0
"""No log-likelihood is further than this below the best, so that no posterior is all zero."""

_SAFE_RUN = 8
"""This many steps at the floor in a row still cannot underflow."""


def normalised(weights: Floats) -> Floats:
    """Scale the last axis to sum to 1."""
    shares: Floats = weights / total(weights)
    return shares


def sticky_transitions(keep: Floats, prior: Floats) -> Floats:
    """Return transitions (T, B, K, K) that keep the state with probability ``keep`` (T, B, 1).

    Otherwise the state is drawn anew from ``prior``, which is (T, B, K) or (B, K).
    """
    states = prior.shape[-1]
    transitions = ((1 - keep) * prior)[:, :, None].repeat(states, axis=2)
    transitions.reshape(*transitions.shape[:2], states * states)[..., :: states + 1] += keep
    return transitions


def potentials_of(log_likelihoods: Floats, transitions: Floats) -> Floats:
    """Multiply transitions (T, B, K, K) by likelihoods, given as (T, B, K) or as (T, B, K, K)."""
    if log_likelihoods.ndim == 3:
        log_likelihoods = log_likelihoods[:, :, None]
    scaled = log_likelihoods - np.maximum.reduce(log_likelihoods, axis=(2, 3), keepdims=True)
    potentials: Floats = transitions * np.exp(np.maximum(scaled, LOG_FLOOR, out=scaled), out=scaled)
    return potentials


def forward_filter(initial: Floats, potentials: Floats) -> Floats:
    """Return P(state at t | observations up to t), as (T, B, K)."""
    posteriors = np.empty((*potentials.shape[:2], 1, potentials.shape[2]))
    current = initial[:, None]
    for t in range(len(potentials)):
        current = np.matmul(current, potentials[t], out=posteriors[t])
        if t % _SAFE_RUN == _SAFE_RUN - 1:
            current = normalised(current)
    return normalised(posteriors[:, :, 0])


def backward_messages(final: Floats, potentials: Floats) -> Floats:
    """Return P(later observations | state) up to a factor, as (T + 1, B, K), from before step 0.

    ``final`` (B, K) is the message after the last step. Times the filter, this is the smoother.
    """
    earlier = forward_filter(final, potentials[::-1].swapaxes(2, 3))
    return np.concatenate([earlier[::-1], final[None]])


def greedy_filter(initial: Floats, potentials: Floats) -> Floats:
    """Return P(state at t | observation t, the likeliest state at t - 1), as (T, B, K)."""
    rows = np.empty(potentials.shape[:3])
    chains, state = np.arange(len(initial)), initial.argmax(axis=1)
    for t in range(len(potentials)):
        rows[t] = potentials[t, chains, state]
        state = rows[t].argmax(axis=1)
    return normalised(rows)


def viterbi(log_initial: Floats, log_potentials: Floats) -> tuple[Floats, Ints]:
    """Run the Viterbi recursion of one chain, over logarithms (K,) and (T, K, K).

    Return the best paths' final scores (K,) and the pointers (T, K) that ``best_path`` follows.
    """
    pointers = np.empty(log_potentials.shape[:2], dtype=np.int64)
    score, states = log_initial, np.arange(len(log_initial))
    for t in range(len(log_potentials)):
        candidates = score[:, None] + log_potentials[t]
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
