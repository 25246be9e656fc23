"""Heads as rows of x, y, z, pan, tilt and confidence, which tests can type and compare."""

import numpy as np

from vfoa_ros.model.data.heads import new_heads


def table(heads):
    return np.column_stack([heads['position'], heads['pose'], heads['confidence']])


def heads_from(rows):
    position, pose, confidence = np.split(np.reshape(rows, (-1, 6)), [3, 5], axis=1)
    return new_heads(len(pose), position=position, pose=pose, confidence=confidence[:, 0])
