"""Fits the constants of the eye model, and writes them to vision/pose/weights/gaze.json.

    ./dev run python bench/fit_gaze.py NITEC_FOLDER

It uses the faces of NITEC's train split that look at the camera, whose gaze is therefore known.
Nothing in it is random. It takes about three minutes.
"""

import argparse
import json
from itertools import cycle
from pathlib import Path

import nitec
import numpy as np
from camera_common import set_up
from scipy.optimize import least_squares, minimize
from scipy.stats import t as student

from vfoa_ros.vision.pose.estimators import load_estimator
from vfoa_ros.vision.pose.gaze import CONSTANTS, EyeModel, measure_eyes
from vfoa_ros.vision.pose.mesh import MeshFace

FACE_WIDTHS = 87, 58, 87, 40, 29, 22  # pixels; the photos are shrunk to each of these in turn
EYEBALL_RADIUS = 0.42  # eye widths: 12 mm, in an eye of 28.5 mm
OUTLIER = 0.04  # eye widths of error, from which a face counts less and less
TAILS = 4  # the degrees of freedom of the error's distribution


def eyes_in_contact(folder):
    estimator = load_estimator('mesh')
    photos = [photo for photo in nitec.labelled_photos(folder, 'train') if photo.contact]
    for photo, width in zip(photos, cycle(FACE_WIDTHS)):
        image = photo.image(width)
        if found := max(estimator.detector.find(image), key=lambda face: face.size, default=None):
            face = estimator.measure(image, found, None).face
            if isinstance(face, MeshFace) and (eyes := measure_eyes(image, face)):
                yield eyes


def robust_regression(columns, values):
    design = np.column_stack(columns)
    start = np.zeros(len(columns))
    return least_squares(lambda x: design @ x - values, start, loss='cauchy', f_scale=OUTLIER).x


def fit_geometry(faces):
    """An iris that looks at the camera hides the ball's centre, so it shows where that is."""
    head, iris = np.array([eyes.head for eyes in faces]), np.array([eyes.iris for eyes in faces])
    blur = np.array([eyes.blur for eyes in faces])
    pan_depth, depth_per_blur = robust_regression([-head[:, 0], -head[:, 0] * blur], iris[:, 0])
    tilt_depth, drop, drop_per_blur = robust_regression(
        [-head[:, 1], np.ones_like(blur), blur], iris[:, 1]
    )
    # Faces in contact cannot show the scale. In pan, a sharp eye shows the ball's whole radius. In
    # tilt it does not, so the mesh's third dimension tells how far the iris stands out.
    front = EYEBALL_RADIUS - pan_depth, np.median((iris * head).sum(axis=1))
    return EyeModel((pan_depth, tilt_depth), front, drop, depth_per_blur, drop_per_blur, 1, 1)


def fit_confidence(model, faces):
    """Find the likeliest way in which the error in pan grows for small and turned faces."""
    errors = [model.gaze(eyes).orientation.rolled(-eyes.roll).pan for eyes in faces]

    def with_noise(logs):
        return model._replace(noisy_width=np.exp(logs[1]), noisy_angle=np.exp(logs[2]))

    def cost(logs):
        confidences = list(map(with_noise(logs).confidence, faces))
        return -student.logpdf(errors, TAILS, scale=np.exp(logs[0]) / np.sqrt(confidences)).mean()

    return with_noise(minimize(cost, np.log([2, 8, 30]), method='Nelder-Mead').x)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument('folder', type=Path, help='as bench/nitec.py describes it')
    folder = parser.parse_args().folder
    set_up()
    faces = list(eyes_in_contact(folder))
    model = fit_confidence(fit_geometry(faces), faces)
    text = json.dumps({name: np.round(x, 3).tolist() for name, x in model._asdict().items()})
    CONSTANTS.write_text(text + '\n', encoding='utf-8')
    print(f'From {len(faces)} faces: {text}')


if __name__ == '__main__':
    main()
