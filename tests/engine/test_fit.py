"""Properties that hold for any fit, and the engine's behaviour under threads and forks."""

import gc
import importlib.util
import inspect
import multiprocessing
import os
import pickle
import runpy
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pyc50
from pyc50 import C5_0, C5_0Control, predict
from pyc50._engine.core.structures import NodeKind
from pyc50._engine.core.thread_pool import ThreadPool
from pyc50._engine.sampling import draw_training
from pyc50._files.model_parser import parse_classifiers
from pyc50._text.model_text import classifiers_text
from tests.r_reference.trials import random_problem
from tests.samples import noisy

problems = st.integers(10_000, 1_000_000).map(lambda seed: random_problem(seed, (8, 30, 120, 300)))


@given(problems)
def test_probabilities_sum_to_one(problem):
    probabilities = predict(replace(problem, costs=None).fit(), problem.new, type="prob")
    assert (probabilities >= 0).all(axis=None)
    np.testing.assert_allclose(probabilities.sum(axis=1), 1, rtol=0, atol=1e-12)


@given(problems)
def test_a_tests_branches_share_out_its_cases(problem):
    problem = replace(problem, trials=1, rules=False, costs=None, weights=None, x=problem.x.ffill().bfill())
    problem.control = problem.control | {"bands": 0}
    (tree,) = problem.fit()._fit.classifiers
    below = np.zeros_like(tree.dist)
    np.add.at(below, tree.parents[1:], tree.dist[1:])
    tests = tree.nodes["kind"] != NodeKind.LEAF
    np.testing.assert_array_equal(below[tests], tree.dist[tests])


@given(problems)
def test_global_pruning_never_adds_leaves_and_thresholds_are_training_values(problem):
    def fit(**control):
        return (
            replace(problem, trials=1, rules=False, control=problem.control | control | {"bands": 0})
            .fit()
            ._fit.classifiers[0]
        )

    pruned, whole = fit(noGlobalPruning=False), fit(noGlobalPruning=True)
    assert pruned.size <= whole.size
    for test in whole.nodes[whole.nodes["kind"] == NodeKind.THRESHOLD]:
        assert test["cut"] in problem.x.iloc[:, test["predictor"]].to_numpy(np.float32)


@given(problems)
def test_a_rule_covers_the_training_cases_that_it_says(problem):
    known = problem.y.notna()
    control = problem.control | {"sample": 0, "fuzzyThreshold": False}
    problem = replace(problem, trials=1, rules=True, costs=None, weights=None, control=control)
    model = problem.fit()
    matched = model.apply(problem.x[known]).explode().value_counts()
    rules = model.to_frame().set_index("rule")
    np.testing.assert_allclose(rules["cover"].astype(float), matched.reindex(rules.index).astype(float), rtol=1e-4)


@given(problems, st.text(min_size=1, max_size=5))
def test_renaming_columns_and_levels_changes_nothing_else(problem, mark):
    def rename(text):
        return text if text == "N/A" else f"{text}{mark}é,: {text[::-1]}"

    def renamed(table):
        columns = {
            rename(name): c if c.dtype.kind == "f" else c.map(rename, na_action="ignore") for name, c in table.items()
        }
        return pd.DataFrame(columns)

    problem = replace(problem, costs=None)
    other = replace(problem, x=renamed(problem.x), new=renamed(problem.new), y=problem.y.cat.rename_categories(rename))
    before, after = problem.fit(), other.fit()
    assert after.size == before.size
    np.testing.assert_array_equal(predict(after, other.new, type="prob"), predict(before, problem.new, type="prob"))


@given(problems)
def test_model_text_survives_a_round_trip(problem):
    model = problem.fit()
    fit, schema, text = model._fit, model._fit.schema, model.tree + model.rules
    parsed = parse_classifiers(text, fit.kind, schema.class_spellings, schema.name_spellings, schema.predictors)
    again = replace(fit, trials=replace(fit.trials, built=parsed))
    assert pyc50.Model(again).predict(problem.new).equals(model.predict(problem.new))
    if not any(
        "N/A" in predictor.levels for predictor in schema.predictors
    ):  # The text cannot tell its two meanings apart.
        assert classifiers_text(again) == text


