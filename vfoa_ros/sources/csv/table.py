"""CSV files as people save them, read into columns of numbers and of names."""

import csv
import math
import re
from array import array
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, TextIO

import numpy as np

from vfoa_ros.errors import VfoaError
from vfoa_ros.model.data.arrays import Bools, Floats, Ints
from vfoa_ros.sources.csv.writing import unguarded
from vfoa_ros.sources.spelling import tidy

_SEPARATORS = ',;\t'
_TITLE_LINES = 100  # How far down the header may be.
_LONGEST_HEADER = 100_000
_BLOCK = 256  # Rows held as text at once: too few to wake the garbage collector.
_BLANKS = {'', 'na', 'n/a', '#n/a', 'null', 'none'}
_HEADING = re.compile(r'(.*?)\s*(?:[(\[]\s*(.*?)\s*[)\]])?', re.DOTALL)


class Names(NamedTuple):
    """A column of text: each row's index into the distinct ``names``, or -1 for an empty cell."""

    codes: Ints
    names: tuple[str, ...]


@dataclass(frozen=True)
class CsvTable:
    """The wanted columns of a file. An empty number is NaN."""

    path: Path
    units: dict[str, str]  # Every heading, with the unit in its brackets or ''.
    lines: Ints
    numbers: dict[str, Floats]
    names: dict[str, Names]

    def error(self, row: int, cause: str) -> VfoaError:
        return VfoaError(f'{self.path}, line {self.lines[row]}: {cause}')

    def refuse(self, wrong: Bools, cause: str) -> None:
        """Raise for the first wrong row, if there is one."""
        if wrong.any():
            raise self.error(int(wrong.argmax()), cause)

    def finite(self, name: str, rows: Bools | bool = True) -> Floats:
        """Return a column that must have a number in these rows."""
        values = self.numbers[name]
        self.refuse(rows & np.isnan(values), f'{name} is empty or NaN')
        self.refuse(np.isinf(values), f'{name} is infinite')
        return values


def read_table(path: Path, numbers: Sequence[str], names: Sequence[str]) -> CsvTable:
    """Read those of the columns called ``numbers`` and ``names`` that the file has."""
    try:
        with path.open(encoding='utf-8-sig', newline='') as file:
            return _Reader(path, file, numbers, names).table()
    except UnicodeDecodeError:
        raise VfoaError(f'{path}: not UTF-8 text; save it as CSV in UTF-8') from None


class _Reader:
    def __init__(
        self,
        path: Path,
        file: TextIO,
        numbers: Sequence[str],
        names: Sequence[str],
    ) -> None:
        self._path = path
        top = list(islice(file, _TITLE_LINES))
        self._skipped, separator, self._headings = _find_header(path, top, {*numbers, *names})
        self._rows = csv.reader(
            chain(top[self._skipped :], file),
            delimiter=separator,
            skipinitialspace=True,
            strict=True,
        )
        self._number_columns = self._columns(numbers)
        self._name_columns = self._columns(names)

    def table(self) -> CsvTable:
        lines = array('q')
        numbers = {name: array('d') for name in self._number_columns}
        codes = {name: array('q') for name in self._name_columns}
        seen: dict[str, dict[str, int]] = {name: {} for name in self._name_columns}
        for block_lines, rows in self._blocks():
            cells = list(zip(*rows, strict=True))
            lines.fromlist(block_lines)
            for name, column in self._number_columns.items():
                numbers[name].fromlist(self._numbers(name, cells[column], block_lines))
            for name, column in self._name_columns.items():
                codes[name].fromlist(_codes(cells[column], seen[name]))
        return CsvTable(
            self._path,
            dict(self._headings),
            np.asarray(lines, np.int64),
            {name: np.asarray(values) for name, values in numbers.items()},
            {name: Names(np.asarray(codes[name], np.int64), tuple(seen[name])) for name in codes},
        )

    def _columns(self, wanted: Sequence[str]) -> Mapping[str, int]:
        found = [name for name, _ in self._headings]
        for name in wanted:
            if found.count(name) > 1:
                raise self._error(self._skipped, f'two columns are called {name!r}')
        return {name: found.index(name) for name in wanted if name in found}

    def _blocks(self) -> Iterator[tuple[list[int], list[list[str]]]]:
        """Yield line numbers and rows as wide as the header, a block at a time."""
        width, line = len(self._headings), self._skipped + 1
        lines: list[int] = []
        rows: list[list[str]] = []
        try:
            for row in self._rows:
                rows.append(row if len(row) == width else self._fitted(row, line))
                lines.append(line)
                line = self._skipped + self._rows.line_num + 1
                if len(rows) == _BLOCK:
                    yield lines, rows
                    lines, rows = [], []
        except csv.Error as error:
            raise self._error(line, f'not valid CSV (is a quote left open?): {error}') from None
        if rows:
            yield lines, rows

    def _fitted(self, row: list[str], line: int) -> list[str]:
        width = len(self._headings)
        if ''.join(row[width:]).strip():
            raise self._error(
                line,
                f'{len(row)} values under {width} column names; with decimal commas, '
                'separate the values with semicolons',
            )
        return (row + [''] * width)[:width]

    def _numbers(self, name: str, cells: Sequence[str], lines: Sequence[int]) -> list[float]:
        try:
            return list(map(float, cells))
        except ValueError:
            return [
                self._typed_number(name, cell, line) if cell else math.nan
                for cell, line in zip(cells, lines, strict=True)
            ]

    def _typed_number(self, name: str, cell: str, line: int) -> float:
        try:
            return float(cell.replace(',', '.').replace('\N{MINUS SIGN}', '-'))
        except ValueError:
            if cell.strip().lower() in _BLANKS:
                return math.nan
            raise self._error(line, f'{name} is not a number: {cell[:40]!r}') from None

    def _error(self, line: int, cause: str) -> VfoaError:
        return VfoaError(f'{self._path}, line {line}: {cause}')


def _find_header(
    path: Path,
    top: Sequence[str],
    wanted: set[str],
) -> tuple[int, str, list[tuple[str, str]]]:
    """Return the line, the separator and the headings of the row that names most wanted columns."""
    if not ''.join(top).strip():
        raise VfoaError(f'{path}: the file is empty')
    candidates = [
        (number, separator, [_heading(cell) for cell in _cells(line, separator)])
        for number, line in enumerate(top, start=1)
        for separator in _SEPARATORS
        if separator in line and len(line) < _LONGEST_HEADER
    ]
    scores = [len(wanted & {name for name, _ in headings}) for _, _, headings in candidates]
    if not any(scores):
        raise VfoaError(
            f'{path}: no row names the columns, such as time,person,x,y,z,pan,tilt (separated by '
            'commas, semicolons or tabs)'
        )
    return candidates[scores.index(max(scores))]


def _cells(line: str, separator: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return []


def _heading(cell: str) -> tuple[str, str]:
    """Split `` Gaze Pan (deg)`` into ``gaze_pan`` and ``deg``."""
    text = cell.lstrip('# ').strip().lower()
    match = _HEADING.fullmatch(text[:200])
    return ('_'.join(match[1].split()), match[2] or '') if match else (text, '')


def _codes(cells: Sequence[str], seen: dict[str, int]) -> list[int]:
    names = {cell: unguarded(tidy(cell)) for cell in dict.fromkeys(cells)}
    codes = {cell: seen.setdefault(name, len(seen)) if name else -1 for cell, name in names.items()}
    return [codes[cell] for cell in cells]
