"""The papers' equations against values worked out on paper."""

import numpy as np
import pytest
from rooms import alone, answers, looks, towards

from vfoa_ros.model.data.scene import Target
from vfoa_ros.model.data.time import SECOND
from vfoa_ros.model.decoding import decode
from vfoa_ros.model.emissions.history import PoseHistory
from vfoa_ros.model.emissions.papers import midline_pose
from vfoa_ros.model.inference.reestimation import (
    VARIANCE_FLOOR,
    GaussianHmm,
    PoseOffsets,
    reestimated,
)
from vfoa_ros.model.settings import preset
from vfoa_ros.model.tracker import Tracker

BASELINE = preset('sheikhi2012-baseline').changed(pan_share=0.7, tilt_share=0.4)
G1 = preset('sheikhi2012-g1').changed(pan_share=0.5, reference_window=4)
G2 = preset('sheikhi2012-g2')


def explained(recording, settings):
    return decode(recording, settings, explain=True)


def test_eq_3_with_the_reference_towards_the_robot():
    decoded = explained(alone([0], towards(robot=(10, -10), poster=(60, 20))), BASELINE)
    assert decoded.reference[0] == pytest.approx([10, -10])
    assert decoded.expected['poster'][0] == pytest.approx([45, 2])


def test_with_no_robot_the_reference_is_the_middle_of_the_targets_on_the_circle():
    decoded = explained(alone([0], towards(one=150, other=-130)), BASELINE)
    assert decoded.reference[0] == pytest.approx([-170, 0])
    assert decoded.expected['one'][0] == pytest.approx([162, 0])


def test_eq_1_beside_a_flat_unfocused():
    observation = next(alone([10], towards(robot=0), tilts=8).frames())
    gaussian, flat = np.exp(-1) / (2 * np.pi * 10 * 8), 1 / 120**2
    robot = Tracker(BASELINE.changed(unfocused_span=120)).step(observation).probabilities[0, 0]
    assert robot == pytest.approx(gaussian / (gaussian + flat))


def test_windows_are_true_means_in_seconds_on_the_circle():
    times = np.array([0, 1, 2, 3, 10]) * SECOND
    heads = np.array([[150.0, 170, -170, -150, 0], [0, 10, 20, 30, 40]])
    now, earlier = PoseHistory().means(times, heads, [(2, 0), (3, 1)]).swapaxes(0, 1)
    assert now[1] == pytest.approx([0, 5, 15, 25, 40])
    assert np.abs(now[0]) == pytest.approx([150, 160, 180, 160, 0], abs=1e-9)
    assert earlier[1] == pytest.approx([0, 0, 5, 15, 30])


@pytest.mark.parametrize('side', [1, -1])
@pytest.mark.parametrize(
    ('previous_pose', 'weight', 'expected'),
    [(-20, 1, 30), (10, 1, 30), (45, 1, 45), (80, 1, 60), (80, 0.5, 55), (80, 0, 30)],
)
def test_eqs_5_to_7_on_both_sides(side, previous_pose, weight, expected):
    pose = midline_pose(
        np.array(60.0 * side), np.array(0.5), np.array(previous_pose * side), weight
    )
    assert pose == pytest.approx(expected * side)


def test_g1_takes_its_previous_pose_from_before_the_gap():
    recording = alone(looks((-50, 2), (50, 1), (0, 1)), towards(poster=60))
    settings = G1.changed(reference_window=2, previous_pose_window=0.5, previous_pose_gap=1)
    decoded = explained(recording, settings)
    assert decoded.reference[-1, 0] == pytest.approx(25)
    assert decoded.expected['poster'][-1, 0] == pytest.approx(50)
    sooner = explained(recording, settings.changed(previous_pose_gap=0.5))
    assert sooner.expected['poster'][-1, 0] == pytest.approx(42.5)


def test_eq_8_decoded_greedily():
    settings = G2.changed(
        pan_share=0.7, previous_focus_weight=0.2, switch_rate=100, unfocused_span=120
    )
    tracker = Tracker(settings)
    first, second = map(tracker.step, alone([-20, 20], towards(a=-20, b=50), rate=1).frames())
    assert first.best == [0]
    # R0 = 0. Staying on a expects 0.7 * -20, and shifting to b expects 0.5 * 50 + 0.2 * -20.
    peak = 1 / (2 * np.pi * 10 * 8)
    weights = np.array([peak * np.exp(-(3.4**2) / 2), peak * np.exp(-(0.1**2) / 2), 0, 1 / 120**2])
    assert second.probabilities[0] == pytest.approx(weights / weights.sum())


