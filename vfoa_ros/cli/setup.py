"""What every command that decodes does first: check the outputs, and read scene and settings."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from vfoa_ros.cli.output import check_outputs, warn
from vfoa_ros.errors import VfoaError
from vfoa_ros.model.data.recording import Recording
from vfoa_ros.model.data.scene import Scene
from vfoa_ros.model.settings import Settings
from vfoa_ros.sources.config.params_file import read_params
from vfoa_ros.sources.config.scene_file import read_scene
from vfoa_ros.sources.loading import load_recording


@dataclass(frozen=True)
class Setup:
    """The scene, the settings and the bag topics that a command's options chose."""

    scene: Scene
    settings: Settings
    topics: Sequence[str]

    def load(self, path: Path) -> Recording:
        """Read an input without its labels, and warn of what had to be left out."""
        return load_recording(path, self.scene, self.settings, self.topics, warn, labels=False)

    def load_labelled(self, path: Path) -> Recording:
        """Read an input that has labels to score against."""
        recording = load_recording(path, self.scene, self.settings, self.topics, warn)
        if recording.label is None or (recording.label < 0).all():
            raise VfoaError(f"{path}: there are no labels: a 'label' column says what is looked at")
        return recording


def set_up(
    inputs: Iterable[Path],
    outputs: Iterable[Path | None],
    scene_path: Path | None,
    preset_name: str | None = None,
    params_path: Path | None = None,
    topics: Sequence[str] = (),
) -> Setup:
    """Refuse outputs that would replace an input, and read the files that the options name."""
    parameters = read_params(params_path, preset_name, warn)
    scene_path = scene_path or parameters.scene_path
    check_outputs(outputs, [*inputs, scene_path, params_path])
    return Setup(read_scene(scene_path), parameters.settings, topics)
