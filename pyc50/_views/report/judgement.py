"""What the report shows of the model on new rows. It holds figures about them, and none of them."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyc50._fitted.contributions import contributions_of
from pyc50._metrics.curves import CURVES, Curve
from pyc50._metrics.performance import METRICS
from pyc50._metrics.thresholds import threshold_table
from pyc50._views.labelled_rows import LabelledRows
from pyc50._views.report.text import isolated, number

_MOST_POINTS = 400  # Of a curve.
MOST_CLASSES = 30  # In a matrix.
_MOST_ROWS = 5000  # That are shuffled, or whose contributions are found.
_IN_FULL = {"average_precision": "Average precision", "balanced_accuracy": "Balanced accuracy"}
_MEANINGS = {
    "accuracy": "The share of the rows that get their own class. Higher is better.",
    "kappa": "How far the accuracy is from chance, 0, towards perfection, 1. Higher is better.",
    "balanced_accuracy": "The mean over the classes of the share that get their own class. Higher is better.",
    "f1": "The harmonic mean of precision and recall, for the positive class or over the classes. Higher is better.",
    "mcc": "The correlation of the predicted and the true classes. Higher is better; 0 is chance.",
    "cost": "The mean cost of a prediction, by the table of costs. Lower is better.",
    "auc": "The chance that a row of a class is ranked above one that is not. Higher is better; 0.5 is chance.",
    "average_precision": "How pure the top of the ranking is. Higher is better; chance gives the class's share.",
    "brier": "The mean squared error of the probabilities. Lower is better.",
    "log_loss": "It punishes being sure and wrong. Lower is better.",
}


def judgement_of(labelled: LabelledRows) -> dict[str, Any]:
    performance = labelled.performance
    some = labelled.sample(_MOST_ROWS)
    counts = performance.counts.matrix
    shuffled = some.importance(5, 0)
    shown = np.sort(np.argsort(-counts.sum(axis=0), kind="stable")[:MOST_CLASSES])
    by_class = performance.by_class()
    places = performance.classes.categories.get_indexer(by_class.index).tolist()
    return {
        "rows": labelled.heading() + (f" of {isolated(labelled.source)}" if labelled.source else ""),
        "verdict": _verdict(labelled),
        "figures": _figures(labelled),
        "byClass": [
            [place, number(row[3]), number(counts[place].sum()), number(counts[place, place]), *map(number, row[:3])]
            for place, row in zip(places, by_class.to_numpy().tolist(), strict=True)
        ],
        "confusion": {
            "labels": shown.tolist(),
            "counts": [list(map(number, row)) for row in counts[np.ix_(shown, shown)].tolist()],
        },
        "charts": [
            {"kind": kind, "titles": titles, "curves": [_curve(label, curve) for label, curve in curves.items()]}
            for kind, titles in CURVES.items()
            if (curves := performance.curves(kind))
        ],
        "groups": _groups(labelled),
        "positive": performance.positive,
        "thresholds": _thresholds(labelled),
        "sampled": len(some.index) if some is not labelled else None,
        "importance": {
            "metric": shuffled.attrs["metric"],
            "scores": [[isolated(name), number(x), number(sd)] for name, x, sd in shuffled.itertuples() if x or sd],
        },
        "contributions": _contributions(some) if labelled.fit.has_probabilities else None,
    }


def _verdict(labelled: LabelledRows) -> str:
    performance = labelled.performance
    text = f"It is right for {performance.figures['accuracy']:.1%} of these rows. "
    text += f"Always choosing {isolated(performance.commonest)} would be right for {performance.counts.baseline:.1%}."
    if (label := performance.positive) is not None and (real := performance.counts.matrix[:, label].sum()):
        name = isolated(performance.classes.categories[label])
        found = performance.counts.matrix[label, label]
        wrong = performance.counts.matrix[label].sum() - found
        total = performance.counts.matrix.sum()
        if performance.counts.matrix.dtype.kind == "i":
            text += f" Of the {real:,} that are {name}, it finds {found:,} and misses {real - found:,}."
            return f"{text} It wrongly says {name} for {wrong:,} others."
        text += f" By weight, {real / total:.1%} are {name}. Of those, it finds {found / real:.1%}"
        text += f" and misses {1 - found / real:.1%}. It wrongly says {name} for {wrong / total:.1%} of all."
    return text


def _figures(labelled: LabelledRows) -> list[list[str]]:
    performance = labelled.performance
    known = {
        name: x
        for name, x in performance.figures.items()
        if not math.isnan(x) and (name != "cost" or performance.costs is not None)
    }
    accuracy, *others = ([_IN_FULL.get(name, METRICS[name]), f"{x:.3f}", _MEANINGS[name]] for name, x in known.items())
    accuracy[2] += " Its 95% interval is {:.3f} to {:.3f}.".format(*performance.accuracy_interval())
    baseline = [
        "Baseline",
        f"{performance.counts.baseline:.3f}",
        "The accuracy of always choosing the commonest class. The model's should be higher, unless costs matter more.",
    ]
    return [accuracy, baseline, *others]


def _groups(labelled: LabelledRows) -> dict[str, Any] | None:
    table = labelled.performance.by_group(labelled.by)
    if table is None:
        return None
    titles = {"rows": "Rows", "accuracy": "Accuracy", "baseline": "Baseline", "cost": "Cost", "auc": "AUC"}
    titles |= {"flagged": "Flagged", "precision": "Precision", "recall": "Recall"}
    shown = table.filter(list(titles)).dropna(axis=1, how="all")
    return {
        "titles": [isolated(table.index.name or "Group"), *(titles[name] for name in shown.columns)],
        "rows": [
            ["(none)" if pd.isna(name) else isolated(name), *map(number, figures)]
            for name, *figures in shown.itertuples()
        ],
    }


def _thresholds(labelled: LabelledRows) -> list[dict[str, Any]]:
    """Some round ones, the model's own, and that of least cost."""
    performance = labelled.performance
    decision = labelled.fit.decision
    if performance.probabilities is None or performance.positive is None:
        return []
    every = threshold_table(performance)
    notes = dict.fromkeys([0.9, 0.7, 0.5, 0.4, 0.3, 0.2, 0.1, 0.05], "") | {
        every.nsmallest(1, "cost")["threshold"].item(): "least cost here"
    }
    if decision and (own := decision.threshold_for(performance.positive, labelled.fit.trained_classes)) is not None:
        notes[own] = ", ".join(filter(None, ["in force", notes.get(own)]))
    table = threshold_table(performance, sorted(notes, reverse=True))
    return [
        {str(k): number(x) for k, x in row.items()} | {"note": notes[row["threshold"]]}
        for row in table.to_dict("records")
    ]


