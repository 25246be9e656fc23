"""How the conversation makes some targets likelier."""

import numpy as np

from vfoa_ros.model.data.arrays import Floats, Ints
from vfoa_ros.model.data.time import SECOND
from vfoa_ros.model.settings import Settings


class DialogPrior:
    """Remembers when each name last spoke or was mentioned, until that has faded."""

    def __init__(self) -> None:
        """Start in silence."""
        self._speaking: tuple[str, ...] = ()
        self._cued: dict[str, int] = {}

    def hear(self, stamp: int, speaking: tuple[str, ...], mentioned: tuple[str, ...]) -> None:
        """Note who speaks from now on, and what has just been mentioned."""
        self._speaking = speaking
        for name in mentioned:
            self._cued[name] = stamp

    def gains(self, stamps: Ints, states: tuple[str, ...], settings: Settings) -> Floats | None:
        """Return the factor (T, 1, K) on each state's prior, or None while there is no cue."""
        if not self._cued and not self._speaking:
            return None
        fade = settings.context_fade * SECOND
        strength = np.zeros((len(stamps), 1, len(states)))
        for column, name in enumerate(states[:-1]):
            if name in self._speaking:
                strength[:, 0, column] = 1.0
            elif name in self._cued:
                strength[:, 0, column] = (1 - (stamps - self._cued[name]) / fade).clip(0.0, 1.0)
        now = int(stamps[-1])
        self._cued = {name: then for name, then in self._cued.items() if now - then < fade}
        self._cued.update(dict.fromkeys(self._speaking, now))
        return 1 + (settings.context_gain - 1) * strength
