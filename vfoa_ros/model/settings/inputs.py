"""Settings for how messages become observations."""

from dataclasses import dataclass

from vfoa_ros.model.settings.declaration import setting

_AXES = ('x', '-x', 'y', '-y', 'z', '-z')


@dataclass(frozen=True)
class InputSettings:
    """Settings for how messages become observations."""

    robot_frame: str = setting(
        '',
        "The TF frame at whose origin the robot is, when no scene places it. Empty: the input's"
        ' frame, unless that is map, odom or world.',
    )
    pose_axes: str = setting(
        'x',
        'PoseStamped topics: the axis of the pose that points out of the face.',
        choices=_AXES,
    )
    transform_wait: float = setting(
        0.4,
        'The longest that a pose is held for a late transform.',
        unit='s',
        low=0.0,
        high=5.0,
        advanced=True,
    )
    rename_distance: float = setting(
        0.5,
        'ROS4HRI: a new face this near to one that was just lost is the same person.',
        unit='m',
        low=0.0,
        high=5.0,
        advanced=True,
    )
    rename_time: float = setting(
        3.0,
        'ROS4HRI: how long a lost face can come back under a new id.',
        unit='s',
        low=0.0,
        high=60.0,
        advanced=True,
    )
