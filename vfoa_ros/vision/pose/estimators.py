"""The estimators by name: each is a way to find faces and a way to tell how they are turned."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, Protocol

import cv2

from vfoa_ros.vision.detection.detector import WINDOW, WINDOW_SPAN, FaceDetector
from vfoa_ros.vision.detection.face import SAME_FACE, Face, Image, cut_out
from vfoa_ros.vision.detection.skin import SkinFinder
from vfoa_ros.vision.io.downloads import ModelUnavailableError
from vfoa_ros.vision.pose.gradients import GradientNetwork
from vfoa_ros.vision.pose.mesh import FaceMesh, MeshFace
from vfoa_ros.vision.pose.network import Weights, read_weights
from vfoa_ros.vision.pose.orientation import Orientation
from vfoa_ros.vision.pose.retina import RetinaNetworks

TRAINABLE = ('stiefelhagen1998', 'stiefelhagen1998-skin', 'no-mesh')
ESTIMATORS = ('default', 'mesh', *TRAINABLE)

MESH_FADES = 33.0, 45.0
"""The mesh's pans between which the gradient network takes over, as the mesh falls short."""


class Finder(Protocol):
    def find(self, image: Image, hurry: bool = False) -> list[Face]:
        """Search a whole image. In a ``hurry``, the very smallest faces may be missed."""

    def find_near(self, image: Image, expected: Face) -> Face | None:
        """Search for one face where it is expected."""


@dataclass
class Estimator:
    name: str
    finder: Finder
    turn: Callable[[Image, Face], Orientation]
    excuse: str = ''  # why a better one was not loaded

    def __str__(self) -> str:
        return f'{self.name} ({self.excuse})' if self.excuse else self.name

    def follow(self, image: Image, expected: Face) -> Face | None:
        """Find a face of the frame before again, in the cheapest way."""
        return self.finder.find_near(image, expected)

    def measure(self, image: Image, face: Face, before: Face | None) -> tuple[Face, Orientation]:
        """Give a face as exactly as possible, and its turn. ``before`` is the last such."""
        return face, self.turn(image, face)


@dataclass(kw_only=True)
class MeshEstimator(Estimator):
    """The mesh, which hands pan over to ``turn`` towards profile, and all where it sees no face."""

    mesh: FaceMesh

    def follow(self, image: Image, expected: Face) -> Face | None:
        """The mesh follows a face that it sees well by itself, at no cost beyond measuring it."""
        if isinstance(expected, MeshFace) and _profile(expected) < 1:
            fitted = self.mesh.fit(image, expected)
            if fitted and fitted.distance_to(expected) < SAME_FACE:
                return fitted
        return super().follow(image, expected)

    def measure(self, image: Image, face: Face, before: Face | None) -> tuple[Face, Orientation]:
        fitted = face if isinstance(face, MeshFace) else self._fit(image, face, before)
        if not fitted:
            return super().measure(image, face, before)
        if not (share := _profile(fitted)):
            return fitted, fitted.turn
        # The network needs the detector's points, which a face that the mesh followed lacks.
        if not (detected := self.finder.find_near(image, face) if face is fitted else face):
            return fitted, fitted.turn
        pan = (1 - share) * fitted.turn.pan + share * self.turn(image, detected).pan
        return detected if share == 1 else fitted, Orientation(pan, fitted.turn.tilt)

    def _fit(self, image: Image, face: Face, before: Face | None) -> MeshFace | None:
        if isinstance(before, MeshFace):  # That saves the looks which the mesh took to settle.
            face = replace(face, lean=before.lean)
        return self.mesh.fit(image, face)


def _profile(face: MeshFace) -> float:
    """How far a face has turned out of the mesh's range, from 0 to 1."""
    start, end = MESH_FADES
    return min(max((abs(face.turn.pan) - start) / (end - start), 0.0), 1.0)


class TwoLooks(NamedTuple):
    """The gradient network, averaged with a second look at the face upright and in a mirror."""

    detector: FaceDetector
    network: GradientNetwork

    def turn(self, image: Image, face: Face) -> Orientation:
        first = self.network.turn(image, face)
        upright = cut_out(image, face.centre, WINDOW_SPAN * face.size, WINDOW, face.lean)
        mirror = cv2.flip(upright, 1)
        if not (again := self.detector.central(mirror)):
            return first
        second = self.network.turn(mirror, again).mirrored().leaned(face.lean)
        return Orientation.along(first.vector() + second.vector())


def load_estimator(name: str = 'default', weights: Path | None = None) -> Estimator:
    """Load an estimator, with its own network's weights from a file or as shipped."""
    trained_as = 'no-mesh' if name in ('default', 'mesh') else name
    return build_estimator(name, read_weights(trained_as, weights))


def build_estimator(name: str, weights: Weights) -> Estimator:
    if name == 'stiefelhagen1998-skin':
        return Estimator(name, SkinFinder(weights), RetinaNetworks(weights).turn)
    detector = FaceDetector()
    if name == 'stiefelhagen1998':
        return Estimator(name, detector, RetinaNetworks(weights).turn)
    looks = TwoLooks(detector, GradientNetwork(weights))
    without_mesh = Estimator('no-mesh', detector, looks.turn)
    if name == 'no-mesh':
        return without_mesh
    try:
        return MeshEstimator('mesh', detector, looks.turn, mesh=FaceMesh())
    except ModelUnavailableError as error:
        if name == 'mesh':
            raise
        return replace(without_mesh, excuse=str(error))
