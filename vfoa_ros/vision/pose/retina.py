"""The pan and tilt networks of Stiefelhagen, Finke, Yang and Waibel 1998, section 2."""

import cv2
import numpy as np

from vfoa_ros.model.data.arrays import Floats
from vfoa_ros.vision.detection.face import Face, Image, cut_out, grey, resized
from vfoa_ros.vision.pose.network import Network, Weights
from vfoa_ros.vision.pose.orientation import Orientation

WIDTH, HEIGHT = 20, 30
MARGIN = 1.35  # the patch against the face's box; the head's outline shows its orientation
EDGE = 100  # the threshold on a Sobel operator's answer

INPUTS = {
    'grey': slice(0, WIDTH * HEIGHT),
    'edges': slice(WIDTH * HEIGHT, None),
    'both': slice(None),
}
"""The parts of the retina that the rows of the paper's Table 1 use."""

UNITS = {'pan': np.arange(-90.0, 91.0, 10.0), 'tilt': np.arange(-90.0, 91.0, 15.0)}
"""The angle that each output unit stands for. The paper's tilts end at -60 and 15 degrees."""

CODE_SPREAD = 15.0  # degrees


class RetinaNetworks:
    def __init__(self, weights: Weights, inputs: str = 'both') -> None:
        self._networks = {axis: Network.named(axis, weights) for axis in UNITS}
        self._inputs = INPUTS[inputs]

    def orientation(self, image: Image, face: Face) -> Orientation:
        """Beyond the paper, the networks see the mirror image too, which evens out their bias."""
        seen = retina(image, face)
        both = np.array([seen, seen.reshape(-1, WIDTH)[:, ::-1].ravel()])[:, self._inputs]
        pans, tilts = (self._networks[axis](both) for axis in UNITS)
        return Orientation(
            decoded(pans[0] + pans[1, ::-1], 'pan'), decoded(tilts.sum(axis=0), 'tilt')
        )


def retina(image: Image, face: Face) -> Floats:
    """The normalised grey image and the horizontal and vertical edge images, end to end."""
    aspect = face.extent[0] / face.size
    patch = grey(cut_out(image, face.centre, face.size * MARGIN, 2 * HEIGHT, aspect=aspect))
    normalised = cv2.equalizeHist(resized(patch, 2 * WIDTH, 2 * HEIGHT))
    edges = [np.abs(cv2.Sobel(normalised, cv2.CV_32F, *axis)) > EDGE for axis in ((0, 1), (1, 0))]
    layers = np.dstack([normalised / 255, *edges]).astype('f4')
    return resized(layers, WIDTH, HEIGHT).transpose(2, 0, 1).ravel()


def coded(angles: Floats, axis: str) -> Floats:
    """The Gaussian output representation: units near the true angle are active too."""
    activity: Floats = np.exp(-0.5 * ((angles[:, None] - UNITS[axis]) / CODE_SPREAD) ** 2)
    return activity


def decoded(activity: Floats, axis: str) -> float:
    """Read an angle between the units, from those near the peak."""
    weights = np.maximum(activity, 1e-3) ** 6
    return float(weights @ UNITS[axis] / weights.sum())
