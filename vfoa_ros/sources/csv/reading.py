"""Recordings out of CSV files."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from vfoa_ros.errors import VfoaError
from vfoa_ros.model.data.arrays import Bools, Floats, Ints
from vfoa_ros.model.data.heads import Heads, new_heads
from vfoa_ros.model.data.limits import MAX_PEOPLE
from vfoa_ros.model.data.recording import Recording
from vfoa_ros.model.data.scene import UNFOCUSED, Scene, Target
from vfoa_ros.sources.csv import units
from vfoa_ros.sources.csv.table import CsvTable, Names, read_table
from vfoa_ros.sources.spelling import closest, suggestion
from vfoa_ros.sources.tf.transform import FARTHEST

LONE_PERSON = 'person'
"""The id of the one person in a file with no ``person`` column."""

_PLACE = ('x', 'y', 'z')
_NUMBERS = ('time', *_PLACE, 'pan', 'tilt', 'confidence')


def read_recording(
    path: Path,
    scene: Scene,
    warn: Callable[[str], None],
    *,
    labels: bool = True,
) -> Recording:
    """Read a file's poses, and if asked its labels, which must name what can be looked at."""
    targets = tuple(_placed(path, target, scene) for target in scene.targets)
    table = read_table(path, _NUMBERS, ('person', 'label') if labels else ('person',))
    _check_columns(table, targets)
    units.convert_units(table)
    listed = table.names['person'].names if 'person' in table.names else ()
    table = _rows_with_poses(table, warn)
    person, people = _people(table, targets)
    heads = _heads(table)
    time = _time(table, person)
    units.check_degrees(table, heads['pose'])
    units.check_metres(table, heads['position'], targets)
    label, names = _labels(table, (*(t.name for t in targets), *people, *listed, UNFOCUSED))
    table.numbers.clear()  # The heads hold a copy, and sorting hours of them needs the room.
    recording = Recording.from_rows(time, person, people, heads, targets, label, names)
    crowd = np.bincount(recording.step)[recording.step]
    _refuse(table, crowd > MAX_PEOPLE, f'{crowd.max()} people at once: the limit is {MAX_PEOPLE}')
    return recording


def _placed(path: Path, target: Target, scene: Scene) -> Target:
    """Place a target without TF: the file's own frame is the only one there is."""
    if target.frame not in (None, scene.frame):
        raise VfoaError(
            f'{path}: target {target.name!r} follows the TF frame {target.frame!r}, and a CSV file '
            'has no transforms; give the target a position in the scene'
        )
    position = None if target.direction else target.position or (0.0, 0.0, 0.0)
    return replace(target, position=position, frame=None)


def _check_columns(table: CsvTable, targets: tuple[Target, ...]) -> None:
    needed = ['time', 'pan', 'tilt']
    if any(target.position for target in targets) or table.numbers.keys() & set(_PLACE):
        needed += _PLACE
    for name in needed:
        if name not in table.numbers:
            reason = ' (x, y, z may be left out only if every target has a direction)'
            raise VfoaError(
                f'{table.path}: there is no column {name!r}'
                f'{_near_miss(table, name) or (reason if name in _PLACE else "")}'
            )


def _near_miss(table: CsvTable, name: str) -> str:
    match = closest(name, table.units.keys() - {*_NUMBERS, 'person', 'label'})
    return f'; should {match!r} be called {name!r}?' if match else ''


def _rows_with_poses(table: CsvTable, warn: Callable[[str], None]) -> CsvTable:
    """Leave out empty rows, and those where the tracker lost the face."""
    lost = np.isnan(table.numbers['pan']) & np.isnan(table.numbers['tilt'])
    if lost.all():
        raise VfoaError(f'{table.path}: there are no head poses below the header')
    if not lost.any():
        return table
    timed = table.lines[lost & ~np.isnan(table.numbers['time'])]
    if len(timed):
        warn(f'{table.path}: rows with no pose are left out: {len(timed)}, from line {timed[0]}')
    return replace(
        table,
        lines=table.lines[~lost],
        numbers={name: values[~lost] for name, values in table.numbers.items()},
        names={name: _kept(column, ~lost) for name, column in table.names.items()},
    )


