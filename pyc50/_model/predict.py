"""Classes and probabilities for encoded cases."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from pyc50._engine.core.structures import MISSING_CODE, Cells, Doubles, Ints
from pyc50._engine.core.thread_pool import ThreadPool
from pyc50._engine.core.tree import Tree
from pyc50._engine.predict.batch import BatchClassifier, verdicts_at_nodes
from pyc50._model.fit import Fit
from pyc50._model.scoring import probabilities, root_shares, smooth
from pyc50._model.smoothing import pseudo_counts


def new_batch(fit: Fit, cells: Cells, pool: ThreadPool, *, scores: bool = False) -> BatchClassifier:
    return BatchClassifier(cells, len(fit.schema.classes), fit.cost_table, pool, fitting=False, scores=scores)


def predict_labels(fit: Fit, cells: Cells, trials: int, pool: ThreadPool) -> Ints:
    return np.asarray(_decide(fit, new_batch(fit, cells, pool), trials).labels)


def staged_labels(fit: Fit, cells: Cells, pool: ThreadPool) -> Iterator[Ints]:
    """The predictions of the first trial, of the first two, and so on."""
    batch = new_batch(fit, cells, pool)
    for trial, classifier in enumerate(fit.for_prediction):
        batch.classify(classifier, vote=True)
        if trial:
            batch.count_votes(fit.classifiers[0].default)
        yield batch.labels.copy()


def predict_probabilities(fit: Fit, cells: Cells, trials: int, pool: ThreadPool, smoothing: Any = "prior") -> Doubles:
    if fit.declares_costs:
        raise ValueError("a model fitted with costs gives no class probabilities, as in R; use type='class'")
    first = fit.for_prediction[0]
    is_tree = trials == 1 and isinstance(first, Tree)
    if not is_tree and not (isinstance(smoothing, str) and smoothing == "prior"):
        raise ValueError("smoothing applies only to a single tree, not to rules or to several trials")
    batch = _decide(fit, new_batch(fit, cells, pool, scores=True), trials)
    scores: Doubles = batch.scores
    if is_tree:
        scores = smooth(scores, batch.support, pseudo_counts(smoothing, fit.rounded[0], fit.schema.classes))
    return probabilities(scores)


def predict_at_nodes(fit: Fit, trial: int) -> tuple[Ints, Doubles]:
    """For each node of a trial's tree, the class that `predict` gives a case that ends there, and its probability."""
    batch = verdicts_at_nodes(fit.for_prediction[trial], fit.cost_table)
    shares = probabilities(smooth(batch.scores, batch.support, root_shares(fit.rounded[trial])))
    return batch.labels, shares[np.arange(len(shares)), batch.labels]


def predict_from_node(fit: Fit, trial: int, node: int) -> int:
    """The class that `predict` gives a case that reaches this node whole, and has no value for any test below it."""
    blank = np.where(fit.schema.arity > 0, MISSING_CODE, np.nan).astype(np.float32)[:, None]
    return new_batch(fit, blank, ThreadPool(1)).label_from(fit.for_prediction[trial], node)


def _decide(fit: Fit, batch: BatchClassifier, trials: int) -> BatchClassifier:
    batch.classify(*fit.for_prediction[:trials], vote=trials > 1)
    if trials > 1:
        batch.count_votes(fit.classifiers[0].default)
    return batch
