"""The markers and the top-down image, which cost nothing until somebody subscribes."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from rclpy.qos import QoSProfile
from visualization_msgs.msg import MarkerArray

from vfoa_ros.model.data.heads import new_heads
from vfoa_ros.model.data.observation import Observation
from vfoa_ros.model.tracker import Focuses
from vfoa_ros.nodes.common.connections import Connections
from vfoa_ros.nodes.common.pictures import PicturePublisher
from vfoa_ros.nodes.focus.answers import header
from vfoa_ros.nodes.focus.markers import Markers
from vfoa_ros.sources.messages.intake import Intake

if TYPE_CHECKING:
    from vfoa_ros.analysis.drawing.top_down import TopDown


class Pictures:
    """Publishes ``focus_markers`` and ``focus_image``."""

    def __init__(self, connections: Connections, intake: Intake) -> None:
        self._intake = intake
        self._markers = connections.publisher(MarkerArray, 'focus_markers', QoSProfile(depth=1))
        self._image = PicturePublisher(connections, 'focus_image')

    @property
    def wanted(self) -> bool:
        return bool(self._markers.get_subscription_count() or self._image.wanted)

    def publish(
        self, observation: Observation, focuses: Focuses, whereabouts: Mapping[str, Sequence[float]]
    ) -> None:
        # Input that names no frame is drawn in the one that config/vfoa.rviz shows.
        frame_id = self._intake.decoding_frame or 'odom'
        if self._markers.get_subscription_count():
            markers = Markers(frame_id, self._intake.turned_upright)
            self._markers.publish(markers.draw(observation, focuses, whereabouts))
        if self._image.wanted:
            pixels = self._top_down.draw(observation, focuses, whereabouts)
            self._image.publish(header(observation.stamp, frame_id), pixels)

    def publish_targets(self, stamp: int) -> None:
        """Show the room while no poses come, so that its targets can be checked."""
        nobody = np.empty((0, 0))
        observation = Observation(stamp, (), new_heads(0), self._intake.placed_targets())
        self.publish(observation, Focuses(stamp, (), (), (), nobody, [], [], restarted=False), {})

    @cached_property
    def _top_down(self) -> 'TopDown':
        # A robot that nobody watches is spared OpenCV's memory.
        from vfoa_ros.analysis.drawing.top_down import TopDown

        return TopDown()
