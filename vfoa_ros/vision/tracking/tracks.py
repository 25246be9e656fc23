"""Which face is whose from frame to frame, told by place, size and motion alone."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from vfoa_ros.model.data.arrays import Floats
from vfoa_ros.vision.detection.face import Face

MEMORY = 3.0  # seconds for which somebody unseen keeps their id
COASTING = 1.5  # seconds for which they are taken to keep moving
REACH, REACH_GROWTH = 1.2, 2.0  # face heights from the expected place, and more after a second
SIZE_WEIGHT = 2.0  # face heights that a size off by a factor of e counts as
VELOCITY_TIME = 0.2  # seconds over which velocity is averaged


class Explanation(NamedTuple):
    """What has moved the faces. The camera's motion is an estimate, which a passer-by can fake."""

    walking: bool
    earlier_shifts: bool
    latest_shift: bool
    doubt: float


AS_BEFORE = Explanation(True, True, False, 0.0)
EXPLANATIONS = (
    AS_BEFORE,
    Explanation(False, True, True, 0.1),
    Explanation(True, True, True, 0.1),
    Explanation(False, False, False, 0.2),
)


@dataclass(eq=False)
class FaceTrack:
    person_id: str
    face: Face
    before: Face | None = None  # the face before this one
    distance: float = 0.0  # metres, smoothed; zero until it is known
    unseen: float = 0.0  # seconds since `face`
    velocity: Floats = field(default_factory=lambda: np.zeros(2))
    carried: Floats = field(default_factory=lambda: np.zeros(2))  # by the camera, while unseen

    def expected(self) -> Face:
        return replace(self.face, centre=self.place(AS_BEFORE, np.zeros(2)))

    def place(self, why: Explanation, shift: Floats) -> Floats:
        walked = why.walking * min(self.unseen, COASTING) * self.velocity
        moved = walked + why.earlier_shifts * self.carried + why.latest_shift * shift
        return self.face.centre + moved

    def see(self, face: Face, why: Explanation, shift: Floats) -> None:
        walked = face.centre - self.place(why._replace(walking=False), shift)
        self.velocity = (walked + VELOCITY_TIME * self.velocity) / (self.unseen + VELOCITY_TIME)
        self.before, self.face = self.face, face
        self.unseen, self.carried = 0.0, np.zeros(2)


class FaceTracks:
    def __init__(self) -> None:
        self.all: list[FaceTrack] = []
        self._numbers = count(1)

    def advance(self, seconds: float) -> None:
        for track in self.all:
            track.unseen += seconds
        self.all = [track for track in self.all if track.unseen <= MEMORY]

    def assign(self, faces: Sequence[Face], shift: Floats) -> list[FaceTrack]:
        """Give each face's track, after the picture seems to have moved by ``shift`` pixels."""
        why, known = self._explain(faces, shift)
        if why.latest_shift or not known:  # No face speaks against the shift.
            for track in set(self.all) - set(known.values()):
                track.carried = track.carried + shift
        for index, face in enumerate(faces):
            if index in known:
                known[index].see(face, why, shift)
            else:
                known[index] = FaceTrack(f'person_{next(self._numbers)}', face)
                self.all.append(known[index])
        return [known[index] for index in range(len(faces))]

    def _explain(
        self, faces: Sequence[Face], shift: Floats
    ) -> tuple[Explanation, dict[int, FaceTrack]]:
        """Match under the one explanation of the motion that suits all faces best."""
        least, chosen, known = np.inf, AS_BEFORE, {}
        for why in EXPLANATIONS:
            if not (faces and self.all) or least <= why.doubt:
                break
            misfits = self._misfits(faces, why, shift)
            # Whoever was just seen comes first, or the lost would take faces with their wide reach.
            handicaps = np.array([[0.5 * min(track.unseen, 1.0)] for track in self.all])
            costs = handicaps + (1 - handicaps) * misfits
            pairs = list(zip(*linear_sum_assignment(costs), strict=True))
            if (total := why.doubt + sum(misfits[pair] for pair in pairs)) < least:
                least, chosen = total, why
                known = {face: self.all[track] for track, face in pairs if misfits[track, face] < 1}
        return chosen, known

    def _misfits(self, faces: Sequence[Face], why: Explanation, shift: Floats) -> Floats:
        """A row for each track and a column for each face, with 1 for out of reach."""
        expected = np.array([[*t.place(why, shift), t.face.size, t.unseen] for t in self.all])
        x, y, size, unseen = expected.T[..., None]
        found_x, found_y, found_size = np.array([[*face.centre, face.size] for face in faces]).T
        apart = np.hypot(found_x - x, found_y - y) / size
        grown = SIZE_WEIGHT * np.log(found_size / size)
        reach = REACH + REACH_GROWTH * np.minimum(unseen, 1.0)
        misfits: Floats = np.minimum((apart**2 + grown**2) / reach**2, 1.0)
        return misfits
