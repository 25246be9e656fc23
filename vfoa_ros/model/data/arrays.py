"""Names for the array types that the package passes around, and two reductions of them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]


# The live decoder's arrays are tiny, and on those the ufuncs are quicker than sum and max.
def total(values: NDArray[Any]) -> Floats:
    """Add up over the last axis, and keep it."""
    summed: Floats = np.add.reduce(values, axis=-1, keepdims=True)
    return summed


def highest(values: Floats) -> Floats:
    """Take the maximum over the last axis, and keep it."""
    maximum: Floats = np.maximum.reduce(values, axis=-1, keepdims=True)
    return maximum
