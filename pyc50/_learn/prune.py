"""Pruning a fitted tree by one of the textbook methods."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from pyc50._engine.classic.post_pruning import PostPruner
from pyc50._engine.core.structures import Doubles, FlatTree, Mask, Sample
from pyc50._engine.core.thread_pool import ThreadPool
from pyc50._engine.predict.evaluate import evaluate
from pyc50._fitted.fit import Fit, Tally, warn_of_lost_stage
from pyc50._fitted.layout import rules_of
from pyc50._fitted.predict import labelled_sample
from pyc50._fitted.rulesets import counted_ruleset, most_useful, recounted, with_last_stage_of
from pyc50._fitted.tally import node_counts
from pyc50._frame.weights import relative_weights, with_class_weights
from pyc50._model.functions import checked_model
from pyc50._model.model import Model
from pyc50._model.protocols import ModelLike
from pyc50._support.checks import describe, number, one_of, whole
from pyc50._support.types import ColumnLike, PruningMethod, TableLike
from pyc50._views.kinds import view_of

_METHODS = ("minimum-error", "pessimistic", "reduced-error", "cost-complexity", "mdl", "utility")


def prune(
    model: ModelLike,
    method: PruningMethod,
    data: TableLike | None = None,
    *,
    alpha: float | None = None,
    size: int | None = None,
    weights: str | ColumnLike | None = None,
) -> Model:
    """Cut back a tree's tests by one of the textbook methods, or a ruleset's rules. docs/learners.md defines each.

    Parameters
    ----------
    model
        A single tree, fitted without costs, or a single ruleset.
    method
        `"minimum-error"`, `"pessimistic"`, `"mdl"`, `"reduced-error"` or `"cost-complexity"`; or for a
        ruleset `"utility"`, which keeps the rules that matter most on `data`, and counts their figures on it.
    data
        Separate rows, as a table that includes the outcome or as a pair `(x, y)`. `"reduced-error"` needs them,
        and `"cost-complexity"` chooses `alpha` on them if it is not given. The summary evaluates the new tree
        on them.
    alpha
        For `"cost-complexity"`: what a leaf must save, as a share of the training cases.
    size
        For `"utility"`, the most rules to keep. For `"cost-complexity"`, instead of `alpha`, the most leaves.
    weights
        A weight for each row of `data`, or the name of a column of them. By default, the fit's own column, if `data`
        has it. The fit's class weights count as well.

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
    if one_of("method", method, _METHODS) != "cost-complexity" and alpha is not None:
        raise ValueError(f"alpha applies to 'cost-complexity', not to {method!r}")
    if size is None and method == "utility":
        raise ValueError("'utility' needs size, the most rules to keep")
    if size is not None and (method not in ("utility", "cost-complexity") or alpha is not None):
        raise ValueError("size applies only to 'utility', and to 'cost-complexity' without alpha")
    if weights is not None and data is None:
        raise ValueError("weights are for the rows of data, which is not given")
    size = None if size is None else whole("size", size, 1)
    if fit.kind not in ("trees", "rules"):
        raise ValueError(f"prune is for trees and rulesets; for a smaller {fit.learner}, fit one with a smaller size")
    if size is not None and method == "utility":
        return Model(_by_utility(fit, data, weights, size))
    if fit.is_single("rules"):
        raise ValueError(f"{method!r} needs a single tree, but this model has rules; use 'utility'")
    if not fit.is_single("trees"):
        raise ValueError(f"prune needs a single tree, but this model is a {view_of(fit).title}")
    tree = fit.trees.fitted[0]
    classes = len(fit.schema.classes)
    if fit.cost_table is not None:
        raise ValueError("prune counts errors, so would undo what this model learnt from its costs; lower CF instead")
    if data is None:
        separate = None
        relative = None
    else:
        separate, own = labelled_sample(fit, *_x_and_y(fit, data), weights)
        relative = _relative(fit, separate, own)
    pruner = PostPruner(tree, fit.schema.arity)
    cut, note = _choose(fit, pruner, method, separate, relative, alpha, size)
    pruned = pruner.applied(cut)
    if cut.any():
        warn_of_lost_stage(fit)
        fit = replace(fit, calibration=None, decision=None, tally=_pruned_tally(fit, tree, cut))

    training = fit.training
    approximate = fit.approximate
    if cut.any() or fit.r_report is not None:
        training = PostPruner(pruned, fit.schema.arity).evaluation(training.cases)
        approximate = fit.weighted or not _counts_are_cases(pruned)
    given = [describe(method)]
    if data is not None:
        given.append(describe(data))
    given += [f"{name}={value}" for name, value in (("alpha", alpha), ("size", size)) if value is not None]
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


