"""The 1998 paper's face detector: the largest region of skin colour (Yang and Waibel, 1996)."""

from collections.abc import Iterable

import cv2
import numpy as np

from vfoa_ros.model.data.arrays import Floats
from vfoa_ros.vision.detection.face import Face, Image, cut_out, resized
from vfoa_ros.vision.pose.network import Weights
from vfoa_ros.vision.pose.retina import MARGIN

MAX_WIDTH = 192  # pixels; colour needs no detail, and averaging takes its noise out
SKIN_DISTANCE = 2.0  # standard deviations from the mean skin colour
DARKEST = 120  # the sum of blue, green and red below which a pixel has no colour to speak of
SCORE = 0.8  # Colour gives no score of its own, so every face gets this middling one.
SMALLEST = 40  # pixels of skin


class SkinDetector:
    """Skin is one Gaussian over the shares of green and red, which brightness does not change."""

    def __init__(self, weights: Weights) -> None:
        self._mean = weights['skin_mean']
        self._precision = np.linalg.pinv(weights['skin_covariance'])

    def find(self, image: Image, quick: bool = False) -> list[Face]:
        """Give at most one face."""
        height, width = image.shape[:2]
        scale = max(height / MAX_WIDTH, width / MAX_WIDTH, 1)
        skin = self._skin(resized(image, width / scale, height / scale))
        regions = cv2.connectedComponentsWithStats(skin)[2][1:]
        if regions[:, 4].max(initial=0) < SMALLEST:
            return []
        corner, extent = regions[regions[:, 4].argmax(), :4].reshape(2, 2) * scale
        # The region takes in ears and neck, so it is about the size of a face with its margin.
        return [Face(corner + extent / 2, extent / MARGIN, SCORE)]

    def find_near(self, image: Image, expected: Face) -> Face | None:
        return next(iter(self.find(image)), None)

    def _skin(self, image: Image) -> Image:
        offset = _colours(image) - self._mean
        near = ((offset @ self._precision) * offset).sum(axis=2) < SKIN_DISTANCE**2
        skin = (near & (image.sum(axis=2) > DARKEST)).astype(np.uint8)
        return cv2.morphologyEx(skin, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))


def fit_skin(faces: Iterable[tuple[Image, Face]]) -> Weights:
    """Learn the colour of skin from the middle of faces that the modern detector has found."""
    patches = [
        cut_out(image, face.points.mean(axis=0), 0.3 * face.size, 8) for image, face in faces
    ]
    colours = _colours(np.array(patches)).reshape(-1, 2)
    return {'skin_mean': colours.mean(axis=0), 'skin_covariance': np.cov(colours.T)}


def _colours(image: Image) -> Floats:
    colours: Floats = image[..., 1:] / (image.sum(axis=-1, keepdims=True) + 1)
    return colours
