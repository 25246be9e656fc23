"""A camera's topics: the newest image, whether raw or compressed, and its calibration."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import cv2
from cv_bridge import CvBridge, CvBridgeError
from rclpy.node import Node
from rclpy.subscription import Subscription
from sensor_msgs.msg import CameraInfo, CompressedImage
from sensor_msgs.msg import Image as RawImage

from vfoa_ros.errors import VfoaError
from vfoa_ros.nodes.diagnostics import steady_timer
from vfoa_ros.nodes.subscriptions import Inbox, sensor_qos
from vfoa_ros.vision.face import Image
from vfoa_ros.vision.images import check_raw, decompress

FLOWING = 2.0  # seconds since the last raw image


class CameraInput:
    """Calls ``take`` with each image message that the node has time for.

    The queues hold one message, so a new frame pushes out one that is still waiting.
    """

    def __init__(self, node: Node, take: Callable[[Any], None]) -> None:
        self._node, self._take = node, take
        self._topic = node.resolve_topic_name('image')
        self._subscriptions: dict[tuple[str, type], Subscription] = {}
        self._bridge = CvBridge()
        self._last_raw = -FLOWING
        self.last_heard = time.monotonic()
        self.info: CameraInfo | None = None
        self._infos = Inbox(node, CameraInfo, 'camera_info', self._keep_info, sensor_qos(1))
        self._subscribe()
        steady_timer(node, 0.5, self._subscribe)

    @property
    def topics(self) -> dict[str, type]:
        return dict(self._subscriptions.keys())

    def pixels(self, message: Any) -> Image:
        """Decode an image message, or raise ``VfoaError``."""
        if isinstance(message, CompressedImage):
            return decompress(message.data.tobytes())
        check_raw(message)
        try:
            image: Image = self._bridge.imgmsg_to_cv2(message, 'bgr8')
        except (CvBridgeError, cv2.error, LookupError, RuntimeError, TypeError, ValueError):
            raise VfoaError(
                f'the encoding {message.encoding!r} is not supported, or the image does not '
                'hold it: publish rgb8, bgr8, mono8 or compressed images'
            ) from None
        return image

    def _subscribe(self) -> None:
        self._infos.match_publishers()
        wanted = self._wanted()
        for key in self._subscriptions.keys() - wanted:
            self._node.destroy_subscription(self._subscriptions.pop(key))
        for topic, kind in wanted:
            if (topic, kind) not in self._subscriptions:
                self._subscriptions[topic, kind] = self._node.create_subscription(
                    kind, topic, partial(self._receive, kind), sensor_qos(1)
                )

    def _wanted(self) -> list[tuple[str, type]]:
        publishers = self._node.get_publishers_info_by_topic(self._topic)
        compressed = any(each.topic_type.endswith('/CompressedImage') for each in publishers)
        if compressed or self._topic.endswith('/compressed'):
            return [(self._topic, CompressedImage)]
        if self._raw_is_flowing():  # A driver compresses only while somebody subscribes.
            return [(self._topic, RawImage)]
        return [(self._topic, RawImage), (f'{self._topic}/compressed', CompressedImage)]

    def _receive(self, kind: type, message: Any) -> None:
        self.last_heard = time.monotonic()
        if kind is RawImage:
            self._last_raw = self.last_heard
        if kind is RawImage or not self._raw_is_flowing():
            self._take(message)

    def _raw_is_flowing(self) -> bool:
        return time.monotonic() - self._last_raw < FLOWING

    def _keep_info(self, info: CameraInfo) -> None:
        self.info = info
