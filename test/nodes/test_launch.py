"""nao.launch.py under ROS's own launch tools, which have no wheels."""

import shutil

import pytest
from live import PLACES, ROOM, Talk, head, link, links, targets_of
from rcl_interfaces.srv import GetParameters
from rclpy.parameter import parameter_value_to_python
from ros_graph import LATCHED
from tf2_msgs.msg import TFMessage

pytestmark = pytest.mark.skipif(not shutil.which('ros2'), reason='needs the ros2 command')


def launch(graph, **arguments):
    given = (f'{name}:={value}' for name, value in arguments.items())
    return graph.run('ros2', 'launch', '--noninteractive', 'vfoa_ros', 'nao.launch.py', *given)


@pytest.fixture(autouse=True)
def _logs_of_its_own(tmp_path, monkeypatch):
    monkeypatch.setenv('ROS_LOG_DIR', str(tmp_path))


def test_a_given_scene_replaces_naos_frame_and_all(graph):
    launch(graph, source='head_poses', scene=ROOM)
    answer = Talk(graph).show(head('anna', 'robot'), frame='room')
    assert (answer.header.frame_id, targets_of(answer)) == ('room', {'anna': 'robot'})
    assert 'head_pose_node' not in graph.node.get_node_names()


def test_naos_scene_a_namespace_and_whose_word_counts(graph, tmp_path):
    params = tmp_path / 'params.yaml'
    params.write_text(
        '/nao/vfoa_node: {ros__parameters: {preset: stiefelhagen1998, cone_angle: 9}}'
    )
    launch(
        graph,
        source='head_poses',
        namespace='nao',
        params_file=params,
        preset='cone',
        use_sim_time='true',
        log_level='warn',
    )
    static = graph.publisher(TFMessage, '/tf_static', LATCHED)
    static.publish(links(link('odom', 'Head', PLACES['robot'])))
    talk = Talk(graph, '/nao')
    talk.show_until(lambda answer: targets_of(answer) == {'anna': 'robot'}, head('anna', 'robot'))
    names = ['preset', 'cone_angle', 'use_sim_time']
    values = graph.call(GetParameters, '/nao/vfoa_node/get_parameters', names=names).values
    assert list(map(parameter_value_to_python, values)) == ['cone', 9.0, True]
    assert 'listening to' not in graph.log


def test_ros4hri(graph):
    pytest.importorskip('hri_msgs')
    launch(graph, source='ros4hri')
    graph.wait_for_log('listening to /humans/faces/tracked')


def test_by_default_the_camera_node_listens_to_the_driver(graph, shared, monkeypatch):
    monkeypatch.setenv('VFOA_MODELS', str(shared / 'models'))
    launch(graph)
    graph.wait(lambda: graph.node.count_subscribers('/camera/front/camera_info'))
    graph.wait(lambda: graph.node.count_publishers('/head_poses'))
    graph.wait(lambda: graph.node.count_subscribers('/head_poses'))


def test_a_missing_params_file_stops_it(graph):
    assert launch(graph, source='head_poses', params_file='nowhere.yaml').wait(30) != 0
    assert 'there is no file nowhere.yaml' in graph.log
