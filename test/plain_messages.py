"""ROS messages as a bag holds them, and bags of them, for tests that need no running ROS."""

import numpy as np
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer
from scipy.spatial.transform import Rotation

from vfoa_ros.sources.bags.types import typestore

EPOCH = 1_700_000_000
UPRIGHT = (0.0, 0.0, 0.0, 1.0)


def ns(seconds):
    """The stamp this long after EPOCH."""
    return EPOCH * 10**9 + round(seconds * 1e9)


def new(kind, /, *values, **fields):
    package, name = kind.split('/')
    return typestore().types[f'{package}/msg/{name}'](*values, **fields)


def header(stamp, frame=''):
    return new('std_msgs/Header', new('builtin_interfaces/Time', *divmod(stamp, 10**9)), frame)


def matrix(position=(0, 0, 0), roll=0.0, pitch=0.0, yaw=0.0):
    """A 4 x 4 transform, from degrees."""
    result = np.eye(4)
    result[:3, :3] = Rotation.from_euler('xyz', [roll, pitch, yaw], degrees=True).as_matrix()
    result[:3, 3] = position
    return result


OPTICAL = matrix(roll=-90, yaw=-90)


def split(transform):
    """The position and the quaternion of a 4 x 4 transform."""
    return transform[:3, 3].tolist(), Rotation.from_matrix(transform[:3, :3]).as_quat().tolist()


def pose(position, rotation=UPRIGHT):
    point = new('geometry_msgs/Point', *position)
    return new('geometry_msgs/Pose', point, new('geometry_msgs/Quaternion', *rotation))


def head(person, position=(1.0, 0.0, 0.0), rotation=UPRIGHT, confidence=0.0):
    return new('vfoa_ros/HeadPose', person, pose(position, rotation), confidence)


def heads(stamp, frame, *people):
    return new('vfoa_ros/HeadPoseArray', header(stamp, frame), list(people))


def with_gaze(head, gaze=(0.0, 0.0, 0.0), confidence=0.0):
    return new('vfoa_ros/HeadGaze', head, new('geometry_msgs/Vector3', *gaze), confidence)


def gazes(stamp, frame, *people):
    return new('vfoa_ros/HeadGazeArray', header(stamp, frame), list(people))


def pose_stamped(stamp, frame, position, rotation=UPRIGHT):
    return new('geometry_msgs/PoseStamped', header(stamp, frame), pose(position, rotation))


def link(stamp, parent, child, position=(0.0, 0.0, 0.0), rotation=UPRIGHT):
    moved = new('geometry_msgs/Vector3', *position), new('geometry_msgs/Quaternion', *rotation)
    transform = new('geometry_msgs/Transform', *moved)
    return new('geometry_msgs/TransformStamped', header(stamp, parent), child, transform)


def tf(*links):
    return new('tf2_msgs/TFMessage', list(links))


def ids(stamp, *names, frame=''):
    return new('hri_msgs/IdsList', header(stamp, frame), list(names))


def text(data):
    return new('std_msgs/String', data)


def target(name, position=(0.0, 0.0, 0.0), direction=(0.0, 0.0, 0.0), **fields):
    return new(
        'vfoa_ros/Target',
        **{
            'id': name,
            'remove': False,
            'kind': '',
            'frame': '',
            'width': 0.0,
            'height': 0.0,
            'position': new('geometry_msgs/Point', *position),
            'direction': new('geometry_msgs/Vector3', *direction),
            **fields,
        },
    )


def targets(*listed, stamp=0, frame=''):
    return new('vfoa_ros/TargetArray', header(stamp, frame), list(listed))


def bag_of(path, messages, storage='SQLITE3', compression='NONE'):
    """Write (topic, time of arrival, message) triples."""
    writer = Writer(path, version=9, storage_plugin=StoragePlugin[storage])
    writer.set_compression(CompressionMode[compression], CompressionFormat.ZSTD)
    connections = {}
    with writer:
        for topic, time, message in messages:
            kind = message.__msgtype__
            if topic not in connections:
                connections[topic] = writer.add_connection(topic, kind, typestore=typestore())
            writer.write(connections[topic], time, typestore().serialize_cdr(message, kind))
    return path
