"""The tracker's answers, the announcer's events and pictures, as messages."""

from array import array

import numpy as np
from builtin_interfaces.msg import Time
from numpy.typing import NDArray
from sensor_msgs.msg import Image
from std_msgs.msg import Header

from vfoa_ros.model.events import Event
from vfoa_ros.model.frame import SECOND
from vfoa_ros.model.tracker import Focuses
from vfoa_ros.msg import Focus, FocusArray, FocusEvent

_END_OF_TIME = 2**31 * SECOND - 1  # A stamp that counts on from a broken one may lie beyond it.


def header(stamp: int, frame: str) -> Header:
    seconds, nanoseconds = divmod(min(stamp, _END_OF_TIME), SECOND)
    return Header(stamp=Time(sec=seconds, nanosec=nanoseconds), frame_id=frame)


def focus_array(focuses: Focuses, frame: str) -> FocusArray:
    states, kinds = focuses.states, focuses.kinds
    width = len(states)
    # One conversion for everybody: a message copies such an array whole, but a list item by item.
    table = array('f', focuses.probabilities.astype('f').tobytes())
    people = []
    for row, best in enumerate(focuses.best):
        probabilities = table[row * width : (row + 1) * width]
        people.append(
            Focus(
                person_id=focuses.people[row],
                target_id=states[best],
                target_kind=kinds[best],
                probability=probabilities[best],
                duration=focuses.lasted[row] / SECOND,
                probabilities=probabilities,
            )
        )
    return FocusArray(header=header(focuses.stamp, frame), people=people, target_ids=list(states))


def focus_event(event: Event, frame: str) -> FocusEvent:
    return FocusEvent(
        header=header(event.stamp, frame),
        type=event.type,
        person_id=event.person_ids[0],
        person_ids=list(event.person_ids),
        target_id=event.target_id,
        target_kind=event.target_kind,
        duration=event.duration,
    )


def image_message(stamped: Header, bgr: NDArray[np.uint8]) -> Image:
    height, width, _ = bgr.shape
    image = Image(header=stamped, height=height, width=width, step=3 * width, encoding='bgr8')
    image.data = array('B', bgr.tobytes())
    return image
