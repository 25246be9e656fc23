"""Runs 24 hours of stamps and 10,000 passers-by through vfoa_node, as fast as it answers.

    ./dev run python bench/soak.py

Three people are in view at a time, once a second. Each brings a TF frame that is never used again.
"""

import os
import statistics
from pathlib import Path

import rclpy
from geometry_msgs.msg import TransformStamped
from rosgraph_msgs.msg import Clock
from round_trip import Caller, relay_command
from sandbox import node_command, private_graph, running
from tf2_msgs.msg import TFMessage

from vfoa_ros.model.data.time import SECOND
from vfoa_ros.model.geometry.angles import quaternion
from vfoa_ros.msg import HeadPose, HeadPoseArray
from vfoa_ros.nodes.focus.answers import header

HOURS, IDS, HOURS_A_ROW = 24, 10_000, 4
START = 1_700_000_000


def newest_id(second):
    return second * IDS // (HOURS * 3600)


def passers_by(second):
    message = HeadPoseArray(header=header((START + second) * SECOND, 'camera'))
    for number in range(newest_id(second) - 2, newest_id(second) + 1):
        head = HeadPose(person_id=f'visitor_{number}')
        head.pose.position.x, head.pose.position.y = 2.0, number % 5 - 2.0
        q = head.pose.orientation
        q.x, q.y, q.z, q.w = quaternion(150 + 20 * ((second // 3 + number) % 4), 0)
        message.heads.append(head)
    return message


def megabytes(process):
    pages = int(Path(f'/proc/{process.pid}/statm').read_text().split()[1])
    return pages * os.sysconf('SC_PAGE_SIZE') / 1e6


def soak(node):
    caller, relay = Caller('/'), Caller('relay')
    clock = caller.node.create_publisher(Clock, '/clock', 10)
    tf = caller.node.create_publisher(TFMessage, '/tf', 10)
    caller.connect()
    relay.connect()
    for second in range(HOURS * 3600):
        message = passers_by(second)
        if newest_id(second) != newest_id(second - 1):
            frame = TransformStamped(header=message.header, child_frame_id=f'body_{second}')
            clock.publish(Clock(clock=message.header.stamp))
            tf.publish(TFMessage(transforms=[frame]))
        caller.call(message)
        if second % 20 == 0:
            relay.call(message)
        if (second + 1) % (HOURS_A_ROW * 3600) == 0:
            latency, bare = (1e6 * statistics.median(each.seconds) for each in (caller, relay))
            caller.seconds, relay.seconds = [], []
            hours, ids = (second + 1) // 3600, newest_id(second + 1)
            memory = f'{megabytes(node):.1f} MB'
            print(f'| {hours} | {ids:,} | {memory} | {latency:.0f} µs | {latency / bare:.2f} |')


def main():
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    print('| Hours | Ids so far | Memory | Median round trip | Ratio to the bare relay |')
    print('|---|---|---|---|---|')
    command = [*node_command('vfoa_node', use_sim_time=True), '--log-level', 'error']
    relay = [*relay_command(), '-r', '__ns:=/relay']
    with private_graph(), running(command) as node, running(relay):
        rclpy.init()
        soak(node)
        rclpy.shutdown()


if __name__ == '__main__':
    main()
