"""Gaze models: each says how a head pose follows from a focus."""

from collections.abc import Callable
from typing import Protocol

from vfoa_ros.model.arrays import Floats
from vfoa_ros.model.chain import Chain
from vfoa_ros.model.gaze.adaptive import AdaptiveGaze
from vfoa_ros.model.gaze.papers import PaperGaze
from vfoa_ros.model.gaze.rules import Rule, cone, sectors
from vfoa_ros.model.settings import Settings
from vfoa_ros.model.sight import Rearrangement, Sight


class GazeModel(Protocol):
    """What the decoder asks of a gaze model. A new one knows nobody."""

    def configure(self, settings: Settings) -> None:
        """Use these settings from the next frame on."""

    def rearrange(self, change: Rearrangement) -> None:
        """Follow people and targets that came or went."""

    def follow(self, sight: Sight, chain: Chain) -> Floats:
        """Put these frames through the chain, and return the beliefs (T, B, K)."""


GAZE_MODELS: dict[str, Callable[[], GazeModel]] = {
    'adaptive': AdaptiveGaze,
    'baseline': PaperGaze,
    'g1': PaperGaze,
    'g2': PaperGaze,
    'head': PaperGaze,
    'sectors': lambda: Rule(sectors),
    'cone': lambda: Rule(cone),
}
