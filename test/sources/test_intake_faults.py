"""Whatever a publisher sends, the intake says what it dropped and harms nobody else."""

import gc
import math
import sys

import numpy as np
import pytest
from head_tables import table
from hypothesis import given, settings
from hypothesis import strategies as st
from plain_messages import head, heads, ids, link, ns, pose_stamped, target, targets, text, tf

from vfoa_ros.model.data.limits import MAX_PEOPLE, MAX_TARGETS
from vfoa_ros.model.data.scene import Scene, Target
from vfoa_ros.model.settings import Settings
from vfoa_ros.model.tracker import Tracker
from vfoa_ros.sources.config.scene_file import DEFAULT_SCENE
from vfoa_ros.sources.messages.intake import Intake
from vfoa_ros.sources.messages.sighting import people_of

ROOM = Scene((Target('robot', 'robot', (0.0, 0.0, 1.0)),))


@pytest.fixture
def intake():
    return Intake(ROOM, Settings())


def stamps_after(intake, stamps):
    """Send these stamps a tenth of a second apart, and give those of the observations."""
    messages = [heads(stamp, 'odom', head('anna')) for stamp in stamps]
    observations = (intake.head_poses(message, ns(n / 10)) for n, message in enumerate(messages))
    return [observation.stamp for (observation,) in observations]


def said(intake):
    return ' | '.join(problem.text for problem in intake.problems.take())


@pytest.mark.parametrize(
    ('bad', 'cause'),
    [
        (head('bob', (math.nan, 0.0, 0.0)), "'bob': NaN"),
        (head('bob', (math.inf, 0.0, 0.0)), "'bob': NaN, infinite"),
        (head('bob', rotation=(0.0, 0.0, 0.0, 0.0)), 'zero quaternion'),
        (head('bob', rotation=(0.0, math.nan, 0.0, 1.0)), 'NaN'),
        (head('anna', (9.0, 9.0, 9.0)), 'twice'),
        (head(''), 'empty'),
        (head('robot'), 'a target has that name'),
        (head('unfocused'), 'a target has that name'),
    ],
)
def test_a_bad_head_is_dropped_alone(intake, bad, cause):
    (observation,) = intake.head_poses(heads(ns(0), 'odom', head('anna'), bad, head('carl')), ns(0))
    assert observation.people == ('anna', 'carl')
    assert table(observation.heads).tolist() == [[1, 0, 0, 0, 0, 1]] * 2
    assert cause in said(intake)


@pytest.mark.parametrize(('sent', 'used'), [(0.0, 1), (0.3, 0.3), (7.0, 1), (math.nan, 1)])
def test_an_unset_confidence_is_full_confidence(intake, sent, used):
    (observation,) = intake.head_poses(heads(ns(0), 'odom', head('anna', confidence=sent)), ns(0))
    assert table(observation.heads)[0, 5] == used


def test_nobody_seen_gives_an_empty_observation_with_its_stamp(intake):
    (observation,) = intake.head_poses(heads(ns(3), ''), ns(3))
    assert (observation.stamp, observation.people, table(observation.heads).shape) == (
        ns(3),
        (),
        (0, 6),
    )


def test_too_many_people_are_refused(intake):
    crowd = [head(str(number)) for number in range(MAX_PEOPLE + 1)]
    assert intake.head_poses(heads(ns(0), 'odom', *crowd), ns(0)) == []
    assert f'the limit is {MAX_PEOPLE}' in said(intake)
    assert len(intake.head_poses(heads(ns(1), 'odom', *crowd[1:]), ns(1))[0].people) == MAX_PEOPLE


@pytest.mark.parametrize(
    'bad',
    [
        target(''),
        target('unfocused'),
        target('cup', kind='mug'),
        target('cup', width=-1.0),
        target('cup', (math.nan, 0.0, 0.0)),
    ],
)
def test_a_bad_target_is_dropped_alone(intake, bad):
    intake.targets(targets(bad, target('vase')))
    assert [each.name for each in intake.placed_targets()] == ['robot', 'vase']
    assert 'dropped the target' in said(intake)


def test_too_many_targets_are_refused(intake):
    intake.targets(targets(*(target(str(number)) for number in range(1000))))
    assert len(intake.placed_targets()) == MAX_TARGETS
    assert f'the limit is {MAX_TARGETS}' in said(intake)


@pytest.mark.parametrize(
    ('odd', 'cause'),
    [
        (0.1, 'repeat'),
        (0.05, 'out of order'),
        (-20, 'jumped back'),
        (7200, 'hours'),
    ],
)
def test_odd_stamps_are_reported_and_used(intake, odd, cause):
    stamps = [ns(time) for time in (0, 0.1, odd, 0.3)]
    assert stamps_after(intake, stamps) == stamps
    assert cause in said(intake)


def test_zero_stamps_give_way_to_the_time_of_arrival(intake):
    assert stamps_after(intake, [0, 0, 0])[1:] == [ns(0.1), ns(0.2)]
    assert 'zero' in said(intake)


def test_a_stray_zero_stamp_stays_on_the_publishers_clock(intake):
    assert stamps_after(intake, [ns(7200), 0, ns(7200.2)]) == [ns(7200), ns(7200.1), ns(7200.2)]


