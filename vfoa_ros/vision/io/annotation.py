"""The camera's image with each head's box, name, distance, direction and gaze drawn on it."""

from collections.abc import Iterable

import cv2
import numpy as np

from vfoa_ros.model.data.arrays import Floats
from vfoa_ros.vision.detection.face import Face, Image
from vfoa_ros.vision.pose.flow import MeasuredFace
from vfoa_ros.vision.pose.landmarks import INDEX
from vfoa_ros.vision.tracking.heads import TrackedHead

ARROW = 1.2  # face heights, for a direction across the image

_GREEN, _YELLOW, _CYAN, _BLACK = (90, 230, 90), (40, 220, 255), (255, 235, 0), (0, 0, 0)
_FONT = cv2.FONT_HERSHEY_SIMPLEX


def annotated(image: Image, heads: Iterable[TrackedHead]) -> Image:
    picture = image.copy()
    scale = max(picture.shape[1] / 640, 0.7)
    for head in heads:
        _draw(picture, head, scale)
    return picture


def _draw(picture: Image, head: TrackedHead, scale: float) -> None:
    face, thickness = head.face, round(1.5 * scale)
    corner = face.centre - face.extent / 2
    cv2.rectangle(picture, _pixel(corner), _pixel(corner + face.extent), _GREEN, thickness)
    # The arrow shrinks to nothing when the face is turned to the camera.
    tip = face.centre + head.orientation.vector()[:2] * face.size * ARROW
    cv2.arrowedLine(
        picture, _pixel(face.centre), _pixel(tip), _YELLOW, thickness + 1, cv2.LINE_AA, 0, 0.25
    )
    _draw_gaze(picture, face, thickness)
    text = f'{head.person_id} {np.linalg.norm(head.position):.1f} m'
    (width, height), _ = cv2.getTextSize(text, _FONT, 0.5 * scale, thickness)
    left = max(min(round(face.centre[0] - width / 2), picture.shape[1] - width), 0)
    line = max(round(corner[1] - 6 * scale), height)
    cv2.rectangle(picture, (left - 1, line - height - 1), (left + width, line + 3), _BLACK, -1)
    cv2.putText(picture, text, (left, line), _FONT, 0.5 * scale, _GREEN, thickness, cv2.LINE_AA)


def _draw_gaze(picture: Image, face: Face, thickness: int) -> None:
    """Draw a line from each iris, which ends in a dot. In eye contact the dots lie on the eyes."""
    if not (isinstance(face, MeasuredFace) and face.gaze):
        return
    for iris in face.centre + face.landmarks[:, INDEX['iris'], :2]:
        tip = iris + face.gaze.orientation.vector()[:2] * face.size * ARROW
        cv2.line(picture, _pixel(iris), _pixel(tip), _CYAN, thickness, cv2.LINE_AA)
        cv2.circle(picture, _pixel(tip), thickness + 1, _CYAN, -1, cv2.LINE_AA)


def _pixel(point: Floats) -> tuple[int, int]:
    return round(point[0]), round(point[1])
