"""Finds the settings that do best by any measure, with CMA-ES on all cores."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from vfoa_ros.analysis.workers import workers
from vfoa_ros.model.data.arrays import Floats
from vfoa_ros.model.settings import Declaration, Settings

Objective = Callable[[Settings], float]
"""Higher is better. It is pickled once for each worker, so it can prepare its data there."""


class Space:
    """Maps settings to the unit cube. A wide range is searched on a logarithmic scale."""

    def __init__(self, start: Settings, fitted: Sequence[Declaration]) -> None:
        self._start, self._fitted = start, fitted
        self._ranges = []
        for each in fitted:
            low, high = each.search or (each.low, each.high)
            value = getattr(start, each.name)
            self._ranges.append((min(low, value), max(high, value)))

    def point(self, settings: Settings) -> Floats:
        """Give the place of some settings."""
        values = (getattr(settings, each.name) for each in self._fitted)
        return np.array(
            [
                math.log(value / low, high / low)
                if _is_wide(low, high)
                else (value - low) / (high - low)
                for value, (low, high) in zip(values, self._ranges, strict=True)
            ]
        )

    def settings(self, point: Floats) -> Settings:
        """Give the settings at a place, to the three digits that a person would type."""
        values = {}
        for each, share, (low, high) in zip(self._fitted, point, self._ranges, strict=True):
            value = (
                low * (high / low) ** share if _is_wide(low, high) else low + share * (high - low)
            )
            values[each.name] = type(each.default)(min(max(float(f'{value:.3g}'), low), high))
        return self._start.changed(**values)


def search(
    objective: Objective,
    start: Settings,
    fitted: Sequence[Declaration],
    trials: int,
    seed: int = 0,
    on_progress: Callable[[int], None] | None = None,
    step: float = 0.15,
) -> Settings:
    """Try about ``trials`` values of the ``fitted`` settings. The result is never below ``start``.

    ``step`` is the first steps' size, as a share of each range. ``on_progress`` is told how many
    more trials are done. The result depends on the seed, and not on the number of cores.
    """
    # Each worker imports this module, and should not wait for what only the parent needs.
    from cmaes import CMA

    space = Space(start, fitted)
    # The optimiser needs two dimensions: a lone setting gets an idle companion.
    mean = np.resize(space.point(start), max(len(fitted), 2))
    size = 2 * math.ceil(2 + 1.5 * math.log(len(mean)))  # The usual population, made even.
    bounds = np.tile([0.0, 1.0], (len(mean), 1))
    optimiser = CMA(mean.clip(0.01, 0.99), step, bounds, seed=seed, population_size=size)
    with workers(objective, size) as try_out:
        best = -math.inf, start
        for done in range(0, trials, size):
            points = [optimiser.ask() for _ in range(size)]
            candidates = [space.settings(point[: len(fitted)]) for point in points]
            merits = np.nan_to_num([*try_out(candidates)], nan=-1e9).tolist()
            optimiser.tell([(point, -merit) for point, merit in zip(points, merits, strict=True)])
            best = max(best, *zip(merits, candidates, strict=True), key=lambda pair: pair[0])
            if on_progress:
                on_progress(min(size, trials - done))
        finalists = [start, space.settings(optimiser.mean[: len(fitted)].clip(0, 1)), best[1]]
        return finalists[int(np.argmax([*try_out(finalists[:2]), best[0]]))]


def _is_wide(low: float, high: float) -> bool:
    return low > 0 and high / low >= 5
