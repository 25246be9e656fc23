"""`vfoa headpose`: a recording out of a video, a bag of images or a folder of photos."""

import math
from pathlib import Path

import click

from vfoa_ros.cli import options
from vfoa_ros.cli.output import check_outputs, new_output, warn
from vfoa_ros.cli.progress import progress
from vfoa_ros.sources.bags.paths import is_bag
from vfoa_ros.sources.csv.writing import write_recording
from vfoa_ros.vision.io.footage import Footage, is_photo, photos, video
from vfoa_ros.vision.pose.camera import FOV_RANGE, USUAL_FOV
from vfoa_ros.vision.pose.estimators import ESTIMATORS, load_estimator
from vfoa_ros.vision.tracking.recorder import record


@click.command('headpose')
@options.one_input
@click.option(
    '--estimator',
    type=click.Choice(ESTIMATORS),
    default='default',
    help='By default: mesh if it loads, else no-mesh.',
)
@click.option(
    '--weights',
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="The estimator's weights, from `vfoa train`. Without it: those that ship.",
)
@click.option(
    '--fov',
    type=click.FloatRange(*FOV_RANGE),
    metavar='DEGREES',
    help=f"The horizontal field of view. Without it: a bag's camera_info, else {USUAL_FOV:g}.",
)
@click.option('--topic', help='The image topic, for a bag that has several.')
@options.output('The recording. Without it, standard output.')
def command(
    input_path: Path,
    estimator: str,
    weights: Path | None,
    fov: float | None,
    topic: str | None,
    output: Path | None,
) -> None:
    """Find head poses and gazes in a video, a bag of images or a folder of photos.

    Writes a recording for `vfoa decode`. The camera is at the origin and looks along +x, so a face
    turned to it has a pan near 180.
    """
    if fov and math.isnan(fov):
        raise click.BadParameter('it is not a number.', param_hint='--fov')
    check_outputs([output], [input_path, weights])
    with new_output(output) as draft:
        images, length = _open(input_path, topic)
        loaded = load_estimator(estimator, weights)
        recording, files = record(progress(images, 'Finding heads', length), loaded, fov)
        write_recording(draft, recording, {'file': files}, gaze=True)
    with_face, count = len(set(recording.step.tolist())), len(recording.stamps)
    if length and count < 0.9 * length:  # Some formats only estimate their length.
        cut = f'only {count} of the {length} images can be read: is it cut off?'
        warn(f'{input_path}: {cut}')
    click.echo(f'Faces in {with_face} of {count} images. Estimator: {loaded}', err=True)


def _open(path: Path, topic: str | None) -> Footage:
    if is_bag(path):
        from vfoa_ros.vision.io.image_bag import image_bag  # rosbags is optional.

        return image_bag(path, topic)
    if topic:
        raise click.UsageError(f'--topic is for bags, and {path} is not one.')
    return photos(path) if path.is_dir() or is_photo(path) else video(path)
