"""What must hold for every preset on any input."""

from dataclasses import replace

import numpy as np
import pytest
from head_tables import heads_from, table
from rooms import busy_frames, names_in, tracked

from vfoa_ros.model import smoothing
from vfoa_ros.model.batch import Batch
from vfoa_ros.model.data.recording import Recording
from vfoa_ros.model.decoding import decode
from vfoa_ros.model.settings import PRESETS, preset
from vfoa_ros.model.tracker import Tracker

pytestmark = pytest.mark.parametrize('settings', list(map(preset, PRESETS)), ids=PRESETS)
SEEDS = range(3)


def decoded(frames, settings, offline=False):
    result = decode(Recording.from_observations(frames), settings, offline)
    return names_in(result), result.probability


def assert_same(first, second):
    assert first[0] == second[0]
    np.testing.assert_allclose(first[1], second[1], atol=1e-6)


def test_probabilities_sum_to_one_and_nobody_looks_at_themselves(settings):
    for step in map(Tracker(settings).step, busy_frames(0, backwards=True)):
        assert step.probabilities.sum(axis=1) == pytest.approx(1.0)
        assert (step.probabilities >= 0).all()
        for person, row in zip(step.people, step.probabilities, strict=True):
            assert row[step.states.index(person)] == 0


@pytest.mark.parametrize('seed', SEEDS)
def test_a_file_gives_the_live_answers(settings, seed):
    frames = busy_frames(seed, backwards=True)
    assert_same(decoded(frames, settings), tracked(frames, settings))


def test_the_caller_may_refill_one_buffer(settings):
    frames = busy_frames(3, restless=False)
    buffer = frames[0].heads.copy()

    def refilled():
        for frame in frames:
            buffer[:] = frame.heads
            yield frame._replace(heads=buffer)

    assert_same(tracked(refilled(), settings), tracked(frames, settings))


def test_a_batch_gives_each_recording_its_own_answers(settings):
    settings = settings.changed(remember_people=3600)
    recordings = [
        Recording.from_observations(
            frame._replace(targets=frame.targets[seed:])
            for frame in busy_frames(seed, count=100 + 40 * seed, restless=False)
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
    frames = busy_frames(4)
    targets, probabilities = decoded(frames, settings)
    for length in (1, 37, 90):
        early = decoded(frames[:length], settings)
        assert_same(early, (targets[: len(early[0])], probabilities[: len(early[0])]))


def turned(frame, degrees, shift):
    turn = np.exp(1j * np.radians(degrees))

    def place(x, y, z):
        flat = complex(x, y) * turn
        return flat.real + shift[0], flat.imag + shift[1], z + shift[2]

    def target(old):
        if old.direction:
            return replace(old, direction=(old.direction[0] + degrees, old.direction[1]))
        return replace(old, position=place(*old.position))

    poses = [
        [*place(*pose[:3]), (pose[3] + degrees) % 360, *pose[4:]] for pose in table(frame.heads)
    ]
    targets = tuple(map(target, frame.targets))
    return frame._replace(heads=heads_from(poses), targets=targets)


@pytest.mark.parametrize('offline', [False, True])
def test_turning_and_shifting_the_room_changes_nothing(settings, offline):
    frames = busy_frames(5)
    moved = [turned(frame, 137.0, (40.0, -7.0, 2.0)) for frame in frames]
    assert_same(decoded(frames, settings, offline), decoded(moved, settings, offline))


def test_shifting_the_clock_changes_nothing(settings):
    frames = busy_frames(6)
    later = [frame._replace(stamp=frame.stamp + 1_798_000_000_123_456_789) for frame in frames]
    assert_same(decoded(frames, settings), decoded(later, settings))


def test_renaming_and_reordering_targets_changes_nothing(settings):
    frames = [frame._replace(mentioned=()) for frame in busy_frames(7)]
    renamed = [
        frame._replace(targets=tuple(replace(t, name=f'{t.name}!') for t in frame.targets[::-1]))
        for frame in frames
    ]
    targets, probabilities = decoded(renamed, settings)
    assert_same(decoded(frames, settings), ([name.rstrip('!') for name in targets], probabilities))


def test_smoothing_in_bounded_memory_gives_the_whole_answer(settings, monkeypatch):
    frames = busy_frames(8, count=600)
    whole = decoded(frames, settings, offline=True)
    monkeypatch.setattr(smoothing, 'HELD_NUMBERS', 300_000)
    assert_same(whole, decoded(frames, settings, offline=True))
