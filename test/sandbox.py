"""A ROS graph of one's own, so that the demo, tests and benchmarks never reach a real robot."""

import os
import random
import signal
import socket
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ament_index_python import get_resources

from vfoa_ros.errors import VfoaError

# People choose low domain ids, and the ports of those above 101 may be in use.
_DOMAINS = range(50, 102)
_PROFILES = Path(__file__).resolve().with_suffix('.xml')  # bench/ and examples/ link to this file.
_FOLDERS = {'vfoa_node': 'focus', 'head_pose_node': 'camera'}


@contextmanager
def private_graph() -> Iterator[None]:
    """Keep the nodes of this process and its children on loopback, in a domain of their own."""
    before = os.environ.copy()
    with socket.socket(socket.AF_UNIX) as claim:
        os.environ['ROS_DOMAIN_ID'] = str(_claim_domain(claim))
        os.environ['ROS_AUTOMATIC_DISCOVERY_RANGE'] = 'LOCALHOST'
        if os.environ.get('ROS_DISTRO') == 'humble':
            os.environ['ROS_LOCALHOST_ONLY'] = '1'
        # From Kilted on, Fast DDS has a new name for this variable, and warns of the old one.
        product = 'FASTRTPS' if 'fastrtps_cmake_module' in get_resources('packages') else 'FASTDDS'
        os.environ[f'{product}_DEFAULT_PROFILES_FILE'] = str(_PROFILES)
        for way_out in ('ROS_STATIC_PEERS', 'ROS_DISCOVERY_SERVER'):
            os.environ.pop(way_out, None)
        try:
            yield
        finally:
            os.environ.clear()
            os.environ.update(before)


def _claim_domain(claim: socket.socket) -> int:
    """Hold a free domain id for as long as the socket is open."""
    # Not the shared generator: a test may have seeded that alike in two processes.
    for domain in random.SystemRandom().sample(_DOMAINS, len(_DOMAINS)):
        try:
            claim.bind(f'\0vfoa_ros-domain-{domain}')
        except OSError:
            continue
        return domain
    raise VfoaError('every private ROS domain is in use')


def node_command(node: str, **parameters: object) -> list[str]:
    """The command line that runs one of this package's nodes with these parameters."""
    command = [sys.executable, '-m', f'vfoa_ros.nodes.{_FOLDERS[node]}.node', '--ros-args']
    for name, value in parameters.items():
        command += ['-p', f'{name}:={value}']
    return command


@contextmanager
def running(command: Sequence[str], **options: Any) -> Iterator['subprocess.Popen[Any]']:
    """Run a command beside the block, and end it as Ctrl-C would."""
    # A background job inherits an ignored SIGINT, and would pass that on.
    with subprocess.Popen(
        command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL), **options
    ) as process:
        try:
            yield process
        finally:
            process.send_signal(signal.SIGINT)
            try:
                process.wait(10)
            except subprocess.TimeoutExpired:
                process.kill()
