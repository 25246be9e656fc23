"""Moves the irises in a photo, so that a face glances aside and nothing else changes."""

import cv2
import numpy as np

from vfoa_ros.vision.pose.landmarks import INDEX


def glancing(image, face, shift):
    """Push a fitted face's irises to the image's right. A ``shift`` of 0.25 is some 15°."""
    points = face.centre + face.landmarks[..., :2]
    width = np.linalg.norm(points[0, INDEX['outer corner']] - points[0, INDEX['inner corner']])
    rows, columns = np.indices(image.shape[:2], 'f4')
    source = columns.copy()
    for x, y in points[:, INDEX['iris']] + (shift * width, 0):
        across, down = (columns - x) / (0.4 * width), (rows - y) / (0.25 * width)
        source -= shift * width * np.exp(-(across**4) - down**4)
    return cv2.remap(image, source, rows, cv2.INTER_CUBIC)
