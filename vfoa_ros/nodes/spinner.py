"""A short way from a message to its callback.

For every message, rclpy's executor builds a wait set of all that the node owns, twice, which
takes longer than decoding the message. Its EventsExecutor is quick, but experimental: it is not
on Humble, and it hangs on a steady timer.
"""

from typing import Any

from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.node import Node
from rclpy.subscription import Subscription

from vfoa_ros.model.frame import SECOND
from vfoa_ros.nodes.subscriptions import KNOWS_AGE

_LONGEST_WAIT = SECOND // 10


class Spinner:
    """Serves a node's subscriptions, timers and services from one lasting wait set.

    Messages are served in their order of arrival across all topics, as a bag has them, so that a
    busy moment cannot put a pose ahead of its transform. Callbacks are plain functions, and
    only subscriptions may come and go.
    """

    def __init__(self, node: Node) -> None:
        self._node = node
        self._next: dict[Subscription, tuple[Any, dict[str, int]]] = {}  # message and its times
        self._watch()

    def spin_once(self) -> None:
        """Wait for work, a tenth of a second at most, and do it."""
        if self._subscriptions != tuple(self._node.subscriptions):
            self._watch()
        wait_set = self._wait_set
        wait_set.clear_entities()
        for subscription in self._subscriptions:
            wait_set.add_subscription(subscription.handle)
        for timer in self._timers:
            wait_set.add_timer(timer.handle)
        for service in self._services:
            wait_set.add_service(service.handle)
        wait_set.wait(0 if self._next else _LONGEST_WAIT)
        for pointer in wait_set.get_ready_entities('subscription'):
            self._take(self._by_pointer[pointer])
        if self._next:
            self._serve(min(self._next, key=self._arrival))
        if wait_set.get_ready_entities('timer'):
            self._fire_timers()
        if wait_set.get_ready_entities('service'):
            self._answer_requests()

    def _watch(self) -> None:
        node = self._node
        self._subscriptions = tuple(node.subscriptions)
        self._timers, self._services = tuple(node.timers), tuple(node.services)
        self._by_pointer = {each.handle.pointer: each for each in self._subscriptions}
        self._next = {each: self._next[each] for each in self._subscriptions if each in self._next}
        sizes = len(self._subscriptions), 0, len(self._timers), 0, len(self._services), 0
        self._wait_set = rclpy_implementation.WaitSet(*sizes, node.context.handle)

    def _take(self, subscription: Subscription) -> None:
        if subscription not in self._next and (
            taken := subscription.handle.take_message(subscription.msg_type, subscription.raw)
        ):
            self._next[subscription] = taken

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
        for timer in self._timers:
            if timer.is_ready():
                timer.handle.call_timer()
                timer.callback()

    def _answer_requests(self) -> None:
        for service in self._services:
            request, header = service.handle.service_take_request(service.srv_type.Request)
            if header is not None:
                response = service.callback(request, service.srv_type.Response())
                service.send_response(response, header)
