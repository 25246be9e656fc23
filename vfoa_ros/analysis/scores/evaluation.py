"""Runs several models on labelled recordings."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from vfoa_ros.analysis.report.timeline import Timeline, timeline
from vfoa_ros.analysis.scores.score import Score, pooled, rows_by_person, score_people
from vfoa_ros.model.data.recording import Recording
from vfoa_ros.model.decoding import decode
from vfoa_ros.model.settings import Settings


class Evaluation(NamedTuple):
    """What one recording showed."""

    name: str
    scores: dict[str, dict[str, Score]]  # By model, then by person.
    timelines: dict[str, dict[str, Timeline]]  # By person, then by model.


def evaluate(
    name: str, recording: Recording, models: Mapping[str, Settings], offline: bool, draw: bool
) -> Evaluation:
    """Score each model, and if asked ``draw`` its timelines."""
    evaluation = Evaluation(name, {}, {})
    for model, settings in models.items():
        decoded = decode(recording, settings, offline, explain=draw)
        evaluation.scores[model] = score_people(recording, decoded)
        for person, rows in rows_by_person(recording).items() if draw else ():
            evaluation.timelines.setdefault(person, {})[model] = timeline(recording, decoded, rows)
    return evaluation


def scores_of(evaluations: Sequence[Evaluation]) -> dict[str, dict[str, Score]]:
    """Return each model's score for each person. An id is the same person in every recording."""
    parts: dict[str, dict[str, list[Score]]] = defaultdict(lambda: defaultdict(list))
    for evaluation in evaluations:
        for model, people in evaluation.scores.items():
            for person, score in people.items():
                parts[model][person].append(score)
    return {
        model: {person: pooled(scores) for person, scores in people.items()}
        for model, people in parts.items()
    }
