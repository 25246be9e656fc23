"""Loading an input for a command, with what was left out said on standard error."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from vfoa_ros.cli.output import warn
from vfoa_ros.errors import VfoaError

if TYPE_CHECKING:
    from vfoa_ros.model.data.recording import Recording
    from vfoa_ros.model.data.scene import Scene
    from vfoa_ros.model.settings import Settings


def load(
    path: Path, scene: Scene, settings: Settings, topics: Sequence[str] = (), *, labels: bool = True
) -> Recording:
    """Read a CSV file or a bag. With `labels`, a misspelt one is refused."""
    from vfoa_ros.sources.loading import load_recording

    return load_recording(path, scene, settings, topics, warn, labels=labels)


def load_labelled(path: Path, scene: Scene, settings: Settings, topics: Sequence[str]) -> Recording:
    """Load a recording that has something to score against."""
    recording = load(path, scene, settings, topics)
    if recording.label is None or (recording.label < 0).all():
        raise VfoaError(f"{path}: there are no labels: a 'label' column says what is looked at")
    return recording
