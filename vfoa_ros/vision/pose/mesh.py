"""A head's orientation from the 468 points in 3D of Google's face mesh."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from vfoa_ros.installing import OPENCV, pip_command
from vfoa_ros.model.data.arrays import Floats
from vfoa_ros.vision.detection.face import Face, Image, cut_out
from vfoa_ros.vision.io.downloads import FACE_MESH, ModelUnavailableError, model_path
from vfoa_ros.vision.pose.orientation import Orientation

PIXELS, SPAN = 192, 1.3  # the network's input, in pixels and in face heights
BOX = np.array([0.84, 1.12])  # the detector's box, in lengths from forehead to chin
MAX_PASSES = 6

# The face's own axes as sums of points. Across: mirror pairs on the eyes, brows, mouth, cheeks
# and outline. Down: from forehead to chin.
_AXES = np.zeros((2, 468))
_AXES[0, [33, 133, 70, 61, 50, 116, 162, 127, 234, 93, 132, 58]] = -1
_AXES[0, [263, 362, 300, 291, 280, 345, 389, 356, 454, 323, 361, 288]] = 1
_AXES[1, [10, 152]] = -1, 1


@dataclass(frozen=True, eq=False, kw_only=True)
class MeshFace(Face):
    orientation: Orientation


class FaceMesh:
    def __init__(self) -> None:
        too_old = ModelUnavailableError(
            f'OpenCV {cv2.__version__} cannot load the face mesh; for one that can, run '
            + pip_command(OPENCV)
        )
        if not hasattr(cv2.dnn, 'readNetFromTFLite'):
            raise too_old
        try:
            self._network = cv2.dnn.readNetFromTFLite(str(model_path(FACE_MESH)))
        except cv2.error:
            raise too_old from None

    def fit(self, image: Image, face: Face) -> MeshFace | None:
        """Repeat until the face is upright in the middle of the input, where the mesh is best.

        The detector can misjudge a head's roll by 30 degrees, which puts pan and tilt 10 off.
        """
        fitted = self.fit_once(image, face)
        for _ in range(MAX_PASSES - 1):
            if not fitted or _is_settled(face, fitted):
                break
            face, fitted = fitted, self.fit_once(image, fitted)
            if not fitted:
                return face
        return fitted

    def fit_once(self, image: Image, face: Face) -> MeshFace | None:
        """Run the network once. Give None if it sees no face."""
        span = face.size * SPAN
        upright = cut_out(image, face.centre, span, PIXELS, face.roll)
        self._network.setInput(cv2.dnn.blobFromImage(upright, 1 / 255, swapRB=True))
        presence, flat = self._network.forward(['conv2d_31', 'conv2d_21'])
        if presence.item() < 0:
            return None
        cos, sin = math.cos(face.roll), math.sin(face.roll)
        to_image = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]]) * (span / PIXELS)
        points = to_image @ (flat.reshape(-1, 3).T - PIXELS / 2)
        return _measured(points, face)


def _measured(points: Floats, face: Face) -> MeshFace:
    """Describe points (3, 468) that are given from the centre of ``face``."""
    (ax, ay, az), (dx, dy, dz) = (_AXES @ points.T).tolist()
    width, height = math.hypot(ax, ay, az), math.hypot(dx, dy, dz)
    roll = math.atan2(ay / width - dx / height, ax / width + dy / height)
    normal = np.array([dy * az - dz * ay, dz * ax - dx * az, dx * ay - dy * ax])
    centre = face.centre + (points[:2].min(axis=1) + points[:2].max(axis=1)) / 2
    return MeshFace(centre, height * BOX, face.score, roll, orientation=Orientation.along(normal))


def _is_settled(aimed: Face, found: MeshFace) -> bool:
    if (
        abs(found.orientation.pan) > 45
    ):  # Towards profile the mesh is a worse guide than the detector.
        return True
    near = aimed.distance_to(found) < 0.12 and 0.8 < found.size / aimed.size < 1.25
    return near and abs(found.roll - aimed.roll) < math.radians(5)
