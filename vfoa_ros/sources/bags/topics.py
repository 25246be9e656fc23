"""Which topics of a bag are decoded, and which part of the intake each one feeds."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from vfoa_ros.errors import VfoaError
from vfoa_ros.model.data.observation import Observation
from vfoa_ros.sources.bags.bag import Bag
from vfoa_ros.sources.bags.types import DIALOG, HEAD_POSES, IDS, POSE, TARGETS, TRANSFORMS
from vfoa_ros.sources.messages.intake import Intake
from vfoa_ros.sources.messages.sighting import people_of

Handler = Callable[[Any, int], list[Observation] | None]
"""Takes a message and its time of arrival."""

_FEATURE = re.compile(r'/humans/(?:persons|voices)/([^/]+)/(face_id|voice_id|is_speaking)$')


def pose_topics(bag: Bag, chosen: Sequence[str]) -> list[str]:
    """Give the topics that the heads come from: those chosen, or the only candidate."""
    candidates = [
        topic
        for topic, kind in sorted(bag.topics.items())
        if kind in (HEAD_POSES, POSE) or (kind == IDS and topic.endswith('/humans/faces/tracked'))
    ]
    if not candidates:
        raise VfoaError(
            f'{bag.path}: no topic has head poses (HeadPoseArray, PoseStamped or ROS4HRI faces); '
            f'the bag has {", ".join(sorted(bag.topics)[:20]) or "no messages"}'
        )
    listed = ', '.join(f'{topic} ({bag.topics[topic].rpartition("/")[2]})' for topic in candidates)
    rooted = {topic.lstrip('/'): topic for topic in candidates}
    for name in chosen:
        if name.lstrip('/') not in rooted:
            raise VfoaError(f'{bag.path}: there are no head poses on {name}; choose from {listed}')
    topics = list(dict.fromkeys(rooted[name.lstrip('/')] for name in chosen)) or candidates
    if len(topics) > 1 and not (chosen and all(bag.topics[topic] == POSE for topic in topics)):
        raise VfoaError(
            f'{bag.path}: several topics may hold head poses: {listed}; choose one with --topic, '
            'or repeat it for PoseStamped topics, one a person'
        )
    return topics


def nearest_topic(bag: Bag, kind: str, to: str, ending: str = '') -> str | None:
    """Pick, of a type's topics, the one whose namespace is most like that of the topic `to`."""
    topics = [t for t, found in bag.topics.items() if found == kind and t.endswith(ending)]
    return min(topics, key=partial(_distance, to), default=None)


def handlers(bag: Bag, sources: Sequence[str], intake: Intake) -> dict[str, Handler]:
    """Connect each topic that matters to the intake, as the node's subscriptions do."""
    near = partial(nearest_topic, bag, to=sources[0])
    connected: dict[str | None, Handler] = {
        near(TRANSFORMS, ending='tf'): intake.transforms,
        near(TRANSFORMS, ending='tf_static'): intake.static_transforms,
        near(TARGETS): _timeless(intake.targets),
        near(DIALOG): _timeless(intake.dialog_context),
        near(IDS, ending='/humans/persons/tracked'): _timeless(intake.persons),
    }
    for topic in bag.topics:
        if match := _FEATURE.search(topic):
            connected[topic] = _feature_handler(intake, match[1], match[2])
    for topic, person in people_of(sources).items():
        readers: dict[str, Handler] = {HEAD_POSES: intake.head_poses, IDS: intake.faces}
        connected[topic] = readers.get(bag.topics[topic], partial(intake.pose, person))
    return {topic: handler for topic, handler in connected.items() if topic}


def _feature_handler(intake: Intake, owner: str, feature: str) -> Handler:
    if feature == 'is_speaking':
        return partial(intake.speaking, owner)
    take = intake.person_face if feature == 'face_id' else intake.person_voice
    return _timeless(partial(take, owner))


def _timeless(take: Callable[[Any], None]) -> Handler:
    return lambda message, _: take(message)


def _distance(first: str, second: str) -> tuple[int, int]:
    shared = set(PurePosixPath(first).parents) & set(PurePosixPath(second).parents)
    return -len(shared), second.count('/')
