"""Scores and times the head pose estimators.

    ./dev run python bench/vision.py [speed] [accuracy] [table1] [--wild AFLW2000_FOLDER]

With no part named, all run. `speed` takes seconds. The others train the networks once for each
group of people left out, and take a few minutes each.
"""

import argparse
import math
import os
import sys
import time
from collections import defaultdict
from itertools import count, cycle, islice
from pathlib import Path

import cv2
import numpy as np
from scipy.io import loadmat

from vfoa_ros.cli.commands.train import labelled_photos
from vfoa_ros.model.geometry.angles import angle_between, pan_tilt, wrap
from vfoa_ros.vision.detection.detector import FaceDetector, roll_of
from vfoa_ros.vision.detection.face import Face, resized
from vfoa_ros.vision.detection.skin import SkinDetector
from vfoa_ros.vision.io.downloads import YUNET, model_path
from vfoa_ros.vision.io.footage import video
from vfoa_ros.vision.io.images import read_photo
from vfoa_ros.vision.pose.camera import Camera
from vfoa_ros.vision.pose.estimators import build_estimator, load_estimator
from vfoa_ros.vision.pose.retina import INPUTS, RetinaNetworks
from vfoa_ros.vision.tracking.heads import HeadTracker
from vfoa_ros.vision.training import fitting

SHARED = Path(__file__).resolve().parents[2] / 'shared'
FOLDS = 4
IMAGES, BATCH = 210, 30  # The contestants take turns of 30 images.
FACE_WIDTH = 118  # pixels: the median of the detector's boxes in Pointing'04


def row(*cells):
    print('|', ' | '.join(cells), '|', flush=True)


def heading(*cells):
    print()
    row(*cells)
    row(*['---'] * len(cells))


def error(estimator, image, fov, truth, place=None):
    """Give the pan and tilt error of the largest face, or the one at `place`; NaN if none."""
    height, width = image.shape[:2]
    heads = HeadTracker(estimator).step(0, image, Camera.from_fov(width, height, fov))
    if place is not None:
        heads = [head for head in heads if math.dist(head.face.centre, place) < head.face.size / 2]
    if not heads:
        return np.full(2, np.nan)
    head = heads[0].upright()
    # The labels count from the line to the camera, and their pan is clockwise.
    orientation = (pan_tilt(head.axes[:, 0]) - pan_tilt(-head.position)) * [-1, 1]
    return abs(wrap(orientation - truth))


def summary(errors):
    pan, tilt = np.nanmean(errors, axis=0)
    return f'{pan:.1f}° / {tilt:.1f}°', f'{np.isfinite(errors).all(axis=1).mean():.1%}'


def as_taken(photo):
    return read_photo(photo.path), 20


def far_away(photo):
    """Shrink a photo until its face is 24 pixels wide, in the middle of Nao's image."""
    image = read_photo(photo.path)
    small = resized(image, *np.multiply(image.shape[1::-1], 24 / FACE_WIDTH))
    top, left = (240 - small.shape[0]) // 2, (320 - small.shape[1]) // 2
    view = np.full((240, 320, 3), 128, np.uint8)
    view[top : top + small.shape[0], left : left + small.shape[1]] = small
    return view, 60


def folds(photos):
    people = sorted({photo.person for photo in photos})
    return [set(people[first::FOLDS]) for first in range(FOLDS)]


def without(people, items):
    return [item for item in items if item.person not in people]


def errors_on(people, photos, estimator, view):
    return [error(estimator, *view(p), p.orientation) for p in photos if p.person in people]


def wild_photos(folder):
    """Give AFLW2000's photos up to 99 degrees, but for every fourth of a whole set, kept unseen."""
    files = sorted(folder.glob('*.jpg'))
    if len(files) == 2000:
        del files[::4]
    for file in files:
        facts = loadmat(file.with_suffix('.mat'), variable_names=['Pose_Para', 'pt3d_68'])
        pitch, yaw, _ = angles = facts['Pose_Para'][0, :3]
        if abs(angles).max() <= math.radians(99):
            pan = math.atan2(math.sin(yaw), math.cos(yaw) * math.cos(pitch))
            tilt = math.asin(math.cos(yaw) * math.sin(pitch))
            yield file, np.degrees([pan, tilt]), facts['pt3d_68'][:2].mean(axis=1)


def accuracy(photos, wild):
    heading('Estimator', 'Photos', 'Mean error, pan / tilt', 'Found')
    samples = list(fitting.gradient_samples(photos))
    fitted = [(out, fitting.fit_gradients(without(out, samples))) for out in folds(photos)]
    for name in ('mesh', 'no-mesh'):
        for title, view in (("Pointing'04", as_taken), ('24 px wide', far_away)):
            errors = []
            for people, weights in fitted:
                errors += errors_on(people, photos, build_estimator(name, weights), view)
            row(name, f'{title}, people left out', *summary(errors))
    labelled = list(wild_photos(wild)) if wild else []
    for name in ('mesh', 'no-mesh', 'stiefelhagen1998', 'stiefelhagen1998-skin') if wild else ():
        estimator = load_estimator(name)
        errors = [error(estimator, read_photo(file), 13, *facts) for file, *facts in labelled]
        row(name, f'{len(errors)} in the wild', *summary(errors))


def detectors(photos):
    """Give each detector's name, people to leave out, the detector, and samples of the others."""
    detector = FaceDetector()
    samples = list(fitting.retina_samples(photos, detector))
    for people in folds(photos):
        yield 'YuNet', people, detector, without(people, samples)
    for people in folds(photos):
        known = without(people, photos)
        skin = SkinDetector(fitting.learn_skin(known))
        yield 'skin colour', people, skin, list(fitting.retina_samples(known, skin))


