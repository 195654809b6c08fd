"""Pruning a fitted tree by one of the textbook methods."""

from dataclasses import replace
from typing import Any

import numpy as np

from pyc50._api.functions import checked_model
from pyc50._api.model import Model
from pyc50._checks import describe, number, one_of
from pyc50._engine.classic.post_pruning import PostPruner
from pyc50._engine.core.structures import FlatTree, Mask, Sample
from pyc50._engine.core.thread_pool import ThreadPool
from pyc50._engine.predict.evaluate import evaluate
from pyc50._frame.encode import true_classes
from pyc50._frame.matching import table_for
from pyc50._model.fit import Fit
from pyc50._model.predict import predict_rows
from pyc50._types import PruningMethod, TableLike

_METHODS = ("minimum-error", "pessimistic", "reduced-error", "cost-complexity", "mdl")


def prune(model: Model, method: PruningMethod, data: TableLike | None = None, *, alpha: float | None = None) -> Model:
    """Cut back a single tree's tests by one of the textbook methods. docs/learners.md defines each.

    Parameters
    ----------
    model
        A single tree, fitted without costs.
    method
        `"minimum-error"`, `"pessimistic"`, `"mdl"`, `"reduced-error"` or `"cost-complexity"`.
    data
        Separate rows, as a table that includes the outcome or as a pair `(x, y)`. `"reduced-error"` needs them,
        and `"cost-complexity"` chooses `alpha` on them if it is not given. The summary evaluates the new tree
        on them.
    alpha
        For `"cost-complexity"`: what a leaf must save, as a share of the training cases.

    Returns
    -------
    Model
        A new model. The one given does not change.

    Examples
    --------
    >>> from pyc50 import C5_0, data, prune
    >>> iris = data("iris")
    >>> model = C5_0("Species ~ .", iris)
    >>> prune(model, "cost-complexity", alpha=0.05).size
    3
    """
    fit = checked_model(model)._fit
    tree, classes = fit.single_tree("prune"), len(fit.schema.classes)
    if fit.cost_table is not None:
        raise ValueError("prune counts errors, so would undo what this model learnt from its costs; lower CF instead")
    if one_of("method", method, _METHODS) != "cost-complexity" and alpha is not None:
        raise ValueError(f"alpha applies to 'cost-complexity', not to {method!r}")
    separate = None if data is None else _labelled(fit, data)
    pruner = PostPruner(tree, fit.schema.arity)
    cut, note = _choose(fit, pruner, method, separate, alpha)
    pruned = pruner.applied(cut)

    training, approximate = fit.training, fit.approximate
    if cut.any() or fit.r_report is not None:
        training = PostPruner(pruned, fit.schema.arity).evaluation(training.cases)
        approximate = fit.weighted or not _counts_are_cases(pruned)
    given = [describe(method)]
    if data is not None:
        given.append(describe(data))
    if alpha is not None:
        given.append(f"alpha={alpha}")
    return Model(
        replace(
            fit,
            call=f"prune({fit.call}, {', '.join(given)})",
            trials=replace(fit.trials, built=(pruned,), stopped=None),
            requested=1,
            training=training,
            test=None if separate is None else evaluate([pruned], separate, classes, None, 0, ThreadPool(1)),
            unlabelled_test=False,
            r_misreports=False,
            pruned_by=(*fit.pruned_by, note),
            approximate=approximate,
            r_report=None,
        )
    )


def _labelled(fit: Fit, data: Any) -> Sample:
    """The rows that have a class, from a table that includes the outcome or from a pair `(x, y)`."""
    x, y = data if isinstance(data, tuple) and len(data) == 2 else (data, None)
    if y is None and fit.schema.response is None:
        raise ValueError("the model does not know which column is its outcome; pass data=(x, y)")
    table = table_for(fit.schema, x)
    classes = true_classes(fit.schema, table, y)
    return Sample(predict_rows(fit, table, unseen="missing").cells, classes).take(np.flatnonzero(classes >= 0))


def _choose(
    fit: Fit, pruner: PostPruner, method: str, separate: Sample | None, alpha: float | None
) -> tuple[Mask, str]:
    if method == "minimum-error":
        return pruner.minimum_error(), method
    if method == "pessimistic":
        return pruner.pessimistic(min(max(getattr(fit.control, "CF", 0.25), 1e-6), 0.5)), method
    if method == "mdl":
        return pruner.description_length(), method
    if alpha is not None:
        return pruner.cost_complexity(min(number("alpha", alpha, 0), 2)), f"{method} (alpha = {alpha:.6g})"
    if separate is None:
        raise ValueError(f"{method!r} needs separate rows in data{', or alpha' if method == 'cost-complexity' else ''}")
    if method == "reduced-error":
        return pruner.reduced_error(separate), method
    alpha, cut = pruner.best_complexity(separate)
    return cut, f"{method} (alpha = {alpha:.6g})"


def _counts_are_cases(tree: FlatTree) -> bool:
    """Whether each training case ended whole at one leaf."""
    return bool((abs(tree.dist - tree.dist.round()) < 1e-4).all() and (tree.nodes["low"] == tree.nodes["high"]).all())
