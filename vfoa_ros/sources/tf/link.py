"""One link of the frame tree: where a child frame has lately been in its parent."""

from bisect import bisect_left

from vfoa_ros.model.data.time import JUMP, SECOND
from vfoa_ros.sources.messages.stamps import OTHER_CLOCK
from vfoa_ros.sources.tf.transform import Transform, interpolate

HISTORY = 10 * SECOND
_MOST_SAMPLES = 2000


class Link:
    """Samples in order of their stamps. A static link has one, which holds at all times."""

    __slots__ = ('_transforms', 'heard', 'matched', 'parent', 'stamps', 'static')

    def __init__(self, parent: str, *, static: bool) -> None:
        self.parent = parent
        self.static = static
        self.heard = 0  # When the latest sample arrived.
        self.matched: int | None = None  # A face's latest sample that fitted a list's stamp.
        self.stamps: list[int] = []
        self._transforms: list[Transform] = []

    def add(self, stamp: int, transform: Transform, now: int) -> None:
        stamps, transforms = self.stamps, self._transforms
        self.heard = now
        if self.static or not stamps or not -JUMP <= stamp - stamps[-1] <= HISTORY:
            self.stamps, self._transforms = [stamp], [transform]
            return
        index = len(stamps) if stamp > stamps[-1] else bisect_left(stamps, stamp)
        if index < len(stamps) and stamps[index] == stamp:
            transforms[index] = transform
            return
        stamps.insert(index, stamp)
        transforms.insert(index, transform)
        if stamp - stamps[0] > HISTORY + SECOND or len(stamps) > _MOST_SAMPLES:
            old = max(bisect_left(stamps, stamp - HISTORY), len(stamps) - _MOST_SAMPLES * 9 // 10)
            del stamps[:old], transforms[:old]

    def is_dead(self, now: int) -> bool:
        return abs(now - self.heard) > HISTORY

    def shares_clock(self, stamp: int) -> bool:
        return abs(stamp - self.stamps[-1]) < OTHER_CLOCK

    def at(self, stamp: int) -> Transform:
        """Interpolate, but never extrapolate. For a stamp from another clock, give the newest."""
        stamps, transforms = self.stamps, self._transforms
        if stamp >= stamps[-1] or self.static or not self.shares_clock(stamp):
            return transforms[-1]
        after = bisect_left(stamps, stamp)
        if after == 0 or stamps[after] == stamp:
            return transforms[after]
        share = (stamp - stamps[after - 1]) / (stamps[after] - stamps[after - 1])
        return interpolate(transforms[after - 1], transforms[after], share)

    def nearest(self, stamp: int) -> int:
        """Return the stamp of the sample that is nearest to this one."""
        after = bisect_left(self.stamps, stamp)
        return min(self.stamps[max(after - 1, 0) : after + 1], key=lambda near: abs(near - stamp))
