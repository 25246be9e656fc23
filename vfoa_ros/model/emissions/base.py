"""What the decoder asks of an emission model."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from vfoa_ros.model.data.arrays import Floats
from vfoa_ros.model.geometry.reindexing import Reindexing
from vfoa_ros.model.geometry.scene_geometry import SceneGeometry
from vfoa_ros.model.settings import Settings

IMPOSSIBLE = -1e9
"""The log-likelihood of a state that cannot be seen. It is finite, so a weight of 0 cancels it."""


class HmmTerms(NamedTuple):
    """All that inference needs to know about a run of steps."""

    log_likelihoods: Floats  # (T, B, K), or (T, B, K, K) by previous focus and focus
    transitions: Floats  # (T, B, K, K)


class ExpectedPoses(NamedTuple):
    """What a model expected of the heads in a run of steps."""

    reference: Floats  # (2, T or 1, B, 1)
    means: Floats  # (2, T, B, K) while the focus stays

    @classmethod
    def joined(cls, runs: list['ExpectedPoses']) -> 'ExpectedPoses':
        """Join runs that follow each other."""
        if len(runs) == 1:
            return runs[0]
        repeats = [run.means.shape[1] // run.reference.shape[1] for run in runs]
        references = [run.reference.repeat(n, axis=1) for run, n in zip(runs, repeats, strict=True)]
        return cls(np.concatenate(references, 1), np.concatenate([run.means for run in runs], 1))


class EmissionModel(ABC):
    """Says how likely each head pose is in each state. A new one knows nobody.

    Only ``terms`` must be written. The other methods serve a model that has a memory.
    """

    inverse_temperature = 1.0
    """The power that turns the posteriors into calibrated probabilities."""

    is_corrected = False
    """Whether the learnt correction was trained on this model's posteriors."""

    reestimates_offline = False
    """Whether hindsight means Viterbi decoding with re-estimation, and not smoothing."""

    def configure(self, settings: Settings) -> None:
        """Use these settings from the next step on."""
        self.settings = settings

    @abstractmethod
    def terms(self, geometry: SceneGeometry) -> Iterator[HmmTerms]:
        """Yield the terms of these steps: all at once, or in runs if the model learns between."""

    def observe(self, posteriors: Floats) -> None:
        """Take note of the posteriors (T, B, K) of the run that was yielded last."""

    def expected_poses(self) -> ExpectedPoses | None:
        """Explain the run that was yielded last, if the model expects any pose."""
        return None

    def reindex(self, change: Reindexing) -> None:
        """Follow people and targets that came or went."""
