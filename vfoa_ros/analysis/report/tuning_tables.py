"""A cross-validation laid out as tables of text, and as plain data."""

from collections.abc import Sequence

from vfoa_ros.analysis.report.tables import Table, score_data, side_by_side
from vfoa_ros.analysis.scores.score import Score
from vfoa_ros.analysis.tuning.tuner import Fold, overall


def tables(folds: Sequence[Fold]) -> list[Table]:
    """Return each fold's FRR, and all the pooled scores."""
    scores = dict(zip(('untuned', 'tuned'), overall(folds), strict=True))
    rows = [[', '.join(f.people), f'{f.before.frr:.1f}', f'{f.after.frr:.1f}'] for f in folds]
    return [
        Table('Frames right (FRR) by fold, %', ['People left out', *scores], rows),
        side_by_side('Cross-validated, on all people', scores),
    ]


def as_data(folds: Sequence[Fold]) -> dict[str, object]:
    """Return the pooled scores and each fold's, for JSON."""
    each = [{'people': fold.people, **_data(fold.before, fold.after)} for fold in folds]
    return {**_data(*overall(folds)), 'folds': each}


def _data(before: Score, after: Score) -> dict[str, object]:
    return {'cross_validated': score_data(after), 'untuned': score_data(before)}
