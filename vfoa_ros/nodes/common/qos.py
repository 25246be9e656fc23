"""The qualities of service that the nodes and their clients use."""

from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

RELIABLE = QoSProfile(depth=100)
LATCHED = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)
EVENTS = QoSProfile(depth=1000)  # When a crowd leaves, all its looks end at once.


def best_effort(depth: int = 100) -> QoSProfile:
    """A subscription's profile that matches any publisher, but may lose messages."""
    return QoSProfile(depth=depth, reliability=ReliabilityPolicy.BEST_EFFORT)
