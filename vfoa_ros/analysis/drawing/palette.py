"""The colours of people and targets, in pictures and in the report."""

Colour = tuple[int, int, int]
"""Red, green and blue, from 0 to 255."""

PAPER, GRID, GREY, INK = (250, 250, 247), (232, 232, 227), (160, 165, 173), (38, 44, 54)

# Neighbours in the list differ in lightness too, for readers who confuse hues.
_COLOURS = (
    (33, 113, 205), (232, 126, 20), (22, 156, 118), (204, 62, 110), (126, 87, 194),
    (190, 160, 10), (20, 170, 205), (150, 92, 60), (112, 170, 45), (222, 110, 200),
    (28, 62, 130), (200, 45, 35), (10, 95, 85), (245, 150, 130), (110, 30, 100),
)  # fmt: skip


def colour(number: int) -> Colour:
    """Return the colour of the person or target with this number."""
    return _COLOURS[number % len(_COLOURS)]
