"""The parameters of vfoa_node: what to listen to, the scene, the preset and every setting."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from rcl_interfaces.msg import ParameterDescriptor
from rclpy.node import Node
from rclpy.parameter import Parameter

from vfoa_ros.errors import VfoaError
from vfoa_ros.model.data.scene import Scene
from vfoa_ros.model.settings import PRESETS, Declaration, Settings, declarations, preset
from vfoa_ros.nodes.common.parameters import declare, on_change, overrides
from vfoa_ros.sources.config.params_file import NODE_PARAMETERS
from vfoa_ros.sources.config.scene_file import read_scene
from vfoa_ros.sources.spelling import closest

SOURCE = Declaration(
    'source',
    'auto',
    'Where head poses come from. auto takes ROS4HRI faces while no other poses come.',
    choices=('auto', 'head_poses', 'ros4hri'),
)
SCENE = Declaration(
    'scene', '', 'The targets, as a YAML file. Empty: the other people, and the robot.'
)
PRESET = Declaration(
    'preset',
    'default',
    'The model. It gives every setting that has not been set by name.',
    choices=tuple(PRESETS),
)
POSE_TOPICS = 'pose_topics'


class Configuration:
    """Declares the parameters, and calls ``changed`` once new values have been accepted."""

    def __init__(self, node: Node, changed: Callable[[], None]) -> None:
        self._node, self._changed = node, changed
        given = overrides(node)
        _check_names(node, given)
        self.source: str = declare(node, SOURCE, read_only=True)
        self.pose_topics = _declare_pose_topics(node)
        self.scene = _scene(declare(node, SCENE))
        self._preset: str = declare(node, PRESET)
        self._set_by_name = _settings_in(given)
        self.settings: Settings = preset(self._preset).changed(**self._set_by_name)
        for name, declaration in declarations().items():
            declare(node, replace(declaration, default=getattr(self.settings, name)))
        self._showing = False
        on_change(node, self._apply)

    def _apply(self, values: dict[str, Any]) -> None:
        if self._showing:
            return
        # All that can be refused comes first, so that a refusal changes nothing.
        preset_name = str(PRESET.checked(values.get('preset', self._preset)))
        set_by_name = self._set_by_name | _settings_in(values)
        settings = preset(preset_name).changed(**set_by_name)
        if 'scene' in values:
            self.scene = _scene(str(SCENE.checked(values['scene'])))
        self._preset, self._set_by_name, self.settings = preset_name, set_by_name, settings
        if 'preset' in values:
            self._show_settings()
        self._changed()

    def _show_settings(self) -> None:
        """Make the parameters read what the new preset has made of them."""
        self._showing = True
        self._node.set_parameters_atomically(
            [Parameter(name, value=getattr(self.settings, name)) for name in declarations()]
        )
        self._showing = False


def _settings_in(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if name in declarations()}


def _scene(path: str) -> Scene:
    return read_scene(Path(path).expanduser() if path else None)


def _declare_pose_topics(node: Node) -> list[str]:
    descriptor = ParameterDescriptor(
        description='geometry_msgs/PoseStamped topics, one for each person, named after them.',
        read_only=True,
        dynamic_typing=True,  # An empty list has no type.
    )
    topics = node.declare_parameter(POSE_TOPICS, [''], descriptor).value or []
    topics = [topics] if isinstance(topics, str) else topics
    if not (isinstance(topics, list) and all(isinstance(topic, str) for topic in topics)):
        raise VfoaError(f'{POSE_TOPICS} must be a list of topic names, not {topics!r}')
    return [topic for topic in dict.fromkeys(topics) if topic]


def _check_names(node: Node, given: Mapping[str, Any]) -> None:
    """Refuse only near misses: a file may well hold the parameters of other nodes too."""
    known = [PRESET.name, *NODE_PARAMETERS, *declarations()]
    for name in given:
        if name.partition('.')[0] in known or node.has_parameter(name):
            continue
        if meant := closest(name, known, cutoff=0.85):
            raise VfoaError(f'there is no parameter {name!r}: did you mean {meant!r}?')
        node.get_logger().warning(f'ignoring {name!r}: there is no such parameter')
