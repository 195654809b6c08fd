"""Running many fits, in turn or at once."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from pyc50._support.progress import Progress
from pyc50._support.threads import Cancellation, thread_count

_T = TypeVar("_T")


def run_all(
    job: Callable[..., _T], arguments: Sequence[tuple[Any, ...]], n_jobs: int | None, progress: bool, what: str
) -> list[_T]:
    """Run through joblib: on threads, since a fit does not hold the GIL, unless the caller has set another backend."""
    import joblib

    thread_count(n_jobs, 0)  # It refuses a bad number.
    streams = joblib.parallel.get_active_backend()[0].supports_return_generator
    parallel = joblib.Parallel(n_jobs, prefer="threads", return_as="generator" if streams else "list")
    finished = []
    cancellation = Cancellation()
    try:
        with Progress(progress, what, len(arguments)) as bar:
            for result in parallel(joblib.delayed(cancellation.run)(job, *each) for each in arguments):
                finished.append(result)
                bar.reach(len(finished))
    finally:
        cancellation.is_set = True
    return finished
