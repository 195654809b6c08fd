"""How many threads a call uses, and keeping a long call interruptible."""

import os
import sys
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TypeVar

from pyc50._checks import whole
from pyc50._engine.crew import Crew
from pyc50._progress import Progress

_T = TypeVar("_T")
_MOST_THREADS = 256
_SMALL_WORK = 20_000  # In values visited, times trials. Below this, starting a thread costs more than it saves.


def hire_crew(n_jobs: int | None, work: float, most: int = _MOST_THREADS) -> Crew:
    """`n_jobs` counts as in joblib, except that None takes the cores that are free for this call."""
    if n_jobs is not None and whole("n_jobs", n_jobs) == 0:
        raise ValueError("n_jobs must be a number of threads, or -1 for all cores, not 0")
    if work < _SMALL_WORK:
        return Crew(1)
    threads = _spare_cores() if n_jobs is None else int(n_jobs) if n_jobs > 0 else _cores() + 1 + int(n_jobs)
    return Crew(max(1, min(threads, most, _MOST_THREADS)))


def _cores() -> int:
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(allowed, _container_cores())


@cache
def _container_cores() -> int:
    try:
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text().split()
        return -(-int(quota) // int(period))
    except (OSError, ValueError):
        return _MOST_THREADS


def _spare_cores() -> int:
    joblib = sys.modules.get("joblib.parallel")
    if joblib is not None and joblib.get_active_backend()[0].nesting_level:
        return 1
    share = os.environ.get("OMP_NUM_THREADS", "")  # How Dask and cluster schedulers tell a worker its share.
    return min(_cores(), int(share)) if share.isdecimal() else _cores()


def run_watched(work: Callable[[], _T], crew: Crew, progress: Progress) -> _T:
    """Run the engine on a thread of its own, so that this one can take Ctrl-C and draw the progress bar."""
    results: list[_T] = []
    errors: list[BaseException] = []
    done = threading.Event()

    def run() -> None:
        try:
            results.append(work())
        except BaseException as error:
            errors.append(error)
        finally:
            done.set()

    thread = threading.Thread(target=run, name="pyc50 fit")
    try:
        thread.start()
        with progress:
            while not done.wait(0.1):
                progress.reach(crew.progress)
    finally:
        if not done.is_set():
            crew.cancel()
        if thread.is_alive():
            thread.join()
    if errors:
        raise errors.pop()
    return results.pop()
