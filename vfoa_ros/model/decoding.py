"""Decoding of a whole recording, online or offline."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from vfoa_ros.model.arrays import Bools, Floats, Ints
from vfoa_ros.model.blocks import blocks
from vfoa_ros.model.decoded import Decoded
from vfoa_ros.model.decoder import Decoder
from vfoa_ros.model.geometry import wrap
from vfoa_ros.model.recording import Recording
from vfoa_ros.model.reestimation import decode_track
from vfoa_ros.model.settings import Settings
from vfoa_ros.model.smoothing import Pass, smoothed
from vfoa_ros.model.tracks import tracks

__all__ = ['Decoded', 'decode']

HINDSIGHT = 0.7
"""Smoothing counts much of the same evidence from both sides, so it is reported with less power."""


def decode(
    recording: Recording, settings: Settings, offline: bool = False, explain: bool = False
) -> Decoded:
    """Find the focus in every row: as the live tracker would, or ``offline`` with hindsight."""
    if offline and settings.gaze_model == 'head':
        return _decode_with_reestimation(recording, settings, explain)
    smooth = offline and settings.gaze_model not in ('cone', 'sectors')
    if smooth:
        settings = replace(settings, greedy=False, certainty=HINDSIGHT * settings.certainty)
    decoder = Decoder(settings)
    passes = _forward(recording, settings, decoder, keep_links=smooth or explain)
    decoded = Decoded.blank(recording)
    for each in smoothed(passes) if smooth else passes:
        block = each.block
        probabilities = decoder.calibrated(each.beliefs[block.cells])
        states = decoded.numbers(block.layout.states)
        decoded.target[block.rows] = states[probabilities.argmax(axis=1)]
        decoded.probability[block.rows] = probabilities.max(axis=1)
        if explain and each.links:
            _explain(decoded, each)
    return decoded


def _forward(
    recording: Recording, settings: Settings, decoder: Decoder, keep_links: bool
) -> Iterator[Pass]:
    for block in blocks(recording, settings):
        decoder.chain.links = [] if keep_links else None
        beliefs = decoder.advance(block.change, block.sight)
        yield Pass(block, beliefs, decoder.chain.links or [])


def _decode_with_reestimation(recording: Recording, settings: Settings, explain: bool) -> Decoded:
    decoded = Decoded.blank(recording)
    for rows, states, sight in tracks(recording, settings):
        path, decoded.probability[rows], model = decode_track(sight, settings)
        decoded.target[rows] = decoded.numbers(states)[path]
        if explain:
            expected = sight.direction[:, :, 0] + model.means[:, None]
            _note_expected(decoded, rows, states, expected, sight.visible[:, 0])
    return decoded


def _explain(decoded: Decoded, each: Pass) -> None:
    block, (frames, observers) = each.block, each.block.cells
    runs = [link.evidence for link in each.links]
    reference = np.concatenate([np.broadcast_to(e.reference, e.head.shape) for e in runs], axis=1)
    if decoded.reference is None:
        decoded.reference = np.full((len(decoded.target), 2), np.nan)
    decoded.reference[block.rows] = wrap(reference[:, frames, observers, 0].T)
    expected = np.concatenate([e.head - e.error for e in runs], axis=1)[:, frames, observers]
    visible = block.sight.visible[frames, observers]
    _note_expected(decoded, block.rows, block.layout.states, expected, visible)


def _note_expected(
    decoded: Decoded, rows: Ints, states: tuple[str, ...], expected: Floats, visible: Bools
) -> None:
    decoded.expected = decoded.expected or {}
    for column in np.flatnonzero(visible.any(axis=0)):
        name, seen = states[column], visible[:, column]
        if name not in decoded.expected:
            decoded.expected[name] = np.full((len(decoded.target), 2), np.nan)
        decoded.expected[name][rows[seen]] = wrap(expected[:, seen, column].T)
