"""The eyes, on Pointing'04's people, who look at the marks that they face."""

import math

import cv2
import numpy as np
import pytest
from faces import NAO, heads_in, needs_mesh, room
from glances import glancing

from vfoa_ros.model.data.time import SECOND
from vfoa_ros.vision.io.annotation import annotated
from vfoa_ros.vision.io.footage import video
from vfoa_ros.vision.pose.estimators import load_estimator
from vfoa_ros.vision.pose.landmarks import INDEX
from vfoa_ros.vision.tracking.heads import HeadTracker

pytestmark = needs_mesh

PEOPLE = 2, 6, 9, 11
EVERYBODY = range(1, 13)


@pytest.fixture(scope='module')
def estimator(portraits):
    return load_estimator()


def gaze_in(image, estimator):
    (head,) = heads_in(image, estimator)
    return head.face.gaze.orientation


def degrees_between(first, second):
    return math.degrees(math.acos(min(first @ second, 1)))


def test_the_gaze_points_at_the_marks(portraits, estimator):
    marks = [(-30, 0), (0, 0), (30, 0), (0, -15), (0, 30)]
    gazes = [[gaze_in(portraits.photo(*mark, p), estimator) for mark in marks] for p in EVERYBODY]
    assert np.mean(gazes, axis=0) == pytest.approx(np.array(marks), abs=8)


@pytest.mark.parametrize('person', PEOPLE)
def test_the_gaze_follows_the_irises_while_the_head_stays(portraits, estimator, person):
    photo = portraits.photo(person=person)
    (ahead,) = heads_in(photo, estimator)
    for shift in (-0.25, 0.25):
        (aside,) = heads_in(glancing(photo, ahead.face, shift), estimator)
        assert aside.orientation == pytest.approx(ahead.orientation, abs=3)
        assert 10 < np.sign(shift) * np.degrees(aside.gaze[0] - ahead.gaze[0]) < 30


@pytest.mark.parametrize('person', PEOPLE)
def test_a_mirrored_image_mirrors_the_gaze(portraits, estimator, person):
    picture = room((portraits.head(90, pan=-15, tilt=15, person=person), 100, 120))
    (head,), (twin,) = heads_in(picture, estimator), heads_in(cv2.flip(picture, 1), estimator)
    assert np.linalg.norm(head.gaze) == pytest.approx(1)
    assert degrees_between(head.gaze, twin.gaze) > 15
    assert np.degrees(head.gaze[0] + twin.gaze[0]) == pytest.approx(0, abs=2.5)
    assert degrees_between(head.gaze * (-1, 1, 1), twin.gaze) < 7  # the usual error in tilt
    assert twin.gaze_confidence == pytest.approx(head.gaze_confidence, rel=0.2)


def test_a_rolled_image_rolls_the_gaze(portraits, estimator):
    photo = portraits.photo(pan=30)
    rolled = cv2.warpAffine(photo, cv2.getRotationMatrix2D((192, 144), -35, 1), (384, 288))
    expected = gaze_in(photo, estimator).rolled(math.radians(35))
    assert list(gaze_in(rolled, estimator)) == pytest.approx(list(expected), abs=5)


def test_the_gaze_allows_for_the_place_in_the_image(portraits, estimator):
    pictures = [room((portraits.head(70), x, 120)) for x in (70, 250)]
    left, right = (heads_in(picture, estimator)[0].upright() for picture in pictures)
    assert degrees_between(left.gaze, right.gaze) == pytest.approx(36, abs=6)
    assert left.gaze[1] < 0 < right.gaze[1]


def test_confidence_falls_for_small_and_turned_faces(portraits, estimator):
    views = [portraits.head(118), portraits.head(58), portraits.head(29), portraits.head(pan=30)]
    large, medium, small, turned = (heads_in(view, estimator)[0].gaze_confidence for view in views)
    assert 1 >= large > medium > small > 0
    assert 0 < turned < large / 2


