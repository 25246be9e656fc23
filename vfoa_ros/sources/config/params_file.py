"""Parameter files, in the form that both `--params` and `--params-file` of ROS take."""

import re
import warnings
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

import yaml

from vfoa_ros.errors import VfoaError
from vfoa_ros.model.settings import PRESETS, Settings, preset
from vfoa_ros.model.settings.declaration import Declaration, Value
from vfoa_ros.sources.config.parameters import (
    DECODER_PARAMETERS,
    KNOWN_NAMES,
    PRESET,
    Parameters,
    check_name,
)
from vfoa_ros.sources.config.yaml_file import Entry, read_yaml
from vfoa_ros.sources.spelling import closest, suggestion

_NODE = 'vfoa_node'
_SECTION = 'ros__parameters'
_DEEPEST_NAMESPACE = 8
_MOST_KEYS = 10_000  # YAML's aliases let a short file stand for billions.


def read_params(
    path: Path | None, preset_name: str | None = None, warn: Callable[[str], None] = warnings.warn
) -> Parameters:
    """Give the parameters that vfoa_node would take from a file, with a preset that it may name.

    ``warn`` hears of each name that is ignored.
    """
    entries = _entries(read_yaml(path)) if path else {}
    for name, entry in entries.items():
        if warning := _check_name(name, entry):
            warn(f'{path}, line {entry.line}: {warning}')
    values = _values(entries)
    if preset_name and (named := values.setdefault(PRESET.name, preset_name)) != preset_name:
        raise entries[PRESET.name].error(f'the file is for {named!r}, not for {preset_name!r}')
    return Parameters(values)


def write_params(path: Path, settings: Settings, comment: str = '') -> None:
    """Write the nearest preset's name and what differs from it, for a node in any namespace."""
    changes = {name: settings.differences_from(preset(name)) for name in PRESETS}
    name = min(changes, key=lambda name: ('gaze_model' in changes[name], len(changes[name])))
    content = {'/**': {_SECTION: {'preset': name, **changes[name]}}}
    heading = ''.join(f'# {line}\n' for line in comment.splitlines())
    text = yaml.safe_dump(content, sort_keys=False, allow_unicode=True)
    path.write_text(heading + text, encoding='utf-8')


def _entries(root: Entry) -> dict[str, Entry]:
    """Gather what a file says to our node: plain `name: value` pairs, or its ROS sections."""
    if not any(entry.is_mapping for entry in root.mapping().values()):
        return root.mapping(KNOWN_NAMES)  # No other node can be meant.
    sections = _sections(root)
    nodes = {name: _entries_for(name, sections) for name in _our_nodes(sections)}
    if not nodes:
        if len(sections) != 1:
            raise root.error(f"no section is for '/**' or '{_NODE}'")
        return sections[0].mapping()  # A lone section is for our node under another name.
    (first, entries), *others = nodes.items()
    for other, other_entries in others:
        if _values(other_entries) != _values(entries):
            raise VfoaError(
                f'{root.path}: {first} and {other} have different parameters; '
                'give a file with those of one of them'
            )
    return entries


def _sections(root: Entry) -> list[Entry]:
    entries = list(islice(_below(root), _MOST_KEYS + 1))
    if len(entries) > _MOST_KEYS:
        raise VfoaError(f'{root.path}: over {_MOST_KEYS:,} names of nodes and namespaces')
    return [entry for entry in entries if entry.keys[-1] == _SECTION]


def _below(entry: Entry) -> Iterator[Entry]:
    """Walk through the namespaces and nodes, down to their sections."""
    for key, child in entry.mapping().items():
        yield child
        if key == _SECTION:
            continue
        if closest(key, [_SECTION], cutoff=0.7):
            raise child.error(f'unknown key; {suggestion(key, [_SECTION])}')
        if not child.is_mapping or len(child.keys) > _DEEPEST_NAMESPACE:
            raise child.error(f"belongs under '{_SECTION}'")
        yield from _below(child)


def _node_pattern(section: Entry) -> str:
    """The full name of the node that a section is for, which may hold wildcards."""
    return '/' + '/'.join(key.strip('/') for key in section.keys[:-1])


def _our_nodes(sections: list[Entry]) -> list[str]:
    """The full names of the vfoa_nodes that a file names or, if none, that its wildcards reach."""
    names = [_node_pattern(section).rpartition('/') for section in sections]
    spaces = [space for space, _, node in names if node == _NODE and '*' not in space]
    if not spaces:
        reached = [space for space, _, node in names if node in (_NODE, '*', '**')]
        spaces = [space.replace('/**', '').replace('*', 'any') for space in reached]
        spaces = list(filter(None, spaces)) or spaces  # `/**` beside `/nao/**` is for /nao too.
    return [f'{space}/{_NODE}' for space in spaces]


def _entries_for(node: str, sections: list[Entry]) -> dict[str, Entry]:
    """As in ROS, `*` is one part of a name, `**` any number, and a later section wins."""
    entries: dict[str, Entry] = {}
    for section in sections:
        pattern = re.escape(_node_pattern(section))
        if re.fullmatch(pattern.replace(r'/\*\*', r'(/\w+)*').replace(r'\*', r'\w+'), node):
            entries.update(section.mapping())
    return entries


def _check_name(name: str, entry: Entry) -> str | None:
    try:
        return check_name(name)
    except VfoaError as error:
        raise VfoaError(f'{entry.path}, line {entry.line}: {error}') from None


def _values(entries: dict[str, Entry]) -> dict[str, Value]:
    return {
        name: _value(entry, DECODER_PARAMETERS[name])
        for name, entry in entries.items()
        if name in DECODER_PARAMETERS
    }


def _value(entry: Entry, declaration: Declaration) -> Value:
    value: Value
    if isinstance(declaration.default, str):
        value = entry.text()
        if declaration is PRESET and value not in PRESETS:
            raise entry.error(f'unknown preset {value!r}; {suggestion(value, PRESETS)}')
    elif isinstance(declaration.default, bool):
        value = entry.flag()
    else:
        number = entry.number()
        value = int(number) if number.is_integer() else number
    try:
        return declaration.checked(value)
    except VfoaError as error:
        raise entry.error(str(error).removeprefix(f'{declaration.name} ')) from None
