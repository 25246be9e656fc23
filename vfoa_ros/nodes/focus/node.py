"""vfoa_node: head poses in; who looks at what, events and pictures out."""

from vfoa_ros.nodes.common.connections import Connections
from vfoa_ros.nodes.common.diagnostics import Health
from vfoa_ros.nodes.common.lifecycle import ManagedNode
from vfoa_ros.nodes.common.running import run
from vfoa_ros.nodes.focus.configuration import Configuration
from vfoa_ros.nodes.focus.inputs import listen_to_targets
from vfoa_ros.nodes.focus.outputs import Outputs
from vfoa_ros.nodes.focus.pipeline import Pipeline
from vfoa_ros.sources.messages.intake import Intake


class VfoaNode(ManagedNode):
    """Keeps the targets from ``configure`` on, and the people only while it is active."""

    def __init__(self) -> None:
        super().__init__('vfoa_node')
        self._config = Configuration(self)

    def configure(self, connections: Connections) -> None:
        self._config.read_scene()
        self._intake = Intake(self._config.scene, self._config.settings)
        self._outputs = Outputs(connections, self._intake)
        listen_to_targets(connections, self._intake)

    def activate(self, connections: Connections) -> None:
        self._pipeline = Pipeline(connections, self._config, self._intake, self._outputs)

    def health(self) -> Health:
        return self._pipeline.health()


def main() -> None:
    run(VfoaNode)


if __name__ == '__main__':
    main()
