"""Footage to a recording, with the camera at the origin and looking along +x."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from vfoa_ros.model.frame import Frame
from vfoa_ros.model.geometry import pan_tilt
from vfoa_ros.model.recording import Recording
from vfoa_ros.vision.camera import Camera
from vfoa_ros.vision.estimators import Estimator
from vfoa_ros.vision.footage import Shot
from vfoa_ros.vision.heads import Head, HeadTracker
from vfoa_ros.vision.names import USUAL_FOV


class Recorded(NamedTuple):
    recording: Recording
    files: list[str]  # for each row


def record(shots: Iterable[Shot], estimator: Estimator, fov: float | None = None) -> Recorded:
    """Track the heads in some shots. A ``fov`` overrides their calibration."""
    tracker = HeadTracker(estimator)
    files: list[str] = []

    def frames() -> Iterator[Frame]:
        for shot in shots:
            heads = tracker.step(shot.stamp, shot.image, _camera(shot, fov))
            files.extend([shot.file] * len(heads))
            poses = np.array([_pose(head.upright()) for head in heads]).reshape(-1, 6)
            yield Frame(shot.stamp, tuple(head.person_id for head in heads), poses, ())

    return Recorded(Recording.from_frames(frames()), files)


def _camera(shot: Shot, fov: float | None) -> Camera:
    height, width = shot.image.shape[:2]
    calibrated = Camera.from_info(width, height, shot.info) if shot.info and not fov else None
    return calibrated or Camera.from_fov(width, height, fov or USUAL_FOV)


def _pose(head: Head) -> list[float]:
    return [*head.position, *pan_tilt(head.axes[:, 0]), head.confidence]
