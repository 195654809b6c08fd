"""What the report shows of the model itself, as plain lists and numbers."""

from typing import Any

import pandas as pd

from pyc50._fitted.fit import Fit
from pyc50._support.version import __version__
from pyc50._text.last_stage import costs_text, last_stage_facts
from pyc50._views.kinds import view_of
from pyc50._views.kinds.view import View
from pyc50._views.labelled_rows import LabelledRows
from pyc50._views.measures import importance
from pyc50._views.report.judgement import MOST_CLASSES, judgement_of, new_errors_by_trial
from pyc50._views.report.text import condition_of, isolated, number
from pyc50._views.wording import counted, name_text

_FIGURES = {"cover": "cover", "errors": "errors", "confidence": "confidence", "lift": "lift"}
_FIGURES |= {
    "test_cover": "testCover",
    "test_errors": "testErrors",
    "vote": "vote",
    "points": "points",
    "alone_probability": "alone",
}


def contents_of(fit: Fit, labelled: LabelledRows | None) -> dict[str, Any]:
    schema = fit.schema
    kept = fit.trials.kept
    training = fit.training
    view = view_of(fit)
    table = view.table() if labelled is None else labelled.table()
    size = view.size_text(round(view.entries_in(table) / kept))
    facts = {"Model": f"{kept} trials, with {size} on average" if kept > 1 else size, "Training": _training(view)}
    costs_are = "the costs are as in the table below" if len(schema.classes) > 2 else None
    if labelled is not None and labelled.has_own_costs:
        costs_are = None
    if fit.costs and fit.declares_costs:
        facts["Costs"] = costs_are or costs_text(fit, fit.costs, isolated)
    facts |= last_stage_facts(fit, isolated, costs_are)
    metric = "usage" if training.cases else "splits"  # R may have saved a model without its report.
    scores = importance(fit, metric, True)["Overall"]
    tested = set(fit.tested_predictors)
    unused = [isolated(p.name) for place, p in enumerate(schema.predictors) if place not in tested]
    if unused:
        facts["Not used"] = ", ".join(unused[:30])
    if len(unused) > 30:
        facts["Not used"] += f", and {len(unused) - 30:,} more"
    costs = fit.error_costs.of_errors if fit.error_costs else None
    if labelled is not None:
        costs = labelled.performance.costs
    return {
        "title": f"{isolated(schema.outcome)}: a {view.title}" if schema.outcome else f"A {view.title}",
        "kind": fit.kind,
        "call": fit.call,
        "version": __version__,
        "facts": list(facts.items()),
        "classes": list(map(isolated, schema.classes)),
        "predictors": [isolated(name_text(predictor.name, schema)) for predictor in schema.predictors],
        "costs": None if costs is None else costs[:MOST_CLASSES, :MOST_CLASSES].tolist(),
        "usage": {"metric": metric, "scores": [[isolated(name), number(x / 100)] for name, x in scores.items() if x]},
        "trials": [_trial(view, trial, table[table["trial"] == trial], labelled) for trial in range(kept)],
        "errors": _errors_by_trial(fit, labelled) if kept > 1 else None,
        "evaluation": labelled and judgement_of(labelled),
    }


def _training(view: View) -> str:
    fit = view.fit
    training = fit.training
    text = f"{training.cases or fit.rows:,} rows of {counted(len(fit.schema.predictors), 'predictor')}"
    if not training.cases:
        return text
    who = f"{view.scorer_name} alone" if fit.last_stage else "it"
    text += f"; {who} gets {training.overall.errors / training.cases:.1%} of them wrong"
    if fit.has_own_weights:
        text += ", if each counts once whatever its weight"
    return text


def _trial(view: View, trial: int, table: pd.DataFrame, labelled: LabelledRows | None) -> dict[str, Any]:
    """`rows` are its leaves or rules."""
    rows = []
    for entry, figures in zip(view.entries(trial), table.filter(list(_FIGURES)).to_dict("records"), strict=True):
        conditions = [condition_of(test, view.fit.schema) for test in entry.tests]
        row = {"number": entry.number, "conditions": conditions, "label": entry.label}
        rows.append(row | {_FIGURES[str(name)]: number(x) for name, x in figures.items()})
    if labelled is None:
        return {"rows": rows} | view.page_contents(trial, None, None)
    return {"rows": rows} | view.page_contents(trial, labelled.rows, labelled.performance.weights)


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
