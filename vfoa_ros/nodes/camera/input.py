"""A camera's topics: the newest image, whether raw or compressed, and its calibration."""

import time
from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple

from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import CameraInfo, CompressedImage, Image

from vfoa_ros.nodes.common.connections import Connections
from vfoa_ros.nodes.common.qos import best_effort

FLOWING = 2.0  # seconds since the last raw image
LARGE = 250_000  # bytes; Fast DDS's shared memory holds two such images


class Feed(NamedTuple):
    """One way to subscribe to the images."""

    topic: str
    kind: type
    reliable: bool = False


class CameraInput:
    """Calls ``take`` with each image message that the node has time for.

    The queues hold one message, so a new image pushes out one that is still waiting. No fixed
    subscription suits every camera, so this one follows what the publishers offer, unless
    ``overrides``, the names of the parameters that were given, fix a topic's QoS.
    """

    def __init__(
        self, connections: Connections, take: Callable[[Any], None], overrides: Collection[str]
    ) -> None:
        self._node, self._take, self._overrides = connections.node, take, overrides
        self._topic = self._node.resolve_topic_name('image')
        self._feeds: dict[Feed, Connections] = {}
        self._last_raw = -FLOWING
        self._large = False
        self.last_heard = self._unoffered_at = time.monotonic()
        self.info: CameraInfo | None = None
        connections.subscribe(CameraInfo, 'camera_info', self._keep_info, best_effort(1))
        connections.catch_up_with_latched(CameraInfo, 'camera_info', self._keep_info)
        connections.callback(self._subscribe_to, [])
        self._subscribe_to(self._wanted())
        connections.every(0.5, lambda: self._subscribe_to(self._wanted()))

    @property
    def topics(self) -> dict[str, type]:
        return {feed.topic: feed.kind for feed in self._feeds}

    def _subscribe_to(self, wanted: list[Feed]) -> None:
        for feed in self._feeds.keys() - wanted:
            self._feeds.pop(feed).close()
        for feed in wanted:
            if feed not in self._feeds:
                qos = QoSProfile(depth=1) if feed.reliable else best_effort(1)
                self._feeds[feed] = own = Connections(self._node)
                own.subscribe(feed.kind, feed.topic, self._receive, qos, self._is_fixed(feed.topic))

    def _wanted(self) -> list[Feed]:
        publishers = self._node.get_publishers_info_by_topic(self._topic)
        compressed = any(each.topic_type.endswith('/CompressedImage') for each in publishers)
        if compressed or self._topic.endswith('/compressed'):
            return [Feed(self._topic, CompressedImage)]
        reliable = not self._is_fixed(self._topic) and self._needs_reliability(publishers)
        raw = Feed(self._topic, Image, reliable)
        if self._raw_is_flowing():  # A driver compresses only while somebody subscribes.
            return [raw]
        return [raw, Feed(f'{self._topic}/compressed', CompressedImage)]

    def _is_fixed(self, topic: str) -> bool:
        return any(name.startswith(f'qos_overrides.{topic}.') for name in self._overrides)

    def _needs_reliability(self, publishers: Sequence[Any]) -> bool:
        """Best effort loses a large image with any of its fragments: at VGA, most images."""
        offered = {each.qos_profile.reliability for each in publishers}
        if offered != {ReliabilityPolicy.RELIABLE}:
            self._unoffered_at = time.monotonic()
            return False
        silent = time.monotonic() - max(self.last_heard, self._unoffered_at) > FLOWING
        return silent or self._large or any(feed.reliable for feed in self._feeds)

    def _receive(self, message: Any) -> None:
        self.last_heard = time.monotonic()
        if isinstance(message, Image):
            self._last_raw, self._large = self.last_heard, len(message.data) > LARGE
        elif self._raw_is_flowing():
            return
        self._take(message)

    def _raw_is_flowing(self) -> bool:
        return time.monotonic() - self._last_raw < FLOWING

    def _keep_info(self, info: CameraInfo) -> None:
        self.info = info
