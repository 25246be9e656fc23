"""Finds faces with YuNet (Wu, Peng and Yu, 2023).

It goes through plain ``cv2.dnn``, because ``FaceDetectorYN`` fails on this file before OpenCV 4.7.
"""

from functools import lru_cache

import cv2
import numpy as np

from vfoa_ros.model.arrays import Floats
from vfoa_ros.vision.downloads import YUNET, model_path
from vfoa_ros.vision.face import SAME_FACE, Face, Image, cut_out, distinct, resized

SURE, PLAUSIBLE = 0.7, 0.5
"""The score that a face needs on its own, and where one is expected."""

WIDEST = 1280  # pixels; larger images are searched at this size
LARGEST_FACE = 300  # pixels; YuNet was trained on none larger
WINDOW, WINDOW_SPAN = 96, 1.7  # the search for a known face, in pixels and in face heights
MOST_DOUBTS = 16

_STRIDES = (8, 16, 32)
_OUTPUTS = [f'{kind}_{stride}' for kind in ('cls', 'obj', 'bbox', 'kps') for stride in _STRIDES]


class FaceDetector:
    """Candidates pass between its methods as rows: score, extent, centre, five points."""

    def __init__(self) -> None:
        self._path = str(model_path(YUNET))
        # OpenCV plans a network anew whenever the input's size changes, so keep one for each size.
        self._network_for = lru_cache(maxsize=4)(self._load)

    def find(self, image: Image) -> list[Face]:
        """Search the whole image, and take a closer look at whatever is in doubt."""
        faces = self._glance(image)
        doubtful = [face for face in faces if face.score < SURE][:MOST_DOUBTS]
        looks = [*faces, *(self.find_near(image, face) for face in doubtful)]
        return distinct(face for face in looks if face and face.score >= SURE)

    def central(self, portrait: Image) -> Face | None:
        """Give the face in the middle of a square that was cut out around it."""
        side = len(portrait)
        faces = self._glance(portrait)
        return next((face for face in faces if abs(face.centre / side - 0.5).max() < 0.2), None)

    def find_near(self, image: Image, expected: Face) -> Face | None:
        """Search only around where a face should be, at a thirtieth of the cost of a VGA image."""
        span = expected.size * WINDOW_SPAN
        window = cut_out(image, expected.centre, span, WINDOW)
        rows = self._candidates(window, span / WINDOW)
        rows[:, 3:] += np.tile(expected.centre - span / 2, 6)
        faces = [face for face in _merged(rows) if 0.67 < face.size / expected.size < 1.5]
        return min(faces, key=expected.distance_to, default=None)

    def _glance(self, image: Image) -> list[Face]:
        """Give all that may be a face, the likeliest first."""
        height, width = image.shape[:2]
        levels = [image]
        if (excess := max(height, width) / WIDEST) > 1:
            levels = [resized(image, width / excess, height / excess)]
        if min(size := levels[0].shape[1::-1]) > LARGEST_FACE:
            levels.append(resized(levels[0], size[0] / 4, size[1] / 4))
        rows = [self._candidates(level, width / level.shape[1]) for level in levels]
        return _merged(np.concatenate(rows))

    def _candidates(self, image: Image, scale: float) -> Floats:
        height, width = image.shape[:2]
        padded = cv2.copyMakeBorder(image, 0, -height % 32, 0, -width % 32, cv2.BORDER_CONSTANT)
        network, cells, strides = self._network_for(*padded.shape[:2])
        network.setInput(cv2.dnn.blobFromImage(padded))
        outputs = network.forward(_OUTPUTS)
        kind, presence, boxes, points = (
            np.concatenate(outputs[first : first + 3], axis=1)[0] for first in (0, 3, 6, 9)
        )
        scores = np.sqrt(kind * presence)
        kept = np.flatnonzero(scores >= PLAUSIBLE)
        places = np.hstack([boxes[kept, :2], points[kept]]) + cells[kept]
        lengths = np.hstack([np.exp(boxes[kept, 2:]), places]) * strides[kept] * scale
        return np.hstack([scores[kept], lengths])

    def _load(self, height: int, width: int) -> tuple[cv2.dnn.Net, Floats, Floats]:
        """Give a network, with the column and row (six times over) and stride of each output."""
        cells = [
            (column, row, stride)
            for stride in _STRIDES
            for row in range(height // stride)
            for column in range(width // stride)
        ]
        table = np.array(cells, dtype=float)
        return cv2.dnn.readNetFromONNX(self._path), np.tile(table[:, :2], 6), table[:, 2:]


def _merged(rows: Floats) -> list[Face]:
    """Average each face's candidates, which is steadier than keeping only the best."""
    faces = []
    while len(rows):
        best = rows[rows[:, 0].argmax()]
        apart = np.hypot(*(rows[:, 3:5] - best[3:5]).T) / np.maximum(rows[:, 2], best[2])
        alike = (apart < SAME_FACE) & (np.abs(np.log(rows[:, 2] / best[2])) < SAME_FACE)
        weights = rows[:, 0] ** 8 * alike
        mean = weights @ rows / weights.sum()
        faces.append(Face(mean[3:5], mean[1:3], float(best[0]), mean[5:].reshape(5, 2)))
        rows = rows[apart >= SAME_FACE]
    return faces
