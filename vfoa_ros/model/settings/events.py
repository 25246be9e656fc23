"""Settings for when a change of focus is announced."""

from dataclasses import dataclass


@dataclass(frozen=True)
class EventSettings:
    """Settings for when a change of focus is announced."""
