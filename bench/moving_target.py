"""Writes the bags `still` and `moving` for decode.py, which place the robot anew at every pose."""

import math

from rosbags.rosbag2 import Writer

from vfoa_ros.analysis.simulation import simulate
from vfoa_ros.model.data.time import SECOND
from vfoa_ros.sources.bags.types import typestore
from vfoa_ros.sources.bags.writing import recording_messages

TARGETS = 'vfoa_ros/msg/TargetArray'
STORE = typestore()


def robot_at(y):
    def new(kind, *fields):
        return STORE.types[kind](*fields)

    header = new('std_msgs/msg/Header', new('builtin_interfaces/msg/Time', 0, 0), '')
    place = new('geometry_msgs/msg/Point', 0.0, y, 1.2)
    no_direction = new('geometry_msgs/msg/Vector3', 0.0, 0.0, 0.0)
    robot = new('vfoa_ros/msg/Target', 'robot', False, 'robot', '', place, no_direction, 0.25, 0.4)
    return STORE.serialize_cdr(new(TARGETS, header, [robot]), TARGETS)


def write(name, messages, sway):
    with Writer(name, version=8) as writer:
        targets = writer.add_connection('/targets', TARGETS, typestore=STORE)
        poses = writer.add_connection(*messages[0][:2], typestore=STORE)
        for _, _, time, data in messages:
            writer.write(targets, time, robot_at(sway * math.sin(time / SECOND)))
            writer.write(poses, time + 1, data)


visit = recording_messages(simulate('visit', duration=1200, rate=25))
head_poses = [message for message in visit if message[0] == '/head_poses']
write('still', head_poses, sway=0.0)
write('moving', head_poses, sway=0.1)
