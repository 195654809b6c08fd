"""Bar and line charts: a ruleset, importance, error against trials, a tuning profile and a ROC curve."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from pyc50._columns.labels import text_of
from pyc50._engine.core.structures import Doubles
from pyc50._fitted.fit import Fit
from pyc50._support.checks import optional, whole
from pyc50._views.measures import importance
from pyc50._views.plots.style import COLOURS, GUIDE, LITERAL, axes_for, class_style, ink_on, line_style, wrapped
from pyc50._views.wording import count_text, counted

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_RULES = 100


def plot_rules(every: pd.DataFrame, otherwise: str, ax: "Axes | None", caption: str) -> "Figure":
    """A row for each rule: its cover as a bar, and its confidence as a dot on a second scale."""
    rules = every.loc[every["cover"].astype(float).nlargest(_MOST_RULES).index].sort_index()
    labels = [
        wrapped(f"{number}. {text_of(label)} if {conditions}", 62, 4)
        for number, label, conditions in zip(rules["rule"], rules["class"], rules["conditions"], strict=True)
    ]
    heights = np.array([label.count("\n") + 1.8 for label in labels])
    places = heights.cumsum() - heights / 2
    figure, axes = axes_for(ax, 10, 1.6 + 0.15 * heights.sum())
    for place, cover, code in zip(places, rules["cover"], rules["class"].cat.codes, strict=True):
        axes.barh(place, cover, 1.2, **class_style(code))
    axes.set_yticks(places, labels, fontsize="small", **LITERAL)
    axes.set(xlabel="Cover: training cases (bars, coloured by class)", ylim=(max(heights.sum(), 1), 0))

    dots = axes.twiny()
    dots.plot(rules["confidence"], places, "o", color=ink_on(figure), markeredgecolor=figure.get_facecolor())
    dots.set(xlabel="Confidence (dots)", xlim=(0, 1.02))
    if "alone_probability" in rules:
        dots.plot(rules["alone_probability"], places, "x", color=ink_on(figure))
        dots.set(xlabel="Confidence (dots), and the probability where only this rule holds (crosses)")
    dots.spines["right"].set_visible(False)
    title = counted(len(rules), "rule")
    if len(rules) < len(every):
        title = f"The {len(rules)} of {len(every)} rules with most cover"
    if caption:
        title = f"{caption}: {title}"
    dots.set_title(wrapped(f"{title}; otherwise {otherwise}", 90, 1), fontsize="medium", **LITERAL)
    return figure


def plot_points(table: pd.DataFrame, scored: str | None, ax: "Axes | None") -> "Figure":
    """A bar for each rule of a scorecard. `scored` is the class that has all the points, if one has."""
    bases = table[table["rule"] == 0]
    rules = table[table["rule"] > 0]
    labels = []
    for number, label, conditions in zip(rules["rule"], rules["class"], rules["conditions"], strict=True):
        whose = "" if scored is not None else f"{text_of(label)} if "
        labels.append(wrapped(f"{number}. {whose}{conditions}", 62, 4))
    heights = np.array([label.count("\n") + 1.8 for label in labels])
    places = heights.cumsum() - heights / 2
    figure, axes = axes_for(ax, 9, 1.4 + 0.15 * heights.sum())
    for place, points, code in zip(places, rules["points"], rules["class"].cat.codes, strict=True):
        style = class_style(code if scored is None else int(points > 0))
        axes.bar_label(axes.barh(place, points, 1.2, **style), [f"{points:+d}"], padding=3, fontsize="small")
    axes.axvline(0, color="grey", linewidth=0.6)
    axes.set_yticks(places, labels, fontsize="small", **LITERAL)
    axes.use_sticky_edges = False
    axes.set(ylim=(max(heights.sum(), 1), 0), xmargin=0.1)
    whose = "the rule's class" if scored is None else scored
    axes.set_xlabel(wrapped(f"Points for {whose} (20 double the odds)", 70, 1), **LITERAL)
    listed = ", ".join(f"{text_of(label)} {points:+d}" for label, points in bases[["class", "points"]].to_numpy())
    axes.set_title(wrapped(f"Base points: {listed}", 60, 3), fontsize="medium", **LITERAL)
    return figure


def plot_importances(fit: Fit, metric: str, ax: "Axes | None", top: int) -> "Figure":
    if metric == "usage":
        meaning = "Training cases that consult the predictor (%)"
    else:
        meaning = "Share of all tests (%)"
    return plot_scores(importance(fit, metric, True)["Overall"].head(whole("top", top, 1)), meaning, ax)


def plot_shuffled(table: pd.DataFrame, ax: "Axes | None", top: int) -> "Figure":
    rows = table.head(whole("top", top, 1))
    figure, axes = axes_for(ax, 7, 0.9 + 0.3 * len(rows))
    axes.barh(range(len(rows)), rows["importance"], xerr=rows["sd"], color=COLOURS[0], ecolor=ink_on(figure))
    axes.set_yticks(range(len(rows)), [wrapped(name, 40, 1) for name in rows.index], **LITERAL)
    change = "Fall in AUC" if table.attrs["metric"] == "auc" else "Rise in cost"
    axes.set(xlabel=f"{change} when the column is shuffled, with its sd", ylim=(len(rows) - 0.4, -0.6))
    return figure


def plot_scores(scores: "pd.Series[float]", meaning: str, ax: "Axes | None") -> "Figure":
    figure, axes = axes_for(ax, 7, 0.9 + 0.3 * len(scores))
    bars = axes.barh(range(len(scores)), scores, color=COLOURS[0])
    axes.bar_label(bars, [count_text(score) for score in scores], padding=3, fontsize="small")
    axes.set_yticks(range(len(scores)), [wrapped(name, 40, 1) for name in scores.index], **LITERAL)
    axes.set(xlabel=meaning, xlim=(0, 1.08 * max(scores.max(), 1)), ylim=(len(scores) - 0.4, -0.6))
    return figure


def plot_errors_by_trial(fit: Fit, ax: "Axes | None") -> "Figure":
    if fit.kind not in ("trees", "rules"):
        raise ValueError(f"plot_trials is for C5.0's boosting, and a {fit.learner} has no trials")
    fit.warn_if_r_misreports()
    figure, axes = axes_for(ax, 7, 4.2)
    trials = np.arange(1, fit.trials.kept + 1)
    fit.require_report("the error of each trial")
    for name, evaluation, colour in zip(("Training", "Test"), (fit.training, fit.test), COLOURS, strict=False):
        if evaluation is not None:
            scale = 100 / max(evaluation.cases, 1)
            stages = np.array(evaluation.stages or [evaluation.overall.errors])  # R keeps only the last.
            axes.plot(
                trials[-len(stages) :],
                scale * stages,
                "o-",
                color=colour,
                markersize=4,
                label=f"{name}: the vote so far",
            )
            alone = [scale * score.errors for score in evaluation.trials]
            axes.plot(trials, alone, "x", color=colour, markersize=4, alpha=0.7, label=f"{name}: each trial alone")
    axes.set(xlabel="Trials", ylabel="Error (%)", ylim=(0, None))
    axes.xaxis.set_major_locator(optional("matplotlib.ticker", "plot").MaxNLocator(integer=True, min_n_ticks=1))
    axes.legend(frameon=False, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)
    return figure


def plot_grid(results: pd.DataFrame, options: list[str], metric: str, label: str, ax: "Axes | None") -> "Figure":
    figure, axes = axes_for(ax, 8, 4.2)
    first, *others = options
    if results[first].dtype.kind in "if" and results[first].notna().all():
        values = results[first]
    else:
        values = results[first].map(str)
    names = [", ".join(f"{name} = {row[name]}" for name in others) for row in results.to_dict("records")]
    for place, (name, rows) in enumerate(results.assign(value=values).groupby(np.array(names), sort=False)):
        if values.dtype.kind in "if":
            rows = rows.sort_values("value")
        colour = COLOURS[place % len(COLOURS)]
        marker = "os^Dv"[place % 5]
        axes.plot(rows["value"], rows[metric], label=str(name), color=colour, marker=marker)
    axes.set(xlabel=first, ylabel=label, xticks=values.unique())
    if others:
        axes.legend(frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))
    return figure


def plot_line(x: Doubles, y: Doubles, across: str, up: str, ax: "Axes | None") -> "Figure":
    """Drawing into the same axes again adds a line."""
    figure, axes = axes_for(ax, 4.8, 4.6)
    axes.plot(x, y, **line_style(len(axes.lines)))
    axes.set(xlabel=across, ylabel=up)
    return figure


def plot_roc(
    specificities: Doubles, sensitivities: Doubles, area: float, ax: "Axes | None", legacy_axes: bool
) -> "Figure":
    """Drawing into the same axes again adds a curve."""
    figure, axes = axes_for(ax, 4.8, 4.6)
    if not axes.lines:
        axes.plot([1, 0], [0, 1], **GUIDE)
    axes.plot(specificities, sensitivities, label=f"AUC {area:.3f}", **line_style(len(axes.lines) - 1))
    axes.set(xlabel="Specificity", ylabel="Sensitivity", xlim=(1.02, -0.02), ylim=(-0.02, 1.02), aspect="equal")
    if legacy_axes:
        ticks = np.linspace(1, 0, 6)
        axes.set(xlabel="1 - Specificity", xticks=ticks, xticklabels=[f"{1 - tick:.1f}" for tick in ticks])
    axes.legend(frameon=False, loc="lower right")
    return figure


def plot_boxes(values: "dict[str, pd.Series[float]]", ax: "Axes | None") -> "Figure":
    figure, axes = axes_for(ax, max(4.0, 1.1 * len(values)), 4.2)
    axes.boxplot([column.dropna() for column in values.values()], medianprops={"color": COLOURS[0]})
    axes.set_xticks(range(1, len(values) + 1), [wrapped(name, 12, 3) for name in values], fontsize="small", **LITERAL)
    return figure
