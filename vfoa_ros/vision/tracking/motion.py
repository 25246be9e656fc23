"""How far the whole picture moves between two images, as when a robot turns its head."""

import cv2
import numpy as np

from vfoa_ros.model.data.arrays import Floats
from vfoa_ros.vision.detection.face import Image, grey, resized

_THUMBNAIL = 64, 48
_WINDOW = cv2.createHanningWindow(_THUMBNAIL, cv2.CV_32F) ** 0.5
_CLEAR_PEAK = 0.15


class CameraMotion:
    """Phase correlation on thumbnails. Only the latest is kept."""

    def __init__(self) -> None:
        self._before: Image | None = None

    def shift(self, image: Image) -> Floats:
        """Give the pixels that the scene has moved right and down, or zero if that is unclear."""
        # Averaging every pixel of a large image would cost as much as following a face.
        sampled = cv2.resize(image, (2 * _THUMBNAIL[0], 2 * _THUMBNAIL[1]))
        thumbnail = resized(grey(sampled), *_THUMBNAIL).astype('f4')
        before, self._before = self._before, (thumbnail - thumbnail.mean()) * _WINDOW
        if before is None:
            return np.zeros(2)
        shift, peak = cv2.phaseCorrelate(before, self._before)
        if not peak > _CLEAR_PEAK:
            return np.zeros(2)
        return np.multiply(shift, image.shape[1::-1]) / _THUMBNAIL