def _kept(column: Names, rows: Bools) -> Names:
    """Keep these rows, as if the others had never been in the file."""
    codes = column.codes[rows]
    used = [code for code in dict.fromkeys(codes.tolist()) if code >= 0]
    renumbered = np.full(len(column.names) + 1, -1, np.int64)
    renumbered[used] = np.arange(len(used))
    return Names(renumbered[codes], tuple(column.names[code] for code in used))


def _people(table: CsvTable, targets: tuple[Target, ...]) -> Names:
    taken = {UNFOCUSED, *(target.name for target in targets)}
    column = table.names.get('person')
    if column is None or not column.names:
        name = LONE_PERSON
        while name in taken:
            name += '_'
        return Names(np.zeros(len(table.lines), np.int64), (name,))
    _refuse(table, column.codes < 0, 'person is empty')
    for code, name in enumerate(column.names):
        if name in taken:
            cause = f'person {name!r} has the name of a target; rename one of them'
            _refuse(table, column.codes == code, cause)
    return column


def _heads(table: CsvTable) -> Heads:
    place = [_finite(table, name) for name in _PLACE if name in table.numbers]
    for name, values in zip(_PLACE, place, strict=False):
        _refuse(table, np.abs(values) > FARTHEST, f'{name} is more than {FARTHEST:g} m')
    pan, tilt = _finite(table, 'pan'), _finite(table, 'tilt')
    _refuse(table, np.abs(pan) > 1e6, 'pan is too large for an angle in degrees')
    _refuse(table, np.abs(tilt) > 90.001, 'tilt must be between -90 and 90 degrees')
    given = table.numbers.get('confidence', np.ones_like(pan))
    _refuse(table, (given < 0) | (given > 1), 'confidence must be between 0 and 1')
    return new_heads(
        len(pan),
        position=np.column_stack(place) if place else 0.0,
        pose=np.column_stack([pan, tilt]),
        confidence=np.where(given > 0, given, 1.0),
    )


def _time(table: CsvTable, person: Ints) -> Ints:
    """Check each person's clock: sorting would silently shuffle two sessions into one."""
    time = _finite(table, 'time')
    order = np.argsort(person, kind='stable')
    again = np.diff(person[order]) == 0
    rows, steps = order[1:][again], np.diff(time[order])[again]
    hint = ''
    if 'person' not in table.names:
        hint = _near_miss(table, 'person') or "; several people need a 'person' column"
    if (steps < 0).any():
        cause = f"time goes back; each person's rows must be in order of time{hint}"
        raise table.error(rows[steps < 0].min(), cause)
    if hint and (steps == 0).sum() > max(len(steps) / 3, 1):
        raise table.error(rows[steps == 0].min(), f'the same time again{hint}')
    units.check_seconds(table, time, steps)
    return units.nanoseconds(time)


def _labels(table: CsvTable, known: tuple[str, ...]) -> tuple[Ints | None, tuple[str, ...]]:
    if 'label' not in table.names:
        return None, ()
    codes, names = table.names['label']
    allowed = dict.fromkeys(known)
    for code, name in enumerate(names):
        if name not in allowed:
            cause = f'label {name!r} is no target and no person; {suggestion(name, allowed)}'
            _refuse(table, codes == code, cause)
    return codes, names


def _finite(table: CsvTable, name: str) -> Floats:
    values = table.numbers[name]
    _refuse(table, np.isnan(values), f'{name} is empty or NaN')
    _refuse(table, np.isinf(values), f'{name} is infinite')
    return values


def _refuse(table: CsvTable, wrong: Bools, cause: str) -> None:
    """Raise for the first wrong row, if there is one."""
    if wrong.any():
        raise table.error(int(wrong.argmax()), cause)