def test_haze_does_not_hide_the_eyes(portraits, estimator):
    (head,) = heads_in(portraits.photo() // 3 + 90, estimator)
    assert head.gaze_confidence > 0.4


def covered(photo, face, colour):
    for iris in face.centre + face.landmarks[:, INDEX['iris'], :2]:
        cv2.ellipse(photo, iris.astype(int).tolist(), (24, 17), 0, 0, 360, colour, -1)
    return photo


def test_there_is_no_gaze_for_hidden_or_tiny_eyes_or_a_profile(portraits, estimator):
    (head,) = heads_in(portraits.photo(), estimator)
    x, y = head.face.centre.astype(int)
    skin = portraits.photo()[y + 15, x + 25].tolist()
    pictures = [covered(portraits.photo(), head.face, colour) for colour in ((25, 25, 25), skin)]
    pictures += [room((portraits.head(15), 160, 120)), portraits.photo(60), portraits.photo(-90)]
    for picture in pictures:
        (head,) = heads_in(picture, estimator)
        assert (head.gaze, head.gaze_confidence) == (None, 0)
        assert head.confidence > 0


@pytest.mark.parametrize('person', PEOPLE)
def test_there_is_no_gaze_for_closed_eyes(portraits, estimator, person):
    photo = portraits.photo(person=person)
    (head,) = heads_in(photo, estimator)
    for x, y in (head.face.centre + head.face.landmarks[:, INDEX['iris'], :2]).astype(int).tolist():
        lid, lashes = photo[y + 16, x].tolist(), (30, 30, 40)
        cv2.ellipse(photo, (x, y), (14, 7), 0, 0, 360, lid, -1, cv2.LINE_AA)
        cv2.ellipse(photo, (x, y), (12, 4), 0, 0, 180, lashes, 2, cv2.LINE_AA)
    assert heads_in(photo, estimator)[0].gaze is None


def follow(estimator, pictures, rate):
    tracker = HeadTracker(estimator)
    return [tracker.step(round(n * SECOND / rate), each, NAO) for n, each in enumerate(pictures)]


@pytest.mark.parametrize('rate', [5, 10, 15, 25, 30, 60])
def test_every_image_has_a_gaze_that_is_under_a_tenth_of_a_second_old(portraits, estimator, rate):
    ahead = room((portraits.head(90), 160, 120))
    (first,) = heads_in(ahead, estimator)
    aside = glancing(ahead, first.face, 0.25)
    heads = follow(estimator, [ahead] + [aside] * (rate // 2), rate)
    assert all(head.gaze is not None and head.face.age < 0.1 for (head,) in heads)
    assert all(degrees_between(h.gaze, first.gaze) > 10 for (h,) in heads[max(rate // 10, 1) :])


def test_between_two_fits_the_head_moves_on_and_the_gaze_stays(estimator, shared):
    clip = video(shared / 'data/face_clips/head-pose-face-detection-female.gif')
    pictures = [each.image for each in clip.images]
    followed = [head for (head,) in follow(estimator, pictures, 30)]
    errors, steps = [], []
    for before, head, picture in zip(followed, followed[1:], pictures[1:], strict=False):
        if head.gaze is not None and head.face.age:
            (fitted,) = heads_in(picture, estimator)
            errors.append(abs(head.orientation.pan - fitted.orientation.pan))
            steps.append(abs(before.orientation.pan - fitted.orientation.pan))
            assert head.face.gaze == before.face.gaze
    assert len(errors) > 5
    assert np.mean(errors) < np.mean(steps) / 2


def test_a_face_that_vanishes_between_two_fits_is_not_carried_on(portraits, estimator):
    heads = follow(estimator, [room((portraits.head(60), 160, 120)), room()], 30)
    assert list(map(len, heads)) == [1, 0]


def test_the_annotated_image_draws_the_gaze_to_its_side(portraits, estimator):
    photo = portraits.photo()
    (ahead,) = heads_in(photo, estimator)
    for shift in (-0.25, 0.25):
        picture = annotated(photo, heads_in(glancing(photo, ahead.face, shift), estimator))
        cyan = np.nonzero((picture[..., 0] > 240) & (picture[..., 2] < 30))[1]
        assert np.sign(shift) * (cyan.mean() - ahead.face.centre[0]) > 15