def _contributions(labelled: LabelledRows) -> dict[str, Any]:
    """For the positive class, or else the rarest."""
    fit = labelled.fit
    label = labelled.performance.positive
    if label is None:
        label = int(np.argmin(np.where(fit.trained_classes, fit.class_sizes, np.inf)))
    sizes = np.average(abs(contributions_of(labelled.predictions(), label).values), 0, labelled.performance.weights)
    order = np.argsort(-sizes, kind="stable")
    return {
        "label": label,
        "scores": [[isolated(fit.schema.players[p]), number(sizes[p])] for p in order if sizes[p] > 1e-9],
    }


def new_errors_by_trial(labelled: LabelledRows) -> list[float]:
    """Of C5.0's own vote, as the training rows' are."""
    own = replace(labelled.predictions(), fit=replace(labelled.fit, calibration=None, decision=None))
    return [
        float(np.average(labels != labelled.rows.labels, weights=labelled.performance.weights))
        for labels, _ in own.stages()
    ]


def _curve(label: int, curve: Curve) -> dict[str, Any]:
    """Points too close to tell apart are left out."""
    travelled = np.append(0, np.hypot(np.diff(curve.x), np.diff(curve.y)).cumsum())
    kept = np.unique(np.searchsorted(travelled, np.linspace(0, travelled[-1], _MOST_POINTS)))
    points = np.column_stack([curve.x, curve.y])[kept if len(travelled) > _MOST_POINTS else slice(None)]
    return {"label": label, "note": curve.note, "baseline": curve.baseline, "points": points.round(4).tolist()}
