import numpy as np
import pytest
from head_tables import table

from vfoa_ros.analysis.simulation import SCENARIOS, simulate
from vfoa_ros.analysis.simulation.random_room import random_room
from vfoa_ros.analysis.simulation.sight import overlapping, view
from vfoa_ros.model.data.time import SECOND
from vfoa_ros.model.geometry.angles import pan_tilt, wrap


@pytest.mark.parametrize('scenario', SCENARIOS)
def test_a_seed_gives_one_recording_and_another_seed_another(scenario):
    first, again, other = (simulate(scenario, seed, duration=20) for seed in (1, 1, 2))
    assert np.array_equal(table(first.heads), table(again.heads))
    assert np.array_equal(first.label, again.label)
    assert not np.array_equal(table(first.heads)[:20], table(other.heads)[:20])


@pytest.mark.parametrize('seed', range(12))
def test_a_room_gives_a_sound_recording(seed):
    recording = simulate('room', seed, duration=30)
    assert np.isfinite(table(recording.heads)).all()
    assert recording.stamps[0] == 0 and 29 * SECOND < recording.stamps[-1] <= 30 * SECOND
    assert (np.diff(recording.stamps) > 0).all()
    labels, people = np.array(recording.labels), np.array(recording.people)
    assert (labels[recording.label] != people[recording.person]).all()


def test_random_rooms_span_their_ranges_and_hide_nothing():
    rooms = [random_room(np.random.default_rng(seed)) for seed in range(60)]
    assert {len(room.people) for room in rooms} == {1, 2, 3, 4}
    assert {len(room.things) for room in rooms} == set(range(2, 13))
    assert {room.things[0].kind for room in rooms} == {'robot', 'object'}
    assert any(len(person.stops) > 1 for room in rooms for person in room.people)
    for room in rooms:
        places = np.array([thing.position for thing in room.things])
        for stop in (stop for person in room.people for stop in person.stops):
            seen = view(places - stop, room.sizes[: len(places)])
            assert not overlapping(seen).any()
            assert seen.distance.min() >= 0.4 and seen.distance.max() <= 8.0


def test_the_head_goes_only_part_of_the_way_to_a_target_at_the_side():
    recording = simulate('meeting', 3, duration=300)
    east, north = (recording.person == recording.people.index(name) for name in ('east', 'north'))
    rows = east & (recording.label == recording.labels.index('north'))
    offset = table(recording.heads)[north, :3].mean(axis=0) - table(recording.heads)[east, :3].mean(
        axis=0
    )
    head, gaze = wrap(table(recording.heads)[rows, 3] - 180), wrap(pan_tilt(offset)[0] - 180)
    assert 0.4 < np.median(head) / gaze < 0.97


def test_people_tend_to_look_at_what_was_mentioned():
    recording = simulate('visit', 0, duration=900, cues=True)
    shares = []
    for situation in recording.situations:
        for name in situation.mentioned:
            delay = (recording.time - recording.stamps[situation.start]) / SECOND
            soon = recording.label[(delay > 1.2) & (delay < 1.6)]
            shares.extend(soon == recording.labels.index(name))
    assert 0.4 < np.mean(shares) < 0.9


def test_cues_change_nobodys_behaviour():
    plain, cued = (simulate('visit', 5, duration=30, cues=cues) for cues in (False, True))
    assert np.array_equal(table(plain.heads), table(cued.heads))
    assert {frame.speaking for frame in plain.frames()} == {()}
    assert ('robot',) in {frame.speaking for frame in cued.frames()}
