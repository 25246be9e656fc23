"""The input of one time step."""

from typing import NamedTuple

from vfoa_ros.model.data.heads import Heads
from vfoa_ros.model.data.scene import Target


class Observation(NamedTuple):
    """Everybody seen at one stamp, with what there is to look at.

    ``heads`` has a record for each of ``people``. Their ids are unique, and differ from the
    targets' names and from ``unfocused``.

    ``targets`` costs nothing while it is the same tuple as in the step before. ``speaking`` names
    the people or targets that are speaking now, and ``mentioned`` those that were mentioned since
    the step before. ``renamed`` pairs an old id with the new one that inherits its history, and
    ``restart`` forgets everybody before this step.
    """

    stamp: int
    people: tuple[str, ...]
    heads: Heads
    targets: tuple[Target, ...]
    speaking: tuple[str, ...] = ()
    mentioned: tuple[str, ...] = ()
    renamed: tuple[tuple[str, str], ...] = ()
    restart: bool = False
