"""Fits the adaptive G2 filter's settings to the least log loss, from a neutral start."""

import data_sets as data
import numpy as np

from training import mix
from vfoa_ros.analysis.tuning.least_squares import fit_residuals
from vfoa_ros.analysis.tuning.search import Space
from vfoa_ros.analysis.tuning.tuner import Accuracy
from vfoa_ros.model.settings import Settings, declarations

POSES = 130_000
ROUNDS = 6

SHARES = {
    'cafe': 25,
    'museum': 2,
    'visits': 20,
    'random rooms': 27,
    'varied rooms': 4,
    'set rooms': 4,
    'conversations': 18,
}
"""Mostly scenes that list what people look at. There G2 learns a person's bias and head share,
which is what the network needs from it. Fitted to the network's own mix, it learns less."""

ONLY_ALONE = {'background_appeal': 0.0, 'full_turn': 0.0}
"""These parts help G2 in open rooms. The network does that better, and loses if G2 has them on."""


def fit_g2(rng, material):
    """Fit G2 as it runs under the network, from the middle of every setting's search range."""
    base = Settings().changed(use_gaze=False, **ONLY_ALONE)
    return _fit(rng, material, SHARES, base, _under_network(base), ROUNDS)


def fit_g2_alone(rng, material, settings):
    """Give the values in which the preset `adaptive-g2` differs, fitted to rooms of every kind."""
    fitted = [declarations()[name] for name in (*ONLY_ALONE, 'certainty')]
    shares = {**mix.SHARES, 'eye contact': 0, 'aiming': 0, 'aiming later': 0}
    alone = _fit(rng, material, shares, settings, fitted, rounds=4)
    return {each.name: getattr(alone, each.name) for each in fitted}


def nearby(rng, settings):
    """Move each setting by a few hundredths of its search range."""
    space = Space(settings, _under_network(settings))
    return space.settings(rng.normal(space.point(settings), 0.03).clip(0.0, 1.0))


def _under_network(settings):
    return [each for each in settings.fitted() if each.name not in ONLY_ALONE]


def _fit(rng, material, shares, base, fitted, rounds):
    # A value outside its search range would stretch that range, and move its middle.
    within = base.changed(**{each.name: each.search[0] for each in fitted})
    start = Space(within, fitted).settings(np.full(len(fitted), 0.5))
    recordings = mix.recordings(rng, material, POSES, shares, eyes=0.0)
    # Faster poses and longer stays say little more, and cost as much.
    recordings = data.in_pieces(data.thinned(recordings, 10), 120)
    return fit_residuals(Accuracy(recordings, start).residuals, start, fitted, rounds * len(fitted))
