"""Fits Google's face mesh, a network that gives several hundred points of a face in 3D."""

import math
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from vfoa_ros.installing import OPENCV, pip_command
from vfoa_ros.model.data.arrays import Floats
from vfoa_ros.vision.detection.face import Face, Image, cut_out
from vfoa_ros.vision.io.downloads import (
    FACE_LANDMARKER,
    FACE_MESH,
    ModelFile,
    ModelUnavailableError,
    model_bytes,
)
from vfoa_ros.vision.pose.landmarks import down, head_angles, mirrored, picked, rolled
from vfoa_ros.vision.pose.orientation import Orientation

SPAN = 1.3  # the network's input, in face heights
BOX = np.array([0.84, 1.12])  # the detector's box, in lengths from forehead to chin
MAX_PASSES = 6
PROFILE = 45.0  # degrees of pan from which the mesh is a worse guide than the detector


class MeshModel(NamedTuple):
    file: ModelFile
    pixels: int  # the side of its input
    presence: str  # the output that is the logit of there being a face
    points: str


WITH_IRISES = MeshModel(FACE_LANDMARKER, 256, 'Identity_1', 'Identity')
WITHOUT_IRISES = MeshModel(FACE_MESH, 192, 'conv2d_31', 'conv2d_21')


@dataclass(frozen=True, eq=False, kw_only=True)
class MeshFace(Face):
    orientation: Orientation
    landmarks: Floats  # from the centre


class FaceMesh:
    def __init__(self, model: MeshModel) -> None:
        self._model = model
        too_old = ModelUnavailableError(
            f'OpenCV {cv2.__version__} cannot load the face mesh; for one that can, run '
            + pip_command(OPENCV)
        )
        if not hasattr(cv2.dnn, 'readNetFromTFLite'):
            raise too_old
        content = np.frombuffer(model_bytes(model.file), np.uint8)
        try:
            self._network = cv2.dnn.readNetFromTFLite(content)
        except cv2.error:
            raise too_old from None
        if cv2.__version__.startswith('4.'):  # OpenCV 5 has no such choice, and fails on it.
            self._network.enableFusion(False)  # Its small layers run 7% faster apart.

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
        if (landmarks := self._landmarks(image, face)) is None:
            return None
        return _described(face, landmarks)

    def mirror_averaged(self, image: Image, face: MeshFace) -> MeshFace:
        """Average a fit with one to the mirror image, since the network is not quite symmetric."""
        if abs(face.orientation.pan) > PROFILE:
            return face
        if (second := self._landmarks(image, face, mirror=True)) is None:
            return face
        return _described(face, (face.landmarks + second) / 2)

    def _landmarks(self, image: Image, face: Face, mirror: bool = False) -> Floats | None:
        span, pixels = face.size * SPAN, self._model.pixels
        upright = _input(image, face, span, pixels)
        planes = cv2.split(cv2.flip(upright, 1) if mirror else upright)[::-1]
        # This is cv2.dnn.blobFromImage, at a tenth of its cost.
        self._network.setInput(np.array([planes]) * np.float32(1 / 255))
        presence, flat = self._network.forward([self._model.presence, self._model.points])
        if presence.item() < 0:
            return None
        landmarks = picked(flat.reshape(-1, 3).astype(float) - pixels / 2) * (span / pixels)
        landmarks[..., 2] -= landmarks[..., 2].mean()
        return rolled(mirrored(landmarks) if mirror else landmarks, face.roll)


def best_mesh() -> tuple[FaceMesh, str]:
    """Load the mesh with irises, or else the one without and the reason for that."""
    try:
        return FaceMesh(WITH_IRISES), ''
    except ModelUnavailableError as error:
        with suppress(ModelUnavailableError):  # If neither loads, ask for the better one.
            return FaceMesh(WITHOUT_IRISES), str(error)
        raise


def _input(image: Image, face: Face, span: float, pixels: int) -> Image:
    """Cut a face out upright. Cubic interpolation keeps the irises of a small one distinct."""
    if span > pixels / 2:
        return cut_out(image, face.centre, span, pixels, face.roll)
    # A cubic warp is slow, and a cubic resize is not.
    half = cut_out(image, face.centre, span, pixels // 2, face.roll, interpolation=cv2.INTER_CUBIC)
    return cv2.resize(half, (pixels, pixels), interpolation=cv2.INTER_CUBIC)


def _described(aimed: Face, landmarks: Floats) -> MeshFace:
    """Make a face of landmarks that are given from the centre of ``aimed``."""
    middle = (landmarks.min(axis=(0, 1)) + landmarks.max(axis=(0, 1))) / 2 * (1, 1, 0)
    orientation, roll = head_angles(landmarks)
    return MeshFace(
        aimed.centre + middle[:2],
        math.hypot(*down(landmarks)) * BOX,
        aimed.score,
        roll,
        orientation=orientation,
        landmarks=landmarks - middle,
    )


def _is_settled(aimed: Face, found: MeshFace) -> bool:
    if abs(found.orientation.pan) > PROFILE:
        return True
    near = aimed.distance_to(found) < 0.12 and 0.8 < found.size / aimed.size < 1.25
    return near and abs(found.roll - aimed.roll) < math.radians(5)
