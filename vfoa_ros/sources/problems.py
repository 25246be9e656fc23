"""Plain statements of what was dropped or is missing, for logs and diagnostics."""

from typing import NamedTuple


class Problem(NamedTuple):
    """Something that has happened ``times`` times. ``text`` describes the latest."""

    kind: str
    text: str
    times: int


class Problems:
    """Counts problems by kind, so that a flood of them takes no more room than one."""

    def __init__(self) -> None:
        self._latest: dict[str, Problem] = {}

    def report(self, kind: str, text: str) -> None:
        earlier = self._latest.get(kind)
        self._latest[kind] = Problem(kind, text, earlier.times + 1 if earlier else 1)

    def take(self) -> list[Problem]:
        """Return what has been reported since the last call."""
        problems, self._latest = list(self._latest.values()), {}
        return problems
