"""Other people's model files: from their makers on first use, or from ``VFOA_MODELS``."""

import hashlib
import os
import tempfile
from http.client import HTTPException
from pathlib import Path
from typing import NamedTuple
from urllib.request import urlopen
from zipfile import ZipFile

from vfoa_ros.errors import VfoaError

TIMEOUT = 15  # seconds of silence from a server
MAX_BYTES = 10_000_000  # bytes; more is not one of these files


class ModelUnavailableError(VfoaError):
    """A model cannot be had on this computer."""


class ModelFile(NamedTuple):
    url: str
    sha256: str
    member: str = ''  # the network's file within it, if it is a zip

    @property
    def name(self) -> str:
        return self.url.rpartition('/')[2]

    def matches(self, content: bytes) -> bool:
        return hashlib.sha256(content).hexdigest() == self.sha256


YUNET = ModelFile(
    'https://huggingface.co/opencv/face_detection_yunet/resolve/main/'
    'face_detection_yunet_2023mar.onnx',
    '8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4',
)
FACE_LANDMARKER = ModelFile(
    'https://storage.googleapis.com/mediapipe-models/face_landmarker/face_landmarker/float16/1/'
    'face_landmarker.task',
    '64184e229b263107bc2b804c6625db1341ff2bb731874b0bcc2fe6544e0bc9ff',
    'face_landmarks_detector.tflite',
)
FACE_MESH = ModelFile(
    'https://storage.googleapis.com/mediapipe-assets/face_landmark.tflite',
    '1055cb9d4a9ca8b8c688902a3a5194311138ba256bcc94e336d8373a5f30c814',
)


def model_path(model: ModelFile) -> Path:
    """Give the path of a checked copy. With ``VFOA_MODELS`` set, nothing is downloaded."""
    if folder := os.environ.get('VFOA_MODELS'):
        return _provided(model, Path(folder).expanduser() / model.name)
    cache = Path(os.environ.get('XDG_CACHE_HOME') or Path.home() / '.cache')
    path = cache / 'vfoa_ros' / model.name
    if not (path.is_file() and model.matches(path.read_bytes())):
        try:
            _save(_download(model), path)
        except (OSError, HTTPException) as error:
            raise ModelUnavailableError(
                f'cannot download {model.url} ({getattr(error, "reason", error)}): put that file '
                f'in {path.parent}, or in a folder that VFOA_MODELS names'
            ) from None
    return path


def model_bytes(model: ModelFile) -> bytes:
    path = model_path(model)
    if not model.member:
        return path.read_bytes()
    with ZipFile(path) as archive:
        return archive.read(model.member)


def _provided(model: ModelFile, path: Path) -> Path:
    if not path.is_file():
        raise ModelUnavailableError(
            f'{model.name} is not in {path.parent}, which VFOA_MODELS names: put {model.url} there'
        )
    if not model.matches(path.read_bytes()):
        raise VfoaError(f'{path}: its SHA-256 is wrong: replace it with {model.url}')
    return path


def _download(model: ModelFile) -> bytes:
    with urlopen(model.url, timeout=TIMEOUT) as response:
        content: bytes = response.read(MAX_BYTES)
    if not model.matches(content):
        raise OSError('it was cut off or changed: its SHA-256 is wrong')
    return content


def _save(content: bytes, path: Path) -> None:
    """Let the file appear whole, since two nodes may start at once."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        draft = Path(scratch, path.name)
        draft.write_bytes(content)
        draft.replace(path)
