"""Spreading jobs over the cores, with a progress bar on a terminal."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

Item = TypeVar('Item')
Result = TypeVar('Result')


def progress(items: Iterable[Item], description: str, total: int | None = None) -> Iterator[Item]:
    """Yield `items`, with a bar on standard error if that is a terminal."""
    if not sys.stderr.isatty():
        return iter(items)
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    return iter(track(items, description, total=total, console=console, transient=True))


def spread(work: Callable[[Item], Result], items: Sequence[Item], description: str) -> list[Result]:
    """Give `work(item)` for each item, in order, using all cores. One item runs in place."""
    if len(items) < 2:
        return [work(item) for item in items]
    from joblib import Parallel, cpu_count, delayed

    cores = min(cpu_count(), len(items))
    # Rounds let the bar move: the joblib that ROS users have cannot yield results as they come.
    size = max(2 * cores, len(items) // 10) if sys.stderr.isatty() else len(items)
    rounds = [items[start : start + size] for start in range(0, len(items), size)]
    results: list[Result] = []
    with Parallel(n_jobs=cores) as parallel:
        for jobs in progress(rounds, description, len(rounds)):
            results += parallel(delayed(work)(item) for item in jobs)
    return results
