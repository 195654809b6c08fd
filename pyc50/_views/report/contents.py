"""What the report shows of the model itself, as plain lists and numbers."""

from typing import Any

import pandas as pd

from pyc50._engine.core.structures import FlatTree, Relation
from pyc50._frame.schema import Schema
from pyc50._model.cuts import cut_text
from pyc50._model.fit import Fit
from pyc50._model.layout import Test, TreeLayout
from pyc50._model.predict import predict_uncovered
from pyc50._model.tally import classes_at_nodes, node_counts
from pyc50._text.last_stage import costs_text, last_stage_facts
from pyc50._version import __version__
from pyc50._views.labelled_rows import LabelledRows
from pyc50._views.measures import importance
from pyc50._views.report.judgement import MOST_CLASSES, judgement_of, new_errors_by_trial
from pyc50._views.report.text import isolated, number
from pyc50._views.table import entries_of, model_table
from pyc50._views.wording import level_texts, name_text, parts_text

_OPERATORS = {Relation.EQUALS: "=", Relation.AT_MOST: "<=", Relation.ABOVE: ">", Relation.AMONG: "in"}
_FIGURES = {"cover": "cover", "errors": "errors", "confidence": "confidence", "lift": "lift"}
_FIGURES |= {"test_cover": "testCover", "test_errors": "testErrors", "vote": "vote", "alone_probability": "alone"}


def contents_of(fit: Fit, labelled: LabelledRows | None) -> dict[str, Any]:
    schema, kept, training = fit.schema, fit.trials.kept, fit.training
    kind = f"{'boosted ' * (kept > 1)}{fit.learner} {'ruleset' if fit.has_rules else 'tree'}"
    table = model_table(fit) if labelled is None else labelled.table()
    size = parts_text(round(len(table) / kept), fit.has_rules)
    who = "C5.0 alone" if fit.last_stage else "it"
    errors = f"; {who} gets {training.overall.errors / max(training.cases, 1):.1%} of them wrong"
    if fit.has_own_weights:
        errors += ", if each counts once whatever its weight"
    costs_are = "the costs are as in the table below" if len(schema.classes) > 2 else None
    predictors = f"{len(schema.predictors):,} predictor{'s' * (len(schema.predictors) > 1)}"
    facts = {
        "Model": f"{kept} trials, with {size} on average" if kept > 1 else size,
        "Training": f"{training.cases or fit.rows:,} rows of {predictors}" + errors * bool(training.cases),
        **({"Costs": costs_are or costs_text(fit, fit.costs, isolated)} if fit.costs and fit.declares_costs else {}),
        **last_stage_facts(fit, isolated, costs_are),
    }
    metric = "usage" if training.cases else "splits"  # R may have saved a model without its report.
    scores, tested = importance(fit, metric, True)["Overall"], set(fit.tested_predictors)
    unused = [isolated(p.name) for place, p in enumerate(schema.predictors) if place not in tested]
    if unused:
        facts["Not used"] = ", ".join(unused[:30]) + f", and {len(unused) - 30:,} more" * (len(unused) > 30)
    return {
        "title": f"{isolated(schema.outcome)}: a {kind}" if schema.outcome else f"A {kind}",
        "call": fit.call,
        "version": __version__,
        "facts": list(facts.items()),
        "classes": list(map(isolated, schema.classes)),
        "predictors": [isolated(name_text(predictor.name, schema)) for predictor in schema.predictors],
        "costs": fit.error_costs and fit.error_costs.of_errors[:MOST_CLASSES, :MOST_CLASSES].tolist(),
        "usage": {"metric": metric, "scores": [[isolated(name), number(x / 100)] for name, x in scores.items() if x]},
        "trials": [_trial(fit, trial, table[table["trial"] == trial], labelled) for trial in range(kept)],
        "errors": _errors_by_trial(fit, labelled) if kept > 1 else None,
        "evaluation": labelled and judgement_of(labelled),
    }


def _trial(fit: Fit, trial: int, table: pd.DataFrame, labelled: LabelledRows | None) -> dict[str, Any]:
    """`rows` are its leaves or rules. A tree also has its `nodes`, depth first."""
    schema, tree = fit.schema, fit.as_shown(trial)
    rows = [
        {"number": place, "conditions": [_condition(test, schema) for test in tests], "label": label}
        | {_FIGURES[str(name)]: number(x) for name, x in figures.items()}
        for (place, tests, label, *_), figures in zip(
            entries_of(fit, trial), table.filter(list(_FIGURES)).to_dict("records"), strict=True
        )
    ]
    if not isinstance(tree, FlatTree):
        uncovered = labelled and number(labelled.uncovered(trial))
        return {"rows": rows, "otherwise": predict_uncovered(fit, trial), "uncovered": uncovered}
    layout, labels, nodes = TreeLayout(tree, schema), classes_at_nodes(fit, trial), []
    depths, bands = {-1: -1}, fit.rounded[trial].nodes[["low", "high"]].tolist()
    totals, by_class = node_counts(fit, trial)
    for index, parent, test in layout.walk():
        depths[index] = depths[parent] + 1
        counts = [[place, number(count)] for place, count in enumerate(by_class[index].tolist()) if count > 0]
        condition = test and _condition(test, schema, *bands[parent])
        cover = number(totals[index])
        nodes.append(
            {
                "depth": depths[index],
                "condition": condition,
                "label": int(labels[index]),
                "cover": cover,
                "counts": counts,
            }
        )
    return {"rows": rows, "nodes": nodes}


def _condition(test: Test, schema: Schema, low: float = 0, high: float = 0) -> list[Any]:
    """The predictor, the operator, and the cut or the levels; and for a soft threshold, its band."""
    predictor = schema.predictors[test.predictor]
    values = list(map(isolated, level_texts(test, schema))) if test.values else [cut_text(predictor, test.cut)]
    condition = [isolated(name_text(predictor.name, schema)), _OPERATORS[test.relation], values]
    if low < high and not test.values:
        ends = cut_text(predictor, low), cut_text(predictor, high)
        is_lower = test.relation == Relation.AT_MOST
        condition.append(
            ("wholly to {0}, partly to {1}" if is_lower else "partly from {0}, wholly from {1}").format(*ends)
        )
    return condition


def _errors_by_trial(fit: Fit, labelled: LabelledRows | None) -> list[dict[str, Any]]:
    training = fit.training
    lines = {
        "Training rows, each trial alone": [
            score.errors / training.cases for score in training.trials if training.cases
        ],
        "Training rows, the vote so far": [errors / training.cases for errors in training.stages],
        "New rows, the vote so far": new_errors_by_trial(labelled) if labelled else [],
    }
    return [{"name": name, "values": list(map(number, values))} for name, values in lines.items() if values]
