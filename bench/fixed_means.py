"""The baseline of bench/decode.py: what a researcher would write with pandas and hmmlearn.

    python bench/fixed_means.py RECORDING.csv SCENE.yaml OUT.csv

Each target's mean is its direction from where the person usually is.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from hmmlearn.hmm import GaussianHMM

recording, scene, output = sys.argv[1:]
poses = pd.read_csv(recording)
targets = yaml.safe_load(Path(scene).read_text())['targets']
places = {name: target['position'] for name, target in targets.items()}
places |= {name: rows[['x', 'y', 'z']].mean().tolist() for name, rows in poses.groupby('person')}
results = []
for person, rows in poses.groupby('person'):
    names = [name for name in places if name != person]
    x, y, z = (np.array([places[name] for name in names]) - places[person]).T
    model = GaussianHMM(len(names), 'diag')
    model.means_ = np.degrees([np.arctan2(y, x), np.arctan2(z, np.hypot(x, y))]).T
    model.covars_ = np.tile([10.0**2, 8.0**2], (len(names), 1))
    model.startprob_ = np.full(len(names), 1 / len(names))
    model.transmat_ = 0.95 * np.eye(len(names)) + 0.05 / len(names)
    beliefs = model.predict_proba(rows[['pan', 'tilt']].to_numpy())
    target, probability = np.array(names)[beliefs.argmax(axis=1)], beliefs.max(axis=1).round(4)
    results.append(rows[['time', 'person']].assign(target=target, probability=probability))
pd.concat(results).sort_index().to_csv(output, index=False)
