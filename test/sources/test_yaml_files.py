"""Scene and parameter files as people type them."""

from pathlib import Path

import pytest
import yaml

from vfoa_ros.errors import VfoaError
from vfoa_ros.model.data.limits import MAX_TARGETS
from vfoa_ros.model.data.scene import Scene, Target
from vfoa_ros.model.settings import PRESETS, Settings, preset
from vfoa_ros.sources.config.params_file import read_params, write_params
from vfoa_ros.sources.config.scene_file import read_scene, write_scene

ROOM = """\
frame: odom
targets:
  robot:    {kind: robot, frame: Head, size: [0.25, 0.4]}
  絵:       {position: [0.9, -2, 16e-1], size: [0.7, 0.6]}
  no:       &seat {kind: Person, position: [1.0, 0.5, 1.6]}
  007:      {<<: *seat, position: [1, 1, 1]}
  table:    {direction: [0, -45]}
  poster:   {frame: /tag_3, position: [0.0, 0.5, 0.0]}
"""


@pytest.fixture
def file(tmp_path):
    def file(content):
        path = tmp_path / 'typed.yaml'
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return file


@pytest.mark.parametrize('content', [ROOM, '\ufeff' + ROOM.replace('\n', '\r\n'), '---\n' + ROOM])
def test_a_scene(file, content):
    targets = (
        Target('robot', 'robot', size=(0.25, 0.4), frame='Head'),
        Target('絵', position=(0.9, -2, 1.6), size=(0.7, 0.6)),
        Target('no', 'person', (1, 0.5, 1.6)),
        Target('007', 'person', (1, 1, 1)),
        Target('table', direction=(0, -45)),
        Target('poster', position=(0, 0.5, 0), frame='tag_3'),
    )
    assert read_scene(file(content)) == Scene(targets, 'odom')


@pytest.mark.parametrize('content', [ROOM, 'targets: {}'])
def test_a_written_scene_reads_back(file, tmp_path, content):
    scene = read_scene(file(content))
    write_scene(tmp_path / 'again.yaml', scene)
    assert read_scene(tmp_path / 'again.yaml') == scene


BAD_SCENES = {
    'the file is empty': '# nothing',
    'not UTF-8': 'targets: {é: {}}'.encode('latin-1'),
    'line 3: not valid YAML': ROOM.replace('[0.25, 0.4]', '[0.25, 0.4'),
    "line 2: target: unknown key; did you mean 'targets'": ROOM.replace('targets', 'target'),
    "there is no 'targets'": 'frame: odom',
    "line 4: targets.絵.postion: .*did you mean 'position'": ROOM.replace('position', 'postion'),
    'line 7: targets.robot: given twice, first on line 3': ROOM.replace('table', 'robot'),
    "line 3: targets.robot.kind: .*did you mean 'robot'": ROOM.replace('d: robot', 'd: robt'),
    r'position: expected \[x, y, z\], found 4 .*point': ROOM.replace('0.9', '0,9'),
    "position: expected a number such as 1.5, not '90cm'": ROOM.replace('0.9', '90cm'),
    "position: expected a number .* not '.nan'": ROOM.replace('0.9', '.nan'),
    'size: the width and the height must be above 0': ROOM.replace('0.25', '-1'),
    'direction: the tilt must be between': ROOM.replace('-45', '-145'),
    'not both': 'targets: {a: {position: [1, 1, 1], direction: [0, 0]}}',
    'targets.a: needs a position': 'targets: {a: {size: [1, 1]}}',
    "cannot be called 'unfocused'": ROOM.replace('table', 'unfocused'),
    "targets: expected 'key: value' pairs": 'targets: [a, b]',
    f'the limit is {MAX_TARGETS}': 'targets:' + ''.join(f'\n {n}: {{}}' for n in range(200)),
    'the limit for a YAML file': '#' * 2_000_000,
    'nested too deeply': '[' * 600,
    'refers to itself': '&loop {<<: *loop}',
}


@pytest.mark.parametrize('cause', BAD_SCENES)
def test_a_bad_scene_is_refused_with_the_cause(file, cause):
    with pytest.raises(VfoaError, match=f'typed.yaml.*{cause}'):
        read_scene(file(BAD_SCENES[cause]))


