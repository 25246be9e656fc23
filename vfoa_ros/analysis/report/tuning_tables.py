"""A cross-validation laid out as tables of text, and as plain data."""

from collections.abc import Sequence

from vfoa_ros.analysis.report.tables import Table, score_data, side_by_side
from vfoa_ros.analysis.tuning import Fold, overall


def tables(folds: Sequence[Fold]) -> list[Table]:
    """Give each fold's FRR, and all the pooled scores."""
    everybody = overall(folds)
    rows = [
        [', '.join(people), f'{before.frr:.1f}', f'{after.frr:.1f}']
        for people, before, after in folds
    ]
    scores = {'untuned': everybody.before, 'tuned': everybody.after}
    return [
        Table('Frames right (FRR) by fold, %', ['People left out', *scores], rows),
        side_by_side('Cross-validated, on all people', scores),
    ]


def as_data(folds: Sequence[Fold]) -> dict[str, object]:
    """Give the pooled scores and each fold's, for JSON."""
    return {**_data(overall(folds)), 'folds': [_data(fold) for fold in folds]}


def _data(fold: Fold) -> dict[str, object]:
    before, after = score_data(fold.before), score_data(fold.after)
    return {'people': fold.people, 'untuned': before, 'cross_validated': after}
