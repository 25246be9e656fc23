"""``vfoa render``: a recording as a video of the room from above."""

import math
from pathlib import Path

import click

from vfoa_ros.analysis.drawing import video
from vfoa_ros.cli import options
from vfoa_ros.cli.output import new_output
from vfoa_ros.cli.progress import progress
from vfoa_ros.cli.setup import set_up
from vfoa_ros.errors import VfoaError

_SIDE = click.IntRange(160, 4096)


@click.command('render')
@options.one_input
@options.scene
@options.preset
@options.params
@options.topics
@options.output('A video (.mp4 or .avi), or one picture (.png) at --start.', required=True)
@click.option(
    '--start',
    type=click.FloatRange(min=0),
    default=0.0,
    callback=options.not_nan,
    help='Seconds after the start of the recording.',
)
@click.option(
    '--duration',
    type=click.FloatRange(min=0),
    default=math.inf,
    callback=options.not_nan,
    help='Seconds to draw. Without it: to the end.',
)
@click.option('--fps', type=click.IntRange(1, 60), default=10, show_default=True)
@click.option(
    '--size',
    type=(_SIDE, _SIDE),
    default=(800, 600),
    show_default=True,
    metavar='WIDTH HEIGHT',
)
def command(
    input_path: Path,
    scene_path: Path | None,
    preset_name: str | None,
    params_path: Path | None,
    topics: tuple[str, ...],
    output: Path,
    start: float,
    duration: float,
    fps: int,
    size: tuple[int, int],
) -> None:
    """Draw a recording from above, with everybody's focus, as the node's image shows it."""
    setup = set_up([input_path], [output], scene_path, preset_name, params_path, topics)
    still = output.suffix.lower() == '.png'
    if not still and output.suffix.lower() not in video.CODECS:
        raise VfoaError(f'{output}: the name must end in {", ".join(video.CODECS)} or .png')
    recording = setup.load(input_path)
    steps = video.schedule(recording, fps, start, 0.0 if still else duration)
    pictures = video.pictures(recording, setup.settings, steps, size)
    with new_output(output) as draft:
        if still:
            video.write_png(draft, next(pictures))
        else:
            video.write_video(draft, progress(pictures, 'Drawing', len(steps)), fps, size)
