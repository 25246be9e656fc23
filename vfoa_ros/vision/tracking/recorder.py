"""Footage to a recording, with the camera at the origin and looking along +x."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from vfoa_ros.model.data.heads import Heads, new_heads
from vfoa_ros.model.data.observation import Observation
from vfoa_ros.model.data.recording import Recording
from vfoa_ros.model.geometry.angles import pan_tilt
from vfoa_ros.vision.io.footage import StampedImage
from vfoa_ros.vision.pose.camera import USUAL_FOV, Camera
from vfoa_ros.vision.pose.estimators import Estimator
from vfoa_ros.vision.tracking.heads import HeadTracker, TrackedHead


class RecordedHeads(NamedTuple):
    recording: Recording
    files: list[str]  # for each row


def record(
    images: Iterable[StampedImage], estimator: Estimator, fov: float | None = None
) -> RecordedHeads:
    """Track the heads in a series of images. A ``fov`` overrides their calibration."""
    tracker = HeadTracker(estimator)
    files: list[str] = []

    def observations() -> Iterator[Observation]:
        for each in images:
            camera = Camera.for_image(each.image, None if fov else each.info, fov or USUAL_FOV)
            heads = tracker.step(each.stamp, each.image, camera)
            files.extend([each.file] * len(heads))
            records = _records([head.upright() for head in heads])
            yield Observation(each.stamp, tuple(head.person_id for head in heads), records, ())

    return RecordedHeads(Recording.from_observations(observations()), files)


def _records(heads: list[TrackedHead]) -> Heads:
    return new_heads(
        len(heads),
        position=[head.position for head in heads],
        pose=[pan_tilt(head.axes[:, 0]) for head in heads],
        confidence=[head.confidence for head in heads],
        gaze=[np.zeros(2) if head.gaze is None else pan_tilt(head.gaze) for head in heads],
        gaze_confidence=[head.gaze_confidence for head in heads],
    )
