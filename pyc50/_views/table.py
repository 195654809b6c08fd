"""Leaves or rules as a table."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyc50._engine.core.structures import FlatRules, FlatTree, Kind
from pyc50._model.figures import divided
from pyc50._model.fit import Fit
from pyc50._model.layout import Test, TreeLayout, rules_of
from pyc50._model.predict import predict_alone, predict_at_nodes, predict_uncovered
from pyc50._model.scoring import confidence_of, reported_lift, root_shares, vote_of
from pyc50._model.tally import node_counts, rule_counts
from pyc50._views.tests_array import TestsArray
from pyc50._views.wording import conjunction, narrowed, structured

_Row = tuple[int, Sequence[Test], int, float, float, float, float]


def model_table(fit: Fit, trials: int | None = None) -> pd.DataFrame:
    schema, rows = fit.schema, list[tuple[Any, ...]]()
    for trial in range(fit.trials.kept)[:trials]:
        for number, tests, *figures in entries_of(fit, trial):
            rows.append(
                (trial, number, conjunction(tests, schema), tuple(structured(t, schema) for t in tests), *figures)
            )
    columns = ["trial", "rule" if fit.has_rules else "node", "conditions", "tests", "class"]
    table = pd.DataFrame(rows, columns=[*columns, "cover", "errors", "confidence", "lift"])
    table["class"] = pd.Categorical.from_codes(table["class"].to_numpy(int), dtype=schema.class_dtype)
    table["tests"] = TestsArray(table["tests"])
    if fit.has_rules:
        rulesets, classes = fit.rounded[:trials], schema.class_dtype
        table["vote"] = np.concatenate([ruleset.rules["vote"] for ruleset in rulesets]).astype(int)
        defaults = np.array([predict_uncovered(fit, trial) for trial in range(len(rulesets))])
        table["default"] = pd.Categorical.from_codes(defaults[table["trial"].to_numpy(int)], dtype=classes)
        if fit.last_stage and fit.trials.kept == 1:
            labels, shares = predict_alone(fit)
            table["alone_class"], table["alone_probability"] = pd.Categorical.from_codes(labels, dtype=classes), shares
    return table


def entries_of(fit: Fit, trial: int) -> Iterator[_Row]:
    part = fit.as_shown(trial)
    return _leaves(part, fit, trial) if isinstance(part, FlatTree) else _rules(part, fit, trial)


def _leaves(tree: FlatTree, fit: Fit, trial: int) -> Iterator[_Row]:
    """A leaf's confidence is the probability `predict` gives its class. An empty one borrows its parent's counts."""
    layout, (totals, counts) = TreeLayout(tree, fit.schema), node_counts(fit, trial)
    labels, confidences = predict_at_nodes(fit, trial)
    priors, chances = root_shares(fit.rounded[trial]), confidences
    if fit.class_weights is not None or (trial > 0 and fit.tally is not None):
        priors = fit.class_sizes / fit.class_sizes.sum()
        if fit.calibration is None or fit.trials.kept > 1:  # The confidence is of rows that were weighted otherwise.
            unit = _mean_weight(fit)
            chances = (counts[np.arange(len(labels)), labels] + unit * priors[labels]) / (totals + unit)
    paths: dict[int, dict[tuple[int, int], Test]] = {}
    for index, parent, test in layout.walk():
        path = {} if test is None else narrowed(paths[parent], test)
        if layout.nodes[index].kind != Kind.LEAF:
            paths[index] = path
            continue
        label, cover = int(labels[index]), float(totals[index])
        errors, lift = _others(cover, counts[index, label]), divided(chances[index], priors[label])
        yield layout.numbers[index], list(path.values()), label, cover, errors, float(confidences[index]), lift


def _rules(ruleset: FlatRules, fit: Fit, trial: int) -> Iterator[_Row]:
    """A rule's confidence is Laplace's estimate. Its vote is the same, unless the rows were weighted otherwise."""
    counted = zip(rules_of(ruleset, fit.schema), *(each.tolist() for each in rule_counts(fit, trial)), strict=True)
    unit, priors = _mean_weight(fit), fit.class_sizes / fit.class_sizes.sum()
    for number, ((rule, tests), cover, ok) in enumerate(counted, 1):
        if fit.tally is not None or fit.class_weights is not None:
            rule = rule._replace(
                cover=cover / unit, ok=ok / unit, prior=priors[rule.label], vote=vote_of(cover / unit, ok / unit)
            )
        lift = reported_lift(rule) if rule.prior else np.nan
        yield number, tests, rule.label, cover, _others(cover, ok), confidence_of(rule), lift


def _others(cover: float, own: float) -> float:
    """The rows of other classes. Single precision can leave a trace where there are none."""
    return 0.0 if abs(cover - own) < 1e-6 * min(cover, 1000) else float(cover - own)


def _mean_weight(fit: Fit) -> float:
    return 1.0 if fit.tally is None else float(fit.tally.sizes.sum() / max(fit.training.cases, 1))
