"""The package's one pool of processes, for decoding many files and for trying many settings."""

import multiprocessing
import signal
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

from joblib import cpu_count

Item = TypeVar('Item')
Result = TypeVar('Result')

_work: Callable[[Any], Any]  # What this process does, if it is a worker.


@contextmanager
def workers(
    work: Callable[[Item], Result], most: int
) -> Iterator[Callable[[Iterable[Item]], Iterator[Result]]]:
    """Yield a function that maps ``work`` over items, in order, on at most ``most`` cores.

    ``work`` is pickled once for each worker, so it may be large and may cache what it prepares.
    With one core it runs in this process.
    """
    cores = min(cpu_count(), most)  # joblib heeds a container's limits and LOKY_MAX_CPU_COUNT.
    if cores < 2:
        yield partial(map, work)
        return
    context = multiprocessing.get_context('spawn')  # A fork would copy the progress bar's locks.
    pool = ProcessPoolExecutor(cores, context, _adopt, (work,))
    try:
        yield partial(pool.map, _do)
    finally:
        pool.shutdown(cancel_futures=True)


def _adopt(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle.


def _do(item: Any) -> Any:
    return _work(item)
