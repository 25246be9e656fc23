"""A whole recording of head poses, held as columns."""

from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from vfoa_ros.model.arrays import Bools, Floats, Ints
from vfoa_ros.model.frame import Frame
from vfoa_ros.model.scene import Target


class Situation(NamedTuple):
    """All that a ``Frame`` holds beside the heads, from frame number ``start`` onwards."""

    start: int
    targets: tuple[Target, ...]
    speaking: tuple[str, ...] = ()
    mentioned: tuple[str, ...] = ()
    renamed: tuple[tuple[str, str], ...] = ()
    restart: bool = False


@dataclass(frozen=True, eq=False)
class Recording:
    """Head poses in input order, a row each, grouped into frames.

    ``stamps`` has the nanoseconds of each frame, in the order of decoding; a frame may be empty.
    For each row, ``frame`` indexes ``stamps``, ``person`` indexes ``people``, ``poses`` is as in
    ``Frame``, and ``label`` indexes ``labels`` or is -1 for unknown. Nobody has two rows in one
    frame. The first of ``situations`` starts at frame 0.
    """

    stamps: Ints
    frame: Ints
    person: Ints
    people: tuple[str, ...]
    poses: Floats
    situations: tuple[Situation, ...]
    label: Ints | None = None
    labels: tuple[str, ...] = ()

    @classmethod
    def from_rows(
        cls,
        time: Ints,
        person: Ints,
        people: tuple[str, ...],
        poses: Floats,
        targets: tuple[Target, ...],
        label: Ints | None = None,
        labels: tuple[str, ...] = (),
    ) -> 'Recording':
        """Group rows, in any order, by their nanoseconds. A repeated pose gets a frame more."""
        order = np.lexsort((person, time))
        fresh = np.ones(len(time), dtype=bool)
        fresh[1:] = (np.diff(time[order]) != 0) | (np.diff(person[order]) != 0)
        rank = np.arange(len(time))
        repeat = rank - np.maximum.accumulate(rank * fresh)
        by_frame = np.lexsort((repeat, time[order]))
        order, repeat = order[by_frame], repeat[by_frame]
        fresh[1:] = (np.diff(time[order]) != 0) | (np.diff(repeat) != 0)
        frame = np.empty_like(order)
        frame[order] = np.cumsum(fresh) - 1
        situations = (Situation(0, targets),)
        return cls(time[order[fresh]], frame, person, people, poses, situations, label, labels)

    @classmethod
    def from_frames(cls, frames: Iterable[Frame]) -> 'Recording':
        """Collect frames, keeping their order."""
        stamps, frame_of_row, person, poses = array('q'), array('q'), array('q'), array('d')
        people: dict[str, int] = {}
        situations: list[Situation] = []
        for number, frame in enumerate(frames):
            stamps.append(frame.stamp)
            frame_of_row.extend([number] * len(frame.people))
            person.extend(people.setdefault(name, len(people)) for name in frame.people)
            poses.extend(frame.poses.ravel().tolist())
            now = Situation(number, *frame[3:])
            if not situations or any(now[3:]) or now[1:3] != situations[-1][1:3]:
                situations.append(now)
        return cls(
            np.array(stamps, dtype=np.int64),
            np.array(frame_of_row, dtype=np.int64),
            np.array(person, dtype=np.int64),
            tuple(people),
            np.array(poses).reshape(-1, 6),
            tuple(situations) or (Situation(0, ()),),
        )

    def __len__(self) -> int:
        """Count the rows."""
        return len(self.frame)

    @property
    def time(self) -> Ints:
        """The stamp of each row."""
        return self.stamps[self.frame]

    def rows_by_frame(self) -> tuple[Ints, Ints]:
        """Return ``rows`` and ``bounds``: frame f holds ``rows[bounds[f]:bounds[f + 1]]``."""
        rows = np.argsort(self.frame, kind='stable')
        return rows, np.searchsorted(self.frame[rows], np.arange(len(self.stamps) + 1))

    def spans(self) -> Iterator[tuple[Situation, int]]:
        """Give each situation with the number of the first frame after it."""
        ends = [situation.start for situation in self.situations[1:]] + [len(self.stamps)]
        return zip(self.situations, ends, strict=True)

    def frames(self) -> Iterator[Frame]:
        """Give the recording one frame at a time, as a live source would."""
        rows, bounds = self.rows_by_frame()
        for situation, end in self.spans():
            for number in range(situation.start, end):
                yield self.frame_at(situation, number, rows[bounds[number] : bounds[number + 1]])

    def frame_at(self, situation: Situation, number: int, rows: Ints) -> Frame:
        """Put one frame together. What happens only once belongs to a situation's first frame."""
        people = tuple(self.people[person] for person in self.person[rows].tolist())
        rest = situation[1:] if number == situation.start else situation[1:3]
        return Frame(int(self.stamps[number]), people, self.poses[rows], *rest)

    def select(self, rows: Bools | Ints) -> 'Recording':
        """Keep only these rows, and only the frames that hold them."""
        kept, frame = np.unique(self.frame[rows], return_inverse=True)
        starts = np.searchsorted(kept, [situation.start for situation in self.situations])
        moved = {
            start: situation._replace(start=start)
            for start, situation in zip(starts.tolist(), self.situations, strict=True)
            if start < len(kept) or start == 0
        }
        return replace(
            self,
            stamps=self.stamps[kept],
            frame=frame,
            person=self.person[rows],
            poses=self.poses[rows],
            situations=tuple(moved.values()),
            label=None if self.label is None else self.label[rows],
        )
