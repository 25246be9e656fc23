"""The fitted numbers of the learnt correction and its G2, which ``bench/train.py`` writes."""

import json
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

SETTINGS_FILE = Path(__file__).with_name('settings.json')
WEIGHTS_FILE = Path(__file__).with_name('correction.npz')

SETTINGS: dict[str, dict[str, float]] = json.loads(SETTINGS_FILE.read_bytes())
"""G2's settings in the preset ``corrected-g2``, and those that differ in ``adaptive-g2``."""


@cache
def weights() -> dict[str, NDArray[Any]]:
    """Read the weights of the learnt correction."""
    with np.load(WEIGHTS_FILE) as arrays:
        return dict(arrays)
