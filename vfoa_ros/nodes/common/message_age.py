"""How long a message has waited in this process's queue."""

import time
from collections.abc import Callable
from typing import Any

from rclpy.subscription import Subscription

from vfoa_ros.model.data.time import SECOND

KNOWS_AGE = hasattr(Subscription, 'CallbackType')
"""Humble does not tell when a message arrived."""


def with_age(take: Callable[[Any, float], None]) -> Callable[..., None]:
    """Make a subscription's callback, which gives ``take`` each message and its age in seconds."""

    def callback(message: Any, info: dict[str, int]) -> None:
        arrived = info['received_timestamp']  # Zero where the middleware does not say.
        take(message, arrived and (time.time_ns() - arrived) / SECOND)

    return callback if KNOWS_AGE else lambda message: take(message, 0.0)
