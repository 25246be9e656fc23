import math
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from faces import NAO
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from vfoa_ros.model.geometry.angles import pan_tilt, wrap
from vfoa_ros.vision.detection.face import Face
from vfoa_ros.vision.pose.camera import FACE_HEIGHT, Camera, head_axes
from vfoa_ros.vision.pose.orientation import Orientation
from vfoa_ros.vision.tracking.heads import TrackedHead

seeded = settings(derandomize=True, deadline=None, max_examples=50)
angles = st.floats(-90, 90)


def face_at(x, y, size=30.0):
    return Face(np.array([x, y], float), np.array([size, size]), 1.0)


def head_at(x, y, orientation, roll=0.0):
    face = face_at(x, y)
    ray, distance = NAO.locate(face)
    return TrackedHead(
        'anna', ray * distance, head_axes(ray, orientation, roll), 1.0, face, orientation
    )


def info(k, d=(), model='plumb_bob', size=(640, 480), roi=(0, 0, 0, 0)):
    part = SimpleNamespace(
        **dict(zip(('x_offset', 'y_offset', 'width', 'height'), roi, strict=True))
    )
    return SimpleNamespace(
        k=k, d=d, distortion_model=model, width=size[0], height=size[1], roi=part
    )


K = [500, 0, 330, 0, 510, 230, 0, 0, 1]


@seeded
@given(st.floats(0, 320), st.floats(0, 240), st.floats(-1, 1))
def test_a_face_that_looks_into_the_lens_points_at_it_from_anywhere(x, y, roll):
    head = head_at(x, y, Orientation(0, 0), roll)
    assert head.axes[:, 0] == pytest.approx(-head.position / np.linalg.norm(head.position))


@seeded
@given(st.floats(0, 320), angles, angles, st.floats(-3, 3))
def test_the_quaternion_is_the_heads_axes(x, pan, tilt, roll):
    optical = head_at(x, 50, Orientation(pan, tilt), roll)
    for head in (optical, optical.upright()):
        assert Rotation.from_quat(head.quaternion()).as_matrix() == pytest.approx(
            head.axes, abs=1e-4
        )


def test_the_upright_frame_has_y_to_the_images_left_and_z_up():
    head = head_at(160, 120, Orientation(30, 20)).upright()
    assert wrap(pan_tilt(head.axes[:, 0])) == pytest.approx([150, 20])
    assert head.axes[2, 2] == pytest.approx(math.cos(math.radians(20)))
    assert (head_at(20, 20, Orientation(0, 0)).upright().position > 0).all()


@pytest.mark.parametrize(
    ('model', 'distortion'),
    [('plumb_bob', [-0.2, 0.05, 0.001, 0, 0]), ('equidistant', [0.03, 0.01, 0, 0]), ('', [])],
)
def test_a_projected_face_is_put_back_where_it_was(model, distortion):
    place = np.array([0.8, 0.0, 2.0])
    points = place + np.array([[[0, 0, 0], [0, -0.5, 0], [0, 0.5, 0]]]) * FACE_HEIGHT
    project = cv2.fisheye.projectPoints if model == 'equidistant' else cv2.projectPoints
    lens = np.reshape(K, (3, 3)).astype(float), np.array(distortion or [0.0] * 4)
    centre, top, bottom = project(points, np.zeros(3), np.zeros(3), *lens)[0].reshape(3, 2)
    camera = Camera.from_info(640, 480, info(K, distortion, model))
    ray, distance = camera.locate(face_at(*centre, size=bottom[1] - top[1]))
    assert ray * distance == pytest.approx(place, abs=0.01)


def test_a_calibration_is_fitted_to_a_scaled_or_cropped_image():
    assert Camera.from_info(320, 240, info(K)).matrix[0].tolist() == [250, 0, 165]
    cropped = Camera.from_info(320, 240, info(K, roi=(100, 40, 320, 240)))
    assert cropped.matrix[:2].tolist() == [[500, 0, 230], [0, 510, 190]]


@pytest.mark.parametrize('k', [[0] * 9, [math.nan] * 9, [1, 0, 0, 0, 1, 0, 0, 0, 1]])
def test_an_uncalibrated_camera_is_noticed(k):
    assert Camera.from_info(640, 480, info(k)) is None
