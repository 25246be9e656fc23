"""The HTML report: one file, with no script and nothing fetched."""

from collections.abc import Sequence
from importlib import resources

import jinja2

from vfoa_ros.analysis.drawing.palette import GREY, colour
from vfoa_ros.analysis.report import tables
from vfoa_ros.analysis.report.timeline import HEIGHT
from vfoa_ros.analysis.scores.evaluation import Evaluation, scores_of
from vfoa_ros.model.data.scene import UNFOCUSED


def page(evaluations: Sequence[Evaluation], offline: bool) -> str:
    """Return the report on these recordings."""
    scores = scores_of(evaluations)
    overall = tables.overall_scores(scores)
    states = next(iter(overall.values()))
    by_frames = sorted(zip(-states.confusion.sum(axis=1), states.names, strict=True))
    names = [name for _, name in by_frames if name != UNFOCUSED]
    colours = {**{name: colour(number) for number, name in enumerate(names)}, UNFOCUSED: GREY}
    source = resources.files(__package__).joinpath('page.html').read_text(encoding='utf-8')
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    return environment.from_string(source).render(
        evaluations=evaluations,
        offline=offline,
        tables=tables.tables(scores),
        confusions=[tables.confusion(model, score) for model, score in overall.items()],
        colours={name: f'#{bytes(rgb).hex()}' for name, rgb in colours.items()},
        height=HEIGHT,
    )
