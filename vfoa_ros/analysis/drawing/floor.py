"""Which part of the floor a picture shows, and the empty picture of it."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from vfoa_ros.analysis.drawing.canvas import Canvas
from vfoa_ros.analysis.drawing.lettering import lettering
from vfoa_ros.analysis.drawing.palette import GREY, GRID, PAPER

MARGIN = 0.14  # The share of each side that is left free for captions.
SMALLEST = 2.0  # Metres that fit in at least.


class Floor:
    """A view that holds these places (x + yj, in metres), with x to the right and y up."""

    def __init__(self, size: tuple[int, int], places: Sequence[complex]) -> None:
        spots = np.array(places or [0j])
        low = complex(spots.real.min(), spots.imag.min())
        high = complex(spots.real.max(), spots.imag.max())
        width, height = self._size = size
        spans = max((high - low).real, SMALLEST), max((high - low).imag, SMALLEST)
        self.scale = (1 - 2 * MARGIN) * min(width / spans[0], height / spans[1])
        self._middle, self._centre = (low + high) / 2, complex(width, height) / 2

    def pixel(self, place: complex) -> complex:
        """Return a place's point in the picture."""
        return self._centre + (place - self._middle).conjugate() * self.scale

    def shows(self, place: complex) -> bool:
        """Tell whether a place is clear of the picture's edges."""
        offset = self.pixel(place) - self._centre
        return max(abs(offset.real) / self._size[0], abs(offset.imag) / self._size[1]) < 0.45

    def picture(self, letter: int) -> NDArray[np.uint8]:
        """Draw the grid, and its scale in letters of this height."""
        width, height = self._size
        canvas = Canvas(np.full((height, width, 3), PAPER[::-1], dtype=np.uint8))
        metres = 10.0 ** max(math.ceil(math.log10(height / self.scale / 30)), 0)
        step, origin = metres * self.scale, self.pixel(0j)
        for x in np.arange(origin.real % step, width, step):
            canvas.stroke([complex(x, 0), complex(x, height)], GRID)
        for y in np.arange(origin.imag % step, height, step):
            canvas.stroke([complex(0, y), complex(width, y)], GRID)
        legend = lettering(f'{metres:g} m grid; x right, y up', letter)
        canvas.write(complex(letter, height - 2 * letter), [(legend, GREY)])
        return canvas.image
