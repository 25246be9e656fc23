"""A recording as ROS messages, and as a bag of them."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Final

import numpy as np
from rosbags.rosbag2 import Writer

from vfoa_ros.model.data.recording import Recording
from vfoa_ros.model.data.time import SECOND
from vfoa_ros.model.geometry.angles import quaternion, unit_vectors
from vfoa_ros.sources.bags.types import FOCUS, LABELS_TOPIC, typestore
from vfoa_ros.sources.messages.inputs import DIALOG, HEAD_GAZES, HEAD_POSES

_VERSION: Final = 8  # From 9 on, the metadata has a form that Humble cannot read.


def write_bag(path: Path, recording: Recording, frame_id: str = 'odom') -> None:
    """Write a new sqlite3 bag, the one storage that every distribution has."""
    with TemporaryDirectory(prefix='vfoa-') as scratch:
        plain = Path(scratch, 'recording')  # rosbags makes a URI of the path, which `#` would cut.
        with Writer(plain, version=_VERSION) as writer:
            writer.set_custom_data('written_by', 'vfoa_ros')  # Jazzy expects a mapping here.
            connections = {}
            for topic, kind, time, data in recording_messages(recording, frame_id):
                if topic not in connections:
                    connections[topic] = writer.add_connection(topic, kind, typestore=typestore())
                writer.write(connections[topic], max(time, 0), data)
        shutil.move(plain, path)


def recording_messages(
    recording: Recording, frame_id: str = 'odom'
) -> Iterator[tuple[str, str, int, bytes]]:
    """Yield the topic, type, time and CDR bytes of the heads, the dialog and any labels."""
    serialize = typestore().serialize_cdr
    for topic, kind, time, message in _messages(recording, frame_id):
        yield topic, kind, time, bytes(serialize(message, kind))


def heads_topics(recording: Recording) -> dict[str, str]:
    """Return the type of each topic that a recording's heads go to, as from the camera node."""
    gazes = {'/head_gazes': HEAD_GAZES} if recording.heads['gaze_confidence'].any() else {}
    return {**gazes, '/head_poses': HEAD_POSES}


def _messages(recording: Recording, frame_id: str) -> Iterator[tuple[str, str, int, Any]]:
    rows, bounds = recording.rows_by_step()
    topics, previous = heads_topics(recording), None
    for step, seen in enumerate(recording.frames()):
        if seen.speaking or seen.mentioned:
            # Sent between two steps, it is sure to reach a node before the one that it is for.
            time = seen.stamp if previous is None else (previous + seen.stamp) // 2
            context = _new(DIALOG, list(seen.speaking), list(seen.mentioned))
            yield '/dialog_context', DIALOG, time, context
        stamp = _new('builtin_interfaces/msg/Time', *divmod(seen.stamp, SECOND))
        header = _new('std_msgs/msg/Header', stamp, frame_id)
        poses = list(map(_head_pose, seen.people, seen.heads))
        for topic, kind in topics.items():
            heads = list(map(_head_gaze, poses, seen.heads)) if kind == HEAD_GAZES else poses
            yield topic, kind, seen.stamp, _new(kind, header, heads)
        if recording.label is not None:
            codes = recording.label[rows[bounds[step] : bounds[step + 1]]].tolist()
            truth = [
                _label(person, recording.labels[code])
                for person, code in zip(seen.people, codes, strict=True)
                if code >= 0
            ]
            labels = _new(FOCUS, header=header, people=truth, target_ids=[])
            yield f'/{LABELS_TOPIC}', FOCUS, seen.stamp, labels
        previous = seen.stamp


def _head_pose(person: str, head: np.void) -> Any:
    position = _new('geometry_msgs/msg/Point', *head['position'].tolist())
    orientation = _new('geometry_msgs/msg/Quaternion', *quaternion(*head['pose'].tolist()))
    pose = _new('geometry_msgs/msg/Pose', position, orientation)
    return _new('vfoa_ros/msg/HeadPose', person, pose, float(head['confidence']))


def _head_gaze(pose: Any, head: np.void) -> Any:
    confidence = float(head['gaze_confidence'])
    vector = unit_vectors(head['gaze']).tolist() if confidence else (0.0, 0.0, 0.0)
    gaze = _new('geometry_msgs/msg/Vector3', *vector)
    return _new('vfoa_ros/msg/HeadGaze', pose, gaze, confidence)


def _label(person: str, target: str) -> Any:
    return _new(
        'vfoa_ros/msg/Focus',
        person_id=person,
        target_id=target,
        target_kind='',
        probability=1.0,
        duration=0.0,
        probabilities=np.empty(0, np.float32),
    )


def _new(kind: str, /, *values: Any, **fields: Any) -> Any:
    return typestore().types[kind](*values, **fields)
