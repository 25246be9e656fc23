"""Times the camera pipeline on VGA video with two faces, and measures what its shortcuts cost.

    python3 -m venv /tmp/mediapipe && /tmp/mediapipe/bin/pip install mediapipe
    ./dev run python bench/camera_speed.py [--mediapipe /tmp/mediapipe/bin/python]

Everything runs on one core. The contestants take turns, and are timed by their CPU time.
"""

import argparse
import math
import os
import subprocess
import tempfile
import time
from contextlib import ExitStack
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import cv2
import numpy as np
from camera_common import SHARED, heading, row, set_up
from glances import glancing

from vfoa_ros.model.data.time import SECOND
from vfoa_ros.vision.io.downloads import FACE_LANDMARKER, model_path
from vfoa_ros.vision.io.footage import PHOTO_STEP, video
from vfoa_ros.vision.io.images import read_photo
from vfoa_ros.vision.pose.camera import Camera
from vfoa_ros.vision.pose.estimators import load_estimator
from vfoa_ros.vision.pose.flow import MeasuredFace
from vfoa_ros.vision.tracking.heads import HeadTracker

RATE = 30
IMAGES, BATCH = 330, 30  # The first batch warms up, and is not timed.
CAMERA = Camera.from_fov(640, 480, 60)


def clip(name):
    """Real people who move their heads, enlarged to VGA, and played forwards and backwards."""
    footage = video(SHARED / f'data/face_clips/head-pose-face-detection-{name}.gif')
    images = [cv2.resize(each.image, (640, 360)) for each in footage.images]
    images = [cv2.copyMakeBorder(each, 60, 60, 0, 0, cv2.BORDER_REPLICATE) for each in images]
    return list(islice(cycle(images + images[::-1]), IMAGES))


def videos():
    pairs = zip(clip('female'), clip('male'), strict=True)
    return {
        'Heads turning': [np.hstack([her[:, 160:480], him[:, 160:480]]) for her, him in pairs],
        'Heads rolling': clip('female-and-male'),
    }


class Ours:
    def __init__(self, estimator, images, interval=SECOND / RATE):
        self._tracker, self._images, self._interval = HeadTracker(estimator), images, interval
        self.heads = []

    def run(self, numbers):
        """Give the CPU seconds that these images take, and the number of faces found."""
        start = time.process_time()
        found = [
            self._tracker.step(round(number * self._interval), self._images[number], CAMERA)
            for number in numbers
        ]
        self.heads += found
        return time.process_time() - start, sum(map(len, found))


class MediaPipe:
    def __init__(self, python, images, stack):
        file = Path(stack.enter_context(tempfile.TemporaryDirectory()), 'images.npy')
        np.save(file, images)
        script = Path(__file__).with_name('mediapipe_timer.py')
        command = [python, '-I', script, model_path(FACE_LANDMARKER), file, str(RATE)]
        self._process = stack.enter_context(
            subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        )

    def run(self, numbers):
        print(numbers.start, numbers.stop, file=self._process.stdin, flush=True)
        return tuple(map(float, self._process.stdout.readline().split()))


def race(contestants):
    """Give each contestant's images a second, and its mean number of faces."""
    batches = [range(first, first + BATCH) for first in range(0, IMAGES, BATCH)]
    results = [[each.run(batch) for each in contestants] for batch in batches]
    seconds, faces = np.sum(results[1:], axis=0).T / (IMAGES - BATCH)
    return 1 / seconds, faces


def differences(heads, references):
    """Give the mean angles between two trackers' heads, and between their gazes."""
    poses, gazes = [], []
    for found, expected in zip(heads, references, strict=True):
        for reference in expected:
            head = min(found, key=lambda head: head.face.distance_to(reference.face))
            poses.append(head.axes[:, 0] @ reference.axes[:, 0])
            if head.gaze is not None and reference.gaze is not None:
                gazes.append(head.gaze @ reference.gaze)
    return [f'{np.degrees(np.arccos(np.minimum(each, 1))).mean():.1f}°' for each in (poses, gazes)]


def readings(heads):
    """Count the fits of the mesh to a face, in a second of video."""
    faces = [head.face for found in heads for head in found if isinstance(head.face, MeasuredFace)]
    return f'{RATE * np.mean([face.age == 0 for face in faces]):.1f}'


def speed(title, images, estimator, python):
    ours = {
        'Each image as a photo': Ours(estimator, images, PHOTO_STEP),
        'Following, with the mesh in each image': Ours(replace(estimator, period=0), images),
        'Following, with optical flow (as shipped)': Ours(estimator, images),
    }
    with ExitStack() as stack:
        theirs = [MediaPipe(python, images, stack)] if python else []
        rates, faces = race([*ours.values(), *theirs])
    heading(
        *(title, 'Images a second', 'Times the last row', 'Faces'),
        *('Eye readings a second', 'Head, from the first row', 'Gaze, likewise'),
    )
    reference = next(iter(ours.values())).heads
    details = {
        name: [readings(each.heads), *differences(each.heads, reference)]
        for name, each in ours.items()
    }
    if theirs:
        details['MediaPipe'] = ['', '', '']
    for (name, cells), rate, count in zip(details.items(), rates, faces, strict=True):
        row(name, f'{rate:.0f}', f'{rate / rates[-1]:.2f}', f'{count:.2f}', *cells)


def delays(estimator, rate, before, after, is_noticed):
    """Change the picture at each image of half a second in turn, and time the noticing."""
    seconds = []
    for change in range(1, math.ceil(rate / 2) + 1):
        tracker = HeadTracker(estimator)
        steps = (
            tracker.step(round(n * SECOND / rate), before if n < change else after, CAMERA)
            for n in range(2 * rate)
        )
        seconds.append(
            (next(n for n, heads in enumerate(steps) if is_noticed(heads)) - change) / rate
        )
    return f'{1000 * np.mean(seconds):.0f} ms, at most {1000 * max(seconds):.0f}'


def promptness(estimator, pair):
    alone = pair.copy()
    alone[:, 320:] = 128
    ahead = read_photo(min((SHARED / 'data/pointing04/images').glob('person021??+0+0.jpg')))
    (head,) = HeadTracker(estimator).step(0, ahead, CAMERA)
    aside = glancing(ahead, head.face, 0.25)

    def has_glanced(heads):
        return heads[0].gaze @ head.gaze < math.cos(math.radians(10))

    heading('Camera', 'Delay of a new face', 'Delay of a glance')
    for rate in (10, RATE):
        new_face = delays(estimator, rate, alone, pair, lambda heads: len(heads) == 2)
        row(f'{rate} Hz', new_face, delays(estimator, rate, ahead, aside, has_glanced))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument('--mediapipe', metavar='PYTHON', help='a Python that has MediaPipe')
    python = parser.parse_args().mediapipe
    set_up()
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})  # MediaPipe's process inherits it.
    estimator, clips = load_estimator('mesh'), videos()
    for title, images in clips.items():
        speed(title, images, estimator, python)
    promptness(estimator, clips['Heads rolling'][0])


if __name__ == '__main__':
    main()
