"""The points of Google's face mesh that we use, and the head's axes that they give.

Landmarks are an array (2, K, 3): the side of the face (the image's left first), the point, and its
pixels right, down and away. A point on the middle line stands in both sides.
"""

import math

import numpy as np

from vfoa_ros.model.data.arrays import Floats
from vfoa_ros.vision.pose.orientation import Orientation

# The numbers of each point in the mesh, on either side. Several numbers stand for their mean.
_POINTS = {
    'outer corner': ([33], [263]),
    'inner corner': ([133], [362]),
    'outer brow': ([70], [300]),
    'mouth corner': ([61], [291]),
    'cheek': ([50], [280]),
    'cheekbone': ([116], [345]),
    'outline 1': ([162], [389]),
    'outline 2': ([127], [356]),
    'outline 3': ([234], [454]),
    'outline 4': ([93], [323]),
    'outline 5': ([132], [361]),
    'outline 6': ([58], [288]),
    'forehead': ([10], [10]),
    'chin': ([152], [152]),
    'nose tip': ([4], [4]),
    'nostril': ([129], [358]),
    'inner brow': ([107], [336]),
    'upper lid': ([160, 159, 158], [387, 386, 385]),
    'lower lid': ([144, 145, 153], [373, 374, 380]),
    'iris': ([468, 469, 470, 471, 472], [473, 474, 475, 476, 477]),
}
INDEX = {name: index for index, name in enumerate(_POINTS)}

_ACROSS = slice(INDEX['forehead'])  # the pairs that give the axis from side to side


def _weights() -> Floats:
    weights = np.zeros((2, len(_POINTS), 478))
    for index, sides in enumerate(_POINTS.values()):
        for side, numbers in enumerate(sides):
            weights[side, index, numbers] = 1 / len(numbers)
    return weights


_WEIGHTS = _weights()


def picked(points: Floats) -> Floats:
    """Give the landmarks among a mesh's points (N, 3). A mesh with no irises leaves those at 0."""
    return _WEIGHTS[..., : len(points)] @ points


def mirrored(landmarks: Floats) -> Floats:
    flipped: Floats = landmarks[::-1] * (-1, 1, 1)
    return flipped


def rolled(points: Floats, roll: float) -> Floats:
    """Rotate points (..., 3) clockwise in the image by ``roll`` radians."""
    cos, sin = math.cos(roll), math.sin(roll)
    turned: Floats = points @ np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])
    return turned


def across(landmarks: Floats) -> Floats:
    """Give the unit vector from the face's one side to its other, towards the image's right."""
    axis: Floats = (landmarks[1, _ACROSS] - landmarks[0, _ACROSS]).sum(axis=0)
    return axis / math.hypot(*axis)


def down(landmarks: Floats) -> Floats:
    """Give the vector from forehead to chin."""
    axis: Floats = landmarks[0, INDEX['chin']] - landmarks[0, INDEX['forehead']]
    return axis


def head_angles(landmarks: Floats) -> tuple[Orientation, float]:
    """Give the head's orientation, and its roll in radians."""
    (ax, ay, az), (dx, dy, dz) = across(landmarks).tolist(), down(landmarks).tolist()
    height = math.hypot(dx, dy, dz)
    normal = np.array([dy * az - dz * ay, dz * ax - dx * az, dx * ay - dy * ax])
    return Orientation.along(normal), math.atan2(ay - dx / height, ax + dy / height)
