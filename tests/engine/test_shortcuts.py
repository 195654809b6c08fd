"""Nothing that is done for speed changes a model: neither a shortcut, nor the number of threads."""

from dataclasses import fields, replace
from functools import cache, partial
from pathlib import Path

import pandas as pd
import pytest

import pyc50
from pyc50 import C5_0, predict
from pyc50._engine.core.structures import FitOptions, Shortcuts
from pyc50._engine.core.thread_pool import ThreadPool
from tests.r_reference.trials import larger_problem
from tests.samples import noisy

NAMES = [field.name for field in fields(Shortcuts)]
SEEDS = range(300, 324)


@cache
def with_every_shortcut(seed):
    return larger_problem(seed).fit(n_jobs=3).__getstate__()


@pytest.mark.parametrize("off", [*([name] for name in NAMES), NAMES], ids=[*NAMES, "all"])
def test_a_shortcut_changes_nothing(monkeypatch, off):
    expected = list(map(with_every_shortcut, SEEDS))
    monkeypatch.setattr(
        "pyc50._learn.c50.FitOptions", partial(FitOptions, shortcuts=Shortcuts(**dict.fromkeys(off, False)))
    )
    assert [larger_problem(seed).fit(n_jobs=3).__getstate__() for seed in SEEDS] == expected


@pytest.fixture
def pools(monkeypatch):
    made = []

    def record(*arguments):
        made.append(ThreadPool(*arguments))
        return made[-1]

    monkeypatch.setattr("pyc50._learn.c50.ThreadPool", record)
    return made


def test_a_fit_that_takes_every_threaded_path_is_that_of_one_thread(pools):
    x, y = noisy(51_000, 8)
    x.iloc[:, 3:] = x.iloc[:, 3:].round(1)
    one, three = (C5_0(x, y, rules=True, control={"minCases": 20}, n_jobs=n_jobs) for n_jobs in (1, 3))
    assert one.__getstate__() == three.__getstate__()
    kernels = (Path(pyc50.__file__).parent / "_engine").rglob("*.py")
    others = {"shapley.py", "scorecard", "misclassified.py"}  # The last is only for missing values.
    kinds_of_job = sum(path.read_text("utf-8").count("pool.run(") for path in kernels if others.isdisjoint(path.parts))
    assert [pool.kinds_shared for pool in pools] == [0, kinds_of_job]


def test_a_large_fit_with_missing_values_is_that_of_one_thread():
    x, y = noisy(51_000, 8)
    one, three = (C5_0(x.mask(x > 1.3), y, control={"minCases": 20}, n_jobs=n_jobs) for n_jobs in (1, 3))
    assert one.__getstate__() == three.__getstate__()


@pytest.mark.parametrize("seed", range(300, 312))
def test_the_number_of_threads_changes_nothing(pools, seed):
    problem = larger_problem(seed)
    x, y = (pd.concat([part] * 12, ignore_index=True) for part in (problem.x, problem.y))
    problem = replace(problem, x=x, y=y, weights=None, trials=min(problem.trials, 3))
    problem.control = problem.control | {"sample": 0}
    one, five = problem.fit(n_jobs=1), problem.fit(n_jobs=5)
    assert pools[1].kinds_shared > 0
    assert one.__getstate__() == five.__getstate__()
    assert predict(one, x, n_jobs=1).equals(predict(one, x, n_jobs=3))
