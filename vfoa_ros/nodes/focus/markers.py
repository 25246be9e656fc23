"""Targets, heads, gazes and what each person looks at, as RViz markers."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from builtin_interfaces.msg import Duration
from geometry_msgs.msg import Point, Vector3
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from vfoa_ros.analysis.drawing.palette import GREY, PAPER, Colour, colour
from vfoa_ros.model.data.arrays import Floats
from vfoa_ros.model.data.observation import Observation
from vfoa_ros.model.data.scene import USUAL_SIZES, Target
from vfoa_ros.model.geometry.angles import unit_vectors
from vfoa_ros.model.tracker import Focuses

HEAD = (0.2, 0.25)  # Width and height, in metres.


class Markers:
    """Draws in a TF frame. In an ``optical`` one, z is the model's x, and y points down."""

    def __init__(self, frame_id: str, optical: bool) -> None:
        self._frame_id, self._optical = frame_id, optical

    def draw(
        self, observation: Observation, focuses: Focuses, whereabouts: Mapping[str, Sequence[float]]
    ) -> MarkerArray:
        """Give markers that replace all earlier ones."""
        markers = [
            Marker(action=Marker.DELETEALL),
            *self._targets(observation.targets),
            *self._out_of_view(observation, whereabouts),
            *self._people(observation, focuses, whereabouts),
        ]
        for number, marker in enumerate(markers):
            # With no stamp, RViz takes the newest transform and never has to wait for one.
            marker.id, marker.header.frame_id = number, self._frame_id
            marker.lifetime = Duration(sec=3)
        return MarkerArray(markers=markers)

    def _targets(self, targets: Sequence[Target]) -> Iterator[Marker]:
        for target in targets:
            if target.position:
                size = target.size or USUAL_SIZES[target.kind]
                yield self._ball('targets', target.position, size, _rgba(PAPER, 0.4))
                yield self._label(target.name, target.position, size)

    def _out_of_view(
        self, observation: Observation, whereabouts: Mapping[str, Sequence[float]]
    ) -> Iterator[Marker]:
        for person, position in whereabouts.items():
            if person not in observation.people:
                yield self._ball('heads', position, HEAD, _rgba(GREY, 0.5))
                yield self._label(person, position, HEAD)

    def _people(
        self, observation: Observation, focuses: Focuses, whereabouts: Mapping[str, Sequence[float]]
    ) -> Iterator[Marker]:
        for row, (person, best) in enumerate(zip(observation.people, focuses.best, strict=True)):
            head, shade = observation.heads['position'][row], colour(focuses.states.index(person))
            nose = head + 0.45 * unit_vectors(observation.heads['pose'][row])
            target, probability = focuses.states[best], float(focuses.probabilities[row, best])
            yield self._ball('heads', head.tolist(), HEAD, _rgba(shade))
            yield self._arrow('head_directions', head, nose, 0.03, _rgba(shade))
            if observation.heads['gaze_confidence'][row]:
                ahead = head + 0.7 * unit_vectors(observation.heads['gaze'][row])
                yield self._arrow('gaze_directions', head, ahead, 0.015, _rgba(PAPER))
            yield self._label(f'{person}\n{target}', head.tolist(), HEAD)
            if (goal := _goal(target, head, observation.targets, whereabouts)) is not None:
                yield self._arrow('focus', head, goal, 0.015, _rgba(shade, 0.3 + 0.7 * probability))

    def _ball(
        self, group: str, centre: Sequence[float], size: tuple[float, float], shade: ColorRGBA
    ) -> Marker:
        extent = self._point((size[0], size[0], size[1]))
        scale = Vector3(x=abs(extent.x), y=abs(extent.y), z=abs(extent.z))
        marker = Marker(ns=group, type=Marker.SPHERE, scale=scale, color=shade)
        marker.pose.position = self._point(centre)
        return marker

    def _label(self, text: str, centre: Sequence[float], size: tuple[float, float]) -> Marker:
        marker = Marker(ns='names', type=Marker.TEXT_VIEW_FACING, text=text, color=_rgba(PAPER))
        marker.pose.position = self._point((centre[0], centre[1], centre[2] + size[1] / 2 + 0.15))
        marker.scale.z = 0.12
        return marker

    def _arrow(
        self, group: str, tail: Floats, tip: Floats, width: float, shade: ColorRGBA
    ) -> Marker:
        points = [self._point(tail.tolist()), self._point(tip.tolist())]
        scale = Vector3(x=width, y=0.06, z=0.1)
        return Marker(ns=group, type=Marker.ARROW, points=points, scale=scale, color=shade)

    def _point(self, position: Sequence[float]) -> Point:
        x, y, z = map(float, position)
        return Point(x=-y, y=-z, z=x) if self._optical else Point(x=x, y=y, z=z)


def _goal(
    name: str, head: Floats, targets: Sequence[Target], whereabouts: Mapping[str, Sequence[float]]
) -> Floats | None:
    """Where a line of sight to ``name`` ends."""
    for target in targets:
        if target.name == name and target.direction:
            return head + 1.5 * unit_vectors(np.array(target.direction))
        if target.name == name:
            return np.array(target.position)
    return np.array(whereabouts[name]) if name in whereabouts else None


def _rgba(shade: Colour, opacity: float = 1.0) -> ColorRGBA:
    red, green, blue = (part / 255 for part in shade)
    return ColorRGBA(r=red, g=green, b=blue, a=opacity)
