"""How many threads a call uses."""

import os
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

from pyc50._cgroups import cgroup_folders
from pyc50._checks import whole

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
    threads = _spare_cores() if n_jobs is None else int(n_jobs) if n_jobs > 0 else _cores() + 1 + int(n_jobs)
    return max(1, min(threads, most, _MOST_THREADS))


def _spare_cores() -> int:
    joblib = sys.modules.get("joblib.parallel")
    if joblib is not None and joblib.get_active_backend()[0].nesting_level:
        return 1
    return min(_cores(), int(_OMP_THREADS)) if _OMP_THREADS.isdecimal() else _cores()


def _cores() -> int:
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(allowed, cgroup_cores(Path("/")))


@cache
def cgroup_cores(root: Path) -> int:
    """The tightest CPU quota on this process, rounded up, in either version of Linux's control groups."""
    cores = _MOST_THREADS
    for group in cgroup_folders(root, "cpu"):
        for files in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
            with suppress(OSError, ValueError):  # The other version's files, or a quota of "max".
                quota, period = map(int, " ".join((group / name).read_text() for name in files).split())
                if quota > 0:
                    cores = min(cores, -(-quota // period))
    return cores
