"""Where the eyes point, from the place of the irises between the corners of the eyes.

An eyeball turns about a centre that lies behind the middle of its corners. So an iris is seen at
that centre plus the ball's radius times the direction of gaze, which gives the direction.
"""

import json
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vfoa_ros.model.data.arrays import Floats
from vfoa_ros.vision.detection.face import Image, cut_out
from vfoa_ros.vision.pose.landmarks import INDEX, across, rolled
from vfoa_ros.vision.pose.mesh import PROFILE, MeshFace
from vfoa_ros.vision.pose.network import SHIPPED
from vfoa_ros.vision.pose.orientation import Orientation

CONSTANTS = SHIPPED / 'gaze.json'

MIN_WIDTH = 3.5  # pixels from corner to corner, as in a face 18 pixels wide
OPENING = 0.11, 0.2  # eye widths between the lids: closed, and open enough for full confidence
CONTRAST = 0.45, 1.0  # of the irises: hidden, and clear enough for full confidence
MAX_DEFLECTION = 0.7  # An eye turns at most 45 degrees in the head. This is the sine.

_MIDDLE = [INDEX['nose tip'], INDEX['inner corner']]


class Gaze(NamedTuple):
    orientation: Orientation
    confidence: float


class Eyes(NamedTuple):
    """The mean of both eyes, with the image rotated so that the line through them is level."""

    roll: float  # of that line, in radians
    head: Floats  # the unit vector out of the face: right, down and away
    iris: Floats  # eye widths from the middle of the corners: right, down and away
    width: float  # pixels
    visibility: float  # up to 1, for eyes that are open and in plain view

    @property
    def blur(self) -> float:
        """Give a pixel's size in eye widths."""
        return 1 / self.width


class EyeModel(NamedTuple):
    """The fitted constants. Lengths are in eye widths, and a pair is for pan and for tilt.

    They describe the eye as the mesh sees it. In a blurred eye it sees less of the iris's motion,
    and it sees much less of the motion up and down, which the lids hide.
    """

    depth: Sequence[float]  # of the ball's centre behind the corners
    front: Sequence[float]  # of the iris before the corners, when it looks straight ahead
    drop: float  # of the ball's centre below the corners
    depth_per_blur: float  # for pan
    drop_per_blur: float
    noisy_width: float  # the pixels of an eye whose pan has twice the variance of a large one's
    noisy_angle: float  # the degrees of a head's turn from the camera that double it likewise

    @classmethod
    def shipped(cls) -> 'EyeModel':
        return cls(**json.loads(CONSTANTS.read_text(encoding='utf-8')))

    def gaze(self, eyes: Eyes) -> Gaze:
        depth = np.add(self.depth, (self.depth_per_blur * eyes.blur, 0))
        centre = np.array([0, self.drop + self.drop_per_blur * eyes.blur]) - depth * eyes.head[:2]
        ray = (eyes.iris[:2] - centre) / (depth + self.front)
        deflection = np.clip(ray - eyes.head[:2], -MAX_DEFLECTION, MAX_DEFLECTION)
        right, below = eyes.head[:2] + deflection
        towards = math.sqrt(max(1 - right * right - below * below, 0.05))
        orientation = Orientation.along(np.array([right, below, -towards]))
        return Gaze(orientation.rolled(eyes.roll), self.confidence(eyes))

    def confidence(self, eyes: Eyes) -> float:
        """The error in pan has a variance in inverse proportion to this."""
        small, turned = self.noisy_width / eyes.width, _angle(eyes.head) / self.noisy_angle
        return float(eyes.visibility / (1 + small * small) / (1 + turned * turned))


def measure_eyes(image: Image, face: MeshFace) -> Eyes | None:
    """Give None for eyes that are closed, hidden or tiny, and for a face in profile."""
    right, below, _ = across(face.landmarks)
    roll = math.atan2(below, right)
    level, head = rolled(face.landmarks, -roll), rolled(face.orientation.vector(), -roll)
    outer, inner = level[:, INDEX['outer corner']], level[:, INDEX['inner corner']]
    width = float(np.linalg.norm(outer - inner, axis=1).mean())
    if width < MIN_WIDTH or _angle(head) > PROFILE:
        return None
    points = (level - (outer + inner)[:, None] / 2).mean(axis=0) / width
    iris, upper, lower = (points[INDEX[name]] for name in ('iris', 'upper lid', 'lower lid'))
    visibility = _ramp(lower[1] - upper[1], OPENING) * _ramp(
        _contrast(image, face, width), CONTRAST
    )
    if not visibility:
        return None
    return Eyes(roll, head, iris, width, visibility)


def _contrast(image: Image, face: MeshFace, width: float) -> float:
    """Measure how much darker the irises are than their surroundings.

    The mesh draws eyes on sunglasses and on a hand too, so only the pixels can tell. The unit is
    the standard deviation of the face's own pixels, so that dim light and haze change nothing.
    """

    def red(point: Floats, span: float, pixels: int) -> Image:  # Even blue irises are dark in red.
        return cut_out(image, face.centre + point[:2], span * width, pixels, face.roll)[..., 2]

    spread = red(face.landmarks[:, _MIDDLE].mean(axis=(0, 1)), 3.2, 16).std()
    eyes = np.array([red(iris, 0.9, 9) for iris in face.landmarks[:, INDEX['iris']]])
    # The top rows are lashes and shadow. Of the rest, the lighter half is sclera and lower lid.
    surroundings = np.sort(eyes[:, 3:].reshape(2, -1))[:, 27:]
    return float((surroundings.mean() - eyes[:, 3:6, 3:6].mean()) / (spread + 2))


def _angle(head: Floats) -> float:
    """Give the degrees between the face's direction and the line to the camera."""
    return math.degrees(math.atan2(math.hypot(head[0], head[1]), -head[2]))


def _ramp(value: float, ends: tuple[float, float]) -> float:
    return float(np.interp(value, ends, (0, 1)))
