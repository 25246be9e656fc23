"""The log-likelihood of a head pose that is Gaussian around its expected value (eq. 1)."""

import numpy as np

from vfoa_ros.model.data.arrays import Floats


def log_likelihoods(
    error: Floats, precision: Floats, log_normaliser: Floats, pull: Floats | None = None
) -> Floats:
    """Return ``log_normaliser - precision * error ** 2 / 2``, summed over pan and tilt.

    ``error`` (2, T, B, K) is the head minus its expected pose while the focus stays, and the other
    arguments may broadcast to it. With a ``pull``, the previous focus m draws the head as in
    eq. 8: the error in state n is ``error[n] + pull[n] - pull[m]``, and the result is (T, B, K, K).
    """
    reach = error if pull is None else error + pull
    slope = precision * reach
    square = slope * reach
    base: Floats = log_normaliser - (square[0] + square[1]) / 2
    if pull is None:
        return base
    # Multiplied out, the square is terms of m times terms of n, which is one matrix product.
    of_m, of_n = np.ones((5, *pull.shape[1:])), np.empty((5, *reach.shape[1:]))
    of_m[1:3], of_m[3:] = pull, pull * pull / -2
    of_n[0], of_n[1:3], of_n[3:] = base, slope, precision
    pairs = np.empty((*base.shape, base.shape[-1]))
    return np.matmul(of_m.transpose(1, 2, 3, 0), of_n.transpose(1, 2, 0, 3), out=pairs)
