"""Whether the frame that an image names is optical (z forward, y down) or upright."""

from tf2_msgs.msg import TFMessage

from vfoa_ros.nodes.common.connections import Connections
from vfoa_ros.nodes.common.qos import LATCHED
from vfoa_ros.sources.tf.decoding_frame import is_named_optical
from vfoa_ros.sources.tf.transform import from_fields, rotate


class CameraFrames:
    """ROS says that an image's frame is optical, but many drivers just call theirs ``camera``.

    Users then either place that upright or not at all, and vfoa_node takes it as upright.
    """

    def __init__(self, connections: Connections) -> None:
        self._mounted_optically: dict[str, bool] = {}
        connections.subscribe_to_any(TFMessage, '/tf_static', self._read_mounts, LATCHED)

    def is_optical(self, frame: str) -> bool:
        return is_named_optical(frame) or self._mounted_optically.get(frame.lstrip('/'), False)

    def _read_mounts(self, message: TFMessage) -> None:
        for link in message.transforms:
            if mount := from_fields(link.transform.translation, link.transform.rotation):
                up = (0, -1, 0) if self.is_optical(link.header.frame_id) else (0, 0, 1)
                as_optical, as_upright = (
                    sum(a * b for a, b in zip(rotate(mount, own_up), up, strict=True))
                    for own_up in ((0.0, -1.0, 0.0), (0.0, 0.0, 1.0))
                )
                self._mounted_optically[link.child_frame_id.lstrip('/')] = as_optical > as_upright
