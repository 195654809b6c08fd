"""How many threads a call takes."""

import os
import subprocess
import sys

import joblib
import pytest

from pyc50._support.threads import thread_count


@pytest.mark.parametrize("backend", ["threading", "loky"])
def test_default_threads_do_not_oversubscribe_joblib_workers(backend):
    assert joblib.Parallel(2, backend)(joblib.delayed(thread_count)(None, 1e9) for _ in range(2)) == [1, 1]


def test_small_work_stays_serial_and_bad_counts_are_refused():
    assert (thread_count(4, 100), thread_count(4, 1e9)) == (1, 4)
    with pytest.raises(ValueError, match="n_jobs"):
        thread_count(0, 100)


@pytest.mark.parametrize(("on_import", "threads"), [("", 8), ("3", 3), ("3,2", 3), ("20", 8), ("many", 8)])
def test_omp_num_threads_is_read_once(on_import, threads):
    code = """if True:
        import os, pyc50._support.threads as threads
        threads._cores = lambda: 8
        os.environ["OMP_NUM_THREADS"] = "1"  # As opening a Dask client does.
        print(threads.thread_count(None, 1e9))"""
    printed = subprocess.check_output([sys.executable, "-c", code], env=os.environ | {"OMP_NUM_THREADS": on_import})
    assert int(printed) == threads


def test_the_cores_are_those_that_joblib_counts(monkeypatch):
    monkeypatch.setattr(joblib, "cpu_count", lambda: 5)
    assert (thread_count(-1, 1e9), thread_count(-2, 1e9)) == (5, 4)
