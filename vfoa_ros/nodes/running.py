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


def run(make_node: Callable[[], Node]) -> None:
    """Spin a node until Ctrl-C.

    A ``VfoaError`` ends the process with one line. ``destroy_node`` may still publish.
    """
    signals: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda number, _: signals.append(number))
    # rclpy's own handlers would shut ROS down before the node has said its last words.
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    try:
        node = make_node()
        spinner = Spinner(node)
        while not signals:
            spinner.spin_once()
        node.destroy_node()
    except (VfoaError, OSError) as error:
        program = Path(sys.argv[0]).stem
        rclpy.logging.get_logger(program).fatal(str(error))
        sys.exit(1)
    finally:
        rclpy.shutdown()
