"""One timeline out of stamps that may be zero, jump, or come from several clocks."""

from typing import Any, Protocol

from vfoa_ros.model.data.time import JUMP, SECOND
from vfoa_ros.sources.problems import Problems

OTHER_CLOCK = 60 * SECOND
"""Stamps this far apart do not come from one clock."""

NEWEST = 2**63
"""A special stamp that asks for the newest transforms."""

_HOUR = 3600 * SECOND
_RECORDING_TIME = 240 * _HOUR  # Below it, stamps count from a recording's start, not from 1970.


def stamp_of(header: Any) -> int:
    """Read a message header's stamp as nanoseconds."""
    stamp = header.stamp
    nanoseconds: int = stamp.sec * SECOND + stamp.nanosec
    return nanoseconds


class Queued(Protocol):
    """A message that is being held."""

    @property
    def stamp(self) -> int: ...

    @property
    def arrived(self) -> int: ...


def waited(first: Queued, last: Queued, now: int) -> int:
    """Return how long the first message of a queue has waited."""
    # Without /clock, a node on simulated time stands still: then the stamps tell the time.
    return now - first.arrived or max(last.stamp - first.stamp, 0)


class Timebase:
    """Passes usable stamps on, and makes up the others from their time of arrival."""

    def __init__(self, problems: Problems) -> None:
        self._problems = problems
        self._source: str | None = None  # The topic of the latest usable stamp.
        self._stamp = self._arrived = 0  # That stamp, and when it came.
        self._opened: set[str] = set()  # The topics that have started with a stamp of zero.
        self.latest = 0
        self.went_back = False

    def read(self, source: str, stamp: int, now: int) -> int:
        """Return the stamp to decode by, and note in ``went_back`` whether a new run starts."""
        self.went_back = False
        if self._source is not None:
            if not self._is_usable(source, stamp, now):
                return self._make_up(now)
            self._check_step(source, stamp, now)
        if stamp and abs(stamp - now) > OTHER_CLOCK:
            side = 'ahead of' if stamp > now else 'behind'
            self._problems.report(
                'clock',
                f'stamps are {_span(stamp - now)} {side} the clock, and are used as they '
                'are: synchronise the clocks, or set use_sim_time when playing a bag',
            )
        elif not stamp:
            self._opened.add(source)
        self._source, self._stamp, self._arrived = source, stamp, now
        self.latest = stamp
        return stamp

    def _make_up(self, now: int) -> int:
        """Return the stamp that the publisher's clock would show now."""
        self.latest = now + self._stamp - self._arrived if self._stamp else now
        return self.latest

    def _is_usable(self, source: str, stamp: int, now: int) -> bool:
        # Zero is where a recording starts, or starts again. Anywhere else it means "not set".
        opening = source not in self._opened and not self._stamp
        if not stamp and not (opening or 0 < self._stamp < _RECORDING_TIME):
            self._problems.report('zero_stamp', 'stamps are zero: using the time of arrival')
            return False
        other_source = source != self._source and abs(now - self._arrived) < JUMP
        if other_source and abs(stamp - self._stamp) > JUMP:
            self._problems.report(
                'clocks_differ',
                f'the stamps of {source} are {_span(stamp - self._stamp)} from those of '
                f'{self._source}: using the time of arrival',
            )
            return False
        return True

    def _check_step(self, source: str, stamp: int, now: int) -> None:
        step = stamp - self._stamp
        if step < -JUMP:
            self.went_back = True
            self._problems.report('stamp_jump', f'stamps jumped back {_span(step)}: starting anew')
        elif step - abs(now - self._arrived) > _HOUR // 2:
            self._problems.report('stamp_jump', f'stamps jumped {_span(step)} ahead')
        elif step <= 0 and source == self._source:
            self._problems.report('stamp_order', 'stamps repeat or come out of order')


def _span(nanoseconds: int) -> str:
    length = abs(nanoseconds)
    return f'{length / _HOUR:.1f} hours' if length >= _HOUR // 2 else f'{length / SECOND:.1f} s'
