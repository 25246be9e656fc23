"""The estimators by name: each is a way to find faces and a way to tell their orientation."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, Protocol

import cv2

from vfoa_ros.vision.detection.detector import WINDOW, WINDOW_SPAN, FaceDetector
from vfoa_ros.vision.detection.face import SAME_FACE, Face, Image, cut_out
from vfoa_ros.vision.detection.skin import SkinDetector
from vfoa_ros.vision.io.downloads import ModelUnavailableError
from vfoa_ros.vision.pose.gradients import GradientNetwork
from vfoa_ros.vision.pose.mesh import FaceMesh, MeshFace
from vfoa_ros.vision.pose.network import Weights, read_weights
from vfoa_ros.vision.pose.orientation import Orientation
from vfoa_ros.vision.pose.retina import RetinaNetworks

TRAINABLE = ('stiefelhagen1998', 'stiefelhagen1998-skin', 'no-mesh')
ESTIMATORS = ('default', 'mesh', *TRAINABLE)

HANDOVER_PANS = 33.0, 45.0
"""The mesh's pans between which the gradient network takes over, as the mesh falls short."""


class Detector(Protocol):
    def find(self, image: Image, quick: bool = False) -> list[Face]:
        """Search a whole image. A ``quick`` search may miss the very smallest faces."""

    def find_near(self, image: Image, expected: Face) -> Face | None:
        """Search for one face where it is expected."""


@dataclass
class Estimator:
    name: str
    detector: Detector
    orientation: Callable[[Image, Face], Orientation]
    fallback_reason: str = ''  # why a better one was not loaded

    def __str__(self) -> str:
        return f'{self.name} ({self.fallback_reason})' if self.fallback_reason else self.name

    def follow(self, image: Image, expected: Face) -> Face | None:
        """Find a face of the last image again, in the cheapest way."""
        return self.detector.find_near(image, expected)

    def measure(self, image: Image, face: Face, before: Face | None) -> tuple[Face, Orientation]:
        """Give a face as exactly as possible, and its orientation.

        ``before`` is what this gave for the same person in the last image.
        """
        return face, self.orientation(image, face)


@dataclass(kw_only=True)
class MeshEstimator(Estimator):
    """The mesh. ``orientation`` gives pan near profile, and both angles where the mesh fails."""

    mesh: FaceMesh

    def follow(self, image: Image, expected: Face) -> Face | None:
        """The mesh follows a face that it sees well by itself, at no cost beyond measuring it."""
        if isinstance(expected, MeshFace) and _handover(expected) < 1:
            fitted = self.mesh.fit(image, expected)
            if fitted and fitted.distance_to(expected) < SAME_FACE:
                return fitted
        return super().follow(image, expected)

    def measure(self, image: Image, face: Face, before: Face | None) -> tuple[Face, Orientation]:
        fitted = face if isinstance(face, MeshFace) else self._fit(image, face, before)
        if not fitted:
            return super().measure(image, face, before)
        if not (share := _handover(fitted)):
            return fitted, fitted.orientation
        # The network needs the detector's points, which a face that the mesh followed lacks.
        if not (detected := self.detector.find_near(image, face) if face is fitted else face):
            return fitted, fitted.orientation
        pan = (1 - share) * fitted.orientation.pan + share * self.orientation(image, detected).pan
        return detected if share == 1 else fitted, Orientation(pan, fitted.orientation.tilt)

    def _fit(self, image: Image, face: Face, before: Face | None) -> MeshFace | None:
        if isinstance(before, MeshFace):  # That saves the passes which the mesh took to settle.
            face = replace(face, roll=before.roll)
        return self.mesh.fit(image, face)


def _handover(face: MeshFace) -> float:
    """How far a face has turned out of the mesh's range, from 0 to 1."""
    start, end = HANDOVER_PANS
    return min(max((abs(face.orientation.pan) - start) / (end - start), 0.0), 1.0)


class MirrorAveraged(NamedTuple):
    """The gradient network, averaged with its answer for the upright face in a mirror."""

    detector: FaceDetector
    network: GradientNetwork

    def orientation(self, image: Image, face: Face) -> Orientation:
        first = self.network.orientation(image, face)
        upright = cut_out(image, face.centre, WINDOW_SPAN * face.size, WINDOW, face.roll)
        mirror = cv2.flip(upright, 1)
        if not (again := self.detector.central(mirror)):
            return first
        second = self.network.orientation(mirror, again).mirrored().rolled(face.roll)
        return Orientation.along(first.vector() + second.vector())


def load_estimator(name: str = 'default', weights: Path | None = None) -> Estimator:
    """Load an estimator, with its own network's weights from a file or as shipped."""
    trained_as = 'no-mesh' if name in ('default', 'mesh') else name
    return build_estimator(name, read_weights(trained_as, weights))


def build_estimator(name: str, weights: Weights) -> Estimator:
    if name == 'stiefelhagen1998-skin':
        return Estimator(name, SkinDetector(weights), RetinaNetworks(weights).orientation)
    detector = FaceDetector()
    if name == 'stiefelhagen1998':
        return Estimator(name, detector, RetinaNetworks(weights).orientation)
    network = MirrorAveraged(detector, GradientNetwork(weights))
    without_mesh = Estimator('no-mesh', detector, network.orientation)
    if name == 'no-mesh':
        return without_mesh
    try:
        return MeshEstimator('mesh', detector, network.orientation, mesh=FaceMesh())
    except ModelUnavailableError as error:
        if name == 'mesh':
            raise
        return replace(without_mesh, fallback_reason=str(error))
