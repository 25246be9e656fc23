"""What must hold for every preset on any input."""

from dataclasses import replace

import numpy as np
import pytest
from rooms import busy_observations, names_in, tracked

from vfoa_ros import fitted
from vfoa_ros.model import smoothing
from vfoa_ros.model.batch import Batch
from vfoa_ros.model.data.recording import Recording
from vfoa_ros.model.decoding import decode
from vfoa_ros.model.geometry.blocks import blocks
from vfoa_ros.model.settings import PRESETS, preset
from vfoa_ros.model.tracker import Tracker

pytestmark = pytest.mark.parametrize('settings', list(map(preset, PRESETS)), ids=PRESETS)
SEEDS = range(3)


@pytest.fixture(autouse=True)
def double_precision(monkeypatch):
    """Rounding would hide small faults. test_correction.py compares the two precisions."""
    weights = {name: values.astype(float) for name, values in fitted.weights().items()}
    monkeypatch.setattr(fitted, 'weights', lambda: weights)


def decoded(observations, settings, offline=False):
    result = decode(Recording.from_observations(observations), settings, offline)
    return names_in(result), result.probability


def assert_same(first, second):
    assert first[0] == second[0]
    np.testing.assert_allclose(first[1], second[1], atol=1e-6)


def test_probabilities_sum_to_one_and_nobody_looks_at_themselves(settings):
    for step in map(Tracker(settings).step, busy_observations(0, backwards=True)):
        assert step.probabilities.sum(axis=1) == pytest.approx(1.0)
        assert (step.probabilities >= 0).all()
        for person, row in zip(step.people, step.probabilities, strict=True):
            assert row[step.states.index(person)] == 0


@pytest.mark.parametrize('seed', SEEDS)
def test_a_file_gives_the_live_answers(settings, seed):
    observations = busy_observations(seed, backwards=True)
    assert_same(decoded(observations, settings), tracked(observations, settings))


def test_targets_that_move_in_every_step_give_the_live_answers_in_few_blocks(settings):
    def moved(step, robot, floor):
        place = (np.sin(step / 9), 0.01 * step, 1.0)
        return replace(robot, position=place), replace(floor, direction=(step, -50.0))

    observations = [
        observation._replace(
            targets=observation.targets[:-2] + moved(step, *observation.targets[-2:])
        )
        for step, observation in enumerate(busy_observations(2, restless=False))
    ]
    assert_same(decoded(observations, settings), tracked(observations, settings))
    assert (
        len(list(blocks(Recording.from_observations(observations), settings)))
        < len(observations) / 5
    )


def test_the_caller_may_refill_one_buffer(settings):
    observations = busy_observations(3, restless=False)
    buffer = observations[0].heads.copy()

    def refilled():
        for observation in observations:
            buffer[:] = observation.heads
            yield observation._replace(heads=buffer)

    assert_same(tracked(refilled(), settings), tracked(observations, settings))


def test_a_batch_gives_each_recording_its_own_answers(settings):
    settings = settings.changed(remember_people=3600)
    recordings = [
        Recording.from_observations(
            observation._replace(targets=observation.targets[seed:])
            for observation in busy_observations(seed, count=100 + 40 * seed, restless=False)
        )
        for seed in SEEDS
    ]
    batch = Batch(recordings, settings).decode(settings)
    for recording, together in zip(recordings, batch, strict=True):
        single = decode(recording, settings)
        assert_same(
            (names_in(single), single.probability), (names_in(together), together.probability)
        )


def test_the_future_never_changes_an_online_answer(settings):
    observations = busy_observations(4)
    targets, probabilities = decoded(observations, settings)
    for length in (1, 37, 90):
        early = decoded(observations[:length], settings)
        assert_same(early, (targets[: len(early[0])], probabilities[: len(early[0])]))


def turned(observation, degrees, shift):
    turn = np.exp(1j * np.radians(degrees))

    def place(x, y, z):
        flat = complex(x, y) * turn
        return flat.real + shift[0], flat.imag + shift[1], z + shift[2]

    def target(old):
        if old.direction:
            return replace(old, direction=(old.direction[0] + degrees, old.direction[1]))
        return replace(old, position=place(*old.position))

    heads = observation.heads.copy()
    heads['position'] = np.reshape([place(*each) for each in heads['position']], (-1, 3))
    for field in ('pose', 'gaze'):
        heads[field][:, 0] = (heads[field][:, 0] + degrees) % 360
    targets = tuple(map(target, observation.targets))
    return observation._replace(heads=heads, targets=targets)


@pytest.mark.parametrize('offline', [False, True])
def test_turning_and_shifting_the_room_changes_nothing(settings, offline):
    observations = busy_observations(5)
    moved = [turned(observation, 137.0, (40.0, -7.0, 2.0)) for observation in observations]
    assert_same(decoded(observations, settings, offline), decoded(moved, settings, offline))


def test_shifting_the_clock_changes_nothing(settings):
    observations = busy_observations(6)
    later = [
        observation._replace(stamp=observation.stamp + 1_798_000_000_123_456_789)
        for observation in observations
    ]
    assert_same(decoded(observations, settings), decoded(later, settings))


def test_renaming_and_reordering_targets_changes_nothing(settings):
    observations = [observation._replace(mentioned=()) for observation in busy_observations(7)]
    renamed = [
        observation._replace(
            targets=tuple(replace(t, name=f'{t.name}!') for t in observation.targets[::-1])
        )
        for observation in observations
    ]
    targets, probabilities = decoded(renamed, settings)
    assert_same(
        decoded(observations, settings), ([name.rstrip('!') for name in targets], probabilities)
    )


def test_smoothing_in_bounded_memory_gives_the_whole_answer(settings, monkeypatch):
    observations = busy_observations(8, count=600)
    whole = decoded(observations, settings, offline=True)
    monkeypatch.setattr(smoothing, 'HELD_NUMBERS', 300_000)
    assert_same(whole, decoded(observations, settings, offline=True))
