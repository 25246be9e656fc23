"""Focus of attention from any camera. Start the camera's driver yourself."""

from vfoa_ros.nodes.launching import argument, head_pose_node, launch_description, vfoa_node


def nodes(given):
    return [
        vfoa_node(given, 'head_poses'),
        head_pose_node(given, given['image'], given['camera_info'], fov=float, estimator=str),
    ]


def generate_launch_description():
    arguments = [
        argument('image', 'The topic of raw or compressed images.', '/image_raw'),
        argument('camera_info', "The calibration's topic. Empty: camera_info beside the images."),
        argument('fov', 'The horizontal field of view in degrees, for an uncalibrated camera.'),
        argument('estimator', 'The head pose estimator. Empty: the best that loads.'),
    ]
    return launch_description(arguments, nodes)
