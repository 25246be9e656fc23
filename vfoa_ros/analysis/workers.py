"""Processes that try out settings, each with its own copy of the data."""

import multiprocessing
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

from vfoa_ros.model.settings import Settings

Result = TypeVar('Result')

_measure: Callable[[Settings], Any]


@contextmanager
def workers(
    measure: Callable[[Settings], Result], most: int
) -> Iterator[Callable[[Sequence[Settings]], list[Result]]]:
    """Yield a function that measures many settings at once. ``measure`` is sent only once."""
    from joblib import cpu_count  # It heeds a container's limits. The workers do not need it.

    context = multiprocessing.get_context('spawn')  # A fork would copy the progress bar's locks.
    with ProcessPoolExecutor(min(cpu_count(), most), context, _adopt, (measure,)) as pool:
        yield lambda candidates: list(pool.map(_try_out, candidates))


def _adopt(measure: Callable[[Settings], Any]) -> None:
    global _measure
    _measure = measure
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle.


def _try_out(settings: Settings) -> Any:
    return _measure(settings)
