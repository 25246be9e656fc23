"""The images of a video, or of a folder of photos."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import cv2

from vfoa_ros.errors import VfoaError
from vfoa_ros.model.data.time import SECOND
from vfoa_ros.vision.detection.face import Image
from vfoa_ros.vision.io.images import check_size, read_photo

PHOTO_SUFFIXES = ('.jpg', '.jpeg', '.png', '.bmp', '.ppm', '.pgm', '.tif', '.tiff', '.webp')

PHOTO_STEP = 60 * SECOND
"""So far apart that tracker and decoder have forgotten one photo's people by the next."""


class StampedImage(NamedTuple):
    file: str
    stamp: int
    image: Image
    info: Any = None  # a sensor_msgs/CameraInfo


class Footage(NamedTuple):
    images: Iterator[StampedImage]
    length: int | None  # where it is known


def is_photo(path: Path) -> bool:
    return path.suffix.lower() in PHOTO_SUFFIXES


def photos(path: Path) -> Footage:
    """Read one photo, or those of a folder in the order of their names."""
    files = [path]
    if path.is_dir():
        files = sorted(file for file in path.iterdir() if is_photo(file) and file.name[0] != '.')
    if not files:
        raise VfoaError(f'{path}: no photos ({", ".join(PHOTO_SUFFIXES)}) in this very folder')
    images = (
        StampedImage(file.name, n * PHOTO_STEP, read_photo(file)) for n, file in enumerate(files)
    )
    return Footage(images, len(files))


def video(path: Path) -> Footage:
    capture = cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG)
    # FFmpeg would show a text file as a film of its letters.
    if not capture.isOpened() or capture.get(cv2.CAP_PROP_FOURCC) == _TEXT:
        raise VfoaError(f'{path}: not a video, a bag or a photo, or it is damaged')
    try:
        check_size(*(int(capture.get(side)) for side in _SIDES))
    except VfoaError as error:
        raise VfoaError(f'{path}: {error}') from None
    length = int(capture.get(cv2.CAP_PROP_FRAME_COUNT))
    return Footage(_video_images(path, capture), length if length > 0 else None)


def _video_images(path: Path, capture: cv2.VideoCapture) -> Iterator[StampedImage]:
    rate = capture.get(cv2.CAP_PROP_FPS)
    step = 1000 / rate if 0 < rate < 1000 else 40
    milliseconds = -step
    while (image := capture.read()[1]) is not None:
        # The file's own times allow for uneven intervals, but some formats have none.
        stated = capture.get(cv2.CAP_PROP_POS_MSEC)
        milliseconds = stated if stated > milliseconds else milliseconds + step
        yield StampedImage(path.name, round(milliseconds) * 1_000_000, image)
    if milliseconds < 0:
        raise VfoaError(f'{path}: no image of this video can be read')


_SIDES = cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT
_TEXT = int.from_bytes(b'ansi', 'little')
