"""The one decoder: a Markov chain over each observer's focus, fed by a gaze model."""

from typing import NamedTuple

import numpy as np

from vfoa_ros.model import hmm
from vfoa_ros.model.arrays import Floats
from vfoa_ros.model.sight import Rearrangement

IMPOSSIBLE = -1e9
"""The log-likelihood of a state that cannot be seen. It is finite, so a weight of 0 cancels it."""


class Evidence(NamedTuple):
    """What a gaze model makes of a run of frames.

    The log-likelihood of a shift from state m to state n is, summed over pan and tilt,
    ``level[n] - sharpness[n] * (error[n] + pull[n] - pull[m]) ** 2``. A state is kept with
    probability ``keep``, and otherwise drawn anew from ``prior``. All but ``error`` may broadcast.
    """

    error: Floats  # (2, T, B, K) the head minus its expected pose while the focus stays
    sharpness: Floats  # (2, T, B, K)
    level: Floats  # (T, B, K)
    pull: Floats  # (2, T, B, K) how far each state, as previous focus, draws the head
    keep: Floats  # (T, B, K)
    prior: Floats  # (T, B, K)
    head: Floats  # (2, T, B, 1) as the model reads it; this and the next are for pictures only
    reference: Floats  # (2, T, B, 1)

    def steps(self) -> Floats:
        """Return transition times likelihood, (T, B, K, K), as ``hmm`` takes it."""
        steps = self._log_likelihoods()
        steps -= np.maximum.reduce(steps, axis=(2, 3), keepdims=True)
        np.exp(np.maximum(steps, hmm.LOG_FLOOR, out=steps), out=steps)
        frames, observers, states, _ = steps.shape
        diagonal = steps.reshape(frames, observers, states * states)[..., :: states + 1]
        staying = diagonal * self.keep
        steps *= (1 - self.keep)[..., None]
        steps *= self.prior[..., None, :]
        diagonal += staying
        return steps

    def _log_likelihoods(self) -> Floats:
        """Multiply the square out into terms of m times terms of n, which is a matrix product."""
        pull = self.pull
        reach = self.error + pull
        slope = self.sharpness * reach
        height = slope * reach
        of_m, of_n = np.ones((5, *pull.shape[1:])), np.empty((5, *reach.shape[1:]))
        of_m[1:3], of_m[3:] = 2 * pull, -pull * pull
        of_n[0], of_n[1:3], of_n[3:] = self.level - height[0] - height[1], slope, self.sharpness
        steps = np.empty((*reach.shape[1:], reach.shape[-1]))
        return np.matmul(of_m.transpose(1, 2, 3, 0), of_n.transpose(1, 2, 0, 3), out=steps)


class Link(NamedTuple):
    """A run of frames as the chain took it, kept for smoothing and for pictures."""

    evidence: Evidence
    steps: Floats


class Chain:
    """Holds each observer's belief, and carries it through the frames."""

    def __init__(self) -> None:
        """Start with nobody. While ``links`` is a list, each update is appended to it."""
        self.greedy = False
        self.links: list[Link] | None = None
        self.belief: Floats = np.zeros((0, 1))

    def rearrange(self, change: Rearrangement) -> None:
        """Follow people and targets. Newcomers and looks at what has gone become unfocused."""
        belief = change.per_state(self.belief)
        belief[:, -1] = (1 - belief[:, :-1].sum(axis=1)).clip(min=0.0)
        self.belief = belief

    def update(self, evidence: Evidence) -> Floats:
        """Return the beliefs (T, B, K) after each frame."""
        steps = evidence.steps()
        beliefs = (hmm.greedy if self.greedy else hmm.filtered)(self.belief, steps)
        self.belief = beliefs[-1]
        if self.links is not None:
            self.links.append(Link(evidence, steps))
        return beliefs
