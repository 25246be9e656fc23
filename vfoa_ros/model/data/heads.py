"""A head as a record with named fields, and arrays of such records."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

HEAD = np.dtype(
    [
        ('position', float, 3),
        ('pose', float, 2),
        ('confidence', float),
        ('gaze', float, 2),
        ('gaze_confidence', float),
    ]
)
"""One head in the decoding frame. All values are finite.

- ``position`` is x, y and z in metres. Heads with no known position stand at the origin.
- ``pose`` is the pan and the tilt of the face, in degrees.
- ``confidence`` is the tracker's trust in the pose, up to 1. It is 0 for somebody not seen.
- ``gaze`` is the pan and the tilt of the eyes, in the same frame as ``pose``.
- ``gaze_confidence`` is the trust in the gaze, up to 1. It is 0 where the eyes were not read.
"""

Heads = NDArray[np.void]
"""An array of ``HEAD`` records. ``heads['pose']`` has its shape, and one more axis at the end."""


def new_heads(count: int, confidence: ArrayLike = 1.0, **fields: ArrayLike) -> Heads:
    """Make heads with these fields. The fields that are left out are 0."""
    heads = np.zeros(count, HEAD)
    if count:
        heads['confidence'] = confidence
        for name, values in fields.items():
            heads[name] = values
    return heads
