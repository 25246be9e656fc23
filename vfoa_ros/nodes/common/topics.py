"""The names and types of topics."""

from importlib import import_module
from typing import Any

from rclpy.node import Node

POSES, GAZES = 'head_poses', 'head_gazes'


def gazes_topic(node: Node) -> str:
    """Name ``head_gazes``. Unless it is remapped itself, it goes wherever ``head_poses`` has gone.

    Otherwise, whoever remaps just the poses, to filter them or to keep two cameras apart, would
    still have the nodes joined by the gazes.
    """
    if node.resolve_topic_name(GAZES) != node.resolve_topic_name(GAZES, only_expand=True):
        return GAZES
    return f'{node.resolve_topic_name(POSES).removesuffix(f"/{POSES}")}/{GAZES}'


def installed_type(name: str) -> Any:
    """The class of a type such as ``std_msgs/msg/Bool``, or None if ROS does not have it."""
    module, _, message = name.replace('/', '.').rpartition('.')
    try:
        return getattr(import_module(module), message, None) if module.endswith('.msg') else None
    except ImportError:
        return None
