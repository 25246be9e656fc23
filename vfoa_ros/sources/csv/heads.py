"""The columns of a CSV file that describe heads, checked and gathered into records."""

from collections.abc import Callable

import numpy as np

from vfoa_ros.model.data.arrays import Bools, Floats
from vfoa_ros.model.data.heads import Heads, new_heads
from vfoa_ros.model.geometry.angles import angle_between
from vfoa_ros.sources.csv.table import CsvTable
from vfoa_ros.sources.csv.units import check_degrees
from vfoa_ros.sources.tf.transform import FARTHEST

POSITION = ('x', 'y', 'z')
POSE = ('pan', 'tilt')
GAZE = ('gaze_pan', 'gaze_tilt')
COLUMNS = (*POSITION, *POSE, 'confidence', *GAZE, 'gaze_confidence')


def read_heads(table: CsvTable) -> Heads:
    """Return a head for each row of a table in which every row has a pose."""
    heads = new_heads(
        len(table.lines),
        position=_positions(table),
        pose=_directions(table, *POSE),
        confidence=_confidences(table, 'confidence'),
    )
    if GAZE[0] in table.numbers:
        read = ~empty(table, *GAZE)
        heads['gaze'][read] = _directions(table, *GAZE, rows=read)[read]
        heads['gaze_confidence'] = read * _confidences(table, 'gaze_confidence')
    return heads


def empty(table: CsvTable, pan: str, tilt: str) -> Bools:
    """Mark the rows that have neither of two angles."""
    neither: Bools = np.isnan(table.numbers[pan]) & np.isnan(table.numbers[tilt])
    return neither


def check_gaze(table: CsvTable, heads: Heads, warn: Callable[[str], None]) -> None:
    """Refuse a gaze that looks like radians, and warn of one that looks relative to the head."""
    read = heads[heads['gaze_confidence'] > 0]
    if not len(read):
        return
    if np.ptp(read['gaze'], axis=0).any():  # A gaze that is stuck says nothing of its unit.
        check_degrees(table, read['gaze'], *GAZE)
    if (angle_between(read['gaze'].T, read['pose'].T) > 90).mean() > 0.75:
        warn(
            f'{table.path}: the gaze is mostly over 90 degrees from where the face points; '
            'gaze_pan and gaze_tilt are measured as pan and tilt are, and not relative to the head'
        )


def _positions(table: CsvTable) -> Floats | float:
    if POSITION[0] not in table.numbers:
        return 0.0
    columns = [table.finite(name) for name in POSITION]
    for name, values in zip(POSITION, columns, strict=True):
        table.refuse(np.abs(values) > FARTHEST, f'{name} is more than {FARTHEST:g} m')
    return np.column_stack(columns)


def _directions(table: CsvTable, pan: str, tilt: str, rows: Bools | bool = True) -> Floats:
    pans, tilts = table.finite(pan, rows), table.finite(tilt, rows)
    table.refuse(np.abs(pans) > 1e6, f'{pan} is too large for an angle in degrees')
    table.refuse(np.abs(tilts) > 90.001, f'{tilt} must be between -90 and 90 degrees')
    return np.column_stack([pans, tilts])


def _confidences(table: CsvTable, name: str) -> Floats | float:
    """Read a confidence, which is 1 where it is empty or 0."""
    if name not in table.numbers:
        return 1.0
    given = table.numbers[name]
    table.refuse((given < 0) | (given > 1), f'{name} must be between 0 and 1')
    return np.where(given > 0, given, 1.0)
