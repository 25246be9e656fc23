"""The topics of ROS4HRI (REP 155). This is the only module that needs hri_msgs."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from hri_msgs.msg import Gaze, IdsList
from rclpy.exceptions import InvalidTopicNameException
from rclpy.node import Node
from std_msgs.msg import Bool, Header, String

from vfoa_ros.model.data.limits import MAX_PEOPLE
from vfoa_ros.model.tracker import Focuses
from vfoa_ros.nodes.common.subscriptions import LATCHED, RELIABLE, Inbox
from vfoa_ros.sources.messages.intake import Intake

FACES_TYPE = IdsList


class Persons:
    """Follows the face and the voice of each person, for as long as they are tracked."""

    def __init__(self, node: Node, intake: Intake, now: Callable[[], int]) -> None:
        self._node, self._intake, self._now = node, intake, now
        self._tracked = Inbox(node, IdsList, '/humans/persons/tracked', self._track, LATCHED)
        self._features: dict[str, list[Inbox]] = {}
        self._voices: dict[str, tuple[str, list[Inbox]]] = {}

    def inboxes(self) -> list[Inbox]:
        groups = [*self._features.values(), *(inboxes for _, inboxes in self._voices.values())]
        return [self._tracked, *(inbox for group in groups for inbox in group)]

    def _track(self, message: IdsList) -> None:
        self._intake.persons(message)
        tracked = message.ids[:MAX_PEOPLE]
        for person in self._features.keys() - tracked:
            _close(self._features.pop(person))
            self._hear_voice(person, String())
        for person in tracked:
            if person not in self._features:
                topic = f'/humans/persons/{person}'
                self._features[person] = [
                    *self._open(String, f'{topic}/face_id', self._intake.person_face, person),
                    *self._open(String, f'{topic}/voice_id', self._hear_voice, person),
                ]

    def _hear_voice(self, person: str, message: String) -> None:
        self._intake.person_voice(person, message)
        voice, inboxes = self._voices.pop(person, ('', []))
        if voice != message.data:
            _close(inboxes)
            voice = message.data
            topic = f'/humans/voices/{voice}/is_speaking'
            inboxes = self._open(Bool, topic, self._hear_speech, voice) if voice else []
        if voice:
            self._voices[person] = voice, inboxes

    def _hear_speech(self, voice: str, message: Bool) -> None:
        self._intake.speaking(voice, message, self._now())

    def _open(
        self, message_type: type, topic: str, take: Callable[[str, Any], None], owner: str
    ) -> list[Inbox]:
        """Subscribe, unless the owner's id cannot be part of a topic's name."""
        usual = LATCHED if message_type is String else RELIABLE
        try:
            return [Inbox(self._node, message_type, topic, partial(take, owner), usual)]
        except InvalidTopicNameException:
            self._intake.problems.report('bad_id', f'the ROS4HRI id {owner!r} cannot name a topic')
            return []


def _close(inboxes: Iterable[Inbox]) -> None:
    for inbox in inboxes:
        inbox.close()


class Gazing:
    """Repeats each look at a person or at the robot, for as long as it lasts."""

    def __init__(self, node: Node) -> None:
        self._publisher = node.create_publisher(Gaze, '/humans/interactions/gazing', RELIABLE)

    def publish(self, header: Header, focuses: Focuses) -> None:
        if not self._publisher.get_subscription_count():
            return
        for person, best in zip(focuses.people, focuses.best, strict=True):
            kind = focuses.kinds[best]
            if kind in ('person', 'robot'):
                receiver = '' if kind == 'robot' else focuses.states[best]  # As REP 155 has it.
                self._publisher.publish(Gaze(header=header, sender=person, receiver=receiver))
