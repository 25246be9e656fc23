"""A recording's units: converted where its header names them, refused where they look wrong."""

import math

import numpy as np

from vfoa_ros.errors import VfoaError
from vfoa_ros.model.data.arrays import Floats, Ints
from vfoa_ros.model.data.scene import Target
from vfoa_ros.sources.csv.table import CsvTable

_TIME = {'s': 1.0, 'sec': 1.0, 'seconds': 1.0, 'ms': 1e-3, 'us': 1e-6, 'ns': 1e-9}
_LENGTH = {'m': 1.0, 'metres': 1.0, 'meters': 1.0, 'cm': 1e-2, 'mm': 1e-3}
_ANGLE = {'deg': 1.0, '°': 1.0, 'degrees': 1.0, 'rad': 180 / math.pi, 'radians': 180 / math.pi}
_SHARE = {'%': 0.01}
_FACTORS = {
    'time': _TIME,
    'x': _LENGTH,
    'y': _LENGTH,
    'z': _LENGTH,
    'pan': _ANGLE,
    'tilt': _ANGLE,
    'confidence': _SHARE,
    'gaze_pan': _ANGLE,
    'gaze_tilt': _ANGLE,
    'gaze_confidence': _SHARE,
}
_INHERITS = {'gaze_pan': 'pan', 'gaze_tilt': 'tilt'}  # Whose unit applies if none is named.

_SLOWEST_STEP = 4.0  # Seconds between poses. In milliseconds, it would be a tracker at 250 Hz.
_LATEST_TIME = 4e9  # Seconds. Any date since 1970 is past it when given in milliseconds.
_FARTHEST_TARGET = 50.0  # Metres.


def convert_units(table: CsvTable) -> None:
    """Bring the columns whose heading names a unit to seconds, metres and degrees."""
    for name, values in table.numbers.items():
        unit, factors = _unit(table, name), _FACTORS[name]
        if unit and unit not in factors:
            raise VfoaError(
                f'{table.path}: column {name}: unknown unit {unit!r}; use {", ".join(factors)}'
            )
        values *= factors.get(unit, 1.0)


def check_seconds(table: CsvTable, time: Floats, steps: Floats) -> None:
    """Refuse times that look like smaller units. ``steps`` lie between one person's poses."""
    advice = "if they are milliseconds, call the column 'time (ms)'"
    if (largest := np.abs(time).max()) > _LATEST_TIME:
        raise VfoaError(
            f'{table.path}: column time: {largest:g} is too large for seconds; {advice}, '
            "or else 'time (us)' or 'time (ns)'"
        )
    steps = np.sort(steps[steps > 0])
    if not table.units['time'] and len(steps) > 1 and steps[len(steps) // 4] >= _SLOWEST_STEP:
        raise VfoaError(
            f'{table.path}: column time: poses are {np.median(steps):g} apart; {advice}, '
            "and if they are seconds, 'time (s)'"
        )


def check_degrees(table: CsvTable, angles: Floats, pan: str = 'pan', tilt: str = 'tilt') -> None:
    """Refuse the angles (N, 2) of these two columns if they all lie in the range of radians."""
    if _unit(table, pan) or _unit(table, tilt) or len(angles) < 3:
        return
    if (np.abs(angles) <= (6.3, 1.6)).all() and (angles % 0.5).any():
        raise VfoaError(
            f'{table.path}: columns {pan} and {tilt}: the angles are all so small that they look '
            f"like radians; call the columns '{pan} (rad)' and '{tilt} (rad)', or if they are "
            f"degrees, '{pan} (deg)' and '{tilt} (deg)'"
        )


def check_metres(table: CsvTable, positions: Floats, targets: tuple[Target, ...]) -> None:
    """Refuse positions (N, 3) that are far from all targets, but would be near in other units."""
    places = np.array([target.position for target in targets if target.position])
    if table.units.get('x', 'm') or not len(places):
        return
    middle = np.median(positions, axis=0)
    apart = np.linalg.norm(places - middle, axis=1).min()
    if apart < _FARTHEST_TARGET:
        return
    for scale in (100, 1000):
        if np.linalg.norm(places - middle / scale, axis=1).min() < apart / 10:
            advice = "if these are centimetres or millimetres, head each as in 'x (cm)' or 'x (mm)'"
        elif np.linalg.norm(places / scale - middle, axis=1).min() < apart / 10:
            advice = "the scene's positions must be metres, not centimetres or millimetres"
        else:
            continue
        raise VfoaError(
            f'{table.path}: columns x, y, z: the heads are {apart:.0f} m from the nearest target; '
            f"{advice}; if all is in metres, write 'x (m)' for 'x'"
        )


def nanoseconds(time: Floats) -> Ints:
    """Convert seconds, leaving out the digits that a float cannot hold for today's dates."""
    whole = np.floor(time)
    tick = 1 if np.abs(time).max() < 1e6 else 1000
    fraction = np.rint((time - whole) * (1e9 / tick)).astype(np.int64) * tick
    stamps: Ints = whole.astype(np.int64) * 1_000_000_000 + fraction
    return stamps


def _unit(table: CsvTable, name: str) -> str:
    return table.units[name] or table.units.get(_INHERITS.get(name, name), '')
