"""YAML that people type: every value knows its line, and is read as the type that is expected.

YAML's own guesses at types would turn a target called ``no`` into False and ``1e-3`` into text.
"""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import yaml

from vfoa_ros.errors import VfoaError
from vfoa_ros.sources.spelling import suggestion, tidy

MAX_BYTES = 1_000_000
_DEEPEST = 16
_MERGE = '<<'


@dataclass(frozen=True)
class Entry:
    """One value of a file, and the keys that lead to it."""

    path: Path
    keys: tuple[str, ...]
    line: int
    node: yaml.Node

    def error(self, cause: str) -> VfoaError:
        """Name the file, the line and the key, before the cause."""
        key = f'{".".join(self.keys)}: ' if self.keys else ''
        return VfoaError(f'{self.path}, line {self.line}: {key}{cause}')

    @property
    def is_empty(self) -> bool:
        return self.node.tag.endswith(':null')

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.node, yaml.MappingNode)

    def mapping(self, known: Collection[str] | None = None) -> dict[str, Entry]:
        """Return the entries below this one, refusing keys that repeat or are not ``known``."""
        if self.is_empty:
            return {}
        if not self.is_mapping:
            raise self.error("expected 'key: value' pairs, with a space after each colon")
        entries: dict[str, Entry] = {}
        for key_node, node in self.node.value:
            line = key_node.start_mark.line + 1
            key = Entry(self.path, self.keys, line, key_node).text()
            entry = Entry(self.path, (*self.keys, key), line, node)
            if key in entries:
                raise entry.error(f'given twice, first on line {entries[key].line}')
            if known is not None and key not in known and key != _MERGE:
                raise entry.error(f'unknown key; {suggestion(key, known)}')
            entries[key] = entry
        if len(self.keys) > _DEEPEST:
            raise VfoaError(f'{self.path}, line {self.line}: this refers to itself')
        return (entries.pop(_MERGE).mapping(known) if _MERGE in entries else {}) | entries

    def text(self) -> str:
        if not isinstance(self.node, yaml.ScalarNode):
            raise self.error('expected a single value')
        return tidy(self.node.value)

    def flag(self) -> bool:
        flag = yaml.SafeLoader.bool_values.get(self.text().lower())
        if flag is None:
            raise self.error(f'expected true or false, not {self.text()!r}')
        return bool(flag)

    def number(self) -> float:
        try:
            number = float(self.text().replace('\N{MINUS SIGN}', '-'))
        except ValueError:
            number = math.nan
        if not math.isfinite(number):
            raise self.error(f'expected a number such as 1.5, not {self.text()!r}')
        return number

    def numbers(self, *names: str) -> tuple[float, ...]:
        """Return a list's numbers, one for each of ``names``."""
        wanted = f'expected [{", ".join(names)}]'
        if not isinstance(self.node, yaml.SequenceNode):
            raise self.error(wanted)
        count = len(self.node.value)
        if count != len(names):
            hint = ' (write decimals with a point)' if count > len(names) else ''
            raise self.error(f'{wanted}, found {count} numbers{hint}')
        return tuple(Entry(self.path, self.keys, self.line, n).number() for n in self.node.value)


def read_yaml(path: Path) -> Entry:
    """Parse a file, with any failure as one line."""
    try:
        with path.open('rb') as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise VfoaError(f'{path}: over {MAX_BYTES:,} bytes, the limit for a YAML file')
        node = yaml.compose(content, yaml.SafeLoader)
    except OSError as error:
        raise VfoaError(f'{path}: {error.strerror}') from None
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark or error.problem_mark
        place = f', line {mark.line + 1}' if mark else ''
        cause = ', '.join(filter(None, (error.context, error.problem)))
        raise VfoaError(f'{path}{place}: not valid YAML: {cause}') from None
    except yaml.YAMLError:
        raise VfoaError(f'{path}: not UTF-8 text; save it as UTF-8') from None
    except RecursionError:
        raise VfoaError(f'{path}: nested too deeply') from None
    if node is None:
        raise VfoaError(f'{path}: the file is empty')
    return Entry(path, (), node.start_mark.line + 1, node)
