"""The life of a node's process: start it, spin it, and end it cleanly."""

import signal
import sys
from collections.abc import Callable
from pathlib import Path

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions

from vfoa_ros.errors import VfoaError
from vfoa_ros.nodes.common.lifecycle import ManagedNode


def run(make_node: Callable[[], ManagedNode]) -> None:
    """Spin a node until Ctrl-C. A ``VfoaError`` ends the process with one line."""
    signals: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda number, _: signals.append(number))
    try:
        _join_ros()
        node, executor = make_node(), SingleThreadedExecutor()
        executor.add_node(node)
        if not node.start():
            sys.exit(1)
        while not signals:
            executor.spin_once()  # The diagnostics' timer ends the wait within a second.
        node.stop()
        node.destroy_node()
    except (VfoaError, OSError) as error:
        rclpy.logging.get_logger(Path(sys.argv[0]).stem).fatal(str(error))
        sys.exit(1)
    finally:
        rclpy.try_shutdown()


def _join_ros() -> None:
    try:
        # rclpy's own handlers would shut ROS down before the node has ended the open looks.
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    except RuntimeError as error:  # Wrong arguments, or a parameter file that cannot be read.
        raise VfoaError(str(error).partition(', at /')[0]) from None
