"""One message for each image, from a tracker that publishes both head_poses and head_gazes."""

from collections import deque
from collections.abc import Callable
from typing import Any, NamedTuple

from vfoa_ros.model.data.time import JUMP, SECOND
from vfoa_ros.sources.messages.stamps import waited

GAZE_WAIT = 3 * SECOND // 10
"""The longest that poses wait for the gazes of the same image."""

_MOST_MISSES = 3  # After this many poses in a row without gazes, poses stop waiting.
_SILENCE = 2 * SECOND  # After this, messages may come from another tracker.
_MOST_STAMPS = 256  # How many messages one topic may be ahead of the other.


class Report(NamedTuple):
    """A HeadPoseArray, or a HeadGazeArray if it ``has_gaze``."""

    message: Any
    has_gaze: bool
    stamp: int
    arrived: int


class Pairing:
    """Passes on the gazes of each image, or its poses if no gazes with the same stamp come.

    Gazes never wait. Poses wait only while their tracker is known to send gazes too. At the start
    nothing is known yet, so ``gazes_are_published`` is asked.
    """

    def __init__(self, gazes_are_published: Callable[[], bool]) -> None:
        self.waiting: deque[Report] = deque()
        self._gazes_are_published = gazes_are_published
        self._heard: int | None = None
        self._misses = 0
        # The stamps that were passed on from one topic, and have not come on the other yet.
        self._lone_poses: deque[int] = deque(maxlen=_MOST_STAMPS)
        self._lone_gazes: deque[int] = deque(maxlen=_MOST_STAMPS)

    def add(self, report: Report) -> list[Report]:
        """Take in a message, and return those that are to be decoded now."""
        if self._heard is None or abs(report.arrived - self._heard) > _SILENCE:
            self._start()
        self._heard = report.arrived
        if _remove_up_to(self._lone_poses if report.has_gaze else self._lone_gazes, report.stamp):
            self._misses = 0
            return []
        if report.has_gaze:
            return self._add_gazes(report)
        if not (self._expects_gazes or self.waiting):
            _append_once(self._lone_poses, report.stamp)
            return [report]
        if self._is_overtaken(report):
            self._misses += 1
        else:
            self.waiting.append(report)
        return self.overdue(report.arrived)

    def overdue(self, now: int, *, final: bool = False) -> list[Report]:
        """Return the poses that need wait no longer; all of them if the input has ended."""
        poses = []
        while self.waiting and (final or not self._may_wait(now)):
            poses.append(self._give_up())
        return poses

    @property
    def _expects_gazes(self) -> bool:
        return self._misses < _MOST_MISSES

    def _start(self) -> None:
        self._lone_poses.clear()
        self._lone_gazes.clear()
        self._misses = 0 if self._gazes_are_published() else _MOST_MISSES

    def _add_gazes(self, gazes: Report) -> list[Report]:
        # A topic keeps its order, so the gazes of earlier poses are lost.
        earlier = []
        while self.waiting and not 0 <= self.waiting[0].stamp - gazes.stamp < JUMP:
            earlier.append(self._give_up())
        if self.waiting and self.waiting[0].stamp == gazes.stamp:
            self.waiting.popleft()
            self._misses = 0
        else:
            _append_once(self._lone_gazes, gazes.stamp)
        return [*earlier, gazes]

    def _is_overtaken(self, poses: Report) -> bool:
        """Tell whether their gazes are lost and a later image has been decoded already."""
        return bool(self._lone_gazes) and 0 < self._lone_gazes[-1] - poses.stamp < JUMP

    def _may_wait(self, now: int) -> bool:
        if not self._expects_gazes or len(self.waiting) >= _MOST_STAMPS:
            return False
        return 0 <= waited(self.waiting[0], self.waiting[-1], now) < GAZE_WAIT

    def _give_up(self) -> Report:
        poses = self.waiting.popleft()
        self._misses += 1
        _append_once(self._lone_poses, poses.stamp)
        return poses


def _append_once(stamps: deque[int], stamp: int) -> None:
    """Keep a repeated stamp once, or a tracker that leaves all at zero would fill the queue."""
    if not stamps or stamps[-1] != stamp:
        stamps.append(stamp)


def _remove_up_to(stamps: deque[int], stamp: int) -> bool:
    """Remove a stamp with all before it, and tell whether it was there."""
    if stamp not in stamps:
        return False
    while stamps.popleft() != stamp:
        pass
    return True
