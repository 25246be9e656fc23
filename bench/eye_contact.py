"""Scores eye contact in single photos, through `vfoa headpose` and `vfoa decode`.

    ./dev run python bench/eye_contact.py NITEC_FOLDER [--split train] [--keep FOLDER] [--one-pass]

A photo counts as eye contact if its largest face is decoded as looking at `robot`. The test split
takes about two minutes.
"""

import argparse
import csv
import subprocess
import sys
import tempfile
from pathlib import Path

import cv2
import nitec
import numpy as np
from camera_common import heading, row, set_up
from sklearn.metrics import roc_auc_score

from vfoa_ros.model.geometry.angles import pan_tilt, wrap
from vfoa_ros.vision.pose.estimators import load_estimator

FACE_WIDTHS = nitec.FACE_WIDTH, 58, 29
TILT_WEIGHT = 0.4  # The gaze's error in tilt is two and a half times that in pan.


def vfoa(*words):
    subprocess.run([sys.executable, '-m', 'vfoa_ros.cli', *map(str, words)], check=True)


def read_rows(path):
    with path.open(encoding='utf-8') as file:
        return list(csv.DictReader(file))


def find_heads(photos, face_width, output):
    with tempfile.TemporaryDirectory() as folder:
        for photo in photos:
            cv2.imwrite(f'{folder}/{photo.path.stem}.png', photo.image(face_width))
        vfoa('headpose', folder, '--fov', nitec.FOV, '-o', output)


def largest_faces(photos, recording):
    """Give each photo's first row with its decoded `target`, or None where no face was found."""
    with tempfile.TemporaryDirectory() as folder:
        vfoa('decode', recording, '-o', f'{folder}/focus.csv')
        targets = {each['person']: each['target'] for each in read_rows(Path(folder, 'focus.csv'))}
    faces = {
        Path(each['file']).stem: {**each, 'target': targets[each['person']]}
        for each in reversed(read_rows(recording))
    }
    return [faces.get(photo.path.stem) for photo in photos]


def offsets(faces, prefix):
    """Give the pan and tilt of the head or the gaze from the line to the camera, or NaN."""
    names = ('x', 'y', 'z', f'{prefix}pan', f'{prefix}tilt')
    values = np.array([[(face and face[name]) or 'nan' for name in names] for face in faces], float)
    return wrap(values[:, 3:] - pan_tilt(-values[:, :3].T).T)


def auc(contact, angles):
    aside = np.nan_to_num(np.hypot(angles[:, 0], TILT_WEIGHT * angles[:, 1]), nan=180)
    return f'{roc_auc_score(contact, -aside):.3f}'


def spread(angles):
    """Give standard deviations from the median absolute error, which wrong labels barely move."""
    return '{:.1f}° / {:.1f}°'.format(*1.4826 * np.nanmedian(abs(angles), axis=0))


def gaze_scores(contact, head, gaze):
    return auc(contact, np.where(np.isnan(gaze), head, gaze)), spread(gaze[contact])


def scores(photos, faces):
    contact = np.array([photo.contact for photo in photos])
    said = np.array([bool(face) and face['target'] == 'robot' for face in faces])
    recalls = said[contact].mean(), (~said[~contact]).mean()
    head, gaze = offsets(faces, ''), offsets(faces, 'gaze_')
    return [
        *(f'{share:.1%}' for share in (np.mean(recalls), *recalls, np.isfinite(gaze).mean())),
        auc(contact, head),
        *gaze_scores(contact, head, gaze),
    ]


def one_pass_scores(photos, face_width):
    """Score the gaze without the second pass on the mirror image, which a video does without."""
    estimator, angles = load_estimator('mesh'), np.full((2, len(photos), 2), np.nan)
    for number, photo in enumerate(photos):
        image = photo.image(face_width)
        if face := max(estimator.detector.find(image), key=lambda face: face.size, default=None):
            measured = estimator.measure(image, estimator.mesh.fit(image, face) or face, None)
            angles[0, number] = measured.orientation
            angles[1, number] = measured.gaze.orientation if measured.gaze else np.nan
    contact = np.array([photo.contact for photo in photos])
    return gaze_scores(contact, *angles)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument('folder', type=Path, help='as bench/nitec.py describes it')
    parser.add_argument('--split', choices=('test', 'train'), default='test')
    parser.add_argument('--keep', type=Path, help='a folder to keep the recordings in, and reuse')
    parser.add_argument('--one-pass', action='store_true', help='also score as in a video')
    arguments = parser.parse_args()
    set_up()
    photos = nitec.labelled_photos(arguments.folder, arguments.split)
    heading(
        *(f'{len(photos)} faces', 'Mean of both recalls', 'Contact', 'No contact', 'With a gaze'),
        *('AUC, head', 'AUC, gaze', 'Gaze error in contact, pan / tilt'),
    )
    with tempfile.TemporaryDirectory() as folder:
        for width in FACE_WIDTHS:
            recording = Path(arguments.keep or folder, f'{arguments.split}_{width}.csv')
            if not recording.exists():
                find_heads(photos, width, recording)
            row(f'{width} pixels wide', *scores(photos, largest_faces(photos, recording)))
    if arguments.one_pass:
        heading('With one pass of the mesh', 'AUC, gaze', 'Gaze error in contact, pan / tilt')
        for width in (max(FACE_WIDTHS), min(FACE_WIDTHS)):
            row(f'{width} pixels wide', *one_pass_scores(photos, width))


if __name__ == '__main__':
    main()
