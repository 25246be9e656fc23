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
    probability ``keep``, and otherwise drawn anew from ``prior``.
    """

    error: Floats  # (2, T, B, K) the head minus its expected pose while the focus stays
    sharpness: Floats  # (2, T, B, K)
    level: Floats  # (T, B, K)
    pull: Floats  # (2, T, B, K) how far each state, as previous focus, draws the head
    keep: Floats  # (T, B, K)
    prior: Floats  # (T, B, K)
    reference: Floats  # (2, T, B, 1) for pictures only

    def steps(self) -> Floats:
        """Return transition times likelihood, (T, B, K, K), as ``hmm`` takes it."""
        miss = (self.error + self.pull)[..., None, :] - self.pull[..., None]
        miss *= miss
        miss *= self.sharpness[..., None, :]
        steps: Floats = self.level[..., None, :] - miss[0]
        steps -= miss[1]
        steps -= np.maximum.reduce(steps, axis=(2, 3), keepdims=True)
        np.exp(np.maximum(steps, hmm.LOG_FLOOR, out=steps), out=steps)
        transitions = (1 - self.keep)[..., None] * self.prior[..., None, :]
        diagonal = np.einsum('...ii->...i', transitions)
        diagonal += self.keep
        steps *= transitions
        return steps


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