@pytest.mark.parametrize('rate', [2, 25, 60])
def test_greedy_decoding_does_not_lock_into_a_state(rate):
    others = {f'behind{n}': (180, 5.0 * n) for n in range(12)}
    pans = looks((0, 6), (21, 2), (0, 2), (-90, 2), (-5, 2), rate=rate)
    decoded = answers(alone(pans, towards(robot=0, poster=30, **others), rate=rate), G2)
    ends = [decoded[seconds * rate - 1] for seconds in (6, 8, 10, 12, 14)]
    assert ends == ['robot', 'poster', 'robot', 'unfocused', 'robot']


MEETING = towards(left=-45, centre=0, right=45, table=(0, -45))


def test_table_3_on_every_output_of_the_1998_network():
    pans, tilts = np.mgrid[-90:91:10, -60:16:15].reshape(2, -1)
    middle = np.where(tilts >= -15, 'centre', 'table')
    wanted = np.where(pans <= -30, 'left', np.where(pans >= 30, 'right', middle))
    assert answers(alone(pans, MEETING, tilts), preset('stiefelhagen1998-direct')) == list(wanted)


def test_one_round_of_reestimation():
    offsets = np.zeros((2, 5, 3))
    offsets[0, :, 0], offsets[1, :, 1] = [1, 4, 10, 0, 0], [0, 0, 0, 7, 7]
    before = GaussianHmm(np.zeros((2, 3)), np.full((2, 3), 100.0), np.full((3, 3), 1 / 3))
    path = np.array([0, 0, 0, 1, 1])
    after = reestimated(PoseOffsets(offsets, np.ones((5, 3), bool)), before, path)
    assert after.means == pytest.approx(np.array([[5, 0, 0], [0, 7, 0]]))
    assert after.variances[0] == pytest.approx([14, VARIANCE_FLOOR, 100])
    wanted = np.array([[2 / 3, 1 / 3, 0], [0, 1, 0], [1 / 3, 1 / 3, 1 / 3]])
    assert after.transitions == pytest.approx(wanted, abs=1e-5)


def test_reestimation_moves_the_means_to_biased_poses():
    rng = np.random.default_rng(0)
    truth = np.repeat(rng.integers(0, 3, 40), 12)
    pans = np.array([-26.0, 3.0, 27.0])[truth] + rng.normal(0, 6, len(truth))
    recording, settings = alone(pans, MEETING, rate=5.5), preset('stiefelhagen1998')
    fitted = decode(recording, settings, offline=True, explain=True)
    fixed = decode(recording, settings.changed(reestimate=False), offline=True)
    assert fitted.expected['left'][0, 0] == pytest.approx(-26, abs=1.5)
    assert (fitted.target != truth).mean() < (fixed.target != truth).mean() / 3


def test_the_1998_model_is_unfocused_only_with_nothing_to_look_at():
    settings = preset('stiefelhagen1998')
    for offline in (False, True):
        assert answers(alone([170, 170], MEETING), settings, offline) == ['right'] * 2
        assert answers(alone([0, 0], ()), settings, offline) == ['unfocused'] * 2


def test_the_cone_takes_the_nearest_target_within_its_angle():
    recording = alone([10, 26, -29, -31], towards(a=0, b=50))
    assert answers(recording, preset('cone')) == ['a', 'b', 'a', 'unfocused']


def test_the_ray_takes_the_nearest_target_whose_box_it_meets():
    wall = Target('wall', position=(4.0, 0.0, 0.0), size=(4.0, 2.0))
    vase = Target('vase', position=(1.0, 0.0, 0.0), size=(0.2, 0.2))
    recording = alone([0, 10, 26, 28, 0], (wall, vase), tilts=[0, 0, 0, 0, 15])
    assert answers(recording, preset('ray')) == ['vase', 'wall', 'wall', 'unfocused', 'unfocused']
