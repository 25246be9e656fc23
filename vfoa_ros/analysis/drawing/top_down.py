"""People, their head directions and gazes, the targets, and an arrow for each focus."""

import cmath
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vfoa_ros.analysis.drawing.canvas import Canvas, Line, arc
from vfoa_ros.analysis.drawing.floor import Floor
from vfoa_ros.analysis.drawing.lettering import lettering
from vfoa_ros.analysis.drawing.palette import GREY, INK, PAPER, Colour, colour
from vfoa_ros.model.data.observation import Observation
from vfoa_ros.model.data.scene import UNFOCUSED, USUAL_SIZES, Target
from vfoa_ros.model.tracker import Focuses

SIZE = (800, 600)
FAN = math.radians(20.0)  # Half the width of the fan that shows a head's direction.


class _Spot(NamedTuple):
    centre: complex
    radius: float
    colour: Colour


class TopDown:
    """Draws the room from above. The view stays put until something no longer fits in it.

    ``keep_in_view`` are positions that it should hold from the start.
    """

    def __init__(
        self, size: tuple[int, int] = SIZE, keep_in_view: Iterable[Sequence[float]] = ()
    ) -> None:
        self._size, self._kept = size, [_place(position) for position in keep_in_view]
        self._unit = min(size) / 40  # Pixels: a head's radius and a letter's height.
        self._letter = round(self._unit)
        self._numbers: dict[str, int] = {}
        self._show(Floor(size, self._kept))

    def draw(
        self,
        observation: Observation,
        focuses: Focuses,
        whereabouts: Mapping[str, Sequence[float]],
        title: str = '',
    ) -> NDArray[np.uint8]:
        """Draw a BGR image of an observation, its answer and the tracker's ``whereabouts()``."""
        placed = [target for target in observation.targets if target.position]
        heads = {name: _place(position) for name, position in whereabouts.items()}
        positions = observation.heads['position'].tolist()
        heads.update(zip(observation.people, map(_place, positions), strict=True))
        self._fit([*heads.values(), *(_place(target.position or ()) for target in placed)])
        self._number([*heads, *(target.name for target in observation.targets)])
        canvas = Canvas(self._background.copy())
        spots = {target.name: self._target(canvas, target) for target in placed}
        for name, place in heads.items():
            shade = colour(self._numbers[name]) if name in observation.people else GREY
            spots[name] = _Spot(self._floor.pixel(place), self._unit, shade)
        pans = dict(zip(observation.people, observation.heads['pose'][:, 0].tolist(), strict=True))
        answers = {
            name: (focuses.states[best], float(focuses.probabilities[row, best]))
            for row, (name, best) in enumerate(zip(focuses.people, focuses.best, strict=True))
        }
        for name, pan in pans.items():
            self._fan(canvas, spots[name], pan)
        for name, (target, probability) in answers.items():
            if goal := spots.get(target) or self._horizon(spots[name], target, observation.targets):
                self._arrow(canvas, spots[name], goal, probability)
        for name, head in zip(observation.people, observation.heads, strict=True):
            if head['gaze_confidence']:
                self._gaze(canvas, spots[name], float(head['gaze'][0]))
        for name in heads:
            self._head(canvas, spots[name], pans.get(name))
        self._captions(canvas, spots, answers)
        canvas.write(complex(self._unit, 0.6 * self._unit), [(lettering(title, self._letter), INK)])
        return canvas.image

    def _show(self, floor: Floor) -> None:
        self._floor, self._background = floor, floor.picture(round(0.8 * self._unit))

    def _fit(self, places: list[complex]) -> None:
        tight = Floor(self._size, self._kept + places)
        too_wide = places and tight.scale > 2 * self._floor.scale
        if too_wide or not all(map(self._floor.shows, places)):
            self._show(tight)

    def _number(self, names: list[str]) -> None:
        """Keep each colour while its owner stays, and give newcomers the first free ones."""
        kept = {name: self._numbers[name] for name in names if name in self._numbers}
        free = iter(sorted(set(range(len(names))) - set(kept.values())))
        self._numbers = {name: kept[name] if name in kept else next(free) for name in names}

    def _target(self, canvas: Canvas, target: Target) -> _Spot:
        """Draw a disc as wide as the target, with a mark for its kind."""
        centre = self._floor.pixel(_place(target.position or ()))
        shade = INK if target.kind == 'robot' else colour(self._numbers[target.name])
        width = (target.size or USUAL_SIZES[target.kind])[0] * self._floor.scale
        radius = min(max(width / 2, 1.3 * self._unit), max(self._size))
        canvas.fill(arc(centre, radius), shade, 0.13)
        mark = 0.55 * self._unit
        if target.kind == 'robot':
            canvas.fill(_rounded(centre, 1.6 * mark, 1.3 * mark), shade)
            for side in (-1, 1):
                canvas.fill(arc(centre + 0.7 * mark * side, 0.3 * mark), PAPER)
        elif target.kind == 'person':
            canvas.fill(arc(centre, 1.3 * mark), shade)
        else:
            canvas.fill(_rounded(centre, mark, mark), shade)
        return _Spot(centre, radius if radius < 3.5 * self._unit else self._unit, shade)

    def _horizon(self, head: _Spot, name: str, targets: Sequence[Target]) -> _Spot | None:
        """Return a spot in the direction of a target that has no place."""
        for target in targets:
            if target.name == name and target.direction:
                way = cmath.rect(8 * self._unit, -math.radians(target.direction[0]))
                return _Spot(head.centre + way, 0.0, head.colour)
        return None

    def _fan(self, canvas: Canvas, head: _Spot, pan: float) -> None:
        angle = -math.radians(pan)
        for reach in (3.5, 5.0, 6.5):
            rim = arc(head.centre, reach * self._unit, angle - FAN, angle + FAN)
            canvas.fill([head.centre, *rim], head.colour, 0.09)

    def _gaze(self, canvas: Canvas, head: _Spot, pan: float) -> None:
        """Draw a dotted line where the eyes point, a little longer than the fan."""
        way = cmath.rect(self._unit, -math.radians(pan))
        for reach in np.arange(1.8, 8.0, 0.6).tolist():
            canvas.fill(arc(head.centre + reach * way, 0.12 * self._unit), INK)

    def _arrow(self, canvas: Canvas, head: _Spot, goal: _Spot, probability: float) -> None:
        if abs(goal.centre - head.centre) < goal.radius + 3.2 * self._unit:
            return
        way = cmath.rect(self._unit, cmath.phase(goal.centre - head.centre))
        aside = 0.2j * way  # Keeps the two arrows of a mutual gaze apart.
        tip = goal.centre - way * (goal.radius / self._unit + 0.4) + aside
        neck, tail = tip - way, head.centre + 1.6 * way + aside
        shaft, barb = (0.03 + 0.1 * probability) * 1j * way, 0.42j * way
        outline = [tail - shaft, neck - shaft, neck - barb, tip, neck + barb, neck + shaft]
        canvas.fill([*outline, tail + shaft], head.colour)

    def _head(self, canvas: Canvas, head: _Spot, pan: float | None) -> None:
        """Draw a head with a nose, or without one for somebody out of view."""
        outline = arc(head.centre, head.radius)
        if pan is not None:
            angle = -math.radians(pan)
            outline = arc(head.centre, head.radius, angle + 0.45, angle + math.tau - 0.45)
            outline.append(head.centre + cmath.rect(1.5 * head.radius, angle))
        canvas.fill(outline, head.colour)

    def _captions(
        self, canvas: Canvas, spots: dict[str, _Spot], answers: dict[str, tuple[str, float]]
    ) -> None:
        small = round(0.85 * self._unit)
        for spot in spots.values():
            canvas.reserve(spot.centre, spot.radius)
        for name, spot in reversed(spots.items()):  # People choose their side first.
            ink = spot.colour if name in answers else INK
            lines: list[Line] = [[(lettering(name, self._letter, bold=True), ink)]]
            if name in answers:
                target, probability = answers[name]
                shade = spots[target].colour if target in spots else INK
                lines.append(
                    [
                        (lettering(target, small), GREY if target == UNFOCUSED else shade),
                        (lettering(f' {probability:.0%}', small), INK),
                    ]
                )
            canvas.caption(spot.centre, spot.radius + 0.3 * self._unit, lines)


def _place(position: Sequence[float]) -> complex:
    return complex(position[0], position[1])


def _rounded(centre: complex, half_width: float, half_height: float) -> list[complex]:
    radius = 0.45 * half_height
    corners = [(1, 1), (-1, 1), (-1, -1), (1, -1)]
    return [
        point
        for quarter, (x, y) in enumerate(corners)
        for point in arc(
            centre + complex(x * (half_width - radius), y * (half_height - radius)),
            radius,
            quarter * math.pi / 2,
            (quarter + 1) * math.pi / 2,
        )
    ]
