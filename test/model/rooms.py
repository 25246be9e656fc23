"""Small hand-made and random recordings for the model's tests."""

import numpy as np
from head_tables import heads_from

from vfoa_ros.model.data.observation import Observation
from vfoa_ros.model.data.recording import Recording
from vfoa_ros.model.data.scene import Target
from vfoa_ros.model.data.time import SECOND
from vfoa_ros.model.decoding import decode
from vfoa_ros.model.tracker import Tracker


def towards(**pans):
    """Targets at these pans, or (pan, tilt) pairs. One named robot is a robot."""
    return tuple(
        Target(
            name,
            'robot' if name == 'robot' else 'object',
            direction=pan if isinstance(pan, tuple) else (pan, 0.0),
        )
        for name, pan in pans.items()
    )


def alone(pans, targets, tilts=0.0, rate=10.0):
    """One person at the origin, with a pose every 1 / rate seconds."""
    poses = np.zeros((len(pans), 6))
    poses[:, 3], poses[:, 4], poses[:, 5] = pans, tilts, 1.0
    time = np.rint(np.arange(len(pans)) / rate * SECOND).astype(np.int64)
    return Recording.from_rows(time, np.zeros_like(time), ('ann',), heads_from(poses), targets)


def looks(*spells, rate=10.0):
    """Pans from (pan, seconds) pairs."""
    return np.concatenate([np.full(round(seconds * rate), float(pan)) for pan, seconds in spells])


def busy_observations(seed, count=150, backwards=False, restless=True):
    """People and targets that come, go and move, at an uneven rate, with gaps and dialog."""
    rng, eyes = np.random.default_rng(seed), np.random.default_rng([seed, 1])
    names = ('ann', 'bob', 'cy', 'di')
    poses = np.column_stack(
        [
            rng.uniform(-2, 2, (4, 2)),
            rng.uniform(1, 2, 4),
            rng.uniform(-180, 180, 4),
            np.zeros((4, 2)),
        ]
    )
    things = [Target(f'thing{n}', position=tuple(rng.uniform(-3, 3, 3))) for n in range(4)]
    things += [Target('robot', 'robot', (0.0, 0.0, 1.0)), Target('floor', direction=(20.0, -50.0))]
    here, targets, speaking, stamp = np.array([True, True, False, False]), tuple(things), (), 0
    steps = [0.03, 0.1, 0.4, 0.0, 20.0, *([-0.2, -30.0] if backwards else [0.1, 0.1])]
    observations = []
    for _ in range(count):
        stamp += round(rng.choice(steps, p=[0.4, 0.4, 0.14, 0.02, 0.01, 0.02, 0.01]) * SECOND)
        here ^= rng.random(4) < 0.03 * restless
        poses[:, :3] += rng.normal(0, 0.02, (4, 3))
        poses[:, 3] += rng.normal(0, 3, 4) + rng.normal(0, 60, 4) * (rng.random(4) < 0.1)
        poses[:, 3] = (poses[:, 3] + 180) % 360 - 180
        poses[:, 4], poses[:, 5] = rng.normal(-5, 8, 4), rng.uniform(0.3, 1, 4)
        if rng.random() < 0.03 * restless:
            targets = tuple(thing for thing in things if rng.random() < 0.7)
        if rng.random() < 0.05:
            speaking = ('bob',) if rng.random() < 0.5 else ()
        seen = rng.permutation(np.flatnonzero(here & (rng.random(4) > 0.1 * restless)))
        mentioned = ('thing1',) if rng.random() < 0.02 else ()
        people, heads = tuple(names[person] for person in seen), heads_from(poses[seen])
        heads['gaze'] = eyes.normal(heads['pose'], 10.0)
        heads['gaze_confidence'] = eyes.random(len(seen)).round(1) * (seen < 3)
        observations.append(Observation(stamp, people, heads, targets, speaking, mentioned))
    return observations


def names_in(decoded):
    return [decoded.states[state] for state in decoded.target]


def answers(recording, settings, offline=False):
    return names_in(decode(recording, settings, offline))


def tracked(observations, settings):
    """The live tracker's target and probability for each pose."""
    steps = list(map(Tracker(settings).step, observations))
    targets = [step.states[state] for step in steps for state in step.best]
    return targets, np.concatenate([step.probabilities.max(axis=1) for step in steps])
