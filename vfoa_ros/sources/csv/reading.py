"""Recordings out of CSV files."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from vfoa_ros.errors import VfoaError
from vfoa_ros.model.data.arrays import Bools, Ints
from vfoa_ros.model.data.limits import MAX_PEOPLE
from vfoa_ros.model.data.recording import Recording
from vfoa_ros.model.data.scene import UNFOCUSED, Scene, Target
from vfoa_ros.sources.config.scene_file import fixed_targets
from vfoa_ros.sources.csv import units
from vfoa_ros.sources.csv.heads import COLUMNS, GAZE, POSE, POSITION, check_gaze, empty, read_heads
from vfoa_ros.sources.csv.table import CsvTable, Names, read_table
from vfoa_ros.sources.spelling import closest, suggestion

LONE_PERSON = 'person'
"""The id of the one person in a file with no ``person`` column."""

_NUMBERS = ('time', *COLUMNS)


def read_recording(
    path: Path,
    scene: Scene,
    warn: Callable[[str], None],
    *,
    labels: bool = True,
) -> Recording:
    """Read a file's poses, and if asked its labels, which must name what can be looked at."""
    targets = fixed_targets(scene, path)
    table = read_table(path, _NUMBERS, ('person', 'label') if labels else ('person',))
    _check_columns(table, targets)
    _check_gaze_columns(table, warn)
    units.convert_units(table)
    listed = table.names['person'].names if 'person' in table.names else ()
    table = _rows_with_poses(table, warn)
    person, people = _people(table, targets)
    heads = read_heads(table)
    time = _time(table, person)
    units.check_degrees(table, heads['pose'])
    check_gaze(table, heads, warn)
    units.check_metres(table, heads['position'], targets)
    label, names = _labels(table, (*(t.name for t in targets), *people, *listed, UNFOCUSED))
    table.numbers.clear()  # The heads hold a copy, and sorting hours of them needs the room.
    recording = Recording.from_rows(time, person, people, heads, targets, label, names)
    crowd = np.bincount(recording.step)[recording.step]
    table.refuse(crowd > MAX_PEOPLE, f'{crowd.max()} people at once: the limit is {MAX_PEOPLE}')
    return recording


def _check_columns(table: CsvTable, targets: tuple[Target, ...]) -> None:
    needed = ['time', *POSE]
    if any(target.position for target in targets) or table.numbers.keys() & set(POSITION):
        needed += POSITION
    for name in needed:
        if name not in table.numbers:
            reason = ' (x, y, z may be left out only if every target has a direction)'
            raise VfoaError(
                f'{table.path}: there is no column {name!r}'
                f'{_near_miss(table, name) or (reason if name in POSITION else "")}'
            )


def _check_gaze_columns(table: CsvTable, warn: Callable[[str], None]) -> None:
    missing = [name for name in GAZE if name not in table.numbers]
    if len(missing) == 1:
        raise VfoaError(
            f'{table.path}: there is no column {missing[0]!r}, and a gaze needs both gaze_pan and '
            f'gaze_tilt{_near_miss(table, missing[0])}'
        )
    if missing and (hint := _near_miss(table, missing[0], cutoff=0.85)):
        warn(f'{table.path}: no gaze is read{hint}')


def _near_miss(table: CsvTable, name: str, cutoff: float = 0.6) -> str:
    match = closest(name, table.units.keys() - {*_NUMBERS, 'person', 'label'}, cutoff)
    return f'; should {match!r} be called {name!r}?' if match else ''


def _rows_with_poses(table: CsvTable, warn: Callable[[str], None]) -> CsvTable:
    """Leave out empty rows, and those where the tracker lost the face."""
    lost = empty(table, *POSE)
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
    table.refuse(column.codes < 0, 'person is empty')
    for code, name in enumerate(column.names):
        if name in taken:
            cause = f'person {name!r} has the name of a target; rename one of them'
            table.refuse(column.codes == code, cause)
    return column


def _time(table: CsvTable, person: Ints) -> Ints:
    """Check each person's clock: sorting would silently shuffle two sessions into one."""
    time = table.finite('time')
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
            table.refuse(codes == code, cause)
    return codes, names
