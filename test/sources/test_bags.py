"""Bags as people record them."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
import yaml
from head_tables import heads_from, table
from plain_messages import bag_of, head, heads, link, ns, pose_stamped, target, targets, text, tf

from vfoa_ros.errors import VfoaError
from vfoa_ros.model.data.recording import Recording, Situation
from vfoa_ros.model.data.scene import Scene, Target
from vfoa_ros.model.settings import Settings
from vfoa_ros.sources.bags.writing import write_bag
from vfoa_ros.sources.config.scene_file import DEFAULT_SCENE
from vfoa_ros.sources.loading import load_recording

ROOM = Scene((Target('robot', 'robot', (0.0, 0.0, 1.0)),))
WALK = [
    ('/head_poses', ns(n / 10), heads(ns(n / 10), 'odom', head('anna', (float(n), 0.0, 0.0))))
    for n in range(200)
]
FORMS = [
    ('SQLITE3', 'NONE'),
    ('SQLITE3', 'FILE'),
    ('SQLITE3', 'MESSAGE'),
    ('MCAP', 'NONE'),
    ('MCAP', 'FILE'),
    ('MCAP', 'MESSAGE'),
    ('MCAP', 'STORAGE'),
]


def load(path, *topics, scene=ROOM):
    return load_recording(path, scene, Settings(), topics, warn=pytest.fail)


def data_file(bag):
    (file,) = bag.glob('bag*')
    return file


def edit_metadata(bag, edit):
    content = yaml.safe_load((bag / 'metadata.yaml').read_text())
    edit(content['rosbag2_bagfile_information'])
    (bag / 'metadata.yaml').write_text(yaml.safe_dump(content))


@pytest.mark.parametrize(('storage', 'compression'), FORMS)
def test_a_bag_opens_as_a_folder_or_as_a_file(tmp_path, storage, compression):
    bag = bag_of(tmp_path / 'bag', WALK, storage, compression).rename(tmp_path / 'take #2?')
    alone = shutil.copy(data_file(bag), tmp_path)
    for path in (bag, bag / 'metadata.yaml', alone):
        assert table(load(path).heads)[:, 0].tolist() == list(range(200))


@pytest.mark.parametrize('storage', ['SQLITE3', 'MCAP'])
def test_a_split_bag_is_read_whole_or_not_at_all(tmp_path, storage):
    bag = bag_of(tmp_path / 'bag', WALK[:120], storage)
    rest = data_file(bag_of(tmp_path / 'bag_1', WALK[120:], storage))
    edit_metadata(bag, lambda info: info['topics_with_message_count'][0].update(message_count=200))
    with pytest.raises(VfoaError, match='truncated: 120 of its 200'):
        load(bag)
    edit_metadata(bag, lambda info: info['relative_file_paths'].append(rest.name))
    with pytest.raises(VfoaError, match=f'missing.*{rest.name}'):
        load(bag)
    shutil.copy(rest, bag)
    assert table(load(bag).heads)[:, 0].tolist() == list(range(200))


@pytest.mark.parametrize(('storage', 'compression'), FORMS)
def test_a_truncated_bag_is_reported(tmp_path, storage, compression):
    file = data_file(bag_of(tmp_path / 'bag', WALK, storage, compression))
    whole = file.read_bytes()
    for length in (len(whole) - 100, len(whole) * 3 // 4, 100, 0):
        file.write_bytes(whole[:length])
        for path in (file, file.parent):
            with pytest.raises(VfoaError, match=r'bag.*truncated'):
                load(path)


def test_a_bag_without_metadata_and_a_folder_that_is_no_bag(tmp_path):
    (bag_of(tmp_path / 'bag', WALK) / 'metadata.yaml').unlink()
    with pytest.raises(VfoaError, match='ros2 bag reindex'):
        load(tmp_path / 'bag')
    with pytest.raises(VfoaError, match='this folder is no bag'):
        load(tmp_path)


def test_several_candidate_topics_are_listed_and_can_be_chosen(tmp_path):
    others = [
        (f'/{name}/pose', ns(0), pose_stamped(ns(0), 'odom', (1.0, 1.0, 1.0))) for name in 'ab'
    ]
    bag = bag_of(tmp_path / 'bag', [*others, *WALK])
    listed = r'/a/pose \(PoseStamped\), /b/pose \(PoseStamped\), /head_poses \(HeadPoseArray\)'
    for wrong in [(), ('/c/pose',), ('/a/pose', '/head_poses')]:
        with pytest.raises(VfoaError, match=listed):
            load(bag, *wrong)
    assert load(bag, 'head_poses').people == ('anna',)
    assert load(bag, '/a/pose', '/b/pose').people == ('a', 'b')


def test_a_bag_with_no_head_poses_says_what_it_has(tmp_path):
    with pytest.raises(VfoaError, match=r'no topic has head poses.*/chatter'):
        load(bag_of(tmp_path / 'bag', [('/chatter', ns(0), text('hello'))]))


@pytest.mark.parametrize(
    ('scene', 'cause'),
    [
        (DEFAULT_SCENE, 'set robot_frame'),
        (Scene(frame='map'), "no TF link joins 'odom' to 'map'"),
        (Scene((Target('robot', 'robot', frame='Head'),)), "no TF link joins 'Head' to 'odom'"),
    ],
)
def test_what_would_leave_a_worthless_result_is_an_error(tmp_path, scene, cause):
    with pytest.raises(VfoaError, match=cause):
        load(bag_of(tmp_path / 'bag', WALK), scene=scene)


def test_what_is_dropped_is_a_warning(tmp_path):
    bad = ('/head_poses', ns(20), heads(ns(20), 'odom', head('')))
    with pytest.warns(UserWarning, match='its id is empty'):
        assert len(load_recording(bag_of(tmp_path / 'bag', [*WALK, bad]), ROOM, Settings())) == 200


def test_targets_and_tf_come_from_the_namespace_of_the_poses(tmp_path):
    messages = [('/tf_static', ns(0), tf(link(0, 'odom', 'camera', (5.0, 0.0, 0.0))))]
    for robot in ('r1', 'r2'):
        messages.append((f'/{robot}/targets', ns(0), targets(target(f'{robot}_cup'))))
        messages.append((f'/{robot}/head_poses', ns(1), heads(ns(1), 'camera', head('anna'))))
    (observation,) = load(bag_of(tmp_path / 'bag', messages), '/r2/head_poses').frames()
    assert ([each.name for each in observation.targets], table(observation.heads)[0, 0]) == (
        ['robot', 'r2_cup'],
        6,
    )


def test_a_written_bag_reads_back_with_its_labels_and_dialog(tmp_path):
    poses = np.random.default_rng(0).uniform(
        [-2] * 3 + [-180, -80, 0.1], [2] * 3 + [180, 80, 1], (6, 6)
    )
    time, person = np.repeat([0, 10**8, 2 * 10**8], 2), np.array([0, 1] * 3)
    label, names = np.array([0, 1, -1, 1, 0, 0]), ('robot', 'a')
    recording = Recording.from_rows(
        time, person, ('a', 'b'), heads_from(poses), ROOM.targets, label, names
    )
    cues = Situation(1, ROOM.targets, ('a',), ('robot',))
    recording = replace(recording, situations=(*recording.situations, cues))
    write_bag(tmp_path / 'take #2', recording)
    read = load(tmp_path / 'take #2')
    assert table(read.heads) == pytest.approx(poses)
    assert (read.time.tolist(), read.label.tolist()) == (time.tolist(), label.tolist())
    assert (read.labels, read.situations) == (names, recording.situations)


def test_a_written_bag_has_the_metadata_that_humble_and_jazzy_both_parse(tmp_path):
    write_bag(tmp_path / 'new', load(bag_of(tmp_path / 'bag', WALK[:3])))
    (info,) = yaml.safe_load((tmp_path / 'new' / 'metadata.yaml').read_text()).values()
    assert (info['version'], info['storage_identifier']) == (8, 'sqlite3')
    assert info['topics_with_message_count'][0]['topic_metadata']['offered_qos_profiles'] == ''
    assert isinstance(info['custom_data'], dict)


def test_the_real_ros4hri_bags_need_no_options(shared):
    bags = [path.parent for path in (shared / 'data' / 'ros4hri_bags').glob('*/metadata.yaml')]
    assert len(bags) == 12
    for bag in bags:
        recording = load(bag, scene=DEFAULT_SCENE)
        assert len(recording.people) == (2 if bag.name.startswith('2p') else 1), bag
        assert bag.name.startswith('bag') or all(map(str.isalpha, recording.people))
        x, _, z, pan, _, _ = np.median(np.abs(table(recording.heads)), axis=0)
        assert (0.5 < x < 2, z < 0.3, pan > 100) == (True, True, True), bag
