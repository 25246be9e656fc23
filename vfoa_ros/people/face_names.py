"""Lasting names for faces whose ids are short-lived."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from vfoa_ros.model.data.time import SECOND
from vfoa_ros.model.settings.inputs import InputSettings
from vfoa_ros.people.owners import Owners

Positions = Mapping[str, Sequence[float]]
"""Where each face of one image is, by the face's id."""

Renaming = tuple[str, str]
"""A person's old name and their new one."""


@dataclass
class _NamedFace:
    name: str
    position: Sequence[float]
    stamp: int


class FaceNames:
    """Names each face after its person, or after the face that was just lost in its place."""

    def __init__(self) -> None:
        self.owners = Owners()
        self.expects_persons = False
        self._named: dict[str, _NamedFace] = {}

    def awaits_person(self, faces: Sequence[str]) -> bool:
        """Tell whether a face is new, and its person's id is probably on its way."""
        owned = self.owners.person_of
        return self.expects_persons and any(f not in self._named and f not in owned for f in faces)

    def name(
        self, faces: Positions, stamp: int, settings: InputSettings
    ) -> tuple[list[str], tuple[Renaming, ...]]:
        """Return the name of each face, and the names that have just changed."""
        self._named = {
            face: known
            for face, known in self._named.items()
            if face in faces or abs(stamp - known.stamp) <= settings.rename_time * SECOND
        }
        self._inherit(faces, settings.rename_distance)
        renamed = []
        for face, position in faces.items():
            person, known = self.owners.person_of.get(face), self._named.get(face)
            name = person or (known.name if known else face)
            if known is None or name != known.name:
                self._release(name, faces)
                renamed += [(known.name, name)] if known else []
            self._named[face] = _NamedFace(name, position, stamp)
        return [self._named[face].name for face in faces], tuple(renamed)

    def _inherit(self, faces: Positions, within: float) -> None:
        """Pass the names of lost faces on to new ones, the nearest pair first."""
        if faces.keys() <= self._named.keys():
            return
        names = {known.name for known in self._named.values()}
        pairs = sorted(
            (math.dist(position, known.position), new, lost)
            for new, position in faces.items()
            if new not in self._named and self.owners.person_of.get(new) not in names
            for lost, known in self._named.items()
            if lost not in faces
        )
        for distance, new, lost in pairs:
            if distance < within and lost in self._named and new not in self._named:
                self._named[new] = self._named.pop(lost)

    def _release(self, name: str, seen: Collection[str]) -> None:
        """Take a name from the face that has it, because another face turns out to own it."""
        for face in [face for face, known in self._named.items() if known.name == name]:
            if face in seen:
                self._named[face].name = face
            else:
                del self._named[face]
