"""How many threads a call uses."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from typing import TypeVar

from pyc50._support.checks import whole

_T = TypeVar("_T")
_R = TypeVar("_R")
_MOST_THREADS = 256
_SMALL_WORK = 20_000  # In values visited, times trials. Below this, starting a thread costs more than it saves.

# How Dask and cluster schedulers tell a worker its share. Like OpenMP, read it only once: opening a local Dask client
# sets it to 1 in the user's own process, for good.
_OMP_THREADS = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()


def thread_count(n_jobs: int | None, work: float, most: int = _MOST_THREADS) -> int:
    """`n_jobs` counts as in joblib, except that None takes the cores that are free for this call."""
    if n_jobs is not None and whole("n_jobs", n_jobs) == 0:
        raise ValueError("n_jobs must be a number of threads, or -1 for all cores, not 0")
    if work < _SMALL_WORK:
        return 1
    if n_jobs is None:
        threads = _spare_cores()
    else:
        threads = int(n_jobs) if n_jobs > 0 else _cores() + 1 + int(n_jobs)
    return max(1, min(threads, most, _MOST_THREADS))


def _spare_cores() -> int:
    joblib = sys.modules.get("joblib.parallel")
    if joblib is not None and joblib.get_active_backend()[0].nesting_level:
        return 1
    if _OMP_THREADS.isdecimal():
        return min(_cores(), int(_OMP_THREADS))
    return _cores()


def _cores() -> int:
    """Those that the process may use, by its affinity and any container's quota."""
    import joblib

    return int(joblib.cpu_count())


def in_threads(function: Callable[[_T], _R], items: Iterable[_T], threads: int) -> Iterator[_R]:
    """`map`, for a function that lets go of the GIL. Only a few items are taken ahead of their results."""
    if threads == 1:
        yield from map(function, items)
        return
    with ThreadPoolExecutor(threads) as pool:
        pending = deque[Future[_R]]()
        for item in items:
            pending.append(pool.submit(copy_context().run, function, item))
            if len(pending) > 3 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


class Cancellation:
    """Only the main thread hears Ctrl-C. By this it tells the threads that work for it to give up."""

    is_set = False

    def run(self, job: Callable[..., _R], *arguments: object) -> _R:
        token = _cancellation.set(self)
        try:
            return job(*arguments)
        finally:
            _cancellation.reset(token)


def stop_if_cancelled() -> None:
    if (cancellation := _cancellation.get()) and cancellation.is_set:
        raise CancelledError


_cancellation: ContextVar[Cancellation | None] = ContextVar("cancellation", default=None)
