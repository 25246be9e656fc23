"""Fits the estimators' networks to labelled photos, with scikit-learn."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np

from vfoa_ros.errors import VfoaError
from vfoa_ros.model.data.arrays import Floats
from vfoa_ros.vision.detection.detector import FaceDetector
from vfoa_ros.vision.detection.face import Face, Image
from vfoa_ros.vision.detection.skin import SkinDetector, fit_skin
from vfoa_ros.vision.io.images import read_photo
from vfoa_ros.vision.pose import gradients, retina
from vfoa_ros.vision.pose.estimators import Detector
from vfoa_ros.vision.pose.mesh import MeshFace, best_mesh
from vfoa_ros.vision.pose.network import Network, Weights
from vfoa_ros.vision.pose.orientation import Orientation
from vfoa_ros.vision.training import augmentation

AUGMENTATIONS = 10  # copies of each photo; every second one is mirrored
MIN_FACES = 20


class Photo(NamedTuple):
    path: Path
    person: str
    orientation: Orientation


class Sample(NamedTuple):
    """What a network sees of one augmented copy of a photo, and what it should answer."""

    person: str
    inputs: Floats
    orientation: Orientation


def train(estimator: str, photos: Callable[[], Iterable[Photo]], seed: int = 0) -> Weights:
    """Give the weights for an estimator. Each call of ``photos`` starts a pass over them."""
    import_module('sklearn')  # If it is missing, say so before minutes of reading photos.
    if estimator == 'no-mesh':
        return fit_gradients(list(gradient_samples(photos(), seed)), seed)
    detector: Detector = FaceDetector()
    skin: Weights = {}
    if estimator == 'stiefelhagen1998-skin':
        skin = learn_skin(photos())
        detector = SkinDetector(skin)
    return {**skin, **fit_retina(list(retina_samples(photos(), detector, seed)), seed=seed)}


def learn_skin(photos: Iterable[Photo]) -> Weights:
    return fit_skin((image, face) for _, image, face in _faces(photos, FaceDetector()))


def retina_samples(photos: Iterable[Photo], detector: Detector, seed: int = 0) -> Iterator[Sample]:
    random = np.random.default_rng(seed)
    for photo, image, face in _faces(photos, detector):
        views = [
            (image, face, photo.orientation),
            augmentation.mirrored(image, face, photo.orientation),
        ]
        for view, box, orientation in views * (AUGMENTATIONS // 2):
            inputs = retina.retina(view, augmentation.jittered(box, random))
            yield Sample(photo.person, inputs, orientation)


def fit_retina(samples: list[Sample], inputs: str = 'both', seed: int = 0) -> Weights:
    """As in the paper: a network for each axis, by backpropagation with momentum."""
    seen = np.array([sample.inputs[retina.INPUTS[inputs]] for sample in samples])
    weights: dict[str, Floats] = {}
    for axis in retina.UNITS:
        wanted = retina.coded(
            np.array([getattr(sample.orientation, axis) for sample in samples]), axis
        )
        network = _fit(
            seen, wanted, seed, hidden=60, rate=0.05, solver='sgd', batch_size=64, alpha=0.1
        )
        weights.update(network.weights(axis))
    return weights


def gradient_samples(photos: Iterable[Photo], seed: int = 0) -> Iterator[Sample]:
    random, detector = np.random.default_rng(seed), FaceDetector()
    mesh, _ = best_mesh()
    for photo, image, face in _faces(photos, detector):
        truth = _real_orientation(photo.orientation, mesh.fit(image, face))
        for number in range(AUGMENTATIONS):
            view, orientation = augmentation.augmented(image, face, truth, random)
            if number % 2:
                view, orientation = cv2.flip(view, 1), orientation.mirrored()
            if found := detector.central(view):
                yield Sample(photo.person, gradients.features(view, found), orientation)


def fit_gradients(samples: list[Sample], seed: int = 0) -> Weights:
    seen = np.array([sample.inputs for sample in samples])
    # Vectors have no seam and no pole. A length of 3 suits the optimiser's step.
    wanted = 3 * np.array([sample.orientation.vector() for sample in samples])
    return _fit(seen, wanted, seed, hidden=96, rate=0.002, alpha=2.5).weights(gradients.NETWORK)


def _real_orientation(label: Orientation, fitted: MeshFace | None) -> Orientation:
    """People told to face a mark turn their eyes too, so use the mesh wherever it is good."""
    if fitted is None:
        return Orientation(label.pan, label.tilt / 2)  # Elsewhere the mesh sees about half of it.
    share = min(max((abs(label.pan) - 30) / 20, 0), 1)
    return Orientation(
        (1 - share) * fitted.orientation.pan + share * label.pan, fitted.orientation.tilt
    )


def _faces(photos: Iterable[Photo], detector: Detector) -> Iterator[tuple[Photo, Image, Face]]:
    """Give the largest face of each photo that has one."""
    count = 0
    for photo in photos:
        image = read_photo(photo.path)
        if faces := detector.find(image):
            count += 1
            yield photo, image, max(faces, key=lambda face: face.size)
    if count < MIN_FACES:
        raise VfoaError(f'{count} of the photos show a face, and training needs {MIN_FACES}')


def _fit(
    inputs: Floats, wanted: Floats, seed: int, hidden: int, rate: float, **options: Any
) -> Network:
    # scikit-learn is optional: only training needs it.
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPRegressor

    mean = inputs.mean(axis=0)
    model = MLPRegressor(hidden_layer_sizes=[hidden], random_state=seed, warm_start=True, **options)
    with warnings.catch_warnings():
        warnings.simplefilter('ignore', ConvergenceWarning)  # The number of passes is meant.
        for passes, step in ((15, rate), (5, rate / 10)):
            model.set_params(max_iter=passes, learning_rate_init=step)
            model.fit(inputs - mean, wanted.astype('f4'))
    (first, second), (first_bias, second_bias) = model.coefs_, model.intercepts_
    return Network(first, first_bias - mean @ first, second, second_bias)
