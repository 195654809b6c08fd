"""The training rows at each leaf or rule: real rows, by the user's weights, but without class weights or boosting's."""

from functools import partial
from typing import Any

import numpy as np

from pyc50._engine.core.structures import Doubles, Ints, Sample, tests_of
from pyc50._fitted.fit import Fit, Tally
from pyc50._fitted.kinds.scorer import Scorer
from pyc50._fitted.predict import predict_at_nodes
from pyc50._support.threads import in_threads


def tallied(fit: Fit, rows: Sample, weights: Doubles | None, threads: int = 1) -> Fit:
    """Most models need no tally, since C5.0's own counts are of the same rows."""
    if not fit.weighted and fit.trials.kept == 1 and not _are_cuts_moved(fit):
        return fit
    sizes = np.bincount(rows.labels, weights, len(fit.schema.classes)).astype(np.float64)
    scorer: Scorer[Any, Any] = fit.scorer
    count = partial(scorer.class_counts, rows, weights)
    counts = in_threads(count, scorer.compiled, min(threads, fit.trials.kept))
    return fit.annotated(tally=Tally(sizes, tuple(counts)))


def _are_cuts_moved(fit: Fit) -> bool:
    """As by R, when `predict` rounds them to 8 digits."""
    return not np.array_equal(tests_of(fit.classifiers[0])["cut"], tests_of(fit.scorer.rounded[0])["cut"])


def node_counts(fit: Fit, trial: int) -> tuple[Doubles, Doubles]:
    """The rows that reach each node of a tree: in all, and by class."""
    tree = fit.trees.fitted[trial]
    if fit.tally is not None:
        counts = tree.summed_up(fit.tally.counts[trial])
    elif fit.class_weights is not None:
        counts = tree.dist / _engine_weights(fit)
    else:
        return tree.nodes["cases"], tree.dist
    return counts.sum(axis=1), counts


def classes_at_nodes(fit: Fit, trial: int) -> Ints:
    """A calibration or a decision is for leaves, so under one a test has the class that most of its rows get."""
    tree = fit.trees.fitted[trial]
    labels, _ = predict_at_nodes(fit, trial)
    if fit.last_stage is None or fit.trials.kept > 1:
        return labels
    is_leaf = tree.nodes["forks"] == 0
    given = np.zeros_like(tree.dist)
    given[is_leaf, labels[is_leaf]] = node_counts(fit, trial)[0][is_leaf]
    return np.where(is_leaf, labels, tree.summed_up(given).argmax(axis=1))


def rule_counts(fit: Fit, trial: int) -> tuple[Doubles, Doubles]:
    """The rows that each rule covers: in all, and of its own class."""
    ruleset = fit.rulesets.fitted[trial]
    cover, ok, labels = (ruleset.rules[field] for field in ("cover", "ok", "label"))
    if fit.tally is not None:
        counts = fit.tally.counts[trial]
        return counts.sum(axis=1), counts[np.arange(len(labels)), labels]
    if fit.class_weights is None:
        return cover, ok
    sizes = fit.class_sizes
    weights = _engine_weights(fit)
    of_others = (sizes @ weights - sizes * weights) / (sizes.sum() - sizes)  # With two classes, this is exact.
    return ok / weights[labels] + (cover - ok) / of_others[labels], ok / weights[labels]


def _engine_weights(fit: Fit) -> Doubles:
    """What a row of each class weighed. A model from format version 3 has no tally, so its counts go by these."""
    assert fit.class_weights is not None
    return np.asarray(fit.class_weights / np.average(fit.class_weights, weights=fit.class_sizes))
