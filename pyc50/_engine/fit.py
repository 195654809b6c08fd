"""A whole C5.0 fit: winnow, then for each trial grow, prune, make rules, score and reweight."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from pyc50._engine.boost import Booster
from pyc50._engine.build import TreeBuilder
from pyc50._engine.core.cases import Cases
from pyc50._engine.core.constants import holds_cases
from pyc50._engine.core.ruleset import Ruleset
from pyc50._engine.core.structures import (
    Cells,
    Classifier,
    Domain,
    Doubles,
    FitOptions,
    FlatTree,
    Ints,
    NodeKind,
    Sample,
)
from pyc50._engine.core.thread_pool import ThreadPool
from pyc50._engine.core.tree import Tree
from pyc50._engine.predict.evaluate import ErrorCounts, Evaluator, evaluate
from pyc50._engine.rules.candidates import Candidates
from pyc50._engine.rules.coding import Coding
from pyc50._engine.rules.selection import select_rules
from pyc50._engine.weighting import Weighting
from pyc50._engine.winnow import Winnowing, winnow

Stop = Literal["accurate", "inaccurate"]  # How the last classifier ended boosting early.


@dataclass(frozen=True, eq=False)
class Trials:
    """Every classifier that was built. The first `kept` are the model; the report shows them all."""

    built: tuple[Classifier, ...]
    kept: int
    stopped: Stop | None = None
    winnowing: Winnowing | None = None


def fit(
    sample: Sample, domain: Domain, weights: Cells | None, costs: Doubles | None, options: FitOptions, pool: ThreadPool
) -> tuple[Trials, ErrorCounts, ErrorCounts | None]:
    """The classifiers, their evaluation on the training cases, and R's if that is not on the true ones."""
    weighting = Weighting.of(sample.labels, weights, costs)
    cases = Cases(sample, domain, pool, costs, weighting.multipliers, options.shortcuts)
    winnowing = winnow(cases, weighting, options) if options.winnow else None
    cases.set_weights(weighting.initial())
    rows = np.arange(cases.size, dtype=np.int32)
    builder = TreeBuilder(cases, rows, weighting, options, winnowing=False)
    booster = Booster(cases, options.trials) if options.trials > 1 else None

    evaluator = Evaluator(sample, domain.n_classes, costs, pool, classic=False)
    built: list[Classifier] = []
    stopped: Stop | None = None
    leaf_ratio = 0.0
    for trial in range(options.trials):
        pool.progress = trial
        tree = builder.build("later trial" if trial else "first trial", rows, leaf_ratio)
        classifier: Tree | Ruleset = tree
        if options.rules:
            if trial == 0:
                coding = Coding(cases, tree.tested(cases.n_predictors))
            candidates = Candidates(tree, cases, coding, options.subset)
            classifier = select_rules(candidates, tree, builder.min_cases, options.bands > 0)
            del candidates  # They can be larger than the table.
        built.append(classifier.flat())
        batch = evaluator.add(classifier, vote=booster is not None)
        if booster is None or trial == options.trials - 1:
            break
        booster.score(trial, batch.labels, batch.tallied)
        trivial = trial > 0 and (tree.is_leaf or (options.rules and built[-1].size == 0))
        if options.early_stopping and (booster.is_accurate() or booster.is_inaccurate() or trivial):
            stopped = "accurate" if booster.is_accurate() else "inaccurate"
            break
        rows = booster.reweight(batch.labels)
        if trial == 0:
            leaf_ratio = _leaf_ratio(tree.flat(), cases, options)

    if options.early_stopping:
        kept = _enough(len(built) - (stopped == "inaccurate"))
    else:
        kept = len(built)
    stand_ins = booster.stand_ins() if booster and stopped else None

    def evaluate_kept(evaluated: Sample) -> ErrorCounts:
        return evaluate(built[:kept], evaluated, domain.n_classes, costs, options.bands, pool)

    if kept == len(built):
        true = evaluator.result(built[0], options.bands)
    else:
        true = evaluate_kept(sample)
    return (
        Trials(tuple(built), kept, stopped, winnowing),
        true,
        None if stand_ins is None else evaluate_kept(sample.take(stand_ins)),
    )


def _enough(trials: int) -> int:
    """Boosting is abandoned with fewer than three classifiers."""
    return trials if trials > 2 else 1


def _leaf_ratio(first: FlatTree, cases: Cases, options: FitOptions) -> float:
    """Later trees may have a tenth more leaves for each case than the first."""
    if options.subset or options.rules:
        size = first.size
    else:
        size = _ungrouped_size(first, cases.domain.arity)
    return float(np.float32(1.1 * size / cases.size))


def _ungrouped_size(tree: FlatTree, arity: Ints) -> int:
    """The number of leaves, one under a subset test counting once for each of its values."""
    counted = (tree.nodes["kind"] == NodeKind.LEAF) & holds_cases(tree.nodes["cases"])
    size = int(counted.sum())
    for test in tree.nodes[tree.nodes["kind"] == NodeKind.SUBSET]:
        route = tree.routes[test["route"] : test["route"] + arity[test["predictor"]] + 1]
        values = np.bincount(route[route >= 0], minlength=test["forks"])
        size += int((values - 1)[counted[test["first"] : test["first"] + test["forks"]]].sum())
    return max(size, len(tree.nodes) == 1)
