"""Gaze on its way into the running node."""

import math

import pytest
from live import PLACES, ROOM, Talk, gazes, gazing, head, heads, targets_of
from visualization_msgs.msg import MarkerArray

from vfoa_ros.msg import HeadGazeArray
from vfoa_ros.sources.messages.stamps import stamp_of

ANNA = gazing('anna', 'robot', 'poster')


def connect(talk, topic='head_gazes'):
    """Give a publisher of gazes that the node has answered."""
    publisher = talk.graph.publisher(HeadGazeArray, topic)
    talk.answers.clear()
    talk.graph.wait(
        lambda: talk.answers, meanwhile=lambda: publisher.publish(gazes(talk.next_stamp()))
    )
    publisher.publish(gazes(talk.next_stamp()))
    talk.catch_up()
    talk.answers.clear()
    return publisher


def test_the_markers_show_the_gaze_of_those_whose_eyes_were_read(graph, talk):
    publisher, drawings = connect(talk), graph.listen(MarkerArray, 'focus_markers')

    def arrows(name):
        return [each.points for each in drawings[-1].markers if each.ns == name] if drawings else []

    graph.wait(
        lambda: len(arrows('head_directions')) == 2,
        meanwhile=lambda: publisher.publish(
            gazes(talk.next_stamp(), ANNA, gazing('ben', 'robot', None))
        ),
    )
    ((tail, tip),) = [[(end.x, end.y, end.z) for end in ends] for ends in arrows('gaze_directions')]
    assert tail == pytest.approx(PLACES['anna'])
    detour = math.dist(tail, tip) + math.dist(tip, PLACES['poster'])
    assert detour == pytest.approx(math.dist(tail, PLACES['poster']))


@pytest.mark.parametrize('order', [1, -1], ids=['gazes first', 'poses first'])
def test_an_image_sent_on_both_topics_is_decoded_once_with_its_gaze(graph, talk, order):
    publisher, stamps = connect(talk), []
    unlike = head('from_poses', 'robot', at='anna')  # So that an answer tells its source.
    for _ in range(20):
        stamps.append(stamp := talk.next_stamp())
        both = (publisher, gazes(stamp, ANNA)), (talk.poses, heads(stamp, unlike))
        for topic, message in both[::order]:
            topic.publish(message)
        talk.catch_up()
    assert [stamp_of(answer.header) for answer in talk.answers] == stamps
    # The node has just had poses alone, so it does not wait for the very first gazes.
    assert all(targets_of(answer).keys() == {'anna'} for answer in talk.answers[2:])
    assert targets_of(talk.show(unlike)) == {'from_poses': 'robot'}


@pytest.mark.parametrize(
    ('rules', 'topic'),
    [
        (['head_poses:=/left/head_poses'], '/left/head_gazes'),
        (['head_poses:=/left/head_poses', 'head_gazes:=/eyes'], '/eyes'),
    ],
)
def test_head_gazes_follows_a_remapped_head_poses(graph, rules, topic):
    rules = [*rules, 'focus:=/left/focus']
    graph.start('vfoa_node', *(word for rule in rules for word in ('-r', rule)), scene=ROOM)
    connect(Talk(graph, '/left'), topic)
    assert not graph.node.count_subscribers('/head_gazes')


def test_a_silent_publisher_of_gazes_is_named(graph):
    graph.start('vfoa_node', scene=ROOM)
    graph.publisher(HeadGazeArray, 'head_gazes')
    graph.wait_for_log('/head_gazes has a publisher (test), but no messages come')
