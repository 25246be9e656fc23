"""How soon and how truly ``look_began`` tells of the labelled looks at one target."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vfoa_ros.analysis.scores.score import labels_as, rows_by_person, runs
from vfoa_ros.model.data.recording import Recording
from vfoa_ros.model.data.time import SECOND
from vfoa_ros.model.events import LOOK_BEGAN, LOOK_ENDED, Event

SHORTEST_LOOK = SECOND
DEADLINE = 7 * SECOND // 10


class Promptness(NamedTuple):
    """Counts, which add up over people and recordings."""

    looks: int  # Labelled ones that last SHORTEST_LOOK or more.
    announced: int  # Of those, the ones that got a beginning of their own by the DEADLINE.
    under_way: int  # The other ones for which an earlier announcement still stood by then.
    false: int  # Beginnings with no such label in the DEADLINE before them.
    minutes: float  # Of people being seen.


def promptness(recording: Recording, events: Sequence[Event], target: str) -> Promptness:
    """Compare one recording's events with its labels."""
    totals, looking = np.zeros(5), labels_as(recording, [target]) == 0
    for person, rows in rows_by_person(recording).items():
        own = [e for e in events if (e.person_ids[0], e.target_id) == (person, target)]
        began, ended = (
            np.array([e.stamp for e in own if e.type == kind]) for kind in (LOOK_BEGAN, LOOK_ENDED)
        )
        time, label = recording.time[rows], looking[rows]
        first, last = runs(label.astype(np.int64))
        until = time[np.minimum(last + 1, len(time) - 1)]
        starts = time[first][label[first] & (until - time[first] >= SHORTEST_LOOK), None]
        announced = ((began >= starts) & (began <= starts + DEADLINE)).any(axis=1)
        under_way = ((began < starts) & (ended > starts + DEADLINE)).any(axis=1)
        true = time[label]
        recent = true.searchsorted(began, side='right') - true.searchsorted(began - DEADLINE)
        minutes = np.ptp(time) / SECOND / 60
        totals += len(starts), announced.sum(), under_way.sum(), (recent == 0).sum(), minutes
    return Promptness(*totals)
