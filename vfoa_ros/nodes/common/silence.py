"""Why nothing arrives on a topic, in words that say what to do."""

from collections.abc import Mapping

from rclpy.node import Node

SILENCE = 1.9
"""Seconds without input after which a node says why."""


def why_silent(node: Node, topics: Mapping[str, type]) -> str:
    """Explain the silence of these topics, given by full name with their message types."""
    reasons = [reason for topic, kind in topics.items() if (reason := _reason(node, topic, kind))]
    if reasons:
        return '; '.join(reasons)
    wanted = set(map(_type_name, topics.values()))
    others = [
        topic
        for topic, types in node.get_topic_names_and_types()
        if topic.endswith('head_poses') and wanted.intersection(types) and topic not in topics
    ]
    hint = f' (there is {others[0]}: remap it, or use its namespace)' if others else ''
    return f'no publisher on {" or ".join(topics)}{hint}'


def _reason(node: Node, topic: str, message_type: type) -> str:
    publishers = node.get_publishers_info_by_topic(topic)
    if not publishers:
        return ''
    wanted = _type_name(message_type)
    if all(publisher.topic_type != wanted for publisher in publishers):
        return f'{topic} carries {publishers[0].topic_type}, not {wanted}'
    return f'{topic} has a publisher ({publishers[0].node_name}), but no messages come'


def _type_name(message_type: type) -> str:
    return f'{message_type.__module__.partition(".")[0]}/msg/{message_type.__name__}'
