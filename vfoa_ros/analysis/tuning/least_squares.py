"""Fits many settings in few passes, where every pose says smoothly how wrong they are."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.optimize import least_squares

from vfoa_ros.analysis.tuning.search import Space
from vfoa_ros.analysis.workers import workers
from vfoa_ros.model.data.arrays import Floats
from vfoa_ros.model.settings import Declaration, Settings

NUDGE = 0.03
"""The share of a setting's range over which its slope is measured."""


def fit_residuals(
    residuals: Callable[[Settings], Floats],
    start: Settings,
    fitted: Sequence[Declaration],
    trials: int,
    l2_penalty: float = 0.001,
    on_progress: Callable[[int], None] | None = None,
) -> Settings:
    """Minimise the mean squared residual by Gauss-Newton steps in a trust region, on all cores.

    Moving a setting across its whole range costs ``l2_penalty``, so those that the data says little
    about stay near ``start``. About ``trials`` passes are spent on slopes.
    """
    space, axes = Space(start, fitted), np.eye(len(fitted))
    origin, rounds = space.point(start), max(trials // len(fitted), 1)
    slopes: list[Floats] = []

    with workers(residuals, len(fitted)) as try_out:

        def errors(moves: Floats) -> Floats:
            found = np.array([*try_out([space.settings(origin + move) for move in moves])])
            return np.hstack([found / found.shape[1] ** 0.5, l2_penalty**0.5 * moves])

        def jacobian(move: Floats) -> Floats:
            """Measure the slopes while trials are left, and go on with the last ones after."""
            nonlocal rounds
            if rounds:
                nudges = np.where(origin + move > 0.5, -NUDGE, NUDGE)
                found = errors(np.vstack([move, move + axes * nudges]))
                slopes[:], rounds = [(found[1:] - found[0]).T / nudges], rounds - 1
                if on_progress:
                    on_progress(len(fitted))
            return slopes[0]

        # The optimiser's first steps are as long as its start is far from zero, so it gets ones.
        shift = np.full(len(fitted), len(fitted) ** -0.5)
        result = least_squares(
            lambda point: errors((point - shift)[None])[0],
            shift,
            lambda point: jacobian(point - shift),
            bounds=(shift - origin, shift - origin + 1),
            max_nfev=rounds + 8,
            ftol=1e-4,
        )
    return space.settings(origin + result.x - shift)
