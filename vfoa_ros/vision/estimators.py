"""The estimators by name: each is a way to find faces and a way to tell how they are turned."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, Protocol

import cv2

from vfoa_ros.vision.detector import FaceDetector
from vfoa_ros.vision.downloads import ModelUnavailableError
from vfoa_ros.vision.face import Face, Image, cut_out
from vfoa_ros.vision.gradients import GradientNetwork
from vfoa_ros.vision.mesh import FaceMesh
from vfoa_ros.vision.network import Weights, read_weights
from vfoa_ros.vision.retina import RetinaNetworks
from vfoa_ros.vision.skin import SkinFinder
from vfoa_ros.vision.turn import Turn

MESH_FADES = 30.0, 50.0
"""The mesh's pans between which the gradient network takes over, as the mesh falls short."""


class Finder(Protocol):
    def find(self, image: Image) -> list[Face]:
        """Search a whole image."""

    def find_near(self, image: Image, expected: Face) -> Face | None:
        """Search for one face where it is expected."""


class Estimator(NamedTuple):
    name: str
    finder: Finder
    turn: Callable[[Image, Face], Turn]
    excuse: str = ''  # why a better one was not loaded

    def __str__(self) -> str:
        return f'{self.name} ({self.excuse})' if self.excuse else self.name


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
    network = GradientNetwork(weights)
    without_mesh = Estimator('no-mesh', detector, TwoLooks(detector, network).turn)
    if name == 'no-mesh':
        return without_mesh
    try:
        return Estimator('mesh', detector, MeshToProfile(FaceMesh(), network).turn)
    except ModelUnavailableError as error:
        if name == 'mesh':
            raise
        return without_mesh._replace(excuse=str(error))


class MeshToProfile(NamedTuple):
    """The mesh, with pan handed over to the gradient network towards profile."""

    mesh: FaceMesh
    network: GradientNetwork

    def turn(self, image: Image, face: Face) -> Turn:
        by_mesh = self.mesh.turn(image, face)
        if by_mesh is None:
            return self.network.turn(image, face)
        start, end = MESH_FADES
        share = min((abs(by_mesh.pan) - start) / (end - start), 1.0)
        if share <= 0:
            return by_mesh
        pan = (1 - share) * by_mesh.pan + share * self.network.turn(image, face).pan
        return Turn(pan, by_mesh.tilt)


class TwoLooks(NamedTuple):
    """The gradient network, averaged with a second look at the face upright and in a mirror."""

    detector: FaceDetector
    network: GradientNetwork

    def turn(self, image: Image, face: Face) -> Turn:
        first = self.network.turn(image, face)
        mirror = cv2.flip(cut_out(image, face.centre, 1.6 * face.size, 128, face.lean), 1)
        if not (again := self.detector.central(mirror)):
            return first
        second = self.network.turn(mirror, again).mirrored().leaned(face.lean)
        return Turn.along(first.vector() + second.vector())
