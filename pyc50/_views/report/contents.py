"""What the report shows, as plain lists and numbers."""

import math
from typing import Any

import numpy as np
import pandas as pd

from pyc50._columns.labels import text_of
from pyc50._metrics.curves import CURVES, Curve
from pyc50._metrics.outcomes import METRICS
from pyc50._model.fit import Fit
from pyc50._text.last_stage import last_stage_facts
from pyc50._version import __version__
from pyc50._views.labelled_rows import LabelledRows
from pyc50._views.measures import importance
from pyc50._views.party import party_of
from pyc50._views.table import model_table

_MOST_POINTS = 400  # Of a curve.
_MOST_CONFUSED = 30  # With more classes, only the commonest are in the confusion matrix.


def contents_of(fit: Fit, labelled: LabelledRows | None) -> dict[str, Any]:
    schema, kept, training = fit.schema, fit.trials.kept, fit.training
    kind = f"{'boosted ' * (kept > 1)}{fit.learner} {'ruleset' if fit.has_rules else 'tree'}"
    table = model_table(fit) if labelled is None else labelled.table()
    size = sum(part.size for part in fit.classifiers) / kept
    facts = {
        "Training rows": f"{training.cases or fit.rows:,}",
        "Predictors": f"{len(schema.predictors):,}",
        "Trials": f"{kept}" * (kept > 1),
        ("Rules" if fit.has_rules else "Leaves") + " a trial" * (kept > 1): f"{size:,.0f}",
        "Training error": f"{training.overall.errors / training.cases:.1%}" if training.cases else "",
    }
    facts |= last_stage_facts(fit)
    metric = "usage" if training.cases else "splits"  # R may have saved a model without its report.
    scores = importance(fit, metric, True)["Overall"]
    return {
        "title": f"{schema.outcome}: a {kind}" if schema.outcome else f"A {kind}",
        "call": fit.call,
        "version": __version__,
        "facts": [[name, value] for name, value in facts.items() if value],
        "classes": list(map(text_of, schema.classes)),
        "importance": {"metric": metric, "scores": [[name, round(score, 2)] for name, score in scores.items()]},
        "trials": [_trial(fit, trial, table[table["trial"] == trial]) for trial in range(kept)],
        "evaluation": labelled and _evaluation(labelled),
    }


def _trial(fit: Fit, trial: int, table: pd.DataFrame) -> dict[str, Any]:
    """`rows` are its leaves or rules. A tree also has its `nodes`, depth first."""
    names = {"cover": "cover", "errors": "errors", "confidence": "confidence", "lift": "lift"}
    names |= {"test_cover": "testCover", "test_errors": "testErrors", "test_confidence": "testConfidence"}
    rows = pd.DataFrame(
        {"number": table.iloc[:, 1], "conditions": table["conditions"], "label": table["class"].cat.codes}
    )
    figures = [
        {names[str(name)]: _number(x) for name, x in row.items()}
        for row in table.filter(list(names)).to_dict("records")
    ]
    listed = [row | more for row, more in zip(rows.to_dict("records"), figures, strict=True)]
    if fit.has_rules:
        return {"rows": listed, "otherwise": fit.classifiers[trial].default}
    places = {label: place for place, label in enumerate(fit.schema.classes)}
    nodes = [
        {
            "depth": depth,
            "condition": node.condition,
            "label": places[node.prediction],
            "cover": _number(node.n),
            "counts": [[place, _number(count)] for place, count in enumerate(node.counts.values()) if count > 0],
        }
        for node, depth in party_of(fit, trial).walk()
    ]
    return {"rows": listed, "nodes": nodes}


def _evaluation(labelled: LabelledRows) -> dict[str, Any]:
    outcomes = labelled.outcomes
    counts, figures = outcomes.counts, outcomes.figures
    shown = np.sort(np.argsort(-counts.sum(axis=0), kind="stable")[:_MOST_CONFUSED])
    notes = {"accuracy": "95% interval {:.3f} to {:.3f}".format(*outcomes.accuracy_interval())}
    notes["accuracy"] += f"; always {text_of(outcomes.commonest)} would give {outcomes.baseline:.3f}"
    notes["cost"] = "the error rate" if outcomes.costs is None else "a row, by the model's costs"
    return {
        "rows": labelled.heading(),
        "figures": [
            [METRICS[name], f"{x:.3f}", notes.get(name, "")] for name, x in figures.items() if not math.isnan(x)
        ],
        "confusion": {"labels": shown.tolist(), "counts": counts[np.ix_(shown, shown)].round(4).tolist()},
        "charts": [
            {"kind": kind, "titles": titles, "curves": [_curve(label, curve) for label, curve in curves.items()]}
            for kind, titles in CURVES.items()
            if (curves := outcomes.curves(kind))
        ],
    }


def _curve(label: int, curve: Curve) -> dict[str, Any]:
    """Points too close to tell apart are left out."""
    travelled = np.append(0, np.hypot(np.diff(curve.x), np.diff(curve.y)).cumsum())
    kept = np.unique(np.searchsorted(travelled, np.linspace(0, travelled[-1], _MOST_POINTS)))
    points = np.column_stack([curve.x, curve.y])[kept if len(travelled) > _MOST_POINTS else slice(None)]
    return {"label": label, "note": curve.note, "baseline": curve.baseline, "points": points.round(4).tolist()}


def _number(x: float) -> float | None:
    return round(x, 4) + 0.0 if math.isfinite(x) else None
