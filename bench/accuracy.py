"""Prints the default model's accuracy beside the 30-degree cone's, and what each idea is worth.

    ./dev run python bench/accuracy.py

It takes about a minute on two cores.
"""

import data_sets as data
import numpy as np
from joblib import Parallel, delayed

from vfoa_ros.analysis.scores.score import score
from vfoa_ros.model.batch import Batch
from vfoa_ros.model.decoding import decode
from vfoa_ros.model.settings import Settings, preset

DEFAULT, CONE = Settings(), preset('cone')
SEEDS = range(100)
ABLATIONS = {
    'The eyes lead the head': {'eye_lead': 0},
    'Jitter is smoothed, not led': {'jitter_gate': 0.001},
    'A moving head says less': {'motion_blur': 1000},
    'The neck drags the reference': {
        'neck_range': 180,
        'unfocused_pan_spread': DEFAULT.unfocused_pan_spread,
    },
    'The scene draws the reference': {'scene_pull': 0, 'scene_tilt_pull': 0},
    'Misses correct the reference': {'miss_pull': 0},
    "Each person's head share is learnt": {'head_share_doubt': 0},
    "Each person's bias is learnt": {'bias_doubt': 0},
    'The head takes more of a far shift': {'far_head_share': 0},
    'The eyes take more of a low look': {'low_eye_share': 0},
    "A target's size widens its spread": {'size_spread': 0},
    'Large targets draw more looks': {'size_appeal': 0},
    'Near targets draw more looks': {'near_distance': 1000},
    'People and robots draw more looks': {'person_appeal': 1, 'robot_appeal': 1},
    'Looking times update the prior': {'prior_seconds': 1e6},
    'Unfocused is not flat in tilt': {'unfocused_tilt_spread': 90},
    'Unfocused holds the head higher': {'unfocused_lift': 0},
    'The previous focus pulls the head (eq. 8)': {'shift_pull': 0},
}


def table(header, rows):
    for cells in (header, ['---'] * len(header), *rows):
        print('|', ' | '.join(f'{c:.1f}' if isinstance(c, float) else c for c in cells), '|')
    print()


def scored(recordings, settings=DEFAULT, offline=False):
    return score(recordings, [decode(each, settings, offline) for each in recordings])


def in_parallel(function, jobs):
    return Parallel(n_jobs=-1)(delayed(function)(*job) for job in jobs)


def whole_row(name, recordings):
    online = scored(recordings)
    robot = online.targets.get('robot')
    return (
        name,
        scored(recordings, CONE).frr,
        online.frr,
        scored(recordings, offline=True).frr,
        online.macro_f1,
        online.switches_per_minute,
        f'{online.calibration_error:.2f}',
        f'{robot.recall:.1f} / {robot.precision:.1f}' if robot else '',
    )


def variant_row(name, recordings):
    return name, scored(recordings, CONE).frr, scored(recordings).frr


def rooms_row(name, rooms):
    """Each room is a list of its pieces, and counts once."""
    cone, ours = (np.array([scored(room, each).frr for room in rooms]) for each in (CONE, DEFAULT))
    errors = (100 - ours.mean()) / (100 - cone.mean())
    return name, cone.mean(), ours.mean(), f'{errors:.2f}', f'{(ours > cone).sum()} of {len(rooms)}'


def ablation_column(recordings):
    batch = Batch(recordings)
    changes = [{}, *ABLATIONS.values()]
    whole, *lean = (score(recordings, batch.decode(DEFAULT.changed(**c))).frr for c in changes)
    return [round(whole - each, 1) + 0.0 for each in lean]


def variants(cafe, noisy, visits, idiap):
    yield 'Noisy café, in 20 s pieces', data.in_pieces(noisy)
    yield 'Visits, in 20 s pieces', data.in_pieces(visits)
    yield 'Visits, at 3 Hz', data.thinned(visits, 3)
    for seconds in (5, 10, 15, 20):
        yield f'Idiap, started {seconds} s late', data.started_late(idiap, seconds)
    for name, recordings in (('Café', cafe), ('Visits', visits)):
        yield f'{name}, targets misplaced by 20 cm', data.misplaced(recordings)
        yield f'{name}, no sizes', data.without_sizes(recordings)
    yield 'Visits, only directions', data.as_directions(visits)


def main():
    names = {
        'cafe': 'Café',
        'cafe_noisy': 'Noisy café',
        'nao_simulated': 'Visits',
        'idiap': 'Idiap',
    }
    sets = {title: data.folder(name) for name, title in names.items()}
    measures = ['Macro F1', 'Switches a minute', 'Calibration error', 'Robot: recall / precision']
    table(['Data', 'Cone', 'Default', 'Offline', *measures], in_parallel(whole_row, sets.items()))
    table(['Data', 'Cone', 'Default'], in_parallel(variant_row, variants(*sets.values())))

    rooms = {'Random rooms': data.rooms(SEEDS), 'Calm rooms': data.calm_rooms(SEEDS)}
    jobs = [(name, [[room] for room in each]) for name, each in rooms.items()]
    jobs += [
        (f'{name}, in 20 s pieces', [data.in_pieces([room]) for room in each])
        for name, each in rooms.items()
    ]
    header = ['Simulated', 'Cone', 'Default', "Share of the cone's errors", 'Better than the cone']
    table(header, in_parallel(rooms_row, jobs))

    del sets['Idiap']  # It is too short to tell one idea from another.
    sets |= {name: each[:40] for name, each in rooms.items()}
    columns = in_parallel(ablation_column, [(each,) for each in sets.values()])
    table(['Idea', *sets], zip(ABLATIONS, *columns, strict=True))


if __name__ == '__main__':
    main()
