from dataclasses import replace

import numpy as np
import pytest

from vfoa_ros.analysis.scores.score import score
from vfoa_ros.analysis.simulation import simulate
from vfoa_ros.analysis.tuning.least_squares import fit_residuals
from vfoa_ros.analysis.tuning.search import Space
from vfoa_ros.analysis.tuning.tuner import Tuner, split_people
from vfoa_ros.errors import VfoaError
from vfoa_ros.model.decoding import decode
from vfoa_ros.model.settings import PRESETS, preset


@pytest.mark.parametrize('name', PRESETS)
def test_every_corner_of_the_search_is_valid_and_the_start_is_inside(name):
    start = preset(name)
    space = Space(start, start.fitted())
    point = space.point(start)
    assert ((point >= 0) & (point <= 1)).all()
    assert space.point(space.settings(point)) == pytest.approx(point, abs=0.01)
    for corner in (np.zeros_like(point), np.ones_like(point)):
        assert space.point(space.settings(corner)) == pytest.approx(corner, abs=0.01)


def test_a_person_is_in_one_fold_whatever_their_recordings():
    recordings = [simulate('meeting', 0, 5), simulate('meeting', 1, 5), simulate('visit', 0, 10)]
    groups = split_people(recordings, 3)
    assert [len(group) for group in groups] == [2, 2, 2]
    assert {person for group in groups for person in group} == {
        person for recording in recordings for person in recording.people
    }
    assert len(split_people(recordings, 50)) == 6


def test_one_person_cannot_be_cross_validated():
    visit = simulate('visit', 0, 5)
    with pytest.raises(VfoaError, match="only 'visitor_1'"):
        split_people([replace(visit, label=np.where(visit.person == 0, visit.label, -1))], 4)


def test_the_labels_of_people_left_out_do_not_reach_the_fit():
    """They alone would ask for a narrow cone, and being most of the frames they would get it."""
    meeting = simulate('meeting', 0, 30)
    never_focused = np.where(meeting.person == 0, meeting.label, meeting.labels.index('unfocused'))
    tuner = Tuner(preset('cone').changed(cone_angle=12), trials=40)
    fold, again = (
        tuner.fold([replace(meeting, label=never_focused)], meeting.people[1:]) for _ in range(2)
    )
    assert fold.after.frames == np.count_nonzero(meeting.person)
    assert fold.after.frr < fold.before.frr
    assert again.after.frr == fold.after.frr


def test_least_squares_finds_known_values_and_leaves_the_rest_alone():
    start = preset('sheikhi2012-baseline')
    fitted = fit_residuals(misses, start, start.fitted(), trials=30, l2_penalty=1e-5)
    assert (fitted.pan_share, fitted.pan_spread) == pytest.approx((0.9, 20), rel=0.02)
    assert fitted.tilt_spread == start.tilt_spread


def misses(settings):
    return np.array([settings.pan_share - 0.9, np.log(settings.pan_spread / 20)])


def test_tuning_mends_a_default_whose_settings_are_far_off():
    default = preset('default')
    space = Space(default, default.fitted())
    start, visit = space.settings(np.full(len(default.fitted()), 0.1)), simulate('visit', 0, 20)
    tuned = Tuner(start, trials=60).fit([visit])
    before, after = (score([visit], [decode(visit, each)]) for each in (start, tuned))
    assert after.frr > before.frr + 10
    assert after.calibration_error < 0.1
