"""Leaves or rules as a table."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyc50._engine.core.structures import FlatRules, FlatTree, Kind
from pyc50._frame.schema import Schema
from pyc50._model.figures import divided
from pyc50._model.fit import Fit
from pyc50._model.layout import Test, TreeLayout, rules_of
from pyc50._model.predict import predict_at_nodes
from pyc50._model.scoring import confidence_of, reported_lift, root_shares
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
        rulesets = [part for part in fit.rounded[:trials] if isinstance(part, FlatRules)]
        table["vote"] = np.concatenate([ruleset.rules["vote"] for ruleset in rulesets]).astype(int)
        defaults = np.repeat([ruleset.default for ruleset in rulesets], [ruleset.size for ruleset in rulesets])
        table["default"] = pd.Categorical.from_codes(defaults, dtype=schema.class_dtype)
    return table


def entries_of(fit: Fit, trial: int) -> Iterator[_Row]:
    part = fit.classifiers[trial]
    return _leaves(part, fit, trial) if isinstance(part, FlatTree) else _rules(part, fit.schema)


def _leaves(tree: FlatTree, fit: Fit, trial: int) -> Iterator[_Row]:
    """A leaf's confidence is the probability `predict` gives its class. An empty one borrows its parent's counts."""
    layout, priors = TreeLayout(tree, fit.schema), root_shares(fit.rounded[trial])
    labels, confidences = predict_at_nodes(fit, trial)
    paths: dict[int, dict[tuple[int, int], Test]] = {}
    for index, parent, test in layout.walk():
        node, path = layout.nodes[index], {} if test is None else narrowed(paths[parent], test)
        if node.kind != Kind.LEAF:
            paths[index] = path
            continue
        label, confidence = int(labels[index]), float(confidences[index])
        errors = node.cases - tree.dist[index, label]
        yield (
            layout.numbers[index],
            list(path.values()),
            label,
            node.cases,
            errors,
            confidence,
            divided(confidence, priors[label]),
        )


def _rules(ruleset: FlatRules, schema: Schema) -> Iterator[_Row]:
    for number, (rule, tests) in enumerate(rules_of(ruleset, schema), 1):
        yield number, tests, rule.label, rule.cover, rule.cover - rule.ok, confidence_of(rule), reported_lift(rule)
