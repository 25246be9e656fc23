"""Gathers each person's frames from the blocks of a recording."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vfoa_ros.model.arrays import Ints
from vfoa_ros.model.blocks import Block, blocks
from vfoa_ros.model.recording import Recording
from vfoa_ros.model.scene import UNFOCUSED
from vfoa_ros.model.settings import Settings
from vfoa_ros.model.sight import Sight, kind_numbers

PER_FRAME = ('time', 'elapsed', 'confidence', 'position', 'head')
PER_STATE = ('direction', 'distance', 'size', 'context')
"""The fields of a Sight with one value a frame, and with one a frame and state."""


class Track(NamedTuple):
    """One stay of one person: their ``rows`` of the recording, as a sight of one observer.

    ``states`` holds all that they could look at, at any time.
    """

    rows: Ints
    states: tuple[str, ...]
    sight: Sight


def tracks(recording: Recording, settings: Settings) -> Iterator[Track]:
    """Give each stay once it has ended."""
    stays: list[list[tuple[Block, int]]] = []
    for block in blocks(recording, settings):
        if block.change is not None:
            kept = block.change.observers.tolist()
            yield from (_track(stay) for old, stay in enumerate(stays) if old not in kept)
            stays = [[] if old < 0 else stays[old] for old in kept]
        for observer, stay in enumerate(stays):
            stay.append((block, observer))
    yield from map(_track, stays)


def _track(stay: list[tuple[Block, int]]) -> Track:
    kinds = {
        name: kind
        for block, observer in stay
        for name, kind in zip(block.layout.states[:-1], block.layout.kinds, strict=False)
        if name != block.layout.people[observer]
    } | {UNFOCUSED: UNFOCUSED}
    parts = [_part(block, observer, tuple(kinds)) for block, observer in stay]
    fields = {
        name: np.concatenate([part[name] for part in parts], axis=-3)
        for name in PER_FRAME + PER_STATE
    }
    sight = Sight(
        period=np.concatenate([part['period'] for part in parts]).tolist(),
        kind=kind_numbers(kinds.values()),
        **fields,
    )
    if not (fields['context'] != 1).any():
        sight = sight._replace(context=None)
    return Track(np.concatenate([part['rows'] for part in parts]), tuple(kinds), sight)


def _part(block: Block, observer: int, states: tuple[str, ...]) -> dict[str, NDArray[Any]]:
    """Take one observer's frames out of a block, with the given states as columns."""
    sight, mine = block.sight, block.observers == observer
    frames = block.frames[mine]
    context = 1.0 if sight.context is None else sight.context
    sight = sight._replace(
        context=np.broadcast_to(context, sight.distance.shape),
        size=np.broadcast_to(sight.size, sight.direction.shape),
    )
    known = {name: column for column, name in enumerate(block.layout.states)}
    # A state that is not there now takes the column of unfocused, which is never visible.
    columns = [known.get(name, -1) for name in states]
    part = {
        name: getattr(sight, name)[..., observer : observer + 1, :].take(frames, axis=-3)
        for name in PER_FRAME + PER_STATE
    }
    part.update({name: part[name].take(columns, axis=-1) for name in PER_STATE})
    return part | {'rows': block.rows[mine], 'period': np.take(sight.period, frames)}
