"""Footage to a recording, with the camera at the origin and looking along +x."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from vfoa_ros.model.data.heads import Heads, new_heads
from vfoa_ros.model.data.observation import Observation
from vfoa_ros.model.data.recording import Recording
from vfoa_ros.model.geometry.angles import pan_tilt
from vfoa_ros.vision.io.footage import Shot
from vfoa_ros.vision.pose.camera import Camera
from vfoa_ros.vision.pose.estimators import Estimator
from vfoa_ros.vision.pose.names import USUAL_FOV
from vfoa_ros.vision.tracking.heads import HeadTracker, TrackedHead


class Recorded(NamedTuple):
    recording: Recording
    files: list[str]  # for each row


def record(shots: Iterable[Shot], estimator: Estimator, fov: float | None = None) -> Recorded:
    """FaceTrack the heads in some shots. A ``fov`` overrides their calibration."""
    tracker = HeadTracker(estimator)
    files: list[str] = []

    def frames() -> Iterator[Observation]:
        for shot in shots:
            heads = tracker.step(shot.stamp, shot.image, _camera(shot, fov))
            files.extend([shot.file] * len(heads))
            records = _records([head.upright() for head in heads])
            yield Observation(shot.stamp, tuple(head.person_id for head in heads), records, ())

    return Recorded(Recording.from_observations(frames()), files)


def _camera(shot: Shot, fov: float | None) -> Camera:
    height, width = shot.image.shape[:2]
    calibrated = Camera.from_info(width, height, shot.info) if shot.info and not fov else None
    return calibrated or Camera.from_fov(width, height, fov or USUAL_FOV)


def _records(heads: list[TrackedHead]) -> Heads:
    return new_heads(
        len(heads),
        position=[head.position for head in heads],
        pose=[pan_tilt(head.axes[:, 0]) for head in heads],
        confidence=[head.confidence for head in heads],
    )
