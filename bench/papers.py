"""Tests the two papers' claims on the data that we have.

    ./dev run python bench/papers.py [TRIALS]

It makes 36 fits, which take about 9 minutes of processor time.
"""

import sys
from dataclasses import replace

import numpy as np
from data_sets import folder

from vfoa_ros.analysis.scores.score import score
from vfoa_ros.analysis.simulation import play, simulate
from vfoa_ros.analysis.simulation.scenarios import meeting
from vfoa_ros.analysis.tuning.tuner import Tuner, overall, split_people
from vfoa_ros.model.decoding import decode
from vfoa_ros.model.settings import preset

FOLDS = 3
MODELS_2012 = {
    'Baseline': preset('sheikhi2012-baseline'),
    'G1': preset('sheikhi2012-g1').changed(midline_weight=0.5),  # Leaning neither way.
    'G2': preset('sheikhi2012-g2'),
    'G2, exact': preset('sheikhi2012-g2').changed(greedy=False),
}
MODELS_1998 = {
    'Direct mapping': preset('stiefelhagen1998-direct'),
    'HMM': preset('stiefelhagen1998').changed(reestimate=False),
    'HMM, re-estimated': preset('stiefelhagen1998'),
}


def strangers(recordings):
    """Give each recording's people ids of their own, since they are not the same people."""

    def renamed(number, recording):
        ids = {person: f'{person}_{number}' for person in recording.people}
        labels = tuple(ids.get(label, label) for label in recording.labels)
        return replace(recording, people=tuple(ids.values()), labels=labels)

    return [renamed(*pair) for pair in enumerate(recordings)]


def meeting_of_1998(seed, biased):
    """As in the paper: 90 s at 5.5 Hz, every look at a target, and a noisy estimator."""
    rng = np.random.default_rng(seed)
    room = meeting(rng, biased=biased)
    sensor = replace(room.sensor, rate=5.5, jitter=6.0)
    # The paper's network was trained on people who looked at marks, so it reads nearly the gaze.
    people = tuple(replace(person, head_share=(0.9, 0.9)) for person in room.people)
    return play(replace(room, sensor=sensor, people=people, unfocused_share=0.0), rng, 90.0)


def print_row(*cells):
    print('|', ' | '.join(cells), '|', flush=True)


def print_header(first, models):
    print_row(first, *models)
    print('|---|' + '--:|' * len(models))


def claims_of_1998():
    print_header('Frames wrong, %', MODELS_1998)
    for name, biased in (('Meeting, biased poses', True), ('Meeting, little bias', False)):
        meetings = [meeting_of_1998(seed, biased) for seed in range(20)]
        scores = (
            score(meetings, [decode(each, settings, offline=True) for each in meetings])
            for settings in MODELS_1998.values()
        )
        print_row(f'{name} (simulated)', *(f'{100 - each.frr:.1f}' for each in scores))


def claims_of_2012(trials):
    sets = {
        # Every fifth frame: at 25 Hz the fits take five times as long.
        'Café at 5 Hz (real)': [each.select(each.step % 5 == 0) for each in folder('cafe')],
        'Robot visits (simulated)': strangers(folder('nao_simulated')),
        'Meeting, bodies turn (simulated)': strangers(
            [simulate('turning-meeting', seed, 120) for seed in range(6)]
        ),
    }
    print_header('FRR, %, cross-validated', [*MODELS_2012, "G1's fitted α_H"])
    for name, recordings in sets.items():
        groups, cells = split_people(recordings, FOLDS), []
        for label, settings in MODELS_2012.items():
            folds = [Tuner(settings, trials).fold(recordings, group) for group in groups]
            cells.append(f'{overall(folds)[1].frr:.1f}')
            if label == 'G1':
                weights = ', '.join(f'{fold.settings.midline_weight:.2f}' for fold in folds)
        print_row(name, *cells, weights)


if __name__ == '__main__':
    claims_of_1998()
    print()
    claims_of_2012(trials=int(sys.argv[1]) if len(sys.argv) > 1 else 250)
