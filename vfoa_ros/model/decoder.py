"""An emission model and the filter, put together as the settings say."""

from typing import NamedTuple

import numpy as np

from vfoa_ros.model.data.arrays import Floats
from vfoa_ros.model.emissions import EMISSION_MODELS
from vfoa_ros.model.emissions.base import ExpectedPoses
from vfoa_ros.model.geometry.reindexing import Reindexing
from vfoa_ros.model.geometry.scene_geometry import SceneGeometry
from vfoa_ros.model.inference import hmm
from vfoa_ros.model.settings import Settings


class Filtered(NamedTuple):
    """The filter's result for some steps. The lists have an item for each run, if asked for."""

    posteriors: Floats  # (T, B, K)
    potentials: list[Floats]
    expected: list[ExpectedPoses]


class Decoder:
    """Decodes any number of independent observers side by side."""

    def __init__(self, settings: Settings, smooth: bool = False, explain: bool = False) -> None:
        """Start with nobody. Keep what is needed to ``smooth`` or to ``explain`` the answers."""
        self._model = EMISSION_MODELS[settings.gaze_model]()
        self._smooth, self._explain = smooth, explain
        self._posterior: Floats = np.zeros((0, 1))
        self.configure(settings)

    def configure(self, settings: Settings) -> None:
        """Use these settings, which must name the same emission model, from the next step on."""
        self._filter = hmm.greedy_filter if settings.greedy else hmm.forward_filter
        self._model.configure(settings)

    def advance(self, change: Reindexing | None, geometry: SceneGeometry) -> Filtered:
        """Follow who came and went, and filter these steps."""
        if change is not None:
            self._reindex(change)
        runs, kept, expected = [], [], []
        for terms in self._model.terms(geometry):
            potentials = hmm.potentials_of(*terms)
            runs.append(posteriors := self._filter(self._posterior, potentials))
            self._posterior = posteriors[-1]
            self._model.observe(posteriors)
            if self._smooth:
                kept.append(potentials)
            if self._explain and (poses := self._model.expected_poses()):
                expected.append(poses)
        return Filtered(runs[0] if len(runs) == 1 else np.concatenate(runs), kept, expected)

    def calibrated(self, posteriors: Floats) -> Floats:
        """Return the probabilities to report for these posteriors."""
        return hmm.normalised(posteriors**self._model.inverse_temperature)

    def _reindex(self, change: Reindexing) -> None:
        """Newcomers start unfocused, and so does whoever looked at something that has gone."""
        posterior = self._posterior = change.per_state(self._posterior)
        posterior[:, -1] = (1 - posterior[:, :-1].sum(axis=1)).clip(min=0.0)
        self._model.reindex(change)
