"""Fits the default model's numbers to the café, the visits and random rooms together.

    ./dev run python bench/fit_default.py [--trials N]     go on from the present numbers
    ./dev run python bench/fit_default.py --cross-validate  score the fit on people left out

The first prints the numbers for model/settings/adaptive.py; CMA-ES needs thousands of trials to
move them. The second starts from the middle of every search range, fits to half of the people by
least squares, which is quicker, and scores on the others. Idiap is never fitted to.
"""

import argparse
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import data_sets as data
import numpy as np
from accuracy import table

from vfoa_ros.analysis.scores.score import pooled
from vfoa_ros.analysis.tuning.least_squares import fit_residuals
from vfoa_ros.analysis.tuning.search import Space, search
from vfoa_ros.analysis.tuning.tuner import Accuracy
from vfoa_ros.model.settings import Settings

SURPLUS = 0.1  # What a point above a goal is worth, beside a point below it.
MOST_SWITCHES = 28.0


class Goal(NamedTuple):
    weight: float
    frr: float


GOALS = {
    'Café': Goal(3.0, 68.3),
    'Noisy café': Goal(3.0, 66.25),
    'Noisy café, in 20 s pieces': Goal(3.0, 63.2),
    'Visits': Goal(1.5, 85.4),
    'Visits, in 20 s pieces': Goal(1.5, 80.35),
    'Visits, at 3 Hz': Goal(0.4, 82.5),
    'Random rooms': Goal(1.3, 76),
    'Calm rooms': Goal(0.65, 90),
}


@dataclass
class Merit:
    """How near some settings come to the goals, on everybody or on one of two halves."""

    half: int | None = None

    def recordings(self):
        part = slice(None) if self.half is None else slice(self.half, None, 2)
        cafe, noisy = data.folder('cafe'), data.folder('cafe_noisy')
        people = sorted({each.people for each in cafe})[part]
        cafe, noisy = ([each for each in all_ if each.people in people] for all_ in (cafe, noisy))
        visits = data.folder('nao_simulated')[part]
        seeds = range(data.FIRST_FITTING_SEED, data.FIRST_FITTING_SEED + 60)[part]
        cafes = data.thinned(cafe, 13), noisy, data.in_pieces(noisy)
        simulated = data.rooms(seeds, 60.0), data.calm_rooms(seeds[: len(seeds) // 2])
        return *cafes, visits, data.in_pieces(visits), data.thinned(visits, 3), *simulated

    @cached_property
    def accuracies(self):
        return [Accuracy(recordings, Settings()) for recordings in self.recordings()]

    def scores(self, settings):
        return [each.score(settings) for each in self.accuracies]

    def doubts(self, settings):
        """What each labelled frame does not put on its label, weighted as its goal is."""
        doubts = zip(
            (each.doubts(settings) for each in self.accuracies), GOALS.values(), strict=True
        )
        return np.concatenate(
            [each * np.sqrt(goal.weight * 1e5 / len(each)) for each, goal in doubts]
        )

    def __call__(self, settings):
        scores = self.scores(settings)
        gaps = np.array(
            [each.frr - goal.frr for each, goal in zip(scores, GOALS.values(), strict=True)]
        )
        merit = np.minimum(gaps, SURPLUS * gaps) @ [goal.weight for goal in GOALS.values()]
        merit -= 0.3 * max(scores[0].switches_per_minute - MOST_SWITCHES, 0)
        return merit - 10 * sum(each.calibration_error for each in scores) / len(scores)


def fit(trials):
    start = Settings()
    best = search(Merit(), start, start.fitted(), trials, step=0.03)
    for each in best.fitted():
        print(f'{each.name}: {getattr(best, each.name)}')


def cross_validate(trials):
    fitted = Settings().fitted()
    start = Space(Settings(), fitted).settings(np.full(len(fitted), 0.5))
    fits = [fit_residuals(Merit(half).doubts, start, fitted, trials) for half in (0, 1)]
    seen, left_out = (
        [Merit(half ^ other).scores(settings) for half, settings in enumerate(fits)]
        for other in (0, 1)
    )
    columns = [[pooled(pair).frr for pair in zip(*each, strict=True)] for each in (seen, left_out)]
    table(['Data', 'People fitted to', 'People left out'], zip(GOALS, *columns, strict=True))


if __name__ == '__main__':
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument('--trials', type=int, default=240)
    parser.add_argument('--cross-validate', action='store_true')
    arguments = parser.parse_args()
    (cross_validate if arguments.cross_validate else fit)(arguments.trials)
