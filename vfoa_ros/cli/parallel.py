"""Spreading recordings over the cores, with a progress bar on a terminal."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

Item = TypeVar('Item')
Result = TypeVar('Result')

_SMALL_JOB = 2_000_000  # Bytes of input that one core gets through while others would start.


def progress(items: Iterable[Item], description: str, total: int | None = None) -> Iterator[Item]:
    """Yield `items`, with a bar on standard error if that is a terminal."""
    if not sys.stderr.isatty():
        return iter(items)
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    return iter(track(items, description, total=total, console=console, transient=True))


def spread(
    work: Callable[[Path], Result], inputs: Sequence[Path], description: str
) -> list[Result]:
    """Give `work(path)` for each input, in order, on all cores if that is worth their start."""
    size = sum(file.stat().st_size for path in inputs for file in _read_with(path))
    if len(inputs) < 2 or size < _SMALL_JOB:
        return [work(path) for path in inputs]
    from joblib import Parallel, cpu_count, delayed

    cores = min(cpu_count(), len(inputs))
    # Rounds let the bar move: the joblib that ROS users have cannot yield results as they come.
    step = max(2 * cores, len(inputs) // 20) if sys.stderr.isatty() else len(inputs)
    rounds = [inputs[start : start + step] for start in range(0, len(inputs), step)]
    results: list[Result] = []
    with Parallel(n_jobs=cores) as parallel:
        for paths in progress(rounds, description, len(rounds)):
            results += parallel(delayed(work)(path) for path in paths)
    return results


def _read_with(path: Path) -> Iterable[Path]:
    return filter(Path.is_file, path.iterdir()) if path.is_dir() else [path]
