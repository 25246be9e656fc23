"""`vfoa evaluate`: scores against the labels."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from vfoa_ros.cli import options
from vfoa_ros.cli.loading import load_labelled
from vfoa_ros.cli.output import check_outputs, new_output
from vfoa_ros.cli.parallel import spread

if TYPE_CHECKING:
    from vfoa_ros.analysis.scores.evaluation import Evaluation
    from vfoa_ros.model.settings import Settings


@click.command('evaluate')
@options.inputs
@options.scene
@options.presets
@options.params
@options.topics
@click.option('--offline', is_flag=True, help='Decode with hindsight, as `decode --offline` does.')
@click.option('--json', 'as_json', is_flag=True, help='Print JSON in place of tables.')
@click.option(
    '--report',
    type=click.Path(dir_okay=False, path_type=Path),
    help='Also write one HTML page, with a timeline for each person.',
)
def command(
    inputs: tuple[Path, ...],
    scene_path: Path | None,
    preset_names: tuple[str, ...],
    params_path: Path | None,
    topics: tuple[str, ...],
    offline: bool,
    as_json: bool,
    report: Path | None,
) -> None:
    """Score models against the labels of recordings.

    With one --preset, --params changes that preset. With several, the file's model is scored
    beside them.
    """
    from vfoa_ros.analysis.report import tables
    from vfoa_ros.analysis.scores.evaluation import evaluate, scores_of
    from vfoa_ros.sources.config.params_file import named_scene
    from vfoa_ros.sources.config.scene_file import read_scene

    scene_path = scene_path or named_scene(params_path)
    check_outputs([report], [*inputs, scene_path, params_path])
    scene, models = read_scene(scene_path), _models(preset_names, params_path)

    def work(path: Path) -> Evaluation:
        recording = load_labelled(path, scene, list(models.values())[-1], topics)
        return evaluate(str(path), recording, models, offline, draw=report is not None)

    evaluations = spread(work, inputs, 'Scoring')
    if report:
        from vfoa_ros.analysis.report.page import page

        with new_output(report) as draft:
            draft.write_text(page(evaluations, offline), encoding='utf-8', errors='replace')
    scores = scores_of(evaluations)
    if as_json:
        click.echo(json.dumps(tables.as_data(scores), indent=2))
    else:
        from vfoa_ros.analysis.report.terminal import print_tables

        overall = tables.overall_scores(scores)
        confusions = (tables.confusion(model, score) for model, score in overall.items())
        print_tables([*tables.tables(scores), *confusions])


def _models(preset_names: tuple[str, ...], params_path: Path | None) -> dict[str, Settings]:
    """Name the settings to score. Those of a file come last."""
    from vfoa_ros.sources.config.params_file import read_settings

    if len(preset_names) == 1:
        return {preset_names[0]: read_settings(preset_names[0], params_path)}
    models = {name: read_settings(name, None) for name in preset_names}
    if params_path:
        models[params_path.name] = read_settings(None, params_path)
    return models or {'default': read_settings(None, None)}
