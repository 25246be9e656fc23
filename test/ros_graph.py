"""Real nodes in their own processes, and a test's node that talks to them over DDS."""

import os
import subprocess
import time
from contextlib import ExitStack

import pytest
import rclpy
from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState, GetState
from rcl_interfaces.srv import GetParameters, SetParametersAtomically
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter, parameter_value_to_python
from rclpy.qos import DurabilityPolicy, QoSProfile
from sandbox import node_command, private_graph, running

PATIENCE = 30  # seconds; only a failing test waits that long
LATCHED = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class Graph(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self._log = folder / 'nodes.log'
        self._log.touch()
        self.enter_context(private_graph())
        os.environ['ROS_PYTHON_CHECK_FIELDS'] = '1'  # Have the nodes as strict as on Humble.
        context = rclpy.Context()
        context.init()
        self.callback(context.shutdown)
        self.node = rclpy.create_node('test', context=context)
        self.callback(self.node.destroy_node)
        self._executor = SingleThreadedExecutor(context=context)
        self._executor.add_node(self.node)
        self.callback(self._executor.shutdown)

    @property
    def log(self):
        """All that the started processes have printed."""
        return self._log.read_text()

    def start(self, node, *ros_args, **parameters):
        """Start one of the package's nodes, such as 'vfoa_node'."""
        return self.run(*node_command(node, **parameters), *ros_args)

    def run(self, *command):
        """Start any command in the graph. It is interrupted when the test ends."""
        log = self.enter_context(self._log.open('a'))
        words = [str(word) for word in command]
        return self.enter_context(running(words, stdout=log, stderr=subprocess.STDOUT))

    def publisher(self, message_type, topic, qos=1000):
        """A publisher that somebody has subscribed to."""
        publisher = self.node.create_publisher(message_type, topic, qos)
        self.wait(publisher.get_subscription_count, f'a subscriber on {topic}')
        return publisher

    def listen(self, message_type, topic, qos=10000):
        """A list that gathers, during `wait`, the messages of a topic that has a publisher."""
        messages = []
        self.node.create_subscription(message_type, topic, messages.append, qos)
        name = self.node.resolve_topic_name(topic)
        self.wait(lambda: self.node.count_publishers(name), f'a publisher on {topic}')
        return messages

    def wait(self, condition, what='the condition', meanwhile=None):
        """Receive messages until the condition holds, calling `meanwhile` 20 times a second."""
        deadline = time.monotonic() + PATIENCE
        due = 0
        while not (result := condition()):
            if time.monotonic() > deadline:
                pytest.fail(f'waited in vain for {what}. The nodes said:\n{self.log}')
            if meanwhile and time.monotonic() >= due:
                meanwhile()
                due = time.monotonic() + 0.05
            self._executor.spin_once(timeout_sec=0.01)
        return result

    def wait_for_log(self, text, meanwhile=None):
        self.wait(lambda: text in self.log, f'"{text}" in the log', meanwhile)

    def call(self, service_type, service, **request):
        client = self.node.create_client(service_type, service)
        self.wait(client.service_is_ready, service)
        answer = client.call_async(service_type.Request(**request))
        self.wait(answer.done, f'an answer from {service}')
        return answer.result()

    def state(self, node):
        """A node's lifecycle state, such as 'active'."""
        return self.call(GetState, f'{node}/get_state').current_state.label

    def change_state(self, node, *transitions):
        """Ask for transitions by their numbers, as Nav2's manager does. Tell if all succeeded."""
        numbers = (getattr(Transition, f'TRANSITION_{name.upper()}') for name in transitions)
        return all(
            self.call(ChangeState, f'{node}/change_state', transition=Transition(id=number)).success
            for number in numbers
        )

    def parameters(self, node, names):
        values = self.call(GetParameters, f'{node}/get_parameters', names=list(names)).values
        return dict(zip(names, map(parameter_value_to_python, values), strict=True))

    def set_parameters(self, node, **values):
        """Set a node's parameters. The result has `successful` and `reason`."""
        parameters = [Parameter(name, value=v).to_parameter_msg() for name, v in values.items()]
        service = f'{node}/set_parameters_atomically'
        return self.call(SetParametersAtomically, service, parameters=parameters).result
