"""A small TF tree that never waits, forgets dead frames, and serves live input and bags alike."""

from typing import Any

from vfoa_ros.model.data.time import JUMP, SECOND
from vfoa_ros.sources.messages.stamps import stamp_of
from vfoa_ros.sources.problems import Problems
from vfoa_ros.sources.tf.link import Link
from vfoa_ros.sources.tf.transform import IDENTITY, Transform, compose, from_fields, invert

MAX_FRAMES = 10_000
STALE = 2 * SECOND
"""A link that has been silent for longer cannot stand in for a missing transform."""

_DEEPEST = 200
_HANDOVER = SECOND // 2


class NoTransformError(Exception):
    """A transform is missing, or has not arrived yet. The message names the link."""


class FrameTree:
    """The links between frames, by the child's name. ``version`` counts changes of shape."""

    def __init__(self, problems: Problems) -> None:
        self.links: dict[str, Link] = {}
        self.version = 0
        self._problems = problems
        self._swept = 0

    def add(self, message: Any, now: int, *, static: bool) -> None:
        """Take in a TFMessage."""
        if abs(now - self._swept) > SECOND:
            self._swept = now
            self._forget([child for child, link in self._moving() if link.is_dead(now)])
        for stamped in message.transforms:
            header, child = stamped.header, stamped.child_frame_id.lstrip('/')
            transform = from_fields(stamped.transform.translation, stamped.transform.rotation)
            if transform is None:
                self._problems.report(
                    'bad_transform', f'dropped the transform to {child!r}: NaN or a zero quaternion'
                )
            elif link := self._link(header.frame_id.lstrip('/'), child, static, now):
                link.add(stamp_of(header), transform, now)

    def rewind(self, stamp: int) -> None:
        """Forget the links whose samples are from before time jumped back, as when a bag loops."""
        self._forget([child for child, link in self._moving() if link.stamps[-1] > stamp + JUMP])

    def lineage(self, frame: str) -> list[str]:
        """List a frame and all above it, the root last."""
        line = [frame]
        while link := self.links.get(line[-1]):
            line.append(link.parent)
        return line

    def lookup(self, target: str, source: str, stamp: int) -> Transform:
        """Return where ``source`` is in ``target``, from the samples nearest to the stamp."""
        if target == source:
            return IDENTITY
        up, down = self._path(target, source)
        return compose(invert(self._chain(down, stamp)), self._chain(up, stamp))

    def await_stamp(self, target: str, source: str, stamp: int, now: int, patient: bool) -> None:
        """Raise if a link has stopped, and while ``patient`` also if it is behind the stamp."""
        for child, link in self._moving_between(target, source):
            newest, name = link.stamps[-1], f'the TF link {link.parent} > {child}'
            if newest >= stamp and link.shares_clock(stamp):
                continue
            if patient and link.shares_clock(stamp):
                raise NoTransformError(f'{name} is late')
            if abs(stamp - newest) > STALE and abs(now - link.heard) > STALE:
                raise NoTransformError(f'{name} has stopped')
            fault = 'is behind the poses' if link.shares_clock(stamp) else 'is on another clock'
            self._problems.report('late_transform', f'{name} {fault}: using its newest transform')

    def latest(self, target: str, source: str, stamp: int) -> int | None:
        """Return the last time up to ``stamp`` that all links have reached; None if none moves."""
        newest = [link.stamps[-1] for _, link in self._moving_between(target, source)]
        return min(stamp, *newest) if newest else None

    def _link(self, parent: str, child: str, static: bool, now: int) -> Link | None:
        """Find or make the link that a transform belongs to, if it fits into the tree."""
        link = self.links.get(child)
        if link and link.parent == parent and not (static or link.static):
            return link
        rival = link and link.parent != parent and not static
        if link and rival and (link.static or abs(now - link.heard) < _HANDOVER):
            return None  # Of two parents, the static or the first one wins, so nothing flickers.
        line = self.lineage(parent)
        if not (parent and child) or child in line or len(line) > _DEEPEST:
            cause = 'it would not form a tree'
        elif not link and len(self.links) >= MAX_FRAMES:
            cause = f'the limit is {MAX_FRAMES} frames'
        else:
            self.version += 1
            self.links[child] = Link(parent, static=static)
            return self.links[child]
        self._problems.report('bad_transform', f'dropped the link {parent!r} > {child!r}: {cause}')
        return None

    def _path(self, target: str, source: str) -> tuple[list[str], list[str]]:
        """List the frames from ``source``, and from ``target``, up to below where they meet."""
        up, down = self.lineage(source), self.lineage(target)
        if up[-1] != down[-1]:
            raise NoTransformError(
                f'no transform from {source!r} to {target!r}: '
                f'no TF link joins {up[-1]!r} to {down[-1]!r}'
            )
        while up and down and up[-1] == down[-1]:
            del up[-1], down[-1]
        return up, down

    def _chain(self, frames: list[str], stamp: int) -> Transform:
        transform = IDENTITY
        for frame in frames:
            transform = compose(self.links[frame].at(stamp), transform)
        return transform

    def _moving_between(self, target: str, source: str) -> list[tuple[str, Link]]:
        up, down = self._path(target, source)
        return [(child, self.links[child]) for child in up + down if not self.links[child].static]

    def _moving(self) -> list[tuple[str, Link]]:
        return [(child, link) for child, link in self.links.items() if not link.static]

    def _forget(self, children: list[str]) -> None:
        for child in children:
            del self.links[child]
            self.version += 1
