"""A short way from a message to its callback.

For every message, rclpy's executor builds a wait set of all that the node owns, twice, which
takes as long as decoding the message. Its EventsExecutor is quick, but experimental: Humble lacks
it, and Jazzy's hangs with this node.
"""

import time
from typing import Any

from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.node import Node
from rclpy.subscription import Subscription

from vfoa_ros.model.data.time import SECOND
from vfoa_ros.nodes.common.subscriptions import KNOWS_AGE

_CHORES_PERIOD = SECOND // 30


class Spinner:
    """Waits for a node's subscriptions alone, and sees to its timers and services in between.

    Messages are served in their order of arrival across all topics, as a bag has them, so that a
    busy moment cannot put a pose ahead of its transform. Callbacks are plain functions.
    """

    def __init__(self, node: Node) -> None:
        self._node = node
        self._next: dict[Subscription, tuple[Any, dict[str, int]]] = {}  # A message, and its times.
        self._chores_due = 0
        self._watch()

    def spin_once(self) -> None:
        """Serve one message, or return after a thirtieth of a second without any."""
        if (now := time.monotonic_ns()) >= self._chores_due:
            self._chores_due = now + _CHORES_PERIOD
            self._fire_timers()
            self._answer_requests()
        if self._subscriptions != tuple(self._node.subscriptions):
            self._watch()
        self._gather(timeout=0 if self._next else self._chores_due - now)
        if self._next:
            self._serve(min(self._next, key=self._arrival))

    def _watch(self) -> None:
        self._subscriptions = subscriptions = tuple(self._node.subscriptions)
        self._by_pointer = {each.handle.pointer: each for each in subscriptions}
        self._next = {each: self._next[each] for each in subscriptions if each in self._next}
        sizes = len(subscriptions), 0, 0, 0, 0, 0
        self._wait_set = rclpy_implementation.WaitSet(*sizes, self._node.context.handle)

    def _gather(self, timeout: int) -> None:
        """Take the first message of each topic that has one."""
        wait_set = self._wait_set
        wait_set.clear_entities()
        for subscription in self._subscriptions:
            wait_set.add_subscription(subscription.handle)
        wait_set.wait(timeout)
        for pointer in wait_set.get_ready_entities('subscription'):
            ready = self._by_pointer[pointer]
            if ready not in self._next and (
                taken := ready.handle.take_message(ready.msg_type, ready.raw)
            ):
                self._next[ready] = taken

    def _arrival(self, subscription: Subscription) -> int:
        _, times = self._next[subscription]
        return times['received_timestamp'] or times['source_timestamp']

    def _serve(self, subscription: Subscription) -> None:
        message, times = self._next.pop(subscription)
        if KNOWS_AGE and subscription._callback_type is Subscription.CallbackType.WithMessageInfo:
            subscription.callback(message, times)
        else:
            subscription.callback(message)

    def _fire_timers(self) -> None:
        for timer in self._node.timers:
            if timer.is_ready():
                timer.handle.call_timer()
                timer.callback()

    def _answer_requests(self) -> None:
        for service in self._node.services:
            while True:
                request, header = service.handle.service_take_request(service.srv_type.Request)
                if header is None:
                    break
                response = service.callback(request, service.srv_type.Response())
                service.send_response(response, header)
