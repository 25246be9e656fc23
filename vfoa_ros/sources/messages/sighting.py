"""Heads as a tracker saw them, out of HeadPoseArray and PoseStamped messages."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from vfoa_ros.sources.problems import Problems
from vfoa_ros.sources.tf.transform import IDENTITY, Transform, compose, from_fields

_HALF = 0.5**0.5
_FACE_AXES: dict[str, Transform] = {
    'x': IDENTITY,
    '-x': (0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0),
    'y': (0.0, 0.0, 0.0, 0.0, 0.0, _HALF, _HALF),
    '-y': (0.0, 0.0, 0.0, 0.0, 0.0, -_HALF, _HALF),
    'z': (0.0, 0.0, 0.0, 0.0, -_HALF, 0.0, _HALF),
    '-z': (0.0, 0.0, 0.0, 0.0, _HALF, 0.0, _HALF),
}
_NO_NAME = re.compile(r'(head|face)?_?(pose)?_?(stamped)?')

ReportedHead = tuple[str, Transform, float]
"""A person's id, their head with x out of the face, and a confidence in (0, 1]."""


class Sighting(NamedTuple):
    """One input message on its way to the decoding frame."""

    stamp: int  # To decode by.
    sent: int  # As the message has it, to look up transforms by.
    arrived: int
    frame: str
    heads: list[ReportedHead]
    faces: tuple[str, ...] = ()  # ROS4HRI ids, whose poses come through TF.
    speaking: tuple[str, ...] = ()
    mentioned: tuple[str, ...] = ()


def read_heads(heads: Iterable[Any], problems: Problems) -> list[ReportedHead]:
    """Read HeadPose messages, leaving out the bad ones."""
    good = []
    for head in heads:
        pose, confidence = head.pose, head.confidence
        transform = from_fields(pose.position, pose.orientation)
        if transform:
            good.append((head.person_id, transform, confidence if 0 < confidence < 1 else 1.0))
        else:
            _report_bad_pose(head.person_id, problems)
    return good


def read_pose(person: str, pose: Any, face_axis: str, problems: Problems) -> list[ReportedHead]:
    """Read a Pose whose `face_axis` points out of the face, unless it is bad."""
    transform = from_fields(pose.position, pose.orientation)
    if transform:
        return [(person, compose(transform, _FACE_AXES[face_axis]), 1.0)]
    _report_bad_pose(person, problems)
    return []


def people_of(topics: Iterable[str]) -> dict[str, str]:
    """Name the person of each PoseStamped topic: `/anna/head_pose` and `/heads/anna` are `anna`."""
    parts = {topic: topic.strip('/').split('/') for topic in topics}
    shared = set.intersection(*map(set, parts.values())) if len(parts) > 1 else set()
    names = {
        topic: next(
            (p for p in reversed(path) if p not in shared and not _NO_NAME.fullmatch(p)), ''
        )
        for topic, path in parts.items()
    }
    distinct = len(set(names.values()) - {''}) == len(names)
    return names if distinct else {topic: topic.strip('/') for topic in parts}


def _report_bad_pose(person: str, problems: Problems) -> None:
    problems.report(
        'bad_pose', f'dropped the pose of {person!r}: NaN, infinite or a zero quaternion'
    )
