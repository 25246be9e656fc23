"""Arguments and options that several commands share, as decorators."""

from __future__ import annotations

import math
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import click

Command = TypeVar('Command', bound=Callable[..., None])

_INPUT = click.Path(exists=True, path_type=Path)
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


class _PresetName(click.types.StringParamType):
    """Lists the presets in a command's help, without importing the model before that."""

    def get_metavar(self, param: click.Parameter, ctx: click.Context | None = None) -> str:
        from vfoa_ros.model.settings import PRESETS

        return f'[{"|".join(PRESETS)}]'


inputs = click.argument('inputs', metavar='INPUT...', nargs=-1, required=True, type=_INPUT)
one_input = click.argument('input_path', metavar='INPUT', type=_INPUT)
scene = click.option(
    '--scene',
    'scene_path',
    type=_FILE,
    help='The targets, as YAML. Without it: the other people, and the robot at the camera.',
)
preset = click.option(
    '--preset',
    'preset_name',
    type=_PresetName(),
    help="The model. Without it: the one that --params names, else 'default'.",
)
presets = click.option(
    '--preset',
    'preset_names',
    type=_PresetName(),
    multiple=True,
    help='A model; repeat it to compare several.',
)
params = click.option(
    '--params',
    'params_path',
    type=_FILE,
    help="Settings that differ from the preset's, as a ROS parameter file or plain YAML.",
)
topics = click.option(
    '--topic',
    'topics',
    metavar='TOPIC',
    multiple=True,
    help='The topic to read from a bag that has several; repeat it for PoseStamped topics.',
)


def output(help_text: str, *, required: bool = False) -> Callable[[Command], Command]:
    """Declare `-o`, which each command describes in its own words."""
    return click.option(
        '-o',
        '--output',
        type=click.Path(path_type=Path),
        required=required,
        help=help_text,
    )


def not_nan(context: click.Context, option: click.Parameter, value: float | None) -> float | None:
    """Refuse the one number that passes every range."""
    if value is not None and math.isnan(value):
        raise click.BadParameter('it must be a number.')
    return value
