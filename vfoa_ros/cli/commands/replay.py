"""`vfoa replay`: play a recording to running nodes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import click

from vfoa_ros.cli import options
from vfoa_ros.cli.loading import load
from vfoa_ros.cli.output import warn
from vfoa_ros.cli.parallel import progress
from vfoa_ros.errors import VfoaError

_PATIENCE = 10.0  # Seconds to wait for a subscriber.
_LEAD = 1.0  # Seconds for it to find us in turn, and to take in the clock.

# Topics that a bag may hold, but which the live graph makes anew.
_NOT_REPLAYED = ('/clock', '/rosout', '/parameter_events', '/humans/interactions/gazing')
_ANSWERS = ('vfoa_ros/msg/FocusArray', 'vfoa_ros/msg/FocusEvent')
_SENSOR_TYPES = ('/HeadPoseArray', '/PoseStamped', '/IdsList', 'Image')


class _Programme(NamedTuple):
    """The type of each topic, and a way to go through the messages from the start."""

    topics: dict[str, str]
    messages: Callable[[], Iterable[tuple[str, int, bytes]]]
    length: int


@click.command('replay')
@options.one_input
@options.scene
@click.option(
    '--rate',
    type=click.FloatRange(0.01, 1000),
    default=1.0,
    callback=options.not_nan,
    help='Times as fast as recorded.',
)
@click.option('--loop', is_flag=True, help='Start again at the end, until Ctrl-C.')
@click.option('--namespace', default='', help='For all topics but /clock, TF and ROS4HRI.')
def command(
    input_path: Path, scene_path: Path | None, rate: float, loop: bool, namespace: str
) -> None:
    """Play a CSV file or a bag into a running ROS graph, with /clock.

    A CSV file goes to head_poses, in the scene's frame. A bag keeps its own topics.
    """
    from vfoa_ros.sources.bags.paths import is_bag

    try:
        from vfoa_ros.nodes.replay import player
    except ImportError as error:
        raise VfoaError(f'replay needs ROS 2: source its setup file first ({error})') from None
    opened = _bag(input_path) if is_bag(input_path) else _table(input_path, scene_path)
    with opened as programme, player(programme.topics, namespace) as playing:
        sensors = [name for name, kind in programme.topics.items() if kind.endswith(_SENSOR_TYPES)]
        if sensors and not playing.await_listener(sensors, _PATIENCE):
            warn(f'nobody subscribes to {" or ".join(sensors)}; playing all the same')
        playing.play(progress(programme.messages(), 'Playing', programme.length), rate, _LEAD)
        while loop:
            playing.play(programme.messages(), rate, lead=0.1)
        playing.flush()


@contextmanager
def _bag(path: Path) -> Iterator[_Programme]:
    from vfoa_ros.nodes.replay import installed_type
    from vfoa_ros.sources.bags.bag import Bag

    with Bag(path) as bag:
        topics = {}
        for topic, kind in bag.topics.items():
            if not installed_type(kind):
                warn(f'leaving out {topic}: its type {kind} is not installed')
            elif topic not in _NOT_REPLAYED and kind not in _ANSWERS:
                topics[topic] = kind
        if not topics:
            raise VfoaError(f'{path}: the bag has nothing to play')
        yield _Programme(topics, lambda: bag.raw(topics), bag.count(topics))


@contextmanager
def _table(path: Path, scene_path: Path | None) -> Iterator[_Programme]:
    from vfoa_ros.model.settings import Settings
    from vfoa_ros.sources.bags.types import HEAD_POSES
    from vfoa_ros.sources.bags.writing import recording_messages
    from vfoa_ros.sources.config.scene_file import read_scene

    scene = read_scene(scene_path)
    recording = load(path, scene, Settings(), labels=False)

    def messages() -> Iterator[tuple[str, int, bytes]]:
        # Poses that name no frame are taken to be in the decoding frame, as a file's are.
        for topic, kind, time, data in recording_messages(recording, scene.frame or ''):
            if kind == HEAD_POSES:
                yield topic, time, data

    yield _Programme({'/head_poses': HEAD_POSES}, messages, len(recording.stamps))