def table1(photos):
    errors = defaultdict(list)
    for name, people, detector, samples in detectors(photos):
        fitted = {each: RetinaNetworks(fitting.fit_retina(samples, each), each) for each in INPUTS}
        for photo in (photo for photo in photos if photo.person in people):
            image = read_photo(photo.path)
            face = max(detector.find(image), key=lambda face: face.size, default=None)
            for inputs, networks in fitted.items():
                orientation = networks.orientation(image, face) if face else (np.nan, np.nan)
                errors[name, inputs].append(abs(np.subtract(orientation, photo.orientation)))
    heading('Detector', 'Input of the 1998 network', 'Mean error, pan / tilt', 'Found')
    for names, each in errors.items():
        row(*names, *summary(each))


def clip(name):
    """Real people turning their heads, enlarged to VGA."""
    images = video(SHARED / f'data/face_clips/head-pose-face-detection-{name}.gif').images
    images = [cv2.resize(each.image, (640, 360)) for each in images]
    images = [cv2.copyMakeBorder(each, 60, 60, 0, 0, cv2.BORDER_REPLICATE) for each in images]
    return list(islice(cycle(images + images[::-1]), IMAGES))


def videos():
    pairs = zip(clip('female'), clip('male'), strict=True)
    return {
        'turning': [np.hstack([her[:, 160:480], him[:, 160:480]]) for her, him in pairs],
        'rolling': clip('female-and-male'),
    }


class EveryImage:
    """The baselines: YuNet on every whole image, and the mesh on every face."""

    def __init__(self):
        self._yunet = cv2.FaceDetectorYN.create(str(model_path(YUNET)), '', (640, 480), 0.7)
        self._estimator = load_estimator('mesh')

    def _find(self, image):
        rows = self._yunet.detect(image)[1].astype(float)
        boxes = [(each[:2] + each[2:4] / 2, each[2:4], each[4:14].reshape(5, 2)) for each in rows]
        return [
            Face(centre, extent, 1, roll_of(points), points) for centre, extent, points in boxes
        ]

    def bare(self, image):
        """OpenCV's own detector and one pass of the mesh: the least that can be done."""
        fits = (self._estimator.mesh.fit_once(image, face) for face in self._find(image))
        return [(face, face.orientation) for face in fits if face]

    def full(self, image):
        """All that the estimator does for a photo."""
        faces = self._estimator.detector.find(image)
        return [self._estimator.measure(image, face, None) for face in faces]


def gap(heads, face, orientation):
    nearest = min(heads, key=lambda head: head.face.distance_to(face))
    return angle_between(np.array(nearest.orientation), np.array(orientation))


def race(images, rate, estimator, camera):
    """Give our images a second, and against each baseline the ratio and the mean gap in pose."""
    tracker, baseline, stamps = HeadTracker(estimator), EveryImage(), count(0, round(1e9 / rate))
    works = [lambda image: tracker.step(next(stamps), image, camera), baseline.full, baseline.bare]
    seconds, results = np.zeros(3), [[], [], []]
    for first in range(0, len(images), BATCH):
        for number, work in enumerate(works):
            start = time.process_time()
            results[number] += map(work, images[first : first + BATCH])
            seconds[number] += time.process_time() - start if first else 0  # One batch warms up.
    yield f'{(len(images) - BATCH) / seconds[0]:.0f}'
    for theirs, answers in zip(seconds[1:], results[1:], strict=True):
        pairs = zip(results[0], answers, strict=True)
        gaps = [gap(heads, *face) for heads, faces in pairs for face in faces]
        yield f'{theirs / seconds[0]:.1f} times, {np.mean(gaps):.1f}°'


def longest_wait(images, rate, estimator, camera):
    """Uncover the second person at each image of a second in turn, and time their finding."""
    waits = []
    for entry in range(1, math.ceil(rate) + 1):
        tracker = HeadTracker(estimator)
        for number, image in enumerate(images):
            shown = image.copy()
            if number < entry:
                shown[:, 320:] = 128
            if len(tracker.step(round(number / rate * 1e9), shown, camera)) == 2:
                break
        waits.append((number - entry) / rate)
    return max(waits)


def speed():
    camera, estimator = Camera.from_fov(640, 480, 60), load_estimator('mesh')
    heading('VGA, two faces', 'Images a second', 'Against full', 'Against bare', 'New face')
    for title, images in videos().items():
        for rate in (12.5, 30):
            wait = longest_wait(images, rate, estimator, camera)
            cells = race(images, rate, estimator, camera)
            row(f'Heads {title}, {rate} Hz', *cells, f'{wait:.2f} s')


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument('parts', nargs='*', help='speed, accuracy or table1')
    parser.add_argument('--wild', type=Path, help="AFLW2000's folder of .jpg and .mat files")
    arguments = parser.parse_args()
    parts = {
        'speed': speed,
        'accuracy': lambda: accuracy(labelled_photos(SHARED / 'data/pointing04'), arguments.wild),
        'table1': lambda: table1(labelled_photos(SHARED / 'data/pointing04')),
    }
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f'there is no part {unknown.pop()}')
    if arguments.wild and not any(arguments.wild.glob('*.mat')):
        parser.error(f'{arguments.wild} holds no .mat files')
    if not (SHARED / 'data').is_dir():
        sys.exit(f'This needs the data in {SHARED}.')
    os.environ.setdefault('VFOA_MODELS', str(SHARED / 'models'))
    cv2.setNumThreads(1)
    for name in arguments.parts or parts:
        parts[name]()


if __name__ == '__main__':
    main()
