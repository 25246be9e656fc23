"""The commands' progress bar, which shows on standard error if that is a terminal."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

from rich.console import Console
from rich.progress import Progress

Item = TypeVar('Item')


@contextmanager
def progress_bar(description: str, total: int | None) -> Iterator[Callable[[int], None]]:
    """Yield a function that moves the bar on by a number of steps."""
    if not sys.stderr.isatty():
        yield lambda steps: None
        return
    with Progress(console=Console(stderr=True), transient=True) as bar:
        yield partial(bar.advance, bar.add_task(description, total=total))


def progress(items: Iterable[Item], description: str, total: int | None = None) -> Iterator[Item]:
    """Yield ``items``, and move a bar on after each."""
    with progress_bar(description, total) as advance:
        for item in items:
            yield item
            advance(1)
