"""What a dialog node needs to know about who looks at what.

    attention = Attention(node)
    attention.on(FocusEvent.LOOK_BEGAN, greet, target='robot')
    if 'anna' in attention.looking_at_robot(): ...
    attention.mention('portrait')
    if attention.looked_at('anna', 'portrait', within=5.0): ...

Answers arrive only while the node spins.
"""

import math
import time
from collections import OrderedDict
from collections.abc import Callable
from typing import Any, NamedTuple

from rclpy.node import Node

from vfoa_ros.model.data.time import SECOND
from vfoa_ros.model.events import ENDINGS
from vfoa_ros.msg import DialogContext, Focus, FocusArray, FocusEvent, Target
from vfoa_ros.nodes.common.message_age import with_age
from vfoa_ros.nodes.common.qos import EVENTS, RELIABLE

MEMORY = 600.0
"""How many seconds ``looked_at`` can look back."""

_EVENT_TYPES = (*ENDINGS, *ENDINGS.values())


class _Answer(NamedTuple):
    """The latest message, with its stamp and its times of arrival on two clocks, in seconds."""

    message: Any
    stamp: float
    ros_time: float
    steady_time: float


class Attention:
    """The answers of the ``vfoa_node`` in ``namespace``, which by default is the node's own.

    An answer older than ``max_age`` seconds is no answer: nobody is then looking at anything.
    A focus shorter than ``shortest_look`` seconds does not count for ``looked_at``.
    """

    def __init__(
        self, node: Node, namespace: str = '', max_age: float = 1.0, shortest_look: float = 0.3
    ) -> None:
        self._node, self._max_age, self._shortest_look = node, max_age, shortest_look
        self._answer = _Answer(FocusArray(), 0.0, 0.0, -math.inf)
        self._last_looks: OrderedDict[tuple[str, str], float] = OrderedDict()
        self._listeners: list[tuple[str, str | None, Callable[[FocusEvent], object]]] = []
        prefix = namespace and f'{namespace.rstrip("/")}/'
        node.create_subscription(FocusArray, f'{prefix}focus', with_age(self._note), 10)
        node.create_subscription(FocusEvent, f'{prefix}focus_events', self._tell, EVENTS)
        self._context = node.create_publisher(DialogContext, f'{prefix}dialog_context', RELIABLE)

    def is_live(self) -> bool:
        """Whether answers are arriving. It tells an empty room from a dead tracker."""
        return self._age() <= self._max_age

    def people(self) -> list[str]:
        """Who is in view."""
        return [focus.person_id for focus in self._current()]

    def looking_at_robot(self) -> list[str]:
        """Who is looking at the robot, whatever the scene calls it."""
        return [focus.person_id for focus in self._current() if focus.target_kind == Target.ROBOT]

    def looking_at(self, target: str) -> list[str]:
        """Who is looking at this target or person."""
        return [focus.person_id for focus in self._current() if focus.target_id == target]

    def focus_of(self, person: str) -> str | None:
        """What a person is looking at: a name, ``'unfocused'``, or None if they are not seen."""
        return next((f.target_id for f in self._current() if f.person_id == person), None)

    def probabilities(self, person: str) -> dict[str, float]:
        """How likely a person is to be looking at each target. Empty if they are not seen."""
        answer = self._answer
        for focus in self._current():
            if focus.person_id == person:
                return dict(zip(answer.message.target_ids, focus.probabilities, strict=False))
        return {}

    def looked_at(self, person: str, target: str, within: float) -> bool:
        """Whether a person has looked at a target in the last ``within`` seconds."""
        stamp = self._last_looks.get((person, target))
        return stamp is not None and self._answer.stamp - stamp + self._age() <= within

    def on(
        self, event_type: str, callback: Callable[[FocusEvent], object], target: str | None = None
    ) -> None:
        """Call back on each event of a type, such as ``FocusEvent.LOOK_BEGAN``, for any target
        or for one."""
        if event_type not in _EVENT_TYPES:
            raise ValueError(f'{event_type!r} is none of {", ".join(_EVENT_TYPES)}')
        self._listeners.append((event_type, target, callback))

    def mention(self, *targets: str) -> None:
        """Announce that these have just been named, which makes looks at them likelier."""
        self._context.publish(DialogContext(mentioned=list(targets)))

    def speaking(self, *speakers: str) -> None:
        """Announce who is speaking. Repeat it every second or so while they do."""
        self._context.publish(DialogContext(speaking=list(speakers)))

    def _current(self) -> list[Focus]:
        return list(self._answer.message.people) if self.is_live() else []

    def _ros_time(self) -> float:
        return float(self._node.get_clock().now().nanoseconds / SECOND)

    def _age(self) -> float:
        # Simulated time may run faster than the wall's, or stop when its bag ends.
        answer = self._answer
        return max(self._ros_time() - answer.ros_time, time.monotonic() - answer.steady_time)

    def _note(self, message: FocusArray, waited: float) -> None:
        stamp = message.header.stamp.sec + message.header.stamp.nanosec / SECOND
        looks = self._last_looks
        if stamp < self._answer.stamp - self._max_age:  # A bag has looped.
            looks.clear()
        for focus in message.people:
            if focus.duration >= self._shortest_look:
                looks[focus.person_id, focus.target_id] = stamp
                looks.move_to_end((focus.person_id, focus.target_id))
        while looks and next(iter(looks.values())) < stamp - MEMORY:
            looks.popitem(last=False)
        self._answer = _Answer(message, stamp, self._ros_time() - waited, time.monotonic() - waited)

    def _tell(self, event: FocusEvent) -> None:
        for event_type, target, callback in self._listeners:
            if event.type == event_type and target in (None, event.target_id):
                callback(event)
