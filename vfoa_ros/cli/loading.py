"""Loading an input for a command, with what was left out said on standard error."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from vfoa_ros.model.recording import Recording
    from vfoa_ros.model.scene import Scene
    from vfoa_ros.model.settings import Settings


def load(
    path: Path, scene: Scene, settings: Settings, topics: Sequence[str] = (), *, labels: bool = True
) -> Recording:
    """Read a CSV file or a bag. With `labels`, a misspelt one is refused."""
    from vfoa_ros.sources.loading import load_recording

    return load_recording(path, scene, settings, topics, _warn, labels=labels)


def _warn(text: str) -> None:
    click.echo(f'Warning: {text}', err=True)
