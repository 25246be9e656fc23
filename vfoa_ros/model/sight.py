"""What the decoder is given: heads, and the targets as each head sees them.

Arrays in the decoder share their last three axes, T frames by B observers by K states, and
broadcast along any of length one. Pan and tilt, or x, y and z, stack on an axis in front. The last
state is ``unfocused``.
"""

from collections.abc import Iterable
from typing import NamedTuple, TypeVar

import numpy as np

from vfoa_ros.model.arrays import Bools, Floats, Ints

LEARNING_PERIOD = 500_000_000
"""Nanoseconds between the fixed times at which anything learnt online changes."""

NEAREST = 0.1
"""Metres. Nothing nearer to a head can be looked at, which rules out the head itself."""

PERSON, ROBOT = 1, 2

Numbers = TypeVar('Numbers', Floats, Ints)


class Sight(NamedTuple):
    """A run of frames.

    Where an observer was not seen, ``elapsed`` and ``confidence`` are 0, and their time, position
    and head are the last known.
    """

    period: list[int]  # (T,) the learning period of each frame
    time: Ints  # (T, B, 1) nanoseconds since the first pose
    elapsed: Floats  # (T, B, 1) seconds since the observer's previous pose; very many at first
    confidence: Floats  # (T, B, 1)
    position: Floats  # (3, T, B, 1) metres
    head: Floats  # (2, T, B, 1) degrees
    direction: Floats  # (2, T, B, K) degrees
    distance: Floats  # (T, B, K) metres; 0 for the observer's own head and for unfocused
    size: Floats  # (2, T, B, K) width and height in metres
    kind: Ints  # (B, K) as kind_numbers gives them
    context: Floats | None  # (T, B, K) how much likelier the dialog makes each state

    @property
    def visible(self) -> Bools:
        """Which states (T, B, K) are targets that can be looked at."""
        return self.distance > NEAREST


def kind_numbers(kinds: Iterable[str]) -> Ints:
    """Return the kinds of the states as (1, K): PERSON, ROBOT or 0."""
    return np.array([[{'person': PERSON, 'robot': ROBOT}.get(kind, 0) for kind in kinds]])


def preceding(last: Numbers, values: Numbers) -> Numbers:
    """Shift values (..., T, B, 1) on by one frame, with ``last`` (..., 1, B, 1) in front."""
    if values.shape[-3] == 1:
        return last
    return np.concatenate([last, values[..., :-1, :, :]], axis=-3)


class Rearrangement(NamedTuple):
    """For each observer and state after people or targets came or went, its old index or -1."""

    observers: Ints
    states: Ints

    def per_observer(self, old: Floats, initial: float = 0.0) -> Floats:
        """Rearrange an array (..., B, any), giving newcomers the initial value."""
        return _pick(old, self.observers, initial, axis=-2)

    def per_state(self, old: Floats, initial: float = 0.0) -> Floats:
        """Rearrange an array (..., B, K), giving all that is new the initial value."""
        return _pick(self.per_observer(old, initial), self.states, initial, axis=-1)


def _pick(old: Floats, indices: Ints, initial: float, axis: int) -> Floats:
    shape = list(old.shape)
    shape[axis] = 1
    return np.concatenate([old, np.full(shape, initial)], axis).take(indices, axis)
