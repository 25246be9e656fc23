"""``vfoa decode``: who looks at what, for each head pose of a recording."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import click

from vfoa_ros.analysis.scores.summary import event_table, events_of, summary_table
from vfoa_ros.cli import options
from vfoa_ros.cli.output import new_output, result_paths
from vfoa_ros.cli.parallel import spread
from vfoa_ros.cli.setup import Setup, set_up
from vfoa_ros.model.data.decoded import Decoded
from vfoa_ros.model.data.recording import Recording
from vfoa_ros.model.decoding import decode
from vfoa_ros.model.settings import Settings
from vfoa_ros.sources.csv.writing import Column, named, seconds, write_table

_STDOUT = '-'


class _Results(NamedTuple):
    """Where one input's results go."""

    focus: Path | None
    events: Path | None
    summary: Path | None


@click.command('decode')
@options.inputs
@options.scene
@options.preset
@options.params
@options.topics
@click.option('--offline', is_flag=True, help='Use later poses too, which a live robot cannot.')
@click.option(
    '-o',
    '--output',
    type=click.Path(),
    help='The result. With several inputs, a folder. Without it, standard output.',
)
@click.option('--events', type=click.Path(), help='Also write the events here.')
@click.option(
    '--summary',
    type=click.Path(),
    help='Also write who looked at what for how long; - is standard output.',
)
def command(
    inputs: tuple[Path, ...],
    scene_path: Path | None,
    preset_name: str | None,
    params_path: Path | None,
    topics: tuple[str, ...],
    offline: bool,
    output: str | None,
    events: str | None,
    summary: str | None,
) -> None:
    """Find the focus in CSV files or bags.

    Writes time,person,target,probability: a row for each head pose, in the input's order.
    """
    results = _results(inputs, output, events, summary)
    setup = set_up(inputs, chain(*results), scene_path, preset_name, params_path, topics)
    with ExitStack() as outputs:  # If any input is bad, nothing is written.
        drafts = {
            source: _Results(*(path and outputs.enter_context(new_output(path)) for path in paths))
            for source, paths in zip(inputs, results, strict=True)
        }
        spread(partial(_run, setup, offline, drafts), inputs, 'Decoding')


def _results(
    inputs: Sequence[Path], output: str | None, events: str | None, summary: str | None
) -> list[_Results]:
    if output is None and _STDOUT not in (events, summary):
        output = _STDOUT
    if len(inputs) > 1 and _STDOUT in (output, events, summary):
        raise click.UsageError('With several inputs the results go to a folder: give it with -o.')
    columns = [
        result_paths(inputs, path, suffix) if path is not None else [None] * len(inputs)
        for path, suffix in ((output, '.csv'), (events, '.events.csv'), (summary, '.summary.csv'))
    ]
    return [_Results(*paths) for paths in zip(*columns, strict=True)]


def _run(setup: Setup, offline: bool, drafts: Mapping[Path, _Results], source: Path) -> None:
    recording, paths = setup.load(source), drafts[source]
    decoded = decode(recording, setup.settings, offline)
    if paths.focus:
        _write_focus(paths.focus, recording, decoded)
    if paths.events or paths.summary:
        _write_looks(paths, recording, decoded, setup.settings)


def _write_focus(path: Path, recording: Recording, decoded: Decoded) -> None:
    columns: dict[str, Column] = {
        'time': seconds(recording.time),
        'person': named(recording.person, recording.people),
        'target': named(decoded.target, decoded.states),
        'probability': decoded.probability,
    }
    write_table(path, columns, {'probability': 4})


def _write_looks(
    paths: _Results, recording: Recording, decoded: Decoded, settings: Settings
) -> None:
    events = events_of(recording, decoded, settings)
    if paths.events:
        table = event_table(events)
        write_table(paths.events, {**table, 'time': seconds(table['time'])}, {'duration': 3})
    if paths.summary:
        decimals = {'seconds': 2, 'share': 3, 'longest': 2}
        write_table(paths.summary, summary_table(recording, decoded, events), decimals)
