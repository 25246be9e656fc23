"""The states of the decoder for one set of people and targets, and their geometry."""

from collections.abc import Sequence

import numpy as np

from vfoa_ros.model.data.arrays import Floats
from vfoa_ros.model.data.scene import HEAD_SIZE, UNFOCUSED, USUAL_SIZES, Target
from vfoa_ros.model.geometry.angles import unit_vectors
from vfoa_ros.model.geometry.scene_geometry import kind_numbers

USUAL_DISTANCE = 2.0
"""Metres to a target that has only a direction, to give it an angular size."""

Paths = dict[int, Floats]
"""The place (T, 3) of each target that moves in a run of steps, by its index."""


class StateSpace:
    """The states in order: the targets, then the people, then ``unfocused``."""

    def __init__(self, people: tuple[str, ...], targets: tuple[Target, ...]) -> None:
        """Lay out the states."""
        self.people, self.targets = people, targets
        self.rows = {name: row for row, name in enumerate(people)}
        everything = [*targets, *(Target(name, 'person', size=HEAD_SIZE) for name in people)]
        self.states = (*(each.name for each in everything), UNFOCUSED)
        self.kinds = (*(each.kind for each in everything), UNFOCUSED)
        self.kind_numbers = kind_numbers(self.kinds)
        sizes = [each.size or USUAL_SIZES[each.kind] for each in everything]
        self.sizes = _per_state(sizes, 2)
        self._places = _per_state([_place(each) for each in everything], 3)
        # A target with a direction goes wherever the observer goes, and unfocused has no place.
        self._anchored = _per_state([[each.direction is None] for each in everything], 1)

    def holds(self, people: tuple[str, ...]) -> bool:
        """Tell whether all of these people have a state."""
        return people == self.people or all(name in self.rows for name in people)

    def view_from(self, heads: Floats, paths: Paths | None = None) -> tuple[Floats, Floats]:
        """Return each state's direction and distance from heads (3, T, B, 1)."""
        places = self._places.repeat(heads.shape[1], axis=1)
        for column, path in paths.items() if paths else ():
            places[:, :, 0, column] = path.T
        places[:, :, 0, len(self.targets) : -1] = heads[..., 0]
        offset = places - heads * self._anchored
        square = offset * offset
        ground = square[0] + square[1]
        direction = np.empty_like(offset[:2])
        np.arctan2(offset[1], offset[0], out=direction[0])
        np.arctan2(offset[2], np.sqrt(ground), out=direction[1])
        return np.degrees(direction, out=direction), np.sqrt(ground + square[2])


def only_moved(before: tuple[Target, ...], after: tuple[Target, ...]) -> bool:
    """Tell whether these are the same targets, in other places at most."""
    return len(before) == len(after) and all(
        old is new or _identity(old) == _identity(new)
        for old, new in zip(before, after, strict=True)
    )


def paths_of(placings: Sequence[tuple[Target, ...]]) -> Paths:
    """Follow targets that have ``only_moved`` from each placing to the next."""
    return {
        column: np.array([_place(target) for target in targets])
        for column, targets in enumerate(zip(*placings, strict=True))
        if targets.count(targets[0]) < len(targets)
    }


def _identity(target: Target) -> tuple[object, ...]:
    return target.name, target.kind, target.size, target.direction is None


def _place(target: Target) -> tuple[float, ...]:
    if target.direction is None:
        return target.position or (0.0, 0.0, 0.0)
    return tuple(USUAL_DISTANCE * unit_vectors(np.array(target.direction)))


def _per_state(rows: Sequence[Sequence[float]], width: int) -> Floats:
    """Stack a row for each target and person as (width, 1, 1, K), with zeros for unfocused."""
    return np.array([*rows, [0.0] * width], dtype=float).T.reshape(width, 1, 1, -1).copy()
