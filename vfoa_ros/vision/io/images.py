"""Images out of files and messages, within the limit on their size."""

import io
import warnings
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import PIL.Image

from vfoa_ros.errors import VfoaError
from vfoa_ros.vision.detection.face import Image

MAX_PIXELS = 50_000_000
MAX_SIDE = 16_384
_LIMIT = f'the limit is {MAX_PIXELS // 1_000_000} million pixels, and {MAX_SIDE} a side'
_DAMAGED = 'the image is damaged or cut off'

# Bytes a pixel and the conversion, for bags, which are read without cv_bridge.
_ENCODINGS = {
    'bgr8': (3, cv2.COLOR_BGRA2BGR),
    'rgb8': (3, cv2.COLOR_RGB2BGR),
    'bgra8': (4, cv2.COLOR_BGRA2BGR),
    'rgba8': (4, cv2.COLOR_RGBA2BGR),
    'mono8': (1, cv2.COLOR_GRAY2BGR),
    'uyvy': (2, cv2.COLOR_YUV2BGR_UYVY),
    'yuyv': (2, cv2.COLOR_YUV2BGR_YUY2),
    'yuv422': (2, cv2.COLOR_YUV2BGR_UYVY),
    'yuv422_yuy2': (2, cv2.COLOR_YUV2BGR_YUY2),
    'bayer_rggb8': (1, cv2.COLOR_BayerBG2BGR),
    'bayer_bggr8': (1, cv2.COLOR_BayerRG2BGR),
    'bayer_gbrg8': (1, cv2.COLOR_BayerGR2BGR),
    'bayer_grbg8': (1, cv2.COLOR_BayerGB2BGR),
}


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS or max(width, height) > MAX_SIDE:
        raise VfoaError(f'the image is {width} x {height}: {_LIMIT}')
    if width * height <= 1:  # OpenCV 4.5 fails on a single pixel too.
        raise VfoaError(f'the image is empty ({width} x {height})')


def check_raw(message: Any) -> None:
    """Refuse a ``sensor_msgs/Image`` that is too large, or shorter than it says."""
    check_size(message.width, message.height)
    if len(message.data) < message.step * message.height or message.step < message.width:
        raise VfoaError(
            f'the image has {len(message.data)} bytes in rows of {message.step}, too few for '
            f'{message.width} x {message.height} {message.encoding}'
        )


def unpack(message: Any) -> Image:
    """Read a ``sensor_msgs/Image`` without ROS."""
    check_raw(message)
    if message.encoding not in _ENCODINGS:
        raise VfoaError(
            f'the encoding {message.encoding!r} is not supported: use one of '
            + ', '.join(_ENCODINGS)
        )
    depth, conversion = _ENCODINGS[message.encoding]
    shape, strides = (message.height, message.width, depth), (message.step, depth, 1)
    try:
        return cv2.cvtColor(np.ndarray(shape, np.uint8, message.data, 0, strides), conversion)
    except (ValueError, cv2.error):
        raise VfoaError(f'the image does not hold what {message.encoding!r} says') from None


def decompress(content: bytes) -> Image:
    """Decode a JPEG, PNG or the like, after checking the size that its header claims."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter('ignore')  # Pillow has a size limit of its own.
            photo = PIL.Image.open(io.BytesIO(content))
        check_size(*photo.size)
        if photo.draft('L', (1, 1)):  # A quick pass, as old OpenCV fills a cut JPEG up with grey.
            photo.load()
    except PIL.Image.DecompressionBombError:
        raise VfoaError(f'the image is far too large: {_LIMIT}') from None
    except PIL.UnidentifiedImageError:
        raise VfoaError('not an image in a known format, such as JPEG or PNG') from None
    except (OSError, ValueError):
        raise VfoaError(_DAMAGED) from None
    image = cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_COLOR)
    if image is None:
        raise VfoaError(_DAMAGED)
    return image


def read_photo(path: Path) -> Image:
    try:
        return decompress(path.read_bytes())
    except VfoaError as error:
        raise VfoaError(f'{path}: {error}') from None
