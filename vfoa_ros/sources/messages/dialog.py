"""Who is speaking and what was mentioned, gathered for the next observation."""

from collections.abc import Iterable
from itertools import islice

from vfoa_ros.model.data.limits import MAX_PEOPLE, MAX_TARGETS
from vfoa_ros.model.data.time import SECOND
from vfoa_ros.people.owners import Owners

_LONGEST_SPEECH = 30 * SECOND  # A voice's publisher that is silent this long has died.


class DialogBuffer:
    """A DialogContext counts once. A ROS4HRI voice speaks until it says that it has stopped."""

    def __init__(self) -> None:
        self.owners = Owners()
        self._speaking: tuple[str, ...] = ()
        self._mentioned: tuple[str, ...] = ()
        self._voices: dict[str, int] = {}

    def add(self, speaking: Iterable[str], mentioned: Iterable[str]) -> None:
        self._speaking = _joined(speaking, self._speaking)
        self._mentioned = _joined(mentioned, self._mentioned)

    def set_voice(self, voice: str, is_speaking: bool, now: int) -> None:
        self._voices.pop(voice, None)
        if is_speaking:
            self._voices[voice] = now
        if len(self._voices) > MAX_PEOPLE:
            del self._voices[next(iter(self._voices))]

    def take(self, now: int) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Return who is speaking, and what was mentioned since the last call."""
        speaking, mentioned = self._speaking, self._mentioned
        self._speaking = self._mentioned = ()
        if self._voices:
            voices = self._voices.items()
            self._voices = {v: heard for v, heard in voices if abs(now - heard) < _LONGEST_SPEECH}
            people = filter(None, map(self.owners.person_of.get, self._voices))
            speaking = _joined(people, speaking)
        return speaking, mentioned


def _joined(newer: Iterable[str], older: Iterable[str]) -> tuple[str, ...]:
    return tuple(islice(dict.fromkeys((*newer, *older)), MAX_PEOPLE + MAX_TARGETS))
