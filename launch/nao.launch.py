"""Focus of attention for Nao. Start the robot's driver, naoqi_driver, yourself."""

from ament_index_python.packages import get_package_share_directory

from vfoa_ros.nodes.launching import argument, head_pose_node, launch_description, vfoa_node


def nodes(given):
    if given['source'] != 'camera':
        return [vfoa_node(given, given['source'])]
    return [vfoa_node(given, 'head_poses'), head_pose_node(given, f'{given["camera"]}/image_raw')]


def generate_launch_description():
    arguments = [
        argument(
            'source',
            "Where head poses come from: Nao's camera, your tracker, or ROS4HRI faces.",
            'camera',
            choices=['camera', 'head_poses', 'ros4hri'],
        ),
        argument(
            'camera',
            "Where the driver publishes the top camera's image_raw and camera_info.",
            '/camera/front',
        ),
    ]
    scene = f'{get_package_share_directory("vfoa_ros")}/config/nao.yaml'
    return launch_description(arguments, nodes, scene=scene)
