"""Settings for how messages become frames."""

from dataclasses import dataclass


@dataclass(frozen=True)
class InputSettings:
    """Settings for how messages become frames."""
