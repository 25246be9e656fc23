"""Which face is whose from frame to frame, told by place, size and motion alone."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import count

import numpy as np
from scipy.optimize import linear_sum_assignment

from vfoa_ros.model.arrays import Floats
from vfoa_ros.vision.face import Face

MEMORY = 3.0  # seconds for which somebody unseen keeps their id
COASTING = 1.5  # seconds for which they are taken to keep moving
REACH, REACH_GROWTH = 1.2, 2.0  # face heights from the expected place, and more for each second
SIZE_WEIGHT = 2.0  # face heights that a size off by a factor of e counts as
VELOCITY_TIME = 0.2  # seconds over which velocity is averaged

# How much a track's own velocity and the camera's motion count, and the cost of assuming so.
# The camera's motion is only an estimate, which a large moving person can fake.
_EXPLANATIONS = ((1, 0, 0.0), (0, 1, 0.1), (1, 1, 0.1))


@dataclass(eq=False)
class Track:
    person_id: str
    face: Face
    distance: float = 0.0  # metres, smoothed; zero until it is known
    before: Face | None = None  # the face before this one
    unseen: float = 0.0  # seconds since `face`
    velocity: Floats = field(default_factory=lambda: np.zeros(2))
    carried: Floats = field(default_factory=lambda: np.zeros(2))  # by the camera, since `face`

    def centre(self, own: int = 1, camera: int = 0) -> Floats:
        coasted = self.velocity * min(self.unseen, COASTING)
        return self.face.centre + own * coasted + camera * self.carried

    def expected(self) -> Face:
        return replace(self.face, centre=self.centre())

    def see(self, face: Face, camera: int) -> None:
        moved = face.centre - self.face.centre - camera * self.carried
        self.velocity = (moved + VELOCITY_TIME * self.velocity) / (self.unseen + VELOCITY_TIME)
        self.before, self.face = self.face, face
        self.unseen, self.carried = 0.0, np.zeros(2)


class Tracks:
    def __init__(self) -> None:
        self.all: list[Track] = []
        self._numbers = count(1)

    def advance(self, seconds: float, shift: Floats) -> None:
        """Let time pass, in which the camera has moved the picture by ``shift`` pixels."""
        for track in self.all:
            track.unseen += seconds
            track.carried = track.carried + shift
        self.all = [track for track in self.all if track.unseen <= MEMORY]

    def assign(self, faces: Sequence[Face]) -> list[Track]:
        """Give each face's track, which is a new one for a newcomer."""
        known = self._matches(faces) if faces and self.all else {}
        for index, face in enumerate(faces):
            if index not in known:
                known[index] = Track(f'person_{next(self._numbers)}', face)
                self.all.append(known[index])
        return [known[index] for index in range(len(faces))]

    def _matches(self, faces: Sequence[Face]) -> dict[int, Track]:
        """Match under the one explanation of the motion that suits all faces best."""
        options = []
        for own, camera, doubt in _EXPLANATIONS:
            costs = self._costs(faces, own, camera)
            rows, columns = linear_sum_assignment(costs)
            pairs = [pair for pair in zip(rows, columns, strict=True) if costs[pair] < 1]
            options.append((costs[rows, columns].sum() + doubt, camera, pairs))
            if options[0][0] < 0.1:  # No other can win.
                break
        _, camera, pairs = min(options)
        for row, column in pairs:
            self.all[row].see(faces[column], camera)
        return {column: self.all[row] for row, column in pairs}

    def _costs(self, faces: Sequence[Face], own: int, camera: int) -> Floats:
        """A row for each track and a column for each face, with 1 for out of reach."""
        expected = np.array([[*t.centre(own, camera), t.face.size, t.unseen] for t in self.all])
        x, y, size, unseen = expected.T[..., None]
        found_x, found_y, found_size = np.array([[*face.centre, face.size] for face in faces]).T
        apart = np.hypot(found_x - x, found_y - y) / size
        grown = SIZE_WEIGHT * np.log(found_size / size)
        reach = REACH + REACH_GROWTH * np.minimum(unseen, 1.0)
        misfit = np.minimum((apart**2 + grown**2) / reach**2, 1.0)
        # Whoever was just seen comes first, or the wide reach of the lost would take their face.
        handicap = 0.5 * (1 - ((REACH + REACH_GROWTH * min(unseen.min(), 1.0)) / reach) ** 2)
        costs: Floats = np.where(misfit < 1, handicap + (1 - handicap) * misfit, 1.0)
        return costs
