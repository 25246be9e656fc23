"""A camera's topics: the newest image, whether raw or compressed, and its calibration."""

import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import cv2
from cv_bridge import CvBridge, CvBridgeError
from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.subscription import Subscription
from sensor_msgs.msg import CameraInfo, CompressedImage
from sensor_msgs.msg import Image as RawImage

from vfoa_ros.nodes.common.diagnostics import steady_timer
from vfoa_ros.nodes.common.subscriptions import Inbox, sensor_qos
from vfoa_ros.vision.detection.face import Image
from vfoa_ros.vision.io.images import check_raw, decompress, unpack

FLOWING = 2.0  # seconds since the last raw image
LARGE = 250_000  # bytes; Fast DDS's shared memory holds two such images


class Feed(NamedTuple):
    topic: str
    kind: type
    reliable: bool = False


class CameraInput:
    """Calls ``take`` with each image message that the node has time for.

    The queues hold one message, so a new frame pushes out one that is still waiting.
    """

    def __init__(self, node: Node, take: Callable[[Any], None]) -> None:
        self._node, self._take = node, take
        self._topic = node.resolve_topic_name('image')
        self._subscriptions: dict[Feed, Subscription] = {}
        self._bridge = CvBridge()
        self._last_raw = -FLOWING
        self._large = False
        self.last_heard = self._unoffered_at = time.monotonic()
        self.info: CameraInfo | None = None
        self._infos = Inbox(node, CameraInfo, 'camera_info', self._keep_info, sensor_qos(1))
        self._subscribe()
        steady_timer(node, 0.5, self._subscribe)

    @property
    def topics(self) -> dict[str, type]:
        return {feed.topic: feed.kind for feed in self._subscriptions}

    def pixels(self, message: Any) -> Image:
        """Decode an image message, or raise ``VfoaError``."""
        if isinstance(message, CompressedImage):
            return decompress(message.data.tobytes())
        check_raw(message)
        try:
            image: Image = self._bridge.imgmsg_to_cv2(message, 'bgr8')
        except (CvBridgeError, cv2.error, LookupError, RuntimeError, TypeError, ValueError):
            return unpack(message)  # It knows YUV, which not every cv_bridge does, or says why not.
        return image

    def _subscribe(self) -> None:
        self._infos.match_publishers()
        wanted = self._wanted()
        for feed in self._subscriptions.keys() - wanted:
            self._node.destroy_subscription(self._subscriptions.pop(feed))
        for feed in wanted:
            if feed not in self._subscriptions:
                qos = QoSProfile(depth=1) if feed.reliable else sensor_qos(1)
                self._subscriptions[feed] = self._node.create_subscription(
                    feed.kind, feed.topic, self._receive, qos
                )

    def _wanted(self) -> list[Feed]:
        publishers = self._node.get_publishers_info_by_topic(self._topic)
        compressed = any(each.topic_type.endswith('/CompressedImage') for each in publishers)
        if compressed or self._topic.endswith('/compressed'):
            return [Feed(self._topic, CompressedImage)]
        raw = Feed(self._topic, RawImage, self._needs_reliability(publishers))
        if self._raw_is_flowing():  # A driver compresses only while somebody subscribes.
            return [raw]
        return [raw, Feed(f'{self._topic}/compressed', CompressedImage)]

    def _needs_reliability(self, publishers: Sequence[Any]) -> bool:
        """Best effort loses a large image with any of its fragments: at VGA, most images."""
        offered = {each.qos_profile.reliability for each in publishers}
        if offered != {ReliabilityPolicy.RELIABLE}:
            self._unoffered_at = time.monotonic()
            return False
        silent = time.monotonic() - max(self.last_heard, self._unoffered_at) > FLOWING
        return silent or self._large or any(feed.reliable for feed in self._subscriptions)

    def _receive(self, message: Any) -> None:
        self.last_heard = time.monotonic()
        if isinstance(message, RawImage):
            self._last_raw, self._large = self.last_heard, len(message.data) > LARGE
        elif self._raw_is_flowing():
            return
        self._take(message)

    def _raw_is_flowing(self) -> bool:
        return time.monotonic() - self._last_raw < FLOWING

    def _keep_info(self, info: CameraInfo) -> None:
        self.info = info
