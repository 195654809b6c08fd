"""Classes and probabilities for encoded cases."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from pyc50._engine.poll import Poll
from pyc50._engine.structures import Cells, Doubles, Ints
from pyc50._engine.thread_pool import ThreadPool
from pyc50._engine.tree import Tree
from pyc50._model.fit import Fit
from pyc50._model.smoothing import pseudo_counts


def new_poll(fit: Fit, cells: Cells, pool: ThreadPool, *, scores: bool = False) -> Poll:
    return Poll(cells, len(fit.schema.classes), fit.cost_table, pool, fitting=False, scores=scores)


def predict_labels(fit: Fit, cells: Cells, trials: int, pool: ThreadPool) -> Ints:
    return np.asarray(_decide(fit, new_poll(fit, cells, pool), trials).labels)


def staged_labels(fit: Fit, cells: Cells, pool: ThreadPool) -> Iterator[Ints]:
    """The predictions of the first trial, of the first two, and so on."""
    poll = new_poll(fit, cells, pool)
    for trial, classifier in enumerate(fit.for_prediction):
        poll.ask(classifier, vote=True)
        if trial:
            poll.elect(fit.classifiers[0].default)
        yield poll.labels.copy()


def predict_probabilities(fit: Fit, cells: Cells, trials: int, pool: ThreadPool, smoothing: Any = "prior") -> Doubles:
    if fit.declares_costs:
        raise ValueError("a model fitted with costs gives no class probabilities, as in R; use type='class'")
    first = fit.for_prediction[0]
    is_tree = trials == 1 and isinstance(first, Tree)
    if not is_tree and not (isinstance(smoothing, str) and smoothing == "prior"):
        raise ValueError("smoothing applies only to a single tree, not to rules or to several trials")
    poll = _decide(fit, new_poll(fit, cells, pool, scores=True), trials)
    scores: Doubles = poll.scores
    if is_tree:
        scores *= poll.support[:, None]
        scores += pseudo_counts(smoothing, fit.rounded[0], fit.schema.classes)
        scores /= poll.support[:, None] + 1
    totals = scores.cumsum(axis=1)[:, -1:]  # In class order, as R adds them; `sum` would pair them up.
    shares = np.full_like(scores, 1 / scores.shape[1])
    np.divide(scores, totals, out=shares, where=totals != 0)
    return shares


def _decide(fit: Fit, poll: Poll, trials: int) -> Poll:
    poll.ask(*fit.for_prediction[:trials], vote=trials > 1)
    if trials > 1:
        poll.elect(fit.classifiers[0].default)
    return poll
