"""The node's clock, and how long it has stood still."""

import time

from rclpy.node import Node

from vfoa_ros.model.data.time import SECOND


class RunningClock:
    """ROS time in nanoseconds."""

    def __init__(self, node: Node) -> None:
        self._clock = node.get_clock()
        self._last, self._last_moved = 0, time.monotonic()

    def now(self) -> int:
        if not self._clock.ros_time_is_active:
            return time.time_ns()  # The same, at a tenth of the cost.
        return int(self._clock.now().nanoseconds)

    def running_on(self, last_input: float) -> int:
        """The time, plus the wall's since both /clock and the input stopped. Call it often.

        Otherwise a bag that ends would leave its last poses held and its last looks open.
        """
        now, wall_time = self.now(), time.monotonic()
        if now != self._last:
            self._last, self._last_moved = now, wall_time
        return now + round((wall_time - max(self._last_moved, last_input)) * SECOND)

    @property
    def never_started(self) -> bool:
        """Whether use_sim_time is set, but /clock has not spoken."""
        return self._clock.ros_time_is_active and not self._last
