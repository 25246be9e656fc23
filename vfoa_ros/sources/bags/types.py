"""The message types that bags are read and written with, which needs no ROS."""

from collections import ChainMap
from functools import cache
from importlib.resources import files

from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from vfoa_ros.sources.messages.inputs import DEFINITIONS

FOCUS = 'vfoa_ros/msg/FocusArray'
POSE = 'geometry_msgs/msg/PoseStamped'

LABELS_TOPIC = 'focus_labels'
"""The true focus, in a labelled bag: a FocusArray for each HeadPoseArray."""


@cache
def typestore() -> Typestore:
    """Know ROS's own types, ours and ROS4HRI's, since many bags hold no definitions."""
    store = get_typestore(Stores.ROS2_HUMBLE)
    definitions = dict(DEFINITIONS)
    for file in files('vfoa_ros.definitions').iterdir():
        if file.name.endswith('.msg'):
            name = f'vfoa_ros/msg/{file.name.removesuffix(".msg")}'
            definitions[name] = file.read_text(encoding='utf-8')
    parsed = (get_types_from_msg(text, name) for name, text in definitions.items())
    store.register(dict(ChainMap(*parsed)))
    return store
