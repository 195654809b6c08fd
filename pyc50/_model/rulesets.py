"""Making a ruleset of given rules, with its figures counted on some rows; and choosing the rules that matter most."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pyc50._control import C5_0Control
from pyc50._engine.core.structures import CONDITION, RULE, FlatRules, Ints, Relation, Sample
from pyc50._engine.core.thread_pool import ThreadPool
from pyc50._engine.fit import Trials
from pyc50._engine.predict.evaluate import evaluate
from pyc50._frame.schema import Schema
from pyc50._model.fit import Fit
from pyc50._model.layout import Test
from pyc50._model.predict import labelled_sample, new_batch
from pyc50._model.scoring import vote_of
from pyc50._types import Positions

Statement = tuple[int, Sequence[Test]]  # A rule's class and conditions.


def counted_ruleset(
    fit: Fit, call: str, rules: Sequence[Statement], data: Any, y: Any, default: int | None = None
) -> Fit:
    """It has only the schema of the model that it comes from."""
    control = C5_0Control(label=fit.c50_control.label, seed=0)
    draft = Fit("C5.0", call, fit.schema, control, 0, Trials((_flat(rules, fit.schema),), 1), fit.training)
    rows, classes = labelled_sample(draft, data, y), len(fit.schema.classes)
    flat, sizes = _flat(rules, fit.schema), np.bincount(rows.labels, minlength=classes)
    uncovered = np.ones(len(rows.labels), bool)
    for rule, covered in zip(flat.rules, _covered(draft, rows), strict=True):
        cover, ok = len(covered), int((rows.labels[covered] == rule["label"]).sum())
        rule["cover"], rule["ok"], rule["vote"] = cover, ok, vote_of(cover, ok)
        rule["prior"], uncovered[covered] = sizes[rule["label"]] / sizes.sum(), False
    flat = replace(flat, default=_default_class(rows.labels[uncovered], sizes) if default is None else default)
    training = evaluate([flat], rows, classes, None, 0, ThreadPool(1))
    return replace(draft, rows=len(rows.labels), trials=Trials((flat,), 1), training=training)


def _flat(rules: Sequence[Statement], schema: Schema) -> FlatRules:
    records, conditions, members = list[tuple[Any, ...]](), list[tuple[Any, ...]](), list[bool]()
    for label, tests in rules:
        records.append((label, 0, len(conditions), len(tests), 0, 0, 0))
        for test in tests:
            value = len(members) if test.relation == Relation.AMONG else test.values[0] if test.values else 0
            conditions.append((test.relation, test.predictor, value, test.cut))
            if test.relation == Relation.AMONG:
                members += np.isin(np.arange(schema.arity[test.predictor] + 1), test.values).tolist()
    return FlatRules(np.array(records, RULE), np.array(conditions, CONDITION), np.array(members, bool), 0)


def _covered(fit: Fit, rows: Sample) -> list[Positions]:
    batch, ruleset = new_batch(fit, rows.cells, ThreadPool(1)), fit.for_prediction[0]
    return [np.flatnonzero(batch.covered(ruleset, rule)) for rule in range(fit.classifiers[0].size)]


def _default_class(uncovered: Ints, sizes: Any) -> int:
    """C5.0's choice: a class's share of the rows that no rule covers, plus its share of all."""
    return int(
        np.argmax((np.bincount(uncovered, minlength=len(sizes)) + 1) / (len(uncovered) + 2) + sizes / sizes.sum())
    )


def most_useful(fit: Fit, rows: Sample, size: int) -> tuple[list[int], int]:
    """Add in turn the rule that puts most rows right, on top of the default class; at a tie, the one of more cover.

    Each of the commonest classes is tried as the default, and the best is returned beside its rules.
    """
    covered, rules = _covered(fit, rows), fit.rounded[0].rules
    results = []
    for default in np.argsort(-np.bincount(rows.labels), kind="stable")[:3]:
        votes = np.zeros((len(rows.labels), len(fit.schema.classes)))
        votes[:, default] = 0.5  # It wins ties.
        predicted, best, chosen = np.full(len(votes), default), votes[:, default].copy(), list[int]()
        for _ in range(min(size, len(rules))):
            merits = {}
            for rule in sorted(set(range(len(rules))).difference(chosen)):
                own, label = covered[rule], rules["label"][rule]
                won = own[votes[own, label] + rules["vote"][rule] > best[own]]
                gain = (rows.labels[won] == label).sum() - (rows.labels[won] == predicted[won]).sum()
                merits[rule] = gain, len(own)
            chosen.append(rule := max(merits, key=merits.__getitem__))
            own = covered[rule]
            votes[own, rules["label"][rule]] += rules["vote"][rule]
            predicted[own], best[own] = votes[own].argmax(axis=1), votes[own].max(axis=1)
        results.append((np.count_nonzero(predicted == rows.labels), (sorted(chosen), int(default))))
    return max(results, key=lambda result: result[0])[1]
