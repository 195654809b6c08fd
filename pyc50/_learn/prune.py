"""Pruning a fitted tree by one of the textbook methods."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from pyc50._api.functions import checked_model
from pyc50._api.model import Model
from pyc50._api.outcomes import ModelLike
from pyc50._checks import describe, number, one_of, whole
from pyc50._engine.classic.post_pruning import PostPruner
from pyc50._engine.core.structures import FlatRules, FlatTree, Mask, Sample
from pyc50._engine.core.thread_pool import ThreadPool
from pyc50._engine.predict.evaluate import evaluate
from pyc50._model.fit import Fit, without_last_stage
from pyc50._model.layout import rules_of
from pyc50._model.predict import labelled_sample
from pyc50._model.rulesets import counted_ruleset, most_useful
from pyc50._types import PruningMethod, TableLike

_METHODS = ("minimum-error", "pessimistic", "reduced-error", "cost-complexity", "mdl", "utility")


def prune(
    model: ModelLike,
    method: PruningMethod,
    data: TableLike | None = None,
    *,
    alpha: float | None = None,
    size: int | None = None,
) -> Model:
    """Cut back a tree's tests by one of the textbook methods, or a ruleset's rules. docs/learners.md defines each.

    Parameters
    ----------
    model
        A single tree or ruleset, fitted without costs.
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
        For `"utility"`: the most rules to keep.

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
    if fit.cost_table is not None:
        raise ValueError("prune counts errors, so would undo what this model learnt from its costs; lower CF instead")
    if one_of("method", method, _METHODS) != "cost-complexity" and alpha is not None:
        raise ValueError(f"alpha applies to 'cost-complexity', not to {method!r}")
    if (method == "utility") != (size is not None):
        raise ValueError("'utility' needs size, the most rules to keep, and no other method takes it")
    fit = without_last_stage(fit)
    if method == "utility":
        return Model(_by_utility(fit, data, whole("size", size, 1)))
    if fit.has_rules and fit.trials.kept == 1:
        raise ValueError(f"{method!r} needs a single tree, but this model has rules; use 'utility'")
    tree, classes = fit.single_tree("prune"), len(fit.schema.classes)
    separate = None if data is None else labelled_sample(fit, *_x_and_y(fit, data))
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


def _x_and_y(fit: Fit, data: Any) -> tuple[Any, Any]:
    """From a table that includes the outcome, or from such a pair."""
    x, y = data if isinstance(data, tuple) and len(data) == 2 else (data, None)
    if y is None and fit.schema.response is None:
        raise ValueError("the model does not know which column is its outcome; pass data=(x, y)")
    return x, y


def _by_utility(fit: Fit, data: Any, size: int) -> Fit:
    ruleset = fit.classifiers[0]
    if not isinstance(ruleset, FlatRules) or fit.trials.kept > 1 or data is None:
        raise ValueError("'utility' needs a single ruleset, and rows in data")
    call, (x, y) = f'prune({fit.call}, "utility", {describe(data)}, size={size})', _x_and_y(fit, data)
    rules = [(rule.label, tests) for rule, tests in rules_of(ruleset, fit.schema)]
    counted = counted_ruleset(fit, call, rules, x, y)
    kept, default = most_useful(counted, labelled_sample(counted, x, y), size)
    pruned = counted_ruleset(fit, call, [rules[number] for number in kept], x, y, default)
    return replace(pruned, pruned_by=(*fit.pruned_by, "utility"))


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
