"""The recordings that training may use."""

from dataclasses import replace
from typing import NamedTuple

import data_sets as data
import numpy as np
import pandas as pd
from left_out import folds_of

from vfoa_ros.model.data.recording import Recording
from vfoa_ros.model.geometry.angles import pan_tilt


class EyeTracked(NamedTuple):
    """One real person with their true gaze, and the point that it met in each row, or NaN."""

    recording: Recording
    seen: np.ndarray


class Material(NamedTuple):
    cafe: list[EyeTracked]
    museum: list[EyeTracked]
    visits: list[Recording]


def material(fold=None, museum=True):
    """Load everybody who is not in this fold."""
    return Material(
        _eye_tracked('cafe', fold),
        _eye_tracked('museum', fold) if museum else [],
        [recording for recording, _ in _outside(fold, 'nao_simulated')],
    )


def _outside(fold, name):
    recordings, files = data.folder(name), data.files(name)
    folds = folds_of(recordings)
    return [(r, file) for r, file, own in zip(recordings, files, folds, strict=True) if own != fold]


def _eye_tracked(name, fold):
    return [_with_gaze(*pair) for pair in _outside(fold, name)]


def _with_gaze(recording, file):
    seen = pd.read_csv(file, usecols=['seen_x', 'seen_y', 'seen_z']).to_numpy()
    heads = recording.heads.copy()
    heads['gaze'] = np.nan_to_num(pan_tilt((seen - heads['position']).T).T)
    heads['gaze_confidence'] = np.isfinite(seen[:, 0])
    return EyeTracked(replace(recording, heads=heads), seen)
