"""Smoothing for the corrected model, which has probabilities but no likelihoods."""

import numpy as np

from vfoa_ros.model.data.arrays import Floats
from vfoa_ros.model.inference import hmm

SWITCH_RATE = 6.0
"""For each second. So only the next few tenths of a second count, in which the head catches up."""

ONE_VOTE = 0.2
"""Seconds of answers that together count as one observation."""


def potentials_of(probabilities: Floats, elapsed: Floats) -> Floats:
    """Take later probabilities (T, B, K) as evidence, in a chain that may switch to any state."""
    seconds, possible = np.minimum(elapsed, 0.5), probabilities > 0
    log_likelihoods = np.log(probabilities + 1e-9) * (seconds / ONE_VOTE)
    keep, prior = np.exp(-SWITCH_RATE * elapsed), hmm.normalised(possible.astype(float))
    return hmm.potentials_of(log_likelihoods, hmm.sticky_transitions(keep, prior))
