import os
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / 'shared'


@pytest.fixture(scope='session')
def shared():
    """The folder of test data and face models beside the checkout."""
    if not (SHARED / 'data').is_dir():
        give_up = pytest.fail if os.environ.get('CI') == 'true' else pytest.skip
        give_up(f'needs the test data in {SHARED}, which is not there')
    return SHARED


@pytest.fixture
def graph(tmp_path):
    """A private ROS graph, with a node in it that publishes and listens for the test."""
    from ros_graph import Graph  # Most tests need no ROS.

    with Graph(tmp_path) as graph:
        yield graph


@pytest.fixture
def talk(graph):
    """A line to a vfoa_node that runs in a room with a robot and a poster."""
    from live import ROOM, Talk

    process = graph.start('vfoa_node', scene=ROOM)
    talk = Talk(graph)
    yield talk
    assert process.poll() is None, graph.log
