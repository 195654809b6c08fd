"""Making a ruleset of given rules, with its figures counted on some rows; and choosing the rules that matter most."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pyc50._engine.core.ruleset import ruleset_from_flat
from pyc50._engine.core.structures import CONDITION, RULE, Cells, Doubles, FlatRules, Relation, Sample, tests_of
from pyc50._engine.core.thread_pool import ThreadPool
from pyc50._engine.fit import Trials
from pyc50._engine.predict.evaluate import evaluate
from pyc50._engine.weighting import Weighting
from pyc50._fitted.control import C5_0Control
from pyc50._fitted.fit import Fit, warn_of_lost_stage
from pyc50._fitted.layout import Test
from pyc50._fitted.predict import labelled_sample, predict_rows
from pyc50._fitted.scoring import vote_of
from pyc50._fitted.tally import tallied
from pyc50._frame.schema import Schema
from pyc50._frame.weights import relative_weights, with_class_weights
from pyc50._support.types import Positions

Statement = tuple[int, Sequence[Test]]  # A rule's class and conditions.


def recounted(
    fit: Fit, rules: Sequence[Statement], data: Any, y: Any, weights: Any
) -> tuple[Fit, Sample, Doubles | None]:
    """A draft of these rules, whose figures and votes are counted on some rows; and those rows, with their weights."""
    flat = _with_fitted_cuts(flat_rules(rules, fit.schema), fit)
    draft = replace(fit, kind="rules", trials=Trials((flat,), 1), r_report=None)
    rows, own_weights = labelled_sample(draft, data, y, weights)
    classes = len(fit.schema.classes)
    relative = relative_weights(with_class_weights(own_weights, fit.class_weights, rows.labels), rows.labels)
    sizes = np.bincount(rows.labels, relative, classes)
    counts = draft.rulesets.class_counts(rows, relative, ruleset_from_flat(flat, classes))

    counted = flat.rules.copy()
    counted["cover"] = counts.sum(axis=1).astype(np.float32)
    counted["ok"] = counts[np.arange(len(counts)), counted["label"]].astype(np.float32)
    counted["vote"] = list(map(vote_of, counted["cover"], counted["ok"]))
    counted["prior"] = sizes[counted["label"]] / sizes.sum()
    return replace(draft, trials=Trials((replace(flat, rules=counted),), 1)), rows, own_weights


def counted_ruleset(
    fit: Fit, call: str, rules: Sequence[Statement], data: Any, y: Any, weights: Any, default: int | None = None
) -> Fit:
    """It has the schema, class weights and costs of the model that it comes from, and counts as C5.0 would by those."""
    draft, rows, own_weights = recounted(fit, rules, data, y, weights)
    given = with_class_weights(own_weights, fit.class_weights, rows.labels)
    classes = len(fit.schema.classes)
    if default is None:
        default = _default_class(draft, rows, given)
    flat = replace(draft.rulesets.fitted[0], default=default)
    made = Fit(
        kind="rules",
        learner="C5.0",
        call=call,
        schema=fit.schema,
        control=C5_0Control(label=fit.c50_control.label, seed=0),
        costs=fit.costs,
        rows=len(rows.labels),
        trials=Trials((flat,), 1),
        training=evaluate([flat], rows, classes, fit.cost_table, 0, ThreadPool(1)),
        weighted=given is not None,
        class_weights=fit.class_weights,
    )
    return tallied(made, rows, own_weights)


def with_last_stage_of(old: Fit, new: Fit, data: Any) -> Fit:
    """The calibration and the decision stay if the new rules give these rows just the old probabilities."""
    if old.last_stage and old.is_single(new.kind):
        before, after = (predict_rows(each, data, unseen="missing").own_probabilities() for each in (old, new))
        if np.array_equal(before, after):
            return new.annotated(calibration=old.calibration, decision=old.decision)
    warn_of_lost_stage(old)
    return new


def flat_rules(rules: Sequence[Statement], schema: Schema) -> FlatRules:
    records = list[tuple[Any, ...]]()
    conditions = list[tuple[Any, ...]]()
    members = list[bool]()
    for label, tests in rules:
        records.append((label, 0, len(conditions), len(tests), 0, 0, 0))
        for test in tests:
            value = 0
            if test.relation == Relation.EQUALS:
                value = test.values[0]
            elif test.relation == Relation.MISSING:
                value = schema.arity[test.predictor]
            elif test.relation == Relation.AMONG:
                value = len(members)
                members += np.isin(np.arange(schema.arity[test.predictor] + 1), test.values).tolist()
            conditions.append((test.relation, test.predictor, value, test.cut))
    return FlatRules(np.array(records, RULE), np.array(conditions, CONDITION), np.array(members, bool), 0)


def _with_fitted_cuts(ruleset: FlatRules, fit: Fit) -> FlatRules:
    """A cut is shown as `predict` rounds it, but as in R its rows are counted before that."""
    fitted, rounded = (
        tests_of(each[0])[["predictor", "cut"]].tolist() for each in (fit.classifiers, fit.scorer.rounded)
    )
    own = dict(zip(rounded, fitted, strict=True))
    conditions = ruleset.conditions.copy()
    conditions["cut"] = [own.get(test, test)[1] for test in conditions[["predictor", "cut"]].tolist()]
    return replace(ruleset, conditions=conditions)


def _covered(fit: Fit, rows: Sample) -> list[Positions]:
    batch = fit.scorer.batch(rows.cells)
    flat = fit.rulesets.fitted[0]
    ruleset = ruleset_from_flat(flat, len(fit.schema.classes))
    return [np.flatnonzero(batch.covered(ruleset, rule)) for rule in range(flat.size)]


def _default_class(fit: Fit, rows: Sample, given: Cells | None) -> int:
    """C5.0's choice: a class's share of the rows that no rule covers, plus its share of all."""
    weighting = Weighting.of(rows.labels, given, fit.cost_table)
    classes = len(fit.schema.classes)
    weights = weighting.initial().astype(np.float64)
    of_uncovered = weights.copy()
    for covered in _covered(fit, rows):
        of_uncovered[covered] = 0
    scores = (np.bincount(rows.labels, of_uncovered, classes) + 1) / (of_uncovered.sum() + 2.001)
    scores += np.bincount(rows.labels, weights, classes) / len(weights)
    if fit.cost_table is None or weighting.multipliers is not None:  # Two classes' costs are in their weights.
        return int(scores.argmax())
    return int((fit.cost_table @ scores).argmin())


def most_useful(fit: Fit, rows: Sample, losses: Doubles, size: int) -> tuple[list[int], int]:
    """Add in turn the rule that lowers the loss most, on top of the default class; at a tie, the one of more cover.

    `losses` has what each row loses by each class. The few best classes are tried as the default, and the best of
    those is returned beside its rules.
    """
    from scipy.sparse import csc_array

    covered = _covered(fit, rows)
    covers = np.array(list(map(len, covered)))
    rules = fit.rulesets.rounded[0].rules
    labels = rules["label"].astype(np.intp)
    strengths = rules["vote"].astype(np.float64)
    marks = np.ones(covers.sum(), bool), np.concatenate(covered), np.append(0, covers.cumsum())
    rules_by_row = csc_array(marks, (len(losses), len(rules))).tocsr()

    def savings(some: Positions, votes: Doubles) -> Doubles:
        """What each rule would save on some rows, if it were added to these votes of theirs."""
        own = losses.take(some, axis=0)
        leaders = np.arange(len(some)), votes.argmax(axis=1)
        behind = (votes[leaders][:, None] - votes).ravel()
        saved = (own[leaders][:, None] - own).ravel()
        met = rules_by_row[some]
        rule = met.indices
        cell = np.arange(0, votes.size, votes.shape[1]).repeat(np.diff(met.indptr)) + labels[rule]
        return np.asarray(np.bincount(rule, saved[cell] * (strengths[rule] > behind[cell]), len(rules)), np.float64)

    results = []
    every_row = np.arange(len(losses))
    for default in np.argsort(losses.sum(axis=0).round(6), kind="stable")[:3]:
        votes = np.zeros(losses.shape)
        votes[:, default] = 0.5  # It wins ties.
        merits = savings(every_row, votes)
        chosen = list[int]()
        for _ in range(min(size, len(rules))):
            chosen.append(rule := int(np.lexsort((-covers, -merits.round(6)))[0]))
            own = covered[rule]
            merits -= savings(own, votes.take(own, axis=0))
            votes[own, labels[rule]] += strengths[rule]
            merits += savings(own, votes.take(own, axis=0))
            merits[rule] = -np.inf
        lost = losses[every_row, votes.argmax(axis=1)].sum()
        results.append((round(float(lost), 6), (sorted(chosen), int(default))))
    return min(results, key=lambda result: result[0])[1]
