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
from pathlib import Path

import cv2
import numpy as np
from scipy.io import loadmat

from vfoa_ros.cli.train import labelled_photos
from vfoa_ros.model.geometry import angle_between, pan_tilt, wrap
from vfoa_ros.vision import training
from vfoa_ros.vision.camera import Camera, head_axes
from vfoa_ros.vision.detector import FaceDetector
from vfoa_ros.vision.downloads import YUNET, model_path
from vfoa_ros.vision.estimators import Estimator, build_estimator, load_estimator
from vfoa_ros.vision.face import Face, resized
from vfoa_ros.vision.footage import video
from vfoa_ros.vision.heads import HeadTracker
from vfoa_ros.vision.images import read_photo
from vfoa_ros.vision.mesh import FaceMesh
from vfoa_ros.vision.retina import INPUTS, RetinaNetworks
from vfoa_ros.vision.skin import SkinFinder

SHARED = Path(__file__).resolve().parents[2] / 'shared'
FOLDS = 4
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
    turn = (pan_tilt(head.axes[:, 0]) - pan_tilt(-head.position)) * [-1, 1]
    return abs(wrap(turn - truth))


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
    return [error(estimator, *view(p), p.turn) for p in photos if p.person in people]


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
    samples = list(training.gradient_samples(photos))
    fitted = [(out, training.fit_gradients(without(out, samples))) for out in folds(photos)]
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


def table1(photos):
    heading('1998 network, people left out', 'Finder', 'Mean error, pan / tilt', 'Found')
    for name in ('detector', 'skin colour'):
        errors = {inputs: [] for inputs in [*INPUTS, 'both, faces 24 px wide']}
        for people in folds(photos):
            known = without(people, photos)
            finder = (
                FaceDetector() if name == 'detector' else SkinFinder(training.learn_skin(known))
            )
            samples = list(training.retina_samples(known, finder))
            for inputs in INPUTS:
                networks = RetinaNetworks(training.fit_retina(samples, inputs), inputs)
                estimator = Estimator(name, finder, networks.turn)
                errors[inputs] += errors_on(people, photos, estimator, as_taken)
            errors['both, faces 24 px wide'] += errors_on(people, photos, estimator, far_away)
        for inputs, each in errors.items():
            row(inputs, name, *summary(each))


def vga_clip():
    """Two real people turning their heads, forwards and back again, enlarged to VGA."""
    clip = SHARED / 'data/face_clips/head-pose-face-detection-female-and-male.gif'
    frames = [cv2.resize(shot.image, (640, 360)) for shot in video(clip).shots]
    frames = [cv2.copyMakeBorder(each, 60, 60, 0, 0, cv2.BORDER_REPLICATE) for each in frames]
    return frames + frames[::-1]


class EveryFrame:
    """The baseline: OpenCV's own YuNet on the whole image, and the mesh on every face."""

    def __init__(self):
        self._yunet = cv2.FaceDetectorYN.create(str(model_path(YUNET)), '', (640, 480), 0.7)
        self._mesh = FaceMesh()

    def turns(self, image):
        rows = self._yunet.detect(image)[1]
        faces = [
            Face(each[:2] + each[2:4] / 2, each[2:4], each[14], each[4:14].reshape(5, 2))
            for each in ([] if rows is None else rows.astype(float))
        ]
        return [(face, turn) for face in faces if (turn := self._mesh.turn(image, face))]


def race(frames, rate, estimator, camera):
    """Let both take each frame in turn. Give the frames a second of each, and their poses' gaps."""
    tracker, baseline = HeadTracker(estimator), EveryFrame()
    seconds, gaps = [], []
    for number, image in enumerate(frames * 4):
        start = time.process_time()
        heads = tracker.step(round(number / rate * 1e9), image, camera)
        between = time.process_time()
        turns = baseline.turns(image)
        seconds.append((between - start, time.process_time() - between))
        for face, turn in turns:
            ours = min(heads, key=lambda head, face=face: head.face.distance_to(face))
            theirs = head_axes(camera.sight(face)[0], turn, face.lean)
            gaps.append(angle_between(pan_tilt(ours.axes[:, 0]), pan_tilt(theirs[:, 0])))
    return 1 / np.mean(seconds[len(frames) :], axis=0), gaps


def longest_wait(frames, rate, estimator, camera):
    """Uncover the second person at each frame of a second in turn, and time their finding."""
    waits = []
    for entry in range(1, math.ceil(rate) + 1):
        tracker = HeadTracker(estimator)
        for number, image in enumerate(frames):
            shown = image.copy()
            if number < entry:
                shown[:, 320:] = 128
            if len(tracker.step(round(number / rate * 1e9), shown, camera)) == 2:
                break
        waits.append((number - entry) / rate)
    return max(waits)


def speed():
    frames, camera = vga_clip(), Camera.from_fov(640, 480, 60)
    heading('VGA, two faces', 'Frames a second', 'Baseline', 'Ratio', 'Mean gap', 'New face')
    for name, rate in (('mesh', 10), ('mesh', 12.5), ('mesh', 30), ('no-mesh', 12.5)):
        estimator = load_estimator(name)
        (ours, theirs), gaps = race(frames, rate, estimator, camera)
        wait = longest_wait(frames, rate, estimator, camera)
        figures = f'{ours:.0f}', f'{theirs:.0f}', f'{ours / theirs:.2f}', f'{np.mean(gaps):.1f}°'
        row(f'{name}, stamped at {rate} Hz', *figures, f'{wait:.2f} s')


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
