"""What the launch files share: their common arguments, and how those reach the nodes."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from launch import LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, GroupAction, OpaqueFunction
from launch.substitutions import TextSubstitution
from launch_ros.actions import Node, SetParameter
from launch_ros.parameter_descriptions import ParameterValue

Given = Mapping[str, str]
"""The launch arguments' values, by name."""

_COMMON = {
    'scene': "A scene file, which replaces the default one entirely. Empty: params_file's.",
    'preset': "The model. Empty: params_file's, else default.",
    'params_file': 'ROS parameters for both nodes, such as `vfoa tune` writes.',
    'namespace': 'For the nodes and their topics.',
    'use_sim_time': 'true follows /clock, as when a bag plays.',
    'autostart': 'false leaves the nodes unconfigured, for a lifecycle manager.',
}


def argument(
    name: str, description: str, default: str = '', choices: Sequence[str] | None = None
) -> DeclareLaunchArgument:
    return DeclareLaunchArgument(
        name, default_value=default, description=description, choices=choices
    )


def launch_description(
    arguments: Sequence[DeclareLaunchArgument], nodes: Callable[[Given], list[Node]], **weakest: str
) -> LaunchDescription:
    """Declare these arguments and the common ones, and start the ``nodes`` that they ask for.

    ``params_file`` overrides the ``weakest`` parameters, and the arguments override both.
    """

    def start(context: LaunchContext) -> list[GroupAction]:
        # ROS applies the parameters for each node name in the order in which it first met that
        # name. These are for `/**`, so with at least one, a file's `/**` cannot beat an argument.
        defaults = [SetParameter(*each) for each in {'autostart': 'true', **weakest}.items()]
        return [GroupAction([*defaults, *nodes(context.launch_configurations)])]

    common = [argument(name, description) for name, description in _COMMON.items()]
    common.append(argument('log_level', 'For the nodes.', 'info'))
    return LaunchDescription([*arguments, *common, OpaqueFunction(function=start)])


def vfoa_node(given: Given, source: str) -> Node:
    types = dict.fromkeys(('scene', 'preset', 'source'), str)
    return _node('vfoa_node', {**given, 'source': source}, types)


def head_pose_node(given: Given, image: str, camera_info: str = '', **parameters: type) -> Node:
    """Without ``camera_info``, that topic is beside ``image``.

    ``parameters`` gives the type of each further argument that is a parameter of the node.
    """
    beside = '/'.join([*image.removesuffix('/compressed').split('/')[:-1], 'camera_info'])
    topics = [('image', image), ('camera_info', camera_info or beside)]
    return _node('head_pose_node', given, parameters, topics)


def _node(
    name: str, given: Given, types: Mapping[str, type], topics: Sequence[tuple[str, str]] = ()
) -> Node:
    chosen = {
        parameter: ParameterValue(TextSubstitution(text=given[parameter]), value_type=kind)
        for parameter, kind in {**types, 'use_sim_time': bool, 'autostart': bool}.items()
        if given[parameter]
    }
    return Node(
        package='vfoa_ros',
        executable=name,
        # With both a name and a namespace, even an empty one, launch_ros addresses `chosen` to
        # this node. Otherwise it writes `/**`, and loses to the node's own section in params_file.
        name=name,
        namespace=given['namespace'],
        parameters=[*_files(given['params_file']), chosen],
        remappings=list(topics),
        ros_arguments=['--log-level', given['log_level']],
        output='screen',
    )


def _files(name: str) -> list[Path]:
    """Launch would only warn about a missing file, and run with other settings."""
    if not name:
        return []
    if not (path := Path(name).expanduser()).is_file():
        raise FileNotFoundError(f'params_file: there is no file {path}')
    return [path]
