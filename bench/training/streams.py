"""The network's inputs for many recordings, end to end, in one stream for each number of states.

Everybody's first step covers a very long time, which wipes the network's memory. So a stream needs
no marks between its people.
"""

from typing import NamedTuple

import numpy as np

from vfoa_ros.analysis.scores.score import labels_as
from vfoa_ros.model.batch import Batch
from vfoa_ros.model.correction.features import Features
from vfoa_ros.model.correction.network import RULED_OUT, NetworkInputs
from vfoa_ros.model.data.decoded import Decoded
from vfoa_ros.model.decoder import Decoder

WIDTHS = np.array([3, 6, 9, 12, 16])
"""The numbers of states that streams are padded to. JAX compiles once for each."""


class Stream(NamedTuple):
    inputs: NetworkInputs  # Each is (N, K or 1, channels), in half precision.
    label: np.ndarray  # (N,) a column, or -1 for unknown


def streams(recordings, settings):
    """Decode the recordings with these settings of G2, and give a stream for each width."""
    groups = {}
    for recording in recordings:
        states = len(recording.situations[0].targets) + len(recording.people)
        groups.setdefault(int(WIDTHS[WIDTHS.searchsorted(states)]), []).append(recording)
    return {width: _stream(group, settings, width) for width, group in groups.items()}


def merged(parts):
    """Join the results of several calls of ``streams``, emptying them to save memory."""
    widths = sorted({width for part in parts for width in part})
    return {width: _joined([p.pop(width) for p in parts if width in p]) for width in widths}


def _joined(parts):
    inputs = NetworkInputs(*map(np.concatenate, zip(*(part.inputs for part in parts), strict=True)))
    return Stream(inputs, np.concatenate([part.label for part in parts]))


def _stream(recordings, settings, width):
    labels = np.concatenate([labels_as(r, Decoded.blank(r).states) for r in recordings])
    parts, rows = [], []
    for chunks in Batch(recordings, settings).groups:
        decoder, features = Decoder(settings, explain=True), Features()
        for chunk in chunks:
            posteriors, _, expected = decoder.advance(chunk.change, chunk.geometry)
            if chunk.change:
                features.reindex(chunk.change)
            inputs, _ = features.inputs(chunk.geometry, posteriors, expected.means)
            parts.append(_seen_steps(inputs, chunk, labels, width))
            rows.append(chunk.rows)
    stream, order = _joined(parts), _by_person(recordings, np.concatenate(rows))
    return Stream(NetworkInputs(*(each[order] for each in stream.inputs)), stream.label[order])


def _seen_steps(inputs, chunk, labels, width):
    step, lane = np.divmod(chunk.cells, len(chunk.states))
    states, person, elapsed, log_posterior = (each[step, lane] for each in inputs)
    padding = (0, 0), (width - states.shape[1], 0), (0, 0)
    log_posterior = np.pad(log_posterior, padding, constant_values=RULED_OUT)
    is_label = np.pad(chunk.states[lane] == labels[chunk.rows, None], padding[:2])
    is_label &= log_posterior[..., 0] > RULED_OUT
    halves = np.pad(states, padding).astype('f2'), person.astype('f2')
    return Stream(
        NetworkInputs(*halves, elapsed, log_posterior),
        np.where(is_label.any(1), is_label.argmax(1), -1),
    )


def _by_person(recordings, rows):
    """Give the order that puts these rows person by person, and each person's by time."""
    person = np.concatenate([n * 100 + each.person for n, each in enumerate(recordings)])
    return np.lexsort((rows, person[rows]))
