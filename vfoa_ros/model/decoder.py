"""A gaze model and the chain, put together as the settings say."""

from vfoa_ros.model.arrays import Floats
from vfoa_ros.model.chain import Chain
from vfoa_ros.model.gaze import GAZE_MODELS
from vfoa_ros.model.hmm import normalised
from vfoa_ros.model.settings import Settings
from vfoa_ros.model.sight import Rearrangement, Sight


class Decoder:
    """Decodes any number of independent observers side by side."""

    def __init__(self, settings: Settings) -> None:
        """Start with nobody."""
        self.chain = Chain()
        self._gaze = GAZE_MODELS[settings.gaze_model]()
        self.configure(settings)

    def configure(self, settings: Settings) -> None:
        """Use these settings, which must name the same gaze model, from the next frame on."""
        self.chain.greedy = settings.greedy
        self._certainty = settings.certainty if settings.gaze_model == 'adaptive' else 1.0
        self._gaze.configure(settings)

    def advance(self, change: Rearrangement | None, sight: Sight) -> Floats:
        """Follow who came and went, and return the beliefs (T, B, K) in these frames."""
        if change is not None:
            self.chain.rearrange(change)
            self._gaze.rearrange(change)
        return self._gaze.follow(sight, self.chain)

    def calibrated(self, beliefs: Floats) -> Floats:
        """Return the probabilities to report for these beliefs."""
        return normalised(beliefs**self._certainty)