@pytest.mark.parametrize("seed", range(6))
def test_pruning_on_several_threads_never_changes_a_model(seed):
    x, y = noisy(40_000, 6, seed)
    x = x.assign(x0=x.x0.round(1), x1=pd.cut(x.x1, 5, labels=list("abcde"), ordered=False))
    y = y if seed % 2 else y + np.where(x.x2 * x.x3 > 0, "x", "y")
    weights = np.random.RandomState(seed).lognormal(0, seed, len(y)) if seed > 2 else None
    control = C5_0Control(CF=0.75, noGlobalPruning=True, fuzzyThreshold=seed == 1, minCases=1 + seed)
    one, three = (C5_0(x, y, weights=weights, trials=3, control=control, n_jobs=n_jobs) for n_jobs in (1, 3))
    assert min(one.size) > 20
    assert one.__getstate__() == three.__getstate__()


def test_fits_in_eight_threads_equal_fits_one_by_one():
    tasks = [random_problem(seed, (300, 3000)) for seed in range(24)]

    def report(problem):
        control = C5_0Control(**problem.control | {"sample": 0}, bug_compatible=True)
        return C5_0(problem.x, problem.y, trials=problem.trials, rules=problem.rules, control=control).output

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(report, tasks)) == list(map(report, tasks))


def test_fits_leave_no_engine_objects_or_threads_behind():
    def pools():
        return sum(isinstance(held, ThreadPool) for owner in gc.get_objects() for held in gc.get_referents(owner))

    gc.collect()
    before = pools(), threading.active_count()
    gc.disable()  # Helper threads and working arrays must go at once, not when the collector next runs.
    try:
        C5_0(*noisy(5000), trials=3, rules=True, control=C5_0Control(winnow=True, fuzzyThreshold=True), n_jobs=2)
        assert (pools(), threading.active_count()) == before
    finally:
        gc.enable()


def _threaded_size(_=None):
    return C5_0(*noisy(6000), n_jobs=2).size


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
def test_fitting_works_after_a_fork():
    expected = _threaded_size()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(_threaded_size).get(60) == expected


def test_a_very_deep_tree_needs_no_recursion():
    # Each predictor picks out three rows, so the tree is one long chain. Unused classes lower the least gain.
    x = pd.DataFrame(np.eye(300).repeat(3, axis=0)).reindex(range(2000), fill_value=0)
    y = pd.Categorical(np.where(np.arange(2000) < 900, 1, 0), range(100))
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(len(inspect.stack(0)) + 150)
    try:
        model = pickle.loads(pickle.dumps(C5_0(x, y, control=C5_0Control(noGlobalPruning=True))))
        assert max(depth for _, depth in pyc50.as_party(model).walk()) == 300
        assert predict(model, x).tolist() == list(y)
        assert "SubTree [S15]" in model.output
        assert (model.tree.count("forks"), len(model.to_frame())) == (300, 301)
        assert model.explain(x.iloc[-1:])[0].steps[0].count(" and ") == 299
    finally:
        sys.setrecursionlimit(limit)


def test_sampling_follows_c50s_own_generator():
    assert (np.flatnonzero(draw_training(10, 10, 0.6, 42)) + 1).tolist() == [2, 3, 5, 7, 8, 9]


def test_an_uncompiled_engine_is_refused(monkeypatch):
    source = Path(pyc50.__file__).parent / "_engine"
    monkeypatch.setattr(
        importlib.util,
        "find_spec",
        lambda _: importlib.util.spec_from_file_location("tree", source / "core" / "tree.py"),
    )
    with pytest.raises(ImportError, match="not compiled"):
        runpy.run_path(str(source / "__init__.py"))
