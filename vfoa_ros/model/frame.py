"""One moment of input to the tracker."""

from typing import NamedTuple

from vfoa_ros.model.arrays import Floats
from vfoa_ros.model.scene import Target

SECOND = 1_000_000_000
"""Stamps are integer nanoseconds."""

JUMP = SECOND
"""A stamp that goes back by more than this starts a new run, as when a bag loops."""

POSITION, ANGLES, CONFIDENCE = slice(0, 3), slice(3, 5), 5
"""The columns of a pose."""


class Frame(NamedTuple):
    """Everybody seen at one stamp, with what there is to look at.

    ``poses`` has a row for each of ``people``: x, y, z in metres, pan and tilt in degrees, and a
    confidence in (0, 1]. All are finite and in the decoding frame. Heads with no known position
    stand at the origin, where they cannot see each other. Ids are unique, and differ from the
    targets' names and from ``unfocused``.

    ``targets`` costs nothing while it is the same tuple as in the frame before. ``speaking``
    names the people or targets that are speaking now, and ``mentioned`` those that were mentioned
    since the frame before. ``renamed`` pairs an old id with the new one that inherits its history,
    and ``restart`` forgets everybody before this frame.
    """

    stamp: int
    people: tuple[str, ...]
    poses: Floats
    targets: tuple[Target, ...]
    speaking: tuple[str, ...] = ()
    mentioned: tuple[str, ...] = ()
    renamed: tuple[tuple[str, str], ...] = ()
    restart: bool = False
