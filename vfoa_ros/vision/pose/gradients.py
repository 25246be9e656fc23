"""A head's orientation from histograms of its gradients and the detector's five points.

This works up to full profile, where the mesh does not, and on any OpenCV.
"""

import cv2
import numpy as np

from vfoa_ros.model.data.arrays import Floats
from vfoa_ros.vision.detection.face import Face, Image, cut_out, grey
from vfoa_ros.vision.pose.network import Network, Weights
from vfoa_ros.vision.pose.orientation import Orientation

PIXELS, SPAN = 48, 1.2  # the patch, in pixels and in face heights
CELLS, BINS = 8, 12

POINTS_GAIN = 6.0
"""Scales the points up, so that weight decay favours them: they generalise better to new people."""

NETWORK = 'turn'  # the prefix of its arrays in a weights file


class GradientNetwork:
    def __init__(self, weights: Weights) -> None:
        self._network = Network.named(NETWORK, weights)

    def orientation(self, image: Image, face: Face) -> Orientation:
        return Orientation.along(self._network(features(image, face)))


def features(image: Image, face: Face) -> Floats:
    patch = grey(cut_out(image, face.centre, face.size * SPAN, PIXELS))
    return np.concatenate([POINTS_GAIN * _shape(face), _histograms(patch)]).astype('f4')


def _shape(face: Face) -> Floats:
    """Where the points lie in the box, where among themselves, and how narrow the box is."""
    in_box = (face.points - face.centre).ravel() / face.size
    centred = (face.points - face.points.mean(axis=0)).ravel()
    radius = np.sqrt(centred @ centred / 5) + 1e-6
    return np.concatenate([4 * in_box, centred / radius, [4 * face.extent[0] / face.size]])


def _histograms(patch: Image) -> Floats:
    """Sum the gradients of each cell by direction, against the contrast around that cell."""
    light = np.sqrt(patch, dtype='f4')
    across, down = (cv2.Sobel(light, cv2.CV_32F, *axis, ksize=1) for axis in ((1, 0), (0, 1)))
    strength, angle = (each.ravel() for each in cv2.cartToPolar(across, down))
    position = angle * (BINS / (2 * np.pi))
    lower = position.astype(int)
    upper_share = strength * (position - lower)
    sums = np.bincount(_FIRST_BIN + lower % BINS, strength - upper_share, CELLS * CELLS * BINS)
    sums += np.bincount(_FIRST_BIN + (lower + 1) % BINS, upper_share, len(sums))
    cells = sums.reshape(CELLS, CELLS, BINS) / (PIXELS / CELLS) ** 2
    contrast = np.sqrt(cv2.blur((cells * cells).sum(axis=2), (3, 3)) + 0.01)
    histograms: Floats = np.sqrt(np.abs(cells) / contrast[..., None]).ravel()
    return histograms


_CELL_ROW, _CELL_COLUMN = np.indices((PIXELS, PIXELS)) * CELLS // PIXELS
_FIRST_BIN = (_CELL_ROW * CELLS + _CELL_COLUMN).ravel() * BINS