@pytest.mark.parametrize(
    'content',
    [
        'rename_time: 2\nrobot_frame: Head',
        '/**: {ros__parameters: {rename_time: 2e0, robot_frame: Head, use_sim_time: true}}',
        'vfoa_node: {ros__parameters: {rename_time: 2.0, robot_frame: Head, scene: room.yaml}}',
        'nao: {my_name: {ros__parameters: {rename_time: 2.0, robot_frame: Head}}}',
        '/**: {ros__parameters: {rename_time: 9.0, robot_frame: Head}}\n'
        '/nao/vfoa_node: {ros__parameters: {rename_time: 2.0}}\n'
        'other_node: {ros__parameters: {rename_time: 5.0, speed: 3}}',
        '/nao/vfoa_node: {ros__parameters: {rename_time: 2.0, robot_frame: Head}}\n'
        '/pepper/**: {ros__parameters: {rename_time: 5.0}}',
        '/**/vfoa_node: {ros__parameters: {rename_time: 2.0}}\n'
        '/nao/*: {ros__parameters: {robot_frame: Head}}',
        '/left/vfoa_node: &both {ros__parameters: {rename_time: 2.0, robot_frame: Head}}\n'
        '/right/vfoa_node: *both',
    ],
)
def test_parameters_in_any_form(file, content):
    expected = preset('cone').changed(rename_time=2.0, robot_frame='Head')
    assert read_params(file(content), 'cone').settings == expected


@pytest.mark.parametrize('name', PRESETS)
def test_written_parameters_bring_their_preset_and_suit_any_node(tmp_path, name):
    settings, path = preset(name).changed(rename_time=1e-5), tmp_path / 'tuned.yaml'
    write_params(path, settings, 'Fitted\nto one visit')
    assert read_params(path).settings == read_params(path, name).settings == settings
    parameters = {'preset': name, 'rename_time': 1e-5}
    assert yaml.safe_load(path.read_text()) == {'/**': {'ros__parameters': parameters}}


def test_a_scene_may_be_in_the_home_folder_and_other_nodes_parameters_are_ignored(file):
    content = '/**: {ros__parameters: {scene: ~/room.yaml, wheels: {radius: 3}}}'
    warnings = []
    assert read_params(file(content), None, warnings.append).scene_path == Path.home() / 'room.yaml'
    assert [warning.partition('typed.yaml, ')[2] for warning in warnings] == [
        "line 1: ignoring 'wheels': there is no such parameter"
    ]


def test_no_file_gives_the_default():
    assert read_params(None).settings == Settings()


BAD_PARAMETERS = {
    "line 1: rename_tme: unknown key; did you mean 'rename_time'": 'rename_tme: 1',
    'line 2: rename_time: given twice': 'rename_time: 1\nrename_time: 2',
    'rename_time: must be between 0 and 60 s': 'rename_time: -1',
    "rename_time: expected a number such as 1.5, not '1,5'": 'rename_time: 1,5',
    'pose_axes: must be one of': 'pose_axes: w',
    "did you mean 'ros__parameters'": '/**: {ros_parameters: {rename_time: 1}}',
    "belongs under 'ros__parameters'": 'vfoa_node: {rename_time: 1}',
    'no section is for': 'a: {ros__parameters: {}}\nb: {ros__parameters: {}}',
    "line 1: there is no parameter 'rename_tme'": '/**: {ros__parameters: {rename_tme: 1}}',
    '/left/vfoa_node and /right/vfoa_node have different': (
        '/left/vfoa_node: {ros__parameters: {rename_time: 1}}\n'
        'right: {vfoa_node: {ros__parameters: {robot_frame: Head}}}'
    ),
    'over 10,000 names': 'a0: &a0 {}\n'
    + ''.join(
        f'a{n + 1}: &a{n + 1} {{{", ".join(f"k{k}: *a{n}" for k in range(20))}}}\n'
        for n in range(6)
    ),
    "did you mean 'cone'": 'preset: cnoe',
    "the file is for 'default', not for 'cone'": 'preset: default',
}


@pytest.mark.parametrize('cause', BAD_PARAMETERS)
def test_bad_parameters_are_refused_with_the_cause(file, cause):
    with pytest.raises(VfoaError, match=f'typed.yaml.*{cause}'):
        read_params(file(BAD_PARAMETERS[cause]), 'cone')
