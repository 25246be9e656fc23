"""How arrays follow people and targets that come and go."""

from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from vfoa_ros.model.data.arrays import Ints

Array = TypeVar('Array', bound=NDArray[Any])


class Reindexing(NamedTuple):
    """For each observer and each state after a change, its index before it, or -1 if it is new."""

    observers: Ints
    states: Ints

    def per_observer(self, old: Array, initial: float = 0.0) -> Array:
        """Reindex an array (..., B, any), giving newcomers the initial value."""
        return _pick(old, self.observers, initial, axis=-2)

    def per_state(self, old: Array, initial: float = 0.0) -> Array:
        """Reindex an array (..., B, K), giving all that is new the initial value."""
        return _pick(self.per_observer(old, initial), self.states, initial, axis=-1)


def _pick(old: Array, indices: Ints, initial: float, axis: int) -> Array:
    shape = list(old.shape)
    shape[axis] = 1
    padded = np.concatenate([old, np.full(shape, initial, old.dtype)], axis)
    return padded.take(indices, axis)  # type: ignore[return-value]
