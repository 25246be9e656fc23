"""Forward-backward smoothing across blocks, between which people and targets come and go."""

from collections.abc import Iterable, Iterator

import numpy as np

from vfoa_ros.model.data.arrays import Floats
from vfoa_ros.model.decoder import Filtered
from vfoa_ros.model.geometry.blocks import Block
from vfoa_ros.model.geometry.reindexing import Reindexing
from vfoa_ros.model.inference import hmm

HELD_NUMBERS = 8_000_000
"""How much is held back for later steps. That is minutes, and a chain forgets within seconds."""

FilteredBlock = tuple[Block, Filtered]


def smoothed(blocks: Iterable[FilteredBlock], power: float) -> Iterator[FilteredBlock]:
    """Give the same blocks with probabilities that know the later steps too."""
    held: list[FilteredBlock] = []
    size = 0
    for each in blocks:
        held.append(each)
        size += _size(each)
        if size > HELD_NUMBERS and len(held) > 1:
            half = len(held) // 2
            yield from _smooth(held, power)[:half]
            held = held[half:]
            size = sum(map(_size, held))
    yield from _smooth(held, power)


def _size(each: FilteredBlock) -> int:
    """Count the potentials, and roughly the geometry and the objects that hold it."""
    probabilities = each[1].probabilities
    return 1000 + probabilities.size * (len(each[0].space.states) + 16)


def _smooth(blocks: list[FilteredBlock], power: float) -> list[FilteredBlock]:
    result: list[FilteredBlock] = []
    message = change = None
    for block, filtered in reversed(blocks):
        shape = filtered.probabilities.shape[1:]
        if message is None:
            message = np.ones(shape)
        elif change is not None:
            message = _before(change, message, shape)
        messages = hmm.backward_messages(message, np.concatenate(filtered.potentials))
        probabilities = hmm.normalised(filtered.probabilities * messages[1:] ** power)
        result.append((block, filtered._replace(probabilities=probabilities)))
        message, change = messages[0], block.change
    return result[::-1]


def _before(change: Reindexing, message: Floats, shape: tuple[int, ...]) -> Floats:
    """Take a backward message through a change. A state that went has that of unfocused."""
    earlier = np.ones(shape)
    stayed, kept = change.observers >= 0, change.states >= 0
    earlier[change.observers[stayed]] = message[stayed, -1:]
    earlier[np.ix_(change.observers[stayed], change.states[kept])] = message[np.ix_(stayed, kept)]
    return earlier
