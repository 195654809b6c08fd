"""Contributions drawn: a waterfall for one row, and a summary for many."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from pyc50._columns.labels import text_of
from pyc50._views.plots.style import COLOURS, LITERAL, axes_for, wrapped
from pyc50._views.reasons import Attribution

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_PREDICTORS = 15
_MOST_ROWS = 2000
_TOWARDS = COLOURS[5]
_AWAY = COLOURS[0]


def plot_attribution(found: Attribution, ax: "Axes | None") -> "Figure":
    if not len(found.values):
        raise ValueError("newdata has no rows to draw")
    sizes = abs(found.values).mean(axis=0)
    players = [player for player in np.argsort(-sizes, kind="stable").tolist() if sizes[player] > 1e-9]
    figure, axes = axes_for(ax, 7.5, 1.6 + 0.32 * min(len(players), _MOST_PREDICTORS + 1))
    (_waterfall if len(found.values) == 1 else _summary)(found, players, axes)
    return figure


def _waterfall(found: Attribution, players: list[int], axes: "Axes") -> None:
    """From the base at the bottom, up to the row's probability."""
    shown = players[:_MOST_PREDICTORS]
    rest = players[_MOST_PREDICTORS:]
    names = [found.in_words(player, np.array([0]))[0] for player in shown]
    steps = found.values[0, shown]
    if rest:
        names.append(f"{len(rest)} others")
        steps = np.append(steps, found.values[0, rest].sum())
    steps = steps[::-1]
    ends = found.base[0] + np.append(0, steps.cumsum())
    axes.barh(range(len(steps)), steps, 0.7, ends[:-1], color=[_TOWARDS if step > 0 else _AWAY for step in steps])
    for place, step in enumerate(steps):
        right = max(ends[place : place + 2]), place
        axes.annotate(f"{step:+.3f}", right, (3, 0), textcoords="offset points", va="center", fontsize="small")
    axes.vlines(ends[1:-1], np.arange(len(steps) - 1) - 0.35, np.arange(1, len(steps)) + 0.35, "grey", linewidth=0.6)
    axes.axvline(ends[0], color="grey", linestyle=":", linewidth=1, zorder=0)
    axes.set_yticks(range(len(steps)), [wrapped(name, 40, 1) for name in reversed(names)], **LITERAL)
    margin = max(np.ptp(ends), 0.05)
    axes.set_xlim(ends.min() - margin / 20, ends.max() + margin / 7)
    axes.set_xlabel(wrapped(f"Probability of {text_of(found.target)}", 70, 1), **LITERAL)
    title = f"Row {found.made.index[0]}: from a base of {ends[0]:.3f} to {abs(ends[-1]):.3f}"
    axes.set_title(wrapped(title, 80, 1), fontsize="medium", **LITERAL)


def _summary(found: Attribution, players: list[int], axes: "Axes") -> None:
    """A dot for each row. A number's is coloured by its rank; a level's or a missing value's is grey."""
    shown = players[:_MOST_PREDICTORS][::-1]
    schema = found.schema
    generator = np.random.RandomState(0)
    rows = generator.permutation(len(found.values))[:_MOST_ROWS]
    dots = None
    for place, player in enumerate(shown):
        x = found.values[rows, player]
        y = place + generator.uniform(-0.3, 0.3, len(rows))
        own = int(np.argmax(schema.player_of == player))
        is_number = not schema.arity[own] and schema.predictors[own].name == schema.players[player]
        ranks = pd.Series(found.made.cells[own, rows] if is_number else np.full(len(rows), np.nan)).rank(pct=True)
        grey = ranks.isna().to_numpy()
        axes.scatter(x[grey], y[grey], 6, "0.6", linewidths=0)
        if not grey.all():
            dots = axes.scatter(x[~grey], y[~grey], 6, ranks[~grey], cmap="viridis", vmin=0, vmax=1, linewidths=0)
    axes.axvline(0, color="grey", linewidth=0.6, zorder=0)
    axes.set_yticks(range(len(shown)), [wrapped(schema.players[player], 40, 1) for player in shown], **LITERAL)
    axes.set_xlabel(wrapped(f"Contribution to the probability of {text_of(found.target)}", 70, 1), **LITERAL)
    title = f"A dot for each of {len(found.values):,} rows"
    if len(rows) < len(found.values):
        title = f"A dot for each of {len(rows):,} of {len(found.values):,} rows"
    if len(shown) < len(players):
        title += f"; the {len(shown)} strongest of {len(players)} predictors"
    axes.set_title(title, fontsize="medium")
    if dots is not None:
        bar = axes.figure.colorbar(dots, ax=axes, aspect=40, label="Value (grey: a level, or missing)")
        bar.set_ticks([0, 1], labels=["low", "high"])
