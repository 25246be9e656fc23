"""The largest inputs that the model takes. A step costs people x (people + targets)^2."""

from vfoa_ros.errors import VfoaError

MAX_PEOPLE = 64
MAX_TARGETS = 128


def check_crowd(people: int, targets: int) -> None:
    """Refuse a moment that holds more people or targets than the limits."""
    if people > MAX_PEOPLE:
        raise VfoaError(f'{people} people at once: the limit is {MAX_PEOPLE}')
    if targets > MAX_TARGETS:
        raise VfoaError(f'{targets} targets at once: the limit is {MAX_TARGETS}')
