"""The events of a decoded recording, and who looked at what for how long, as tables."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from vfoa_ros.analysis.scores.score import LONGEST_GAP, rows_by_person
from vfoa_ros.model.data.arrays import Floats, Ints
from vfoa_ros.model.data.decoded import Decoded
from vfoa_ros.model.data.recording import Recording
from vfoa_ros.model.data.scene import UNFOCUSED
from vfoa_ros.model.data.time import SECOND
from vfoa_ros.model.events import LOOK_ENDED, Announcer, Answer, Event
from vfoa_ros.model.settings import Settings

Columns = dict[str, Sequence[object]]


def events_of(recording: Recording, decoded: Decoded, settings: Settings) -> list[Event]:
    """Return the events that the node would have announced, to the end of the last look."""
    announcer = Announcer(settings)
    rows, bounds = recording.rows_by_step()
    answers = _answers(recording, decoded, rows)
    events = []
    for stamp, count in zip(recording.stamps.tolist(), np.diff(bounds).tolist(), strict=True):
        events += announcer.observe(stamp, islice(answers, count))
    return events + announcer.finish()


def event_table(events: Sequence[Event]) -> Columns:
    """Lay events out in columns. ``time`` is in nanoseconds."""
    return {
        'time': [event.stamp for event in events],
        'type': [event.type for event in events],
        'person': [event.person_ids[0] for event in events],
        'people': [' & '.join(event.person_ids) for event in events],
        'target': [event.target_id for event in events],
        'kind': [event.target_kind for event in events],
        'duration': [event.duration for event in events],
    }


def summary_table(recording: Recording, decoded: Decoded, events: Sequence[Event]) -> Columns:
    """Return a row for each person and target, each person's most watched target first.

    ``seconds`` and ``share`` count every pose; ``looks`` and ``longest`` count announced looks.
    """
    looks = defaultdict(list)
    for event in events:
        if event.type == LOOK_ENDED:
            looks[event.person_ids[0], event.target_id].append(event.duration)
    table, time = [], recording.time
    for person, rows in rows_by_person(recording).items():
        seconds = np.bincount(decoded.target[rows], _durations(time[rows]))
        for state in sorted(np.unique(decoded.target[rows]), key=lambda state: -seconds[state]):
            target = decoded.states[state]
            lengths = looks[person, target]
            share = seconds[state] / (seconds.sum() or 1.0)
            table.append(
                (person, target, seconds[state], share, len(lengths), max(lengths, default=0.0))
            )
    columns = ('person', 'target', 'seconds', 'share', 'looks', 'longest')
    return {name: [row[at] for row in table] for at, name in enumerate(columns)}


def _answers(recording: Recording, decoded: Decoded, rows: Ints) -> Iterator[Answer]:
    kinds = {target.name: target.kind for each in recording.situations for target in each.targets}
    kinds[UNFOCUSED] = UNFOCUSED
    states = [(name, kinds.get(name, 'person')) for name in decoded.states]
    for block in np.array_split(rows, len(rows) // 50_000 + 1):  # Lists take far more memory.
        columns = recording.person[block], decoded.target[block], decoded.probability[block]
        for person, state, probability in zip(*(each.tolist() for each in columns), strict=True):
            yield recording.people[person], *states[state], probability


def _durations(stamps: Ints) -> Floats:
    """Return the seconds until each next pose, or the median of those before an absence."""
    intervals = np.append(np.diff(stamps) / SECOND, np.inf)
    present = (intervals >= 0) & (intervals <= LONGEST_GAP)
    return np.where(present, intervals, np.median(intervals[present]) if present.any() else 0.0)
