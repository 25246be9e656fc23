"""Focus of attention for Nao. Start the robot's driver, naoqi_driver, yourself."""

from pathlib import Path

from ament_index_python.packages import get_package_share_directory
from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, GroupAction, OpaqueFunction
from launch_ros.actions import Node, SetParameter

ARGUMENTS = (
    DeclareLaunchArgument(
        'source',
        default_value='camera',
        choices=['camera', 'head_poses', 'ros4hri'],
        description="Where head poses come from: Nao's camera, your tracker, or ROS4HRI faces.",
    ),
    DeclareLaunchArgument(
        'camera',
        default_value='/camera/front',
        description="Where the driver publishes the top camera's image_raw and camera_info.",
    ),
    DeclareLaunchArgument(
        'scene', default_value='', description="A scene file, which replaces Nao's entirely."
    ),
    DeclareLaunchArgument(
        'preset', default_value='', description="The model. Empty: params_file's, else default."
    ),
    DeclareLaunchArgument(
        'params_file', default_value='', description='ROS parameters, as `vfoa tune` writes them.'
    ),
    DeclareLaunchArgument('namespace', default_value='', description='For the nodes and topics.'),
    DeclareLaunchArgument(
        'use_sim_time', default_value='false', description='Follow /clock, as when a bag plays.'
    ),
    DeclareLaunchArgument('log_level', default_value='info', description='For the nodes.'),
)


def nodes(context):
    given = context.launch_configurations
    files = [existing(given['params_file'])] if given['params_file'] else []
    chosen = {name: given[name] for name in ('scene', 'preset') if given[name]}
    chosen['source'] = 'head_poses' if given['source'] == 'camera' else given['source']

    def node(name, **details):
        return Node(
            package='vfoa_ros',
            executable=name,
            name=name,
            namespace=given['namespace'] or None,
            ros_arguments=['--log-level', given['log_level']],
            output='screen',
            **details,
        )

    actions = [node('vfoa_node', parameters=[*files, chosen])]
    if given['source'] == 'camera':
        topics = [
            ('image', f'{given["camera"]}/image_raw'),
            ('camera_info', f'{given["camera"]}/camera_info'),
        ]
        actions.append(node('head_pose_node', parameters=files, remappings=topics))
    # The weakest of the three: params_file overrides these, and the arguments override both.
    defaults = [
        SetParameter('scene', f'{get_package_share_directory("vfoa_ros")}/config/nao.yaml'),
        SetParameter('use_sim_time', given['use_sim_time']),
    ]
    return [GroupAction([*defaults, *actions])]


def existing(name):
    """Launch would only warn about a missing file, and run with other settings."""
    path = Path(name).expanduser()
    if not path.is_file():
        raise FileNotFoundError(f'params_file: there is no file {path}')
    return path


def generate_launch_description():
    return LaunchDescription([*ARGUMENTS, OpaqueFunction(function=nodes)])
