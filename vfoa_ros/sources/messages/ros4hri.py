"""ROS4HRI (REP 155): the poses of faces, and whose faces and voices they are."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from vfoa_ros.model.data.time import SECOND
from vfoa_ros.model.settings.inputs import InputSettings
from vfoa_ros.sources.messages.sighting import ReportedHead, Sighting
from vfoa_ros.sources.problems import Problems
from vfoa_ros.sources.tf.decoding_frame import FACE_PREFIX
from vfoa_ros.sources.tf.frame_tree import STALE, FrameTree, NoTransformError
from vfoa_ros.sources.tf.link import Link
from vfoa_ros.sources.tf.transform import Vector, compose

_SAME_IMAGE = SECOND // 200
_SEEN_WITHIN = SECOND // 6  # Some detectors stamp a face when they publish it, not with its image.
_MOST_OWNERS = 1024

Renaming = tuple[str, str]


def with_poses(sighting: Sighting, tree: FrameTree, patient: bool, problems: Problems) -> Sighting:
    """Fill in the heads of the listed faces. One that the detector has missed is left out."""
    frame = ''
    heads: list[ReportedHead] = []
    for face in sighting.faces:
        link = tree.links.get(FACE_PREFIX + face)
        if patient and (link is None or _is_late(link, sighting)):
            raise NoTransformError(f'the pose of face {face!r} is late')
        if link is None:
            missing = f'no TF frame {FACE_PREFIX}{face} gives the pose of a tracked face'
            problems.report('no_transform', missing)
        elif (stamp := _seen_at(link, sighting)) is not None:
            frame = frame or link.parent
            pose = compose(tree.lookup(frame, link.parent, stamp), link.at(stamp))
            heads.append((face, pose, 1.0))
    return sighting._replace(frame=frame or sighting.frame, heads=heads)


def _is_late(link: Link, sighting: Sighting) -> bool:
    behind = link.stamps[-1] < sighting.sent - _SAME_IMAGE
    return behind and not link.static and link.shares_clock(sighting.sent)


def _seen_at(link: Link, sighting: Sighting) -> int | None:
    """Give the stamp of the pose that belongs to a list of faces, if there is one."""
    nearest, newest = link.nearest(sighting.sent), link.stamps[-1]
    if link.static or abs(nearest - sighting.sent) <= _SEEN_WITHIN:
        link.matched = nearest
        return nearest
    if link.matched == newest:  # The clocks agree, so the detector has missed the face since.
        return None
    # A pose that came with the list belongs to it, even if another clock has stamped it.
    other_clock = newest < sighting.sent or abs(nearest - sighting.sent) > STALE
    return newest if other_clock and link.heard > sighting.arrived - _SEEN_WITHIN else None


class Owners:
    """Which person each face, or each voice, belongs to."""

    def __init__(self) -> None:
        self.person_of: dict[str, str] = {}
        self._owned: dict[str, str] = {}

    def assign(self, person: str, feature: str) -> None:
        """Give a person their one face or voice; an empty id takes it away."""
        old = self._owned.pop(person, '')
        if self.person_of.get(old) == person:
            del self.person_of[old]
        if feature:
            self._owned[person], self.person_of[feature] = feature, person
        if len(self._owned) > _MOST_OWNERS:
            self.assign(next(iter(self._owned)), '')


@dataclass
class _NamedFace:
    name: str
    position: Vector
    stamp: int


class FaceNames:
    """Names each face after its person, or after the face that was just lost in its place."""

    def __init__(self) -> None:
        self.owners = Owners()
        self.expects_persons = False
        self._tracks: dict[str, _NamedFace] = {}

    def awaits_person(self, faces: Sequence[str]) -> bool:
        """Tell whether a face is new, and its person's id is probably on its way."""
        known = self.owners.person_of
        return self.expects_persons and any(f not in self._tracks and f not in known for f in faces)

    def name(
        self,
        faces: dict[str, Vector],
        stamp: int,
        settings: InputSettings,
    ) -> tuple[list[str], tuple[Renaming, ...]]:
        """Give the name of each face at its position, and who has just changed theirs."""
        self._tracks = {
            face: track
            for face, track in self._tracks.items()
            if face in faces or abs(stamp - track.stamp) <= settings.rename_time * SECOND
        }
        self._inherit(faces, settings.rename_distance)
        renamed = []
        for face, position in faces.items():
            person, track = self.owners.person_of.get(face), self._tracks.get(face)
            name = person or (track.name if track else face)
            if track is None or name != track.name:
                self._release(name, faces)
                renamed += [(track.name, name)] if track else []
            self._tracks[face] = _NamedFace(name, position, stamp)
        return [self._tracks[face].name for face in faces], tuple(renamed)

    def _inherit(self, faces: dict[str, Vector], within: float) -> None:
        """Pass the tracks of lost faces on to new ones, the nearest pair first."""
        if faces.keys() <= self._tracks.keys():
            return
        names = {track.name for track in self._tracks.values()}
        pairs = sorted(
            (math.dist(position, track.position), new, lost)
            for new, position in faces.items()
            if new not in self._tracks and self.owners.person_of.get(new) not in names
            for lost, track in self._tracks.items()
            if lost not in faces
        )
        for distance, new, lost in pairs:
            if distance < within and lost in self._tracks and new not in self._tracks:
                self._tracks[new] = self._tracks.pop(lost)

    def _release(self, name: str, seen: Collection[str]) -> None:
        """Take a name from whoever has it, because its rightful owner is here."""
        for face in [face for face, track in self._tracks.items() if track.name == name]:
            if face in seen:
                self._tracks[face].name = face
            else:
                del self._tracks[face]
