"""The life of a node's process: start it, spin it, and end it cleanly."""

import signal
import sys
from collections.abc import Callable
from pathlib import Path

import rclpy
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from vfoa_ros.errors import VfoaError
from vfoa_ros.nodes.spinner import Spinner


def run(make_node: Callable[[], Node], at_end: Callable[[Node], None] | None = None) -> None:
    """Spin a node until Ctrl-C.

    A ``VfoaError`` ends the process with one line. ``at_end`` may still publish.
    """
    signals: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda number, _: signals.append(number))
    try:
        _join_ros()
        node = make_node()
        spinner = Spinner(node)
        while not signals:
            spinner.spin_once()
        if at_end:
            at_end(node)
        node.destroy_node()
    except (VfoaError, OSError) as error:
        rclpy.logging.get_logger(Path(sys.argv[0]).stem).fatal(str(error))
        sys.exit(1)
    finally:
        rclpy.try_shutdown()


def _join_ros() -> None:
    try:
        # rclpy's own handlers would shut ROS down before the node has said its last words.
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    except RuntimeError as error:  # Wrong arguments, or a parameter file that cannot be read.
        raise VfoaError(str(error).partition(', at /')[0]) from None
