"""Means of each person's head pose over windows of time."""

import numpy as np

from vfoa_ros.model.data.arrays import Floats, Ints
from vfoa_ros.model.data.time import SECOND

Window = tuple[float, float]
"""The seconds ago at which a window begins and ends. It holds its end, and not its beginning."""


class PoseHistory:
    """One person's recent poses as running sums, so that any window's mean is one subtraction."""

    def __init__(self) -> None:
        """Start with no poses."""
        self._count = 0
        self._times: Ints = np.zeros(0, dtype=np.int64)
        self._sums = np.zeros((2, 1), dtype=complex)

    def means(self, times: Ints, heads: Floats, windows: list[Window]) -> Floats:
        """Add heads (2, T), and return the circular means (2, windows, T) at their times.

        A window that holds no pose takes the last pose before it, or the first of all.
        """
        ago = np.rint(np.array(windows).T[..., None] * SECOND).astype(np.int64)
        self._reserve(len(times), keep_from=times[0] - ago.max())
        old, new = self._count, self._count + len(times)
        self._times[old:new], self._count = times, new
        self._sums[:, old + 1 : new + 1] = np.exp(1j * np.radians(heads))
        np.cumsum(self._sums[:, old : new + 1], axis=1, out=self._sums[:, old : new + 1])
        first, end = np.searchsorted(self._times[:new], times - ago, side='right')
        # Poses that repeat a stamp must not see the ones that come after them.
        end = end.clip(1, np.arange(old + 1, new + 1))
        total = self._sums[:, end] - self._sums[:, np.minimum(first, end - 1)]
        means: Floats = np.degrees(np.angle(total))
        return means

    def _reserve(self, extra: int, keep_from: int) -> None:
        """Drop old poses and double the room, which is rare enough to cost nothing on average."""
        if self._count + extra <= len(self._times):
            return
        drop = max(int(np.searchsorted(self._times[: self._count], keep_from)) - 1, 0)
        times, sums = self._times[drop : self._count], self._sums[:, drop : self._count + 1]
        self._count = len(times)
        spare = self._count + 2 * extra
        self._times = np.pad(times, (0, spare))
        self._sums = np.pad(sums - sums[:, :1], ((0, 0), (0, spare)))
