"""The node's clock, kept running."""

import time

from rclpy.node import Node


class RunningClock:
    """ROS time in nanoseconds, which goes on by the wall's when /clock stands still.

    Otherwise a bag that ends would leave its last poses held, and its last looks open, for ever.
    """

    def __init__(self, node: Node) -> None:
        self._clock = node.get_clock()
        self._last = self._stood_still = 0
        self._last_moved = time.monotonic_ns()

    def now(self) -> int:
        if not self._clock.ros_time_is_active:
            return time.time_ns()  # The same, at a tenth of the cost.
        ros_time: int = self._clock.now().nanoseconds
        return ros_time + self._stood_still if ros_time == self._last else ros_time

    def tick(self) -> None:
        """See whether ROS time has moved. Call it several times a second."""
        ros_time, wall_time = self._clock.now().nanoseconds, time.monotonic_ns()
        if ros_time != self._last:
            self._last, self._last_moved = ros_time, wall_time
        self._stood_still = wall_time - self._last_moved

    @property
    def never_started(self) -> bool:
        """Whether use_sim_time is set, but /clock has not spoken."""
        return self._clock.ros_time_is_active and not self._last
