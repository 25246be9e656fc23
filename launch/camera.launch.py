"""Focus of attention from any camera. Start the camera's driver yourself."""

from pathlib import Path

from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, GroupAction, OpaqueFunction
from launch_ros.actions import Node, SetParameter

ARGUMENTS = {
    'image': ('/image_raw', 'The topic of raw or compressed images.'),
    'camera_info': ('', "The calibration's topic. Empty: camera_info beside the images."),
    'fov': ('', 'The horizontal field of view in degrees, for a camera with no calibration.'),
    'estimator': ('', 'The head pose estimator. Empty: the best that loads.'),
    'scene': ('', 'A scene file. Empty: the other people, and the robot at the camera.'),
    'preset': ('', "The model. Empty: params_file's, else default."),
    'params_file': ('', 'ROS parameters for both nodes.'),
    'namespace': ('', 'For the nodes and topics.'),
    'use_sim_time': ('false', 'Follow /clock, as when a bag plays.'),
    'log_level': ('info', 'For the nodes.'),
}


def nodes(context):
    given = context.launch_configurations
    # Launch would only warn about a missing file, so resolve it strictly.
    files = [Path(name).expanduser().resolve(True) for name in [given['params_file']] if name]
    beside = given['image'].removesuffix('/compressed').split('/')[:-1]
    topics = [
        ('image', given['image']),
        ('camera_info', given['camera_info'] or '/'.join([*beside, 'camera_info'])),
    ]

    def node(name, types, fixed=(), remappings=None):
        chosen = {key: kind(given[key]) for key, kind in types.items() if given[key]}
        return Node(
            package='vfoa_ros',
            executable=name,
            namespace=given['namespace'] or None,
            parameters=[*files, {**chosen, **dict(fixed)}],
            remappings=remappings,
            ros_arguments=['--log-level', given['log_level']],
            output='screen',
        )

    both = [
        node('head_pose_node', {'fov': float, 'estimator': str}, remappings=topics),
        node('vfoa_node', {'scene': str, 'preset': str}, fixed={'source': 'head_poses'}),
    ]
    return [GroupAction([SetParameter('use_sim_time', given['use_sim_time']), *both])]


def generate_launch_description():
    arguments = [
        DeclareLaunchArgument(name, default_value=default, description=description)
        for name, (default, description) in ARGUMENTS.items()
    ]
    return LaunchDescription([*arguments, OpaqueFunction(function=nodes)])