def _x_and_y(fit: Fit, data: Any) -> tuple[Any, Any]:
    """From a table that includes the outcome, or from such a pair."""
    x, y = data if isinstance(data, tuple) and len(data) == 2 else (data, None)
    if y is None and fit.schema.response is None:
        raise ValueError("the model does not know which column is its outcome; pass data=(x, y)")
    return x, y


def _relative(fit: Fit, rows: Sample, weights: Doubles | None) -> Doubles:
    """Each row counts by its own weight and its class's, as at the fit."""
    return relative_weights(with_class_weights(weights, fit.class_weights, rows.labels), rows.labels)


def _pruned_tally(fit: Fit, tree: FlatTree, cut: Mask) -> Tally | None:
    if fit.tally is None:
        return None
    counted = PostPruner(replace(tree, dist=node_counts(fit, 0)[1]), fit.schema.arity).applied(cut)
    return replace(fit.tally, counts=(counted.dist * (counted.nodes["forks"] == 0)[:, None],))


def _by_utility(fit: Fit, data: Any, weights: Any, size: int) -> Fit:
    if not fit.is_single("rules") or data is None:
        raise ValueError("'utility' needs a single ruleset, and rows in data")
    call = f'prune({fit.call}, "utility", {describe(data)}, size={size})'
    x, y = _x_and_y(fit, data)
    rules = [(rule.label, tests) for rule, tests in rules_of(fit.rulesets.as_shown(0), fit.schema)]
    default = None
    if size < len(rules):
        draft, rows, own = recounted(fit, rules, x, y, weights)
        relative = _relative(fit, rows, own)
        if fit.error_costs is None:
            costs = 1 - np.eye(len(fit.schema.classes))
        else:
            costs = fit.error_costs.of_errors
        kept, default = most_useful(draft, rows, relative[:, None] * costs.T[rows.labels] / costs.max(), size)
        rules = [rules[number] for number in kept]
    made = counted_ruleset(fit, call, rules, x, y, weights, default)
    return replace(with_last_stage_of(fit, made, x), pruned_by=(*fit.pruned_by, "utility"))


def _choose(
    fit: Fit,
    pruner: PostPruner,
    method: str,
    separate: Sample | None,
    weights: Doubles | None,
    alpha: float | None,
    size: int | None,
) -> tuple[Mask, str]:
    if method == "minimum-error":
        return pruner.minimum_error(), method
    if method == "pessimistic":
        return pruner.pessimistic(min(max(getattr(fit.control, "CF", 0.25), 1e-6), 0.5)), method
    if method == "mdl":
        return pruner.description_length(), method
    if alpha is not None:
        return pruner.cost_complexity(min(number("alpha", alpha, 0), 2)), f"{method} (alpha = {alpha:.6g})"
    if size is not None:
        alpha, cut = pruner.largest_within(size)
    elif separate is None:
        instead = ", or alpha or size" if method == "cost-complexity" else ""
        raise ValueError(f"{method!r} needs separate rows in data{instead}")
    elif method == "reduced-error":
        return pruner.reduced_error(separate, weights), method
    else:
        alpha, cut = pruner.best_complexity(separate, weights)
    return cut, f"{method} (alpha = {alpha:.6g})"


def _counts_are_cases(tree: FlatTree) -> bool:
    """Whether each training case ended whole at one leaf."""
    return bool((abs(tree.dist - tree.dist.round()) < 1e-4).all() and (tree.nodes["low"] == tree.nodes["high"]).all())
