"""A whole C5.0 fit: winnow, then for each trial grow, prune, make rules, score and reweight."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from pyc50._engine.boost import Booster
from pyc50._engine.candidates import Candidates
from pyc50._engine.cases import Cases
from pyc50._engine.choice import Chooser
from pyc50._engine.coding import Coding
from pyc50._engine.evaluate import Evaluation, Evaluator, evaluate
from pyc50._engine.global_prune import count_errors, misclassified, prune_globally, relabel
from pyc50._engine.growers import Growers
from pyc50._engine.pessimism import Pessimism
from pyc50._engine.prune import Pruner
from pyc50._engine.pruners import prune_locally
from pyc50._engine.ruleset import Ruleset
from pyc50._engine.selection import select_rules
from pyc50._engine.soften import soften
from pyc50._engine.structures import Cells, Classifier, Domain, Doubles, FlatTree, Ints, Kind, Options, Sample
from pyc50._engine.thread_pool import ThreadPool
from pyc50._engine.tidy import group_branches, move_thresholds, tidy_subsets
from pyc50._engine.tree import Tree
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
    sample: Sample, domain: Domain, weights: Cells | None, costs: Doubles | None, options: Options, pool: ThreadPool
) -> tuple[Trials, Evaluation, Evaluation | None]:
    """The classifiers, their evaluation on the training cases, and R's if that is not on the true ones."""
    weighting = Weighting.of(sample.labels, weights, costs)
    cases = Cases(sample, domain, pool, costs, weighting.multipliers)
    winnowing = winnow(cases, weighting, options) if options.winnow else None
    cases.set_weights(weighting.initial())
    builder = _Builder(cases, weighting, options)
    booster = Booster(cases, options.trials) if options.trials > 1 else None

    evaluator = Evaluator(sample, domain.n_classes, costs, pool, classic=False)
    built: list[Classifier] = []
    stopped: Stop | None = None
    rows = builder.all_rows
    for trial in range(options.trials):
        pool.progress = trial
        tree = builder.tree(rows, trial)
        classifier = builder.rules(tree) if options.rules else tree
        built.append(classifier.flat())
        poll = evaluator.add(classifier, vote=booster is not None)
        if booster is None or trial == options.trials - 1:
            break
        booster.score(trial, poll.labels, poll.confidence)
        trivial = trial > 0 and (tree.is_leaf or (options.rules and built[-1].size == 0))
        if options.early_stopping and (booster.bad < 0.1 or booster.is_inaccurate() or trivial):
            stopped = "accurate" if booster.bad < 0.1 else "inaccurate"
            break
        rows = booster.reweight(poll.labels)

    kept = _enough(len(built) - (stopped == "inaccurate")) if options.early_stopping else len(built)
    stand_ins = booster.stand_ins() if booster and stopped else None

    def afresh(evaluated: Sample) -> Evaluation:
        return evaluate(built[:kept], evaluated, domain.n_classes, costs, options.bands, pool)

    true = evaluator.result(built[0], options.bands) if kept == len(built) else afresh(sample)
    return (
        Trials(tuple(built), kept, stopped, winnowing),
        true,
        None if stand_ins is None else afresh(sample.take(stand_ins)),
    )


def _enough(trials: int) -> int:
    """Boosting is abandoned with fewer than three classifiers."""
    return trials if trials > 2 else 1


class _Builder:
    """Makes each trial's classifier from the cases' present weights."""

    def __init__(self, cases: Cases, weighting: Weighting, options: Options) -> None:
        self.cases, self.options, self.unit_weights = cases, options, weighting.is_unit
        self.minimum = weighting.minimum(options.min_cases)
        self.all_rows = np.arange(cases.size, dtype=np.int32)
        chooser = Chooser(cases, cases.size, subset=options.subset, min_cases=self.minimum, any_gain=False)
        self.growers = Growers(cases, chooser)
        self.pessimism = Pessimism(cases, options.confidence)
        self.leaf_ratio = 0.0
        self._coding: Coding | None = None

    def tree(self, rows: Ints, trial: int) -> Tree:
        cases, options, arity, first = self.cases, self.options, self.cases.domain.arity, trial == 0
        tree = self.growers.grow(rows, self.leaf_ratio)
        counting = first and self.unit_weights
        pruner = prune_locally(
            self.growers, self.all_rows, self.pessimism, cases.size, regrowing=first, counting=counting
        )
        tree = tree.compacted(arity)
        if cases.cost_matrix is None:
            self._prune_globally(tree, pruner)
        else:
            relabel(tree, cases)
        tidy_subsets(tree, cases)
        tree = tree.compacted(arity)
        if not options.subset:
            group_branches(tree, cases, empty_only=options.rules or not first)
            tree = tree.compacted(arity)
        move_thresholds(tree, cases)
        if options.soft_thresholds:
            soften(tree, cases, pruner.last_counting)
        if first and options.trials > 1:
            flat = tree.flat()
            size = flat.size if options.subset or options.rules else _ungrouped_size(flat, arity)
            self.leaf_ratio = float(np.float32(1.1 * size / cases.size))
        return tree

    def rules(self, tree: Tree) -> Ruleset:
        if self._coding is None:
            self._coding = Coding(self.cases, tree.tested(self.cases.n_predictors))
        candidates = Candidates(tree, self.cases, self._coding, self.options.subset)
        return select_rules(candidates, tree, self.minimum, self.options.bands > 0)

    def _prune_globally(self, tree: Tree, pruner: Pruner) -> None:
        cases = self.cases
        errors = count_errors(tree)
        if not self.options.global_pruning:
            return
        if cases.any_missing and cases.domain.has_missing[tree.tested(cases.n_predictors)].any():
            errors = misclassified(pruner)
        prune_globally(tree, cases, errors)


def _ungrouped_size(tree: FlatTree, arity: Ints) -> int:
    """The number of leaves, one under a subset test counting once for each of its values."""
    counted = (tree.nodes["kind"] == Kind.LEAF) & (tree.nodes["cases"] >= 0.05)
    size = int(counted.sum())
    for test in tree.nodes[tree.nodes["kind"] == Kind.SUBSET]:
        route = tree.routes[test["route"] : test["route"] + arity[test["predictor"]] + 1]
        values = np.bincount(route[route >= 0], minlength=test["forks"])
        size += int((values - 1)[counted[test["first"] : test["first"] + test["forks"]]].sum())
    return max(size, len(tree.nodes) == 1)
