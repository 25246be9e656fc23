"""Any input file or folder, with a scene, as a recording that the model can decode."""

import warnings
from collections.abc import Callable, Sequence
from pathlib import Path

from vfoa_ros.errors import VfoaError
from vfoa_ros.model.data.recording import Recording
from vfoa_ros.model.data.scene import Scene
from vfoa_ros.model.settings.inputs import InputSettings
from vfoa_ros.sources.bags.paths import is_bag
from vfoa_ros.sources.csv.reading import read_recording


def load_recording(
    path: Path,
    scene: Scene,
    settings: InputSettings,
    topics: Sequence[str] = (),
    warn: Callable[[str], None] = warnings.warn,
    *,
    labels: bool = True,
) -> Recording:
    """Read a CSV file or a bag, and tell ``warn`` what had to be left out.

    With ``labels``, those of a CSV file must name a target, a person or ``unfocused``.
    """
    path = Path(path)
    if is_bag(path):
        from vfoa_ros.sources.bags.reading import read_bag  # rosbags is optional.

        return read_bag(path, scene, settings, topics, warn, labels=labels)
    if path.is_dir():
        raise VfoaError(f'{path}: this folder is no bag; to read CSV files in it, name them')
    if path.suffix == '.bag':
        raise VfoaError(f'{path}: this is a ROS 1 bag; convert it with rosbags-convert')
    return read_recording(path, scene, warn, labels=labels)
