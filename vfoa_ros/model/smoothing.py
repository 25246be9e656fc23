"""Forward-backward smoothing across blocks, in which people and targets come and go."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from vfoa_ros.model import hmm
from vfoa_ros.model.arrays import Floats
from vfoa_ros.model.blocks import Block
from vfoa_ros.model.chain import Link
from vfoa_ros.model.sight import Rearrangement

HELD_STEPS = 8_000_000
"""How many numbers wait for the future. That is minutes, and a chain forgets within seconds."""


class Pass(NamedTuple):
    """A block with its beliefs (T, B, K), and the chain's links if they were kept."""

    block: Block
    beliefs: Floats
    links: list[Link]


def smoothed(passes: Iterable[Pass]) -> Iterator[Pass]:
    """Give the same passes with beliefs that know the later frames too."""
    held: list[Pass] = []
    size = 0
    for each in passes:
        held.append(each)
        size += _size(each)
        if size > HELD_STEPS and len(held) > 1:
            half = len(held) // 2
            yield from _smooth(held)[:half]
            held = held[half:]
            size = sum(map(_size, held))
    yield from _smooth(held)


def _size(each: Pass) -> int:
    return 1000 + sum(link.steps.size + 16 * link.evidence.level.size for link in each.links)


def _smooth(passes: list[Pass]) -> list[Pass]:
    result: list[Pass] = []
    future = change = None
    for block, beliefs, links in reversed(passes):
        if future is None:
            future = np.ones(beliefs.shape[1:])
        elif change is not None:
            future = _before(change, future, beliefs.shape[1:])
        futures = hmm.backward(future, np.concatenate([link.steps for link in links]))
        result.append(Pass(block, hmm.normalised(beliefs * futures[1:]), links))
        future, change = futures[0], block.change
    return result[::-1]


def _before(change: Rearrangement, future: Floats, shape: tuple[int, ...]) -> Floats:
    """Undo ``Chain.rearrange``: a state that went has the future of unfocused."""
    earlier = np.ones(shape)
    stayed, kept = change.observers >= 0, change.states >= 0
    earlier[change.observers[stayed]] = future[stayed, -1:]
    earlier[np.ix_(change.observers[stayed], change.states[kept])] = future[np.ix_(stayed, kept)]
    return earlier
