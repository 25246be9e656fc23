"""The linear recurrence behind every running mean."""

from typing import Any

from numpy.typing import NDArray

Numbers = NDArray[Any]

_WIDEST_SCAN = 128
"""With more numbers in a step, a loop over the steps is quicker than passes over the whole run."""


def recur(decay: Numbers, fresh: Numbers, initial: Numbers) -> Numbers:
    """Solve x[t] = decay[t] * x[t - 1] + fresh[t] along the first axis, from x[-1] = initial.

    ``decay`` and ``fresh`` are overwritten.
    """
    fresh[0] += decay[0] * initial
    if initial.size > _WIDEST_SCAN:
        for factor, before, now in zip(decay[1:], fresh, fresh[1:], strict=False):
            now += factor * before
        return fresh
    reach = 1
    while reach < len(fresh):
        fresh[reach:] += decay[reach:] * fresh[:-reach]
        decay[reach:] *= decay[:-reach]
        reach *= 2
    return fresh
