"""Arguments and options that several commands share, as decorators."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import click

from vfoa_ros.model.settings import PRESETS

Command = TypeVar('Command', bound=Callable[..., None])

_INPUT = click.Path(exists=True, path_type=Path)
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_PRESETS = f'[{"|".join(PRESETS)}]'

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
    metavar=_PRESETS,
    help="The model. Without it: the one that --params names, else 'default'.",
)
presets = click.option(
    '--preset',
    'preset_names',
    metavar=_PRESETS,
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
    """Declare ``-o``, which each command describes in its own words."""
    return click.option(
        '-o',
        '--output',
        type=click.Path(path_type=Path),
        required=required,
        help=help_text,
    )


def not_nan(context: click.Context, option: click.Parameter, value: float | None) -> float | None:
    """Refuse NaN, which click's ranges let through."""
    if value is not None and math.isnan(value):
        raise click.BadParameter('it must be a number.')
    return value
