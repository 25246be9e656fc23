"""What the benchmarks of the camera pipeline share: their set-up, and tables printed by the row."""

import os
import sys
from pathlib import Path

import cv2

SHARED = Path(__file__).resolve().parents[2] / 'shared'


def set_up():
    if not (SHARED / 'data').is_dir():
        sys.exit(f'This needs the data in {SHARED}.')
    os.environ.setdefault('VFOA_MODELS', str(SHARED / 'models'))
    cv2.setNumThreads(1)


def row(*cells):
    print('|', ' | '.join(cells), '|', flush=True)


def heading(*cells):
    print()
    row(*cells)
    row(*['---'] * len(cells))
