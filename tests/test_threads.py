"""How many threads a call takes."""

import os
import subprocess
import sys

import joblib
import pytest

from pyc50._threads import cgroup_cores, thread_count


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
        import os, pyc50._threads as threads
        threads._cores = lambda: 8
        os.environ["OMP_NUM_THREADS"] = "1"  # As opening a Dask client does.
        print(threads.thread_count(None, 1e9))"""
    printed = subprocess.check_output([sys.executable, "-c", code], env=os.environ | {"OMP_NUM_THREADS": on_import})
    assert int(printed) == threads


@pytest.mark.parametrize(
    ("membership", "files", "cores"),
    [
        ("0::/", {"cpu.max": "250000 100000"}, 3),
        ("0::/", {"cpu.max": "max 100000"}, 256),
        ("0::/jobs/7", {"jobs/cpu.max": "200000 100000", "jobs/7/cpu.max": "400000 100000"}, 2),
        ("4:cpu,cpuacct:/docker/ab", {"cpu/cpu.cfs_quota_us": "50000", "cpu/cpu.cfs_period_us": "100000"}, 1),
        ("4:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 256),
        (
            "5:memory:/other\n4:cpu,cpuacct:/job",
            {"cpu,cpuacct/job/cpu.cfs_quota_us": "400000", "cpu,cpuacct/job/cpu.cfs_period_us": "100000"},
            4,
        ),
        ("", {}, 256),
    ],
)
def test_a_quota_is_found_in_either_version_of_cgroups(tmp_path, membership, files, cores):
    for name, text in ({"proc/self/cgroup": membership} | {f"sys/fs/cgroup/{k}": v for k, v in files.items()}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert cgroup_cores(tmp_path) == cores
