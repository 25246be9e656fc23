"""vfoa_node under a lifecycle manager."""

import signal

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from geometry_msgs.msg import Point
from live import ROOM, Talk, head, targets_of

from vfoa_ros.msg import FocusEvent, Target, TargetArray

NODE = '/vfoa_node'
ANNA = head('anna', 'robot')


def test_by_default_it_activates_itself_and_survives_a_manager(graph, talk):
    assert graph.state(NODE) == 'active'
    assert not graph.change_state(NODE, 'configure')
    graph.wait_for_log('from active: under a lifecycle manager, set autostart to false')
    assert targets_of(talk.show(ANNA)) == {'anna': 'robot'}


def test_a_manager_takes_it_through_every_state(graph):
    process = graph.start('vfoa_node', scene=ROOM, autostart=False)
    status = graph.wait(graph.listen(DiagnosticArray, '/diagnostics').copy)[0].status[0]
    assert status.level == DiagnosticStatus.OK
    assert {each.key: each.value for each in status.values} == {'lifecycle state': 'unconfigured'}
    assert not graph.node.count_publishers('/focus')
    for _ in range(2):
        assert graph.change_state(NODE, 'configure')
        assert graph.state(NODE) == 'inactive'
        assert not graph.node.count_subscribers('/head_poses')
        assert graph.change_state(NODE, 'activate')
        assert targets_of(Talk(graph).show(ANNA)) == {'anna': 'robot'}
        assert graph.change_state(NODE, 'deactivate', 'cleanup')
        assert graph.state(NODE) == 'unconfigured'
        graph.wait(lambda: not graph.node.count_publishers('/focus'))
        for topic in ('/head_poses', '/tf', '/targets', '/humans/persons/tracked'):
            graph.wait(lambda topic=topic: not graph.node.count_subscribers(topic))
    assert graph.change_state(NODE, 'unconfigured_shutdown')
    assert graph.state(NODE) == 'finalized'
    process.send_signal(signal.SIGINT)
    assert process.wait(30) == 0


def test_deactivating_ends_all_looks_and_keeps_targets_and_parameters(graph):
    graph.start('vfoa_node', scene=ROOM, person_lost_after=60.0)
    events, talk = graph.listen(FocusEvent, 'focus_events'), Talk(graph)
    targets = graph.publisher(TargetArray, 'targets')
    talk.show(ANNA, head('ben', 'poster'), steps=20)
    graph.wait(lambda: len(events) == 4)

    assert graph.change_state(NODE, 'deactivate')
    graph.wait(lambda: len(events) == 8)
    assert sorted(each.type for each in events[4:]) == ['look_ended'] * 2 + ['person_lost'] * 2
    targets.publish(TargetArray(targets=[Target(id='toy', position=Point(y=-2.0, z=1.0))]))
    assert graph.set_parameters(NODE, preset='cone').successful

    assert graph.change_state(NODE, 'activate')
    answer = talk.show_until(lambda answer: 'toy' in answer.target_ids, ANNA)
    assert 'ben' not in answer.target_ids
    assert talk.answers[0].people[0].duration == 0
    assert answer.people[0].probability == 1  # Only a rule is that sure.


def test_a_failed_configure_says_why_and_can_be_repeated(graph, tmp_path):
    graph.start('vfoa_node', scene=(scene := tmp_path / 'room.yaml'), autostart=False)
    assert not graph.change_state(NODE, 'configure')
    assert graph.state(NODE) == 'unconfigured'
    graph.wait_for_log('room.yaml: No such file')
    scene.write_text(ROOM.read_text())
    assert graph.change_state(NODE, 'configure', 'activate')
    assert 'poster' in Talk(graph).show(ANNA).target_ids


def test_a_failed_activate_leaves_nothing_subscribed(graph):
    graph.start('vfoa_node', pose_topics='[anna/pose, no topic!]', autostart=False)
    assert graph.change_state(NODE, 'configure')
    assert not graph.change_state(NODE, 'activate')
    assert graph.state(NODE) == 'inactive'
    graph.wait_for_log('not a valid topic')
    graph.wait(lambda: not graph.node.count_subscribers('/anna/pose'))
