"""Publishes a picture both raw and compressed, under the names that image_transport expects."""

from array import array
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rclpy.qos import QoSProfile
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import Header

from vfoa_ros.nodes.common.connections import Connections


class PicturePublisher:
    """Publishes on a topic and on its ``/compressed`` twin, each only while it is subscribed."""

    def __init__(self, connections: Connections, topic: str) -> None:
        newest = QoSProfile(depth=1)
        self._raw = connections.publisher(Image, topic, newest)
        twin = f'{self._raw.topic_name}/compressed'  # So it follows a remapping.
        self._compressed = connections.publisher(CompressedImage, twin, newest)

    @property
    def wanted(self) -> bool:
        return bool(self._raw.get_subscription_count() or self._compressed.get_subscription_count())

    def publish(self, header: Header, bgr: NDArray[np.uint8]) -> None:
        if self._raw.get_subscription_count():
            self._raw.publish(image_message(header, bgr))
        if self._compressed.get_subscription_count():
            message = self._bridge.cv2_to_compressed_imgmsg(bgr, 'jpeg')
            message.header = header
            self._compressed.publish(message)

    @cached_property
    def _bridge(self) -> Any:
        # ROS's cv_bridge has a compiled part, which fails under another NumPy than ROS's own. So
        # it is loaded only for a viewer, and asked only for JPEG, which does not use that part.
        from cv_bridge import CvBridge

        return CvBridge()


def image_message(header: Header, bgr: NDArray[np.uint8]) -> Image:
    height, width, _ = bgr.shape
    image = Image(header=header, height=height, width=width, step=3 * width, encoding='bgr8')
    image.data = array('B', bgr.tobytes())
    return image
