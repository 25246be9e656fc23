"""From pixels to metres. All is in the camera's optical frame: x right, y down, z forward."""

import math
from typing import Any, NamedTuple

import cv2
import numpy as np

from vfoa_ros.model.data.arrays import Floats
from vfoa_ros.vision.detection.face import Face, Image
from vfoa_ros.vision.pose.orientation import Orientation

USUAL_FOV = 60.0
"""Degrees from side to side, for Nao and for most webcams."""

FOV_RANGE = 2.0, 170.0

FACE_HEIGHT = 0.183
"""Metres: the detector's box is 2.9 times the distance between the eyes, 63 mm in adults."""

UPRIGHT = np.array([[0.0, 0.0, 1.0], [-1.0, 0.0, 0.0], [0.0, -1.0, 0.0]])
"""Turns optical coordinates into those with x forward and z up."""


class Camera(NamedTuple):
    matrix: Floats
    distortion: Floats
    fisheye: bool = False
    calibrated: bool = False

    @classmethod
    def for_image(cls, image: Image, info: Any, fov: float) -> 'Camera':
        """Use the calibration in ``info``, or ``fov`` if ``info`` is None or holds none."""
        height, width = image.shape[:2]
        calibrated = cls.from_info(width, height, info) if info else None
        return calibrated or cls.from_fov(width, height, fov)

    @classmethod
    def from_fov(cls, width: int, height: int, fov: float) -> 'Camera':
        """An ideal camera whose view is ``fov`` degrees from side to side."""
        focal = width / 2 / math.tan(math.radians(fov) / 2)
        matrix = np.array([[focal, 0, width / 2], [0, focal, height / 2], [0, 0, 1]])
        return cls(matrix, np.zeros(4))

    @classmethod
    def from_info(cls, width: int, height: int, info: Any) -> 'Camera | None':
        """Read a ``sensor_msgs/CameraInfo`` for images of this size; None if it is uncalibrated."""
        matrix, distortion = np.array(info.k, float).reshape(3, 3), np.array(info.d, float)
        if not (np.isfinite([*matrix.flat, *distortion]).all() and min(matrix.diagonal()[:2]) > 1):
            return None
        # It describes the whole sensor, of which the image may be a part, and scaled.
        roi = info.roi
        matrix[:2, 2] -= roi.x_offset, roi.y_offset
        matrix[0] *= width / (roi.width or info.width or width)
        matrix[1] *= height / (roi.height or info.height or height)
        fisheye = info.distortion_model == 'equidistant'
        count = 4 if fisheye else 14
        distortion = np.concatenate([distortion, np.zeros(count)])[:count]
        return cls(matrix, distortion, fisheye, calibrated=True)

    def locate(self, face: Face) -> tuple[Floats, float]:
        """Give the unit vector towards a face, and the distance that its size implies."""
        pixels = face.centre + np.array([[[0, 0], [0, -0.5], [0, 0.5]]]) * face.size
        undistort = cv2.fisheye.undistortPoints if self.fisheye else cv2.undistortPoints
        rays = np.ones((3, 3))
        rays[:, :2] = undistort(pixels, self.matrix, self.distortion).reshape(3, 2)
        centre, top, bottom = rays / np.sqrt((rays * rays).sum(axis=1, keepdims=True))
        return centre, FACE_HEIGHT / max(math.dist(top, bottom), 1e-4)


def head_axes(ray: Floats, orientation: Orientation, roll: float) -> Floats:
    """Give a head's axes as columns: out of the face, to its left, and through the crown.

    A face that looks into the lens from the image's edge appears just as one in the middle does,
    so the orientation counts from the ``ray`` to the face, and not from the camera's axis.
    """
    forward = orientation.vector()
    crown = np.array([math.sin(roll), -math.cos(roll), 1e-6])  # never quite along `forward`
    crown -= forward * (forward @ crown)
    crown /= math.hypot(*crown)
    (fx, fy, fz), (cx, cy, cz) = forward.tolist(), crown.tolist()
    left = cy * fz - cz * fy, cz * fx - cx * fz, cx * fy - cy * fx
    axes: Floats = towards(ray) @ np.array([forward, left, crown]).T
    return axes


def towards(ray: Floats) -> Floats:
    """The smallest rotation that takes the camera's axis to a ray."""
    x, y, z = ray.tolist()
    k = 1 / (1 + z)
    return np.array([[1 - k * x * x, -k * x * y, x], [-k * x * y, 1 - k * y * y, y], [-x, -y, z]])
