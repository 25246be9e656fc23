"""A head's turn from the 468 points in 3D of Google's face mesh (Kartynnik et al., 2019)."""

import cv2
import numpy as np

from vfoa_ros.vision.downloads import FACE_MESH, ModelUnavailableError, model_path
from vfoa_ros.vision.face import Face, Image, cut_out
from vfoa_ros.vision.turn import Turn

PIXELS, SPAN = 192, 1.25  # the network's input, in pixels and in face heights

# Mirror pairs of points on the eyes, brows, mouth, cheeks and outline.
_LEFT = [33, 133, 70, 61, 50, 116, 162, 127, 234, 93, 132, 58]
_RIGHT = [263, 362, 300, 291, 280, 345, 389, 356, 454, 323, 361, 288]
_FOREHEAD, _CHIN = 10, 152


class FaceMesh:
    def __init__(self) -> None:
        too_old = ModelUnavailableError(
            f'OpenCV {cv2.__version__} cannot load the face mesh; for one that can, run '
            "PIP_BREAK_SYSTEM_PACKAGES=1 pip install --user --no-deps 'opencv-python>=4.10,<5'"
        )
        if not hasattr(cv2.dnn, 'readNetFromTFLite'):
            raise too_old
        try:
            self._network = cv2.dnn.readNetFromTFLite(str(model_path(FACE_MESH)))
        except cv2.error:
            raise too_old from None

    def turn(self, image: Image, face: Face) -> Turn | None:
        """Give the normal of the face's own axes, or None if the mesh sees no face."""
        lean = face.lean
        upright = cut_out(image, face.centre, face.size * SPAN, PIXELS, lean)
        self._network.setInput(cv2.dnn.blobFromImage(upright, 1 / 255, swapRB=True))
        presence, flat = self._network.forward(['conv2d_31', 'conv2d_21'])
        if presence.item() < 0:
            return None
        points = flat.reshape(-1, 3)
        across = (points[_RIGHT] - points[_LEFT]).sum(axis=0)
        return Turn.along(np.cross(across, points[_FOREHEAD] - points[_CHIN])).leaned(lean)
