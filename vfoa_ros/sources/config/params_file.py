"""Parameter files: settings in the form that both `--params` and `--params-file` of ROS take."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import yaml

from vfoa_ros.errors import VfoaError
from vfoa_ros.model.settings import PRESETS, Settings, declarations, preset
from vfoa_ros.model.settings.declaration import Declaration, Value
from vfoa_ros.sources.config.yaml_file import Entry, read_yaml
from vfoa_ros.sources.spelling import closest, suggestion

NODE_NAME = 'vfoa_node'
NODE_PARAMETERS = (
    *('scene', 'source', 'pose_topics'),
    *('estimator', 'weights', 'fov', 'camera_axes'),
    *('use_sim_time', 'qos_overrides', 'start_type_description_service'),
)
"""What a file may hold for the nodes alone, besides `preset` and the settings."""

_SECTION = 'ros__parameters'
_DEEPEST_NAMESPACE = 8


def read_settings(preset_name: str | None, params_path: Path | None) -> Settings:
    """Give a preset's settings, changed by a file's. The file may name the preset."""
    entries = _parameters(read_yaml(Path(params_path))) if params_path else {}
    named = _preset_name(entries['preset']) if 'preset' in entries else 'default'
    if preset_name and 'preset' in entries and preset_name != named:
        raise entries['preset'].error(f'the file is for {named!r}, not for {preset_name!r}')
    values = {
        name: _value(entry, declarations()[name])
        for name, entry in entries.items()
        if name in declarations()
    }
    return preset(preset_name or named).changed(**values)


def named_scene(params_path: Path | None) -> Path | None:
    """Give the scene file that a node would take from these parameters, if any."""
    entry = _parameters(read_yaml(params_path)).get('scene') if params_path else None
    return Path(entry.text()) if entry and entry.text() else None


def write_params(path: Path, settings: Settings, comment: str = '') -> None:
    """Write the nearest preset's name and what differs from it, for a node in any namespace."""
    changes = {name: settings.differences_from(preset(name)) for name in PRESETS}
    name = min(changes, key=lambda name: ('gaze_model' in changes[name], len(changes[name])))
    content = {'/**': {_SECTION: {'preset': name, **changes[name]}}}
    heading = ''.join(f'# {line}\n' for line in comment.splitlines())
    text = yaml.safe_dump(content, sort_keys=False, allow_unicode=True)
    path.write_text(heading + text, encoding='utf-8')


def _parameters(root: Entry) -> dict[str, Entry]:
    """Gather what a file says to our node: plain `name: value` pairs, or its ROS sections."""
    known = ('preset', *declarations(), *NODE_PARAMETERS)
    if not any(entry.is_mapping for entry in root.mapping().values()):
        return root.mapping(known)
    sections = list(_sections(root))
    ours = [section for section in sections if _node_of(section) in (NODE_NAME, '*', '**')]
    if not ours and len(sections) != 1:
        raise root.error(f"no section is for '/**' or '{NODE_NAME}'")
    entries: dict[str, Entry] = {}
    for section in ours or sections:  # A lone section is for our node under another name.
        entries.update(section.mapping(known))
    return entries


def _sections(entry: Entry) -> Iterator[Entry]:
    for key, child in entry.mapping().items():
        if key == _SECTION:
            yield child
        elif closest(key, [_SECTION], cutoff=0.7):
            raise child.error(f'unknown key; {suggestion(key, [_SECTION])}')
        elif child.is_mapping and len(child.keys) <= _DEEPEST_NAMESPACE:
            yield from _sections(child)
        else:
            raise child.error(f"belongs under '{_SECTION}'")


def _node_of(section: Entry) -> str:
    return '/'.join(section.keys[:-1]).rpartition('/')[2]


def _preset_name(entry: Entry) -> str:
    name = entry.text()
    if name not in PRESETS:
        raise entry.error(f'unknown preset {name!r}; {suggestion(name, PRESETS)}')
    return name


def _value(entry: Entry, declaration: Declaration) -> Value:
    value: Value
    if isinstance(declaration.default, str):
        value = entry.text()
    elif isinstance(declaration.default, bool):
        value = entry.flag()
    else:
        number = entry.number()
        value = int(number) if number.is_integer() else number
    try:
        return declaration.checked(value)
    except VfoaError as error:
        raise entry.error(str(error).removeprefix(f'{declaration.name} ')) from None