def test_a_recording_may_start_and_start_again_at_zero(intake):
    intake.head_poses(heads(0, 'odom'), ns(-1))
    stamps = [0, 2 * 10**9, 0, 2 * 10**9]
    assert stamps_after(intake, stamps) == stamps
    assert 'zero' not in said(intake)


def test_one_tracker_on_another_clock_does_not_restart_the_others(intake):
    tracker = Tracker(Settings())
    for step in range(20):
        for person, time in (('anna', step / 10), ('bob', step / 10 - 7200)):
            message = pose_stamped(ns(time), 'odom', (1.0, float(len(person)), 1.0))
            (observation,) = intake.pose(person, message, ns(step / 10))
            assert observation.stamp == ns(step / 10)
            assert not tracker.step(observation).restarted
    assert 'the stamps of bob are 2.0 hours from those of anna' in said(intake)


@pytest.mark.parametrize(
    ('axis', 'pan', 'tilt'),
    [
        ('x', 0, 0),
        ('-x', 180, 0),
        ('y', 90, 0),
        ('-y', -90, 0),
        ('z', None, 90),
        ('-z', None, -90),
    ],
)
def test_a_pose_topic_follows_the_axis_convention(axis, pan, tilt):
    intake = Intake(ROOM, Settings().changed(pose_axes=axis))
    (observation,) = intake.pose('anna', pose_stamped(ns(0), 'odom', (1.0, 2.0, 3.0)), ns(0))
    assert table(observation.heads)[0, [0, 1, 2, 4]] == pytest.approx([1, 2, 3, tilt])
    assert pan is None or table(observation.heads)[0, 3] == pytest.approx(pan)


@pytest.mark.parametrize(
    ('topics', 'people'),
    [
        (['/anna/head_pose'], ['anna']),
        (['/heads/anna', '/heads/bob'], ['anna', 'bob']),
        (['/anna/vicon/out', '/bob/vicon/out'], ['anna', 'bob']),
        (['/head_pose'], ['head_pose']),
        (['/a/pose', '/a/head_pose'], ['a/pose', 'a/head_pose']),
    ],
)
def test_people_are_named_after_their_topics(topics, people):
    assert list(people_of(topics).values()) == people


def test_a_day_of_passing_faces_leaves_memory_flat():
    intake, blocks = Intake(DEFAULT_SCENE, Settings()), []
    for number in range(10_000):
        now, face, person = ns(number * 8.64), f'f{number}', f'p{number}'
        intake.person_face(person, text(face))
        intake.person_voice(person, text(face))
        intake.transforms(tf(link(now, 'camera', f'face_{face}', (0.0, 0.0, 1.0))), now)
        observations = intake.faces(ids(now, face), now) + intake.tick(now + 10**9)
        assert [observation.people for observation in observations] == [(person,)]
        if number in (2_000, 9_999):
            gc.collect()
            blocks.append(sys.getallocatedblocks())
    assert blocks[1] - blocks[0] < 500


NAMES = st.sampled_from(['', 'a', 'b', 'robot', 'unfocused'])
FRAMES = st.sampled_from(['', 'odom', 'base_link', 'camera_optical', 'face_a', 'face_b'])
STAMPS = st.sampled_from([0, 1, ns(0), ns(0.1), ns(0.2), ns(5), ns(7200)])
POINTS = st.tuples(*[st.sampled_from([0.0, 1.0, -2.0, 0.5, 3.0, math.nan])] * 3)
LINKS = st.builds(tf, st.builds(link, STAMPS, FRAMES, FRAMES, POINTS))
HEAD = st.builds(head, NAMES, POINTS)
TARGET = st.builds(target, NAMES, POINTS, frame=FRAMES, remove=st.booleans())
MESSAGES = st.one_of(
    st.tuples(st.just('head_poses'), st.builds(heads, STAMPS, FRAMES, HEAD, HEAD)),
    st.tuples(st.just('faces'), st.builds(ids, STAMPS, NAMES, NAMES, frame=FRAMES)),
    st.tuples(st.sampled_from(['transforms', 'static_transforms']), LINKS),
    st.tuples(st.just('targets'), st.builds(targets, TARGET, stamp=STAMPS, frame=FRAMES)),
    st.tuples(st.just('person_face'), st.tuples(NAMES, st.builds(text, NAMES))),
)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(MESSAGES, min_size=10, max_size=30))
def test_any_messages_give_observations_that_the_tracker_takes(messages):
    intake, tracker, observations = Intake(DEFAULT_SCENE, Settings()), Tracker(Settings()), []
    for number, (method, message) in enumerate(messages):
        if method == 'targets':
            intake.targets(message)
            intake.placed_targets()
        elif method == 'person_face':
            intake.person_face(*message)
        else:
            observations += getattr(intake, method)(message, ns(number / 5))
    for observation in observations + intake.tick(ns(100)):
        focuses = tracker.step(observation)
        assert len(set(focuses.states)) == len(focuses.states)
        assert np.allclose(focuses.probabilities.sum(axis=1), 1)
    assert not intake.holding
