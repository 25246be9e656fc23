"""Finds faces with YuNet (Shiqi Yu and others).

It goes through plain ``cv2.dnn``, because ``FaceDetectorYN`` fails on this file before OpenCV 4.7.
"""

import math
from dataclasses import replace
from functools import lru_cache

import cv2
import numpy as np

from vfoa_ros.model.data.arrays import Floats
from vfoa_ros.vision.detection.face import SAME_FACE, Face, Image, cut_out, distinct, resized
from vfoa_ros.vision.io.downloads import YUNET, model_path

NEW_FACE_SCORE, KNOWN_FACE_SCORE, CANDIDATE_SCORE = 0.7, 0.5, 0.3
"""The least scores of a new face, of one that is expected there, and of a spot to check again."""

MAX_WIDTH = 1280  # pixels; larger images are searched at this size
QUICK_SCALE, QUICK_MIN_WIDTH = 0.7, 448  # a quick search shrinks the image, to this at least
LARGEST_FACE = 360  # pixels; YuNet finds larger ones only in a smaller copy
WINDOW, WINDOW_SPAN = 96, 1.6  # the patch for checking one face, in pixels and in face heights
MAX_CANDIDATES = 80

_STRIDES = (8, 16, 32)
_OUTPUTS = [f'{kind}_{stride}' for kind in ('cls', 'obj', 'bbox', 'kps') for stride in _STRIDES]


class FaceDetector:
    """Candidates pass between its methods as rows: score, extent, centre, five points."""

    def __init__(self) -> None:
        self._path = str(model_path(YUNET))
        # OpenCV plans a network anew whenever the input's size changes, so keep one for each size.
        self._network_for = lru_cache(maxsize=6)(self._load)

    def find(self, image: Image, quick: bool = False) -> list[Face]:
        """Search the whole image, and check each candidate in a patch of its own.

        YuNet's points depend on a face's size in pixels, so all faces are measured at one size.
        """
        levels = _levels(image, quick)
        rows = [
            self._candidates(each, CANDIDATE_SCORE, image.shape[1] / each.shape[1])
            for each in levels
        ]
        faces = []
        for candidate in _merged(np.concatenate(rows))[:MAX_CANDIDATES]:
            refined = self.find_near(image, candidate)
            if refined and refined.score >= NEW_FACE_SCORE:
                faces.append(replace(refined, score=max(refined.score, candidate.score)))
            elif candidate.score >= NEW_FACE_SCORE:
                faces.append(candidate)
        return distinct(faces)

    def find_near(self, image: Image, expected: Face) -> Face | None:
        """Search only around where a face should be, at a small part of the cost."""
        span = expected.size * WINDOW_SPAN
        window = cut_out(image, expected.centre, span, WINDOW)
        rows = self._candidates(window, KNOWN_FACE_SCORE, span / WINDOW)
        rows[:, 3:] += np.tile(expected.centre - span / 2, 6)
        faces = [face for face in _merged(rows) if 0.67 < face.size / expected.size < 1.5]
        return min(faces, key=expected.distance_to, default=None)

    def central(self, portrait: Image) -> Face | None:
        """Give the face in the middle of a square that was cut out around it."""
        side = len(portrait)
        faces = _merged(self._candidates(portrait, KNOWN_FACE_SCORE, 1.0))
        return next((face for face in faces if abs(face.centre / side - 0.5).max() < 0.2), None)

    def _candidates(self, image: Image, least: float, scale: float) -> Floats:
        # Sides are multiples of the largest stride. With a side of one, OpenCV returns garbage.
        below, beside = (max(-side % 32, 64 - side) for side in image.shape[:2])
        padded = cv2.copyMakeBorder(image, 0, below, 0, beside, cv2.BORDER_CONSTANT)
        network, cells, strides = self._network_for(*padded.shape[:2])
        network.setInput(cv2.dnn.blobFromImage(padded))
        outputs = network.forward(_OUTPUTS)
        kind, presence, boxes, points = (
            np.concatenate(outputs[first : first + 3], axis=1)[0] for first in (0, 3, 6, 9)
        )
        scores = np.sqrt(kind * presence)
        kept = np.flatnonzero(scores >= least)
        places = np.hstack([boxes[kept, :2], points[kept]]) + cells[kept]
        lengths = np.hstack([np.exp(boxes[kept, 2:]), places]) * strides[kept] * scale
        return np.hstack([scores[kept], lengths])

    def _load(self, height: int, width: int) -> tuple['cv2.dnn.Net', Floats, Floats]:
        """Give a network, with the column and row (six times over) and stride of each output."""
        cells = [
            (column, row, stride)
            for stride in _STRIDES
            for row in range(height // stride)
            for column in range(width // stride)
        ]
        table = np.array(cells, dtype=float)
        return cv2.dnn.readNetFromONNX(self._path), np.tile(table[:, :2], 6), table[:, 2:]


def _levels(image: Image, quick: bool) -> list[Image]:
    size = np.array(image.shape[1::-1])
    longest = min(size.max(), MAX_WIDTH)
    if quick:
        longest = min(longest, max(QUICK_SCALE * longest, QUICK_MIN_WIDTH))
    size = size * longest / size.max()
    fine = resized(image, *size)
    return [fine, resized(fine, *size / 4)] if size.min() > LARGEST_FACE else [fine]


def _merged(rows: Floats) -> list[Face]:
    """Average each face's candidates, which is steadier than keeping only the best."""
    faces = []
    while len(rows):
        best = rows[rows[:, 0].argmax()]
        apart = np.hypot(*(rows[:, 3:5] - best[3:5]).T) / np.maximum(rows[:, 2], best[2])
        alike = (apart < SAME_FACE) & (np.abs(np.log(rows[:, 2] / best[2])) < SAME_FACE)
        weights = rows[:, 0] ** 8 * alike
        mean = weights @ rows / weights.sum()
        points = mean[5:].reshape(5, 2)
        faces.append(Face(mean[3:5], mean[1:3], float(best[0]), roll_of(points), points))
        rows = rows[apart >= SAME_FACE]
    return faces


def roll_of(points: Floats) -> float:
    """Measure roll from the line of the eyes and the line down to the mouth.

    Both are needed, because the first shrinks to nothing in profile.
    """
    across = points[1] - points[0] + points[4] - points[3]
    down = points[3] + points[4] - points[0] - points[1]
    return math.atan2(across[1] - down[0], across[0] + down[1])
