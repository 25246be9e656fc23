"""NITEC's eye contact labels (Hempel and others) for CelebA's aligned photos.

The folder holds `train/nitec_celeba.csv` and `test/nitec_celeba.csv` from NITEC's annotations, and
the photos in `celeba/`. CelebA is for non-commercial research, and may not be passed on.
"""

import csv
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import cv2

from vfoa_ros.vision.io.images import read_photo

FOV = 15  # degrees
FACE_WIDTH = 87  # pixels: the median of the detector's boxes


class LabelledPhoto(NamedTuple):
    path: Path
    contact: bool

    def image(self, face_width=FACE_WIDTH):
        """Give the photo, shrunk until a typical face is this wide."""
        scale = face_width / FACE_WIDTH
        return cv2.resize(read_photo(self.path), None, None, scale, scale, cv2.INTER_AREA)


def labelled_photos(folder, split):
    """Give the photos with one labelled face. Every third row of the test split is kept unseen."""
    with (folder / split / 'nitec_celeba.csv').open(encoding='utf-8') as file:
        rows = [(Path(row[0]).name, row[-1] == '1') for row in csv.reader(file)]
    faces = Counter(name for name, _ in rows)
    if split == 'test':
        del rows[::3]
    return [
        LabelledPhoto(folder / 'celeba' / name, contact)
        for name, contact in rows
        if faces[name] == 1
    ]
