"""Ctrl-C, signals and limits stop the work, and leave nothing behind."""

import signal
import subprocess
import sys
import threading
from concurrent.futures import CancelledError
from functools import partial

import numpy as np
import pandas as pd
import pytest

from pyc50 import C5_0, r, tune
from pyc50._assess.jobs import run_all

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it sends POSIX signals")


def test_other_threads_give_up_when_one_is_interrupted(iris):
    started, ended = threading.Event(), threading.Event()

    def job(interrupts):
        if interrupts:
            started.wait(200)
            raise KeyboardInterrupt
        started.set()
        try:
            for _ in range(20_000):
                C5_0("Species ~ .", iris, trials=3)
        except CancelledError:
            ended.set()

    with pytest.raises(KeyboardInterrupt):
        run_all(job, [(True,), (False,)], 2, False, "Folds")
    assert ended.wait(200)


def test_ctrl_c_in_a_duckdb_query_is_a_keyboard_interrupt():
    script = """
import os, signal, threading, time, duckdb, pyc50
signal.signal(signal.SIGINT, signal.default_int_handler)
slow = duckdb.sql("SELECT i, i > 9 AS y FROM range(2000000000) AS t(i) WHERE hash(i) = 1 OR i < 20")
try:
    threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
    pyc50.C5_0("y ~ i", slow)
    time.sleep(60)
except KeyboardInterrupt:
    print("interrupted")
"""
    assert (
        "interrupted"
        in subprocess.run(
            [sys.executable, "-c", script], capture_output=True, text=True, timeout=200, check=False
        ).stdout
    )


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_no_draft_and_no_traceback(number, iris, iris_tree, tmp_path):
    hears_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # A shell's background job does not.
    iris_tree.save(tmp_path / "tree.json")
    command = [sys.executable, "-m", "pyc50", "predict", "tree.json", "-", "-o", "out.csv"]
    with subprocess.Popen(
        command, cwd=tmp_path, stdin=subprocess.PIPE, stderr=subprocess.PIPE, preexec_fn=hears_ctrl_c
    ) as process:
        process.stdin.write(pd.concat([iris] * 100).to_csv().encode())  # More than a pipe holds, so it is being read.
        process.send_signal(number)
        errors = process.communicate(timeout=200)[1]
    assert (process.returncode, b"Traceback" in errors) == (128 + number, False)
    assert [path.name for path in tmp_path.iterdir()] == ["tree.json"]


def test_what_is_too_large_is_refused_before_it_is_made(iris):
    keyed = pd.DataFrame({"key": [f"k{i}" for i in range(12_000)], "y": ["a", "b"] * 6000})
    with pytest.raises(ValueError, match="column 'key' has 12,000 distinct values"):
        r.train("y ~ key", keyed, "C5.0Tree")
    with pytest.raises(ValueError, match="grid has 1,000,000,000 points, and the limit is 10,000"):
        tune("Species ~ .", iris, grid=dict.fromkeys(["minCases", "maxDepth", "bands"], range(1000)))
    with pytest.raises(ValueError, match="tuneGrid has 10,001 points"):
        r.train("Species ~ .", iris, "C5.0", tuneGrid={"trials": np.ones(10_001), "model": "tree", "winnow": False})


def test_an_explanation_lists_only_some_of_many_levels():
    table = pd.DataFrame({"x": [f"k{i % 100}" for i in range(1000)], "y": ["a", "b"] * 500})
    assert ", and 30 more} -> node" in C5_0("y ~ x", table).explain(table)[0].steps[0]
