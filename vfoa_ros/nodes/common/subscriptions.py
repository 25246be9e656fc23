"""Two things that a plain subscription lacks: a message's age, and a fit to any publisher."""

import time
from collections.abc import Callable
from typing import Any

from rclpy.callback_groups import MutuallyExclusiveCallbackGroup
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.subscription import Subscription, SubscriptionEventCallbacks

from vfoa_ros.model.data.time import SECOND

KNOWS_AGE = hasattr(Subscription, 'CallbackType')
"""Humble does not tell when a message arrived."""

LATCHED = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)
RELIABLE = QoSProfile(depth=100)
EVENTS = QoSProfile(depth=1000)  # When a crowd leaves, all its looks end at once.


def sensor_qos(depth: int) -> QoSProfile:
    """Best effort, which any publisher matches."""
    return QoSProfile(depth=depth, reliability=ReliabilityPolicy.BEST_EFFORT)


def subscribe_with_age(
    node: Node, message_type: type, topic: str, take: Callable[[Any, float], None], qos: QoSProfile
) -> Subscription:
    """Call ``take`` with each message and the seconds that it waited in this process's queue."""

    def timed(message: Any, info: dict[str, int]) -> None:
        arrived = info['received_timestamp']  # Zero where the middleware does not say.
        take(message, arrived and (time.time_ns() - arrived) / SECOND)

    callback = timed if KNOWS_AGE else lambda message: take(message, 0.0)
    return node.create_subscription(message_type, topic, callback, qos)


class Inbox:
    """Subscribes to a topic once for each quality of service that its publishers offer.

    No single one will do: best effort loses messages, reliable shuts out best-effort publishers,
    and only a latched one hears what was said before it started. A message may thus come twice.
    """

    def __init__(
        self,
        node: Node,
        message_type: type,
        topic: str,
        take: Callable[[Any], None],
        usual: QoSProfile = RELIABLE,
    ) -> None:
        self._node, self._type, self._topic, self._take = node, message_type, topic, take
        self._subscriptions: dict[tuple[int, int], Subscription] = {}
        self._subscribe(usual)

    def match_publishers(self) -> None:
        """Look for new kinds of publisher. Call it now and then."""
        topic = self._node.resolve_topic_name(self._topic)
        for publisher in self._node.get_publishers_info_by_topic(topic):
            self._subscribe(publisher.qos_profile)

    def close(self) -> None:
        for subscription in self._subscriptions.values():
            self._node.destroy_subscription(subscription)

    def _subscribe(self, offer: QoSProfile) -> None:
        kind = (offer.reliability, offer.durability)
        if kind not in self._subscriptions:
            qos = QoSProfile(depth=100, reliability=offer.reliability, durability=offer.durability)
            quiet = SubscriptionEventCallbacks(use_default_callbacks=False)  # about mismatches
            own = MutuallyExclusiveCallbackGroup()  # The node's group never forgets a member.
            self._subscriptions[kind] = self._node.create_subscription(
                self._type, self._topic, self._take, qos, event_callbacks=quiet, callback_group=own
            )
