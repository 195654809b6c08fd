"""Ctrl-C and a lack of memory stop a call cleanly, on whichever thread they find it."""

import itertools
import os
import random
import signal
import subprocess
import sys
import time
import traceback
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pyc50 import C4_5, C5_0, ID3, C5_0Control, predict
from tests.samples import noisy

INTERRUPTS = int(os.environ.get("PYC50_INTERRUPTS", "48"))


def in_child(function):
    """Run one of this module's functions in a process of its own, which may crash without ending the tests."""
    code = f"from tests.engine.core.test_thread_pool import {function.__name__} as run; run()"
    command = [sys.executable, "-X", "faulthandler", "-c", code]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=Path(__file__).parents[3])


def every_kind_of_call():
    x, y = noisy(20_000, 8)
    many_x, many_y = noisy(40_000, 4)
    levels = (x * 8).round().astype(int).astype("category")
    gappy = x.mask(x > 1.5)
    trees, rules = C5_0(x[:3000], y[:3000], trials=20), C5_0(x[:3000], y[:3000], trials=5, rules=True)

    def fit(x, y=y, *, rules=False, **options):
        return lambda: C5_0(x, y, trials=100, rules=rules, n_jobs=3, control=C5_0Control(**options))

    return [
        *(fit(x), fit(x.round(1)), fit(gappy), fit(levels), fit(many_x, many_y), fit(x, rules=True, bands=4)),
        *(fit(x, winnow=True, sample=0.5), fit(gappy, fuzzyThreshold=True)),
        *(lambda: C4_5(gappy, y), lambda: ID3(levels, y)),
        *(lambda: predict(trees, gappy, type="prob", n_jobs=3), lambda: predict(rules, x, n_jobs=3)),
    ]


def interrupt(_, frame):
    """pandas' compiled code drops any exception that is raised within its `hasattr`, so there it is raised again."""
    if any(caller.f_globals.get("__name__", "").startswith("pandas.") for caller, _ in traceback.walk_stack(frame)):
        signal.alarm(5)
    raise KeyboardInterrupt


def be_interrupted():
    signal.signal(signal.SIGINT, interrupt)
    signal.signal(signal.SIGALRM, interrupt)
    for call in itertools.cycle(every_kind_of_call()):
        try:
            os.write(1, b"ready\n")
            end = time.monotonic() + 60
            while time.monotonic() < end:
                call()
            os.write(1, b"never stopped\n")
        except KeyboardInterrupt:
            signal.alarm(0)
            os.write(1, b"stopped\n")


@pytest.mark.skipif(os.name != "posix", reason="this system cannot send SIGINT to one process")
def test_every_real_interrupt_gives_a_keyboard_interrupt():
    chance = random.Random(1)
    with in_child(be_interrupted) as child:
        try:
            for _ in range(INTERRUPTS):
                assert child.stdout.readline() == "ready\n"
                time.sleep(chance.uniform(0, 0.25))
                child.send_signal(signal.SIGINT)
                assert child.stdout.readline() == "stopped\n"
        finally:
            child.kill()


class Stop(Exception):
    pass


def stop_when(monkeypatch, condition):
    """The engine looks for signals and reports progress at the same moments."""
    seen = []

    def watch(_, progress):
        seen.append(progress)
        if condition(seen):
            raise Stop

    monkeypatch.setattr("pyc50._support.progress.Progress.reach", watch)
    return seen


@pytest.mark.parametrize("progress", [0, 0.5, 2.5])
@pytest.mark.parametrize("table", ["sorted", "counted", "missing"])
def test_a_fit_can_be_stopped_at_any_stage(monkeypatch, table, progress):
    x, y = noisy(40_000, 8)
    x = {"sorted": x, "counted": x.round(1), "missing": x.mask(x > 1.5)}[table]
    seen = stop_when(monkeypatch, lambda seen: seen[-1] >= progress)
    with pytest.raises(Stop):
        C5_0(x, y, trials=100, n_jobs=3, control=C5_0Control(earlyStopping=False))
    assert progress <= seen[-1] < 99


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_the_search_for_one_test_can_be_stopped(monkeypatch, n_jobs):
    chance = np.random.RandomState(0)
    x = pd.DataFrame({"f": pd.Categorical(chance.randint(9999, size=30_000))})
    seen = stop_when(monkeypatch, lambda seen: len(seen) == 15)
    with pytest.raises(Stop):
        C5_0(x, chance.randint(1000, size=30_000), n_jobs=n_jobs)
    assert seen == [0] * 15


def fit_under_memory_caps():
    """Each cap gets a fork of its own, so that none finds memory that another has freed."""
    import resource

    x, y = noisy(32_000, 4)
    for spare in [*range(0, 24 << 20, 1 << 20), 1 << 30]:
        if os.fork() == 0:
            signal.alarm(120)
            used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
            _, most = resource.getrlimit(resource.RLIMIT_AS)
            resource.setrlimit(resource.RLIMIT_AS, (used + spare, most))
            try:
                model = C5_0(x, y, rules=True, n_jobs=3, control=C5_0Control(minCases=10))
            except MemoryError:
                model = None
            resource.setrlimit(resource.RLIMIT_AS, (most, most))
            print("MemoryError" if model is None else model.size, flush=True)
            os._exit(0)
        if status := os.wait()[1]:
            print(f"status-{status}", flush=True)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")
def test_under_a_memory_cap_a_fit_finishes_or_raises():
    expected = C5_0(*noisy(32_000, 4), rules=True, control=C5_0Control(minCases=10)).size
    with in_child(fit_under_memory_caps) as child:
        assert set(child.stdout.read().split()) == {"MemoryError", str(expected)}
