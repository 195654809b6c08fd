"""From the predictions of every candidate on every resample to caret's tables."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyc50._assess.resample import FoldResult
from pyc50._assess.selection import choose
from pyc50._assess.task import Task
from pyc50._metrics.by_class import ClassCounts, Counts
from pyc50._metrics.means import mean_of, spread_of
from pyc50.r._caret.control import TrainControl
from pyc50.r._caret.grid import PARAMETERS, Candidate, Grid
from pyc50.r._caret.resampling import HeldOut
from pyc50.r._caret.summaries import SCORERS


class Scores:
    def __init__(self, held_out: Sequence[HeldOut], task: Task, method: str, grid: Grid, control: TrainControl) -> None:
        self.task = task
        self.method = method
        self.control = control
        self.in_turn = held_out
        self.held_out: dict[Candidate, list[HeldOut]] = {
            candidate: [] for candidate in sorted({t.candidate for t in held_out})
        }
        for each in held_out:
            self.held_out[each.candidate].append(each)
        self.is_pooled = control.method == "LOOCV"
        self.figures = {
            candidate: [self._score(each) for each in ([_pooled(own)] if self.is_pooled else own)]
            for candidate, own in self.held_out.items()
        }
        self.metrics = list(dict.fromkeys(name for own in self.figures.values() for each in own for name in each))
        names = PARAMETERS[method]
        self.parameters = grid.columns if len(grid.candidates) == 1 else [*names[1:], names[0]]

    def _score(self, each: HeldOut) -> dict[str, float]:
        function = self.control.summaryFunction
        classes = self.task.classes.categories
        made = each.predictions
        if function in SCORERS:
            return SCORERS[function](made.labels, self.task.labels[each.rows], made.probabilities, len(classes))
        figures = function(pd.DataFrame(self._columns(each)), list(classes), self.method)
        if not hasattr(figures, "items"):
            raise TypeError(f"summaryFunction must return a dict or Series of named figures, not {figures!r:.60}")
        return {str(name): float(value) for name, value in figures.items()}

    def _values(self, candidate: Candidate, metric: str) -> list[float]:
        return [figures.get(metric, math.nan) for figures in self.figures[candidate]]

    def results(self) -> pd.DataFrame:
        rows = []
        for candidate in self.held_out:
            row = candidate.values(PARAMETERS[self.method] if self.is_pooled else self.parameters)
            row |= {metric: mean_of(self._values(candidate, metric)) for metric in self.metrics}
            if not self.is_pooled:
                row |= {f"{metric}SD": spread_of(self._values(candidate, metric)) for metric in self.metrics}
            rows.append(row)
        return _numbered(pd.DataFrame(rows))

    def best(self, metric: str, maximize: bool) -> Candidate:
        candidates = sorted(self.held_out, key=lambda candidate: candidate.complexity)
        values = [self._values(candidate, metric) for candidate in candidates]
        means = np.array(list(map(mean_of, values)))
        if np.isnan(means).all():
            raise ValueError(f"{metric} is missing for every candidate, so none can be chosen")
        errors = np.array(list(map(spread_of, values))) / math.sqrt(len(self.control.index))
        return candidates[choose(means, maximize=maximize, rule=self.control.selectionFunction, standard_errors=errors)]

    def resample(self, best: Candidate) -> pd.DataFrame | None:
        if self.is_pooled or self.control.returnResamp == "none":
            return None
        figures: dict[HeldOut, dict[str, float]] = {}
        for candidate, own in self.held_out.items():
            figures |= dict(zip(own, self.figures[candidate], strict=True))
        if self.control.returnResamp == "all":
            rows = [
                each.candidate.values(self.parameters) | figures[each] | {"Resample": each.resample}
                for each in self.in_turn
            ]
        else:
            places = _as_merged([each.candidate == best for each in self.in_turn])
            rows = [figures[each] | {"Resample": each.resample} for each in map(self.in_turn.__getitem__, places)]
        return _numbered(pd.DataFrame(rows))

    def pred(self, best: Candidate) -> pd.DataFrame | None:
        wanted = self.control.savePredictions
        if wanted == "none" and not self.is_pooled:
            return None
        tables = []
        for candidate in [best] if wanted == "final" else self.held_out:
            own = self.held_out[candidate]
            columns = self._columns(_pooled(own))
            if wanted == "final":  # caret's join puts the parameters first.
                columns = candidate.values(PARAMETERS[self.method]) | columns
            columns |= candidate.values(self.parameters)
            if not self.is_pooled:
                columns["Resample"] = np.repeat([each.resample for each in own], [len(each.rows) for each in own])
            tables.append(pd.DataFrame(columns))
        return _numbered(pd.concat(tables))

    def confusion(self, best: Candidate) -> Counts:
        pooled = _pooled(self.held_out[best])
        truth = self.task.labels[pooled.rows]
        return ClassCounts.of(pooled.predictions.labels, truth, len(self.task.classes.categories)).matrix

    def _columns(self, each: HeldOut) -> dict[Any, Any]:
        task = self.task
        made = each.predictions
        columns: dict[Any, Any] = {
            "pred": pd.Categorical.from_codes(made.labels, dtype=task.classes),
            "obs": pd.Categorical.from_codes(task.labels[each.rows], dtype=task.classes),
            "rowIndex": each.rows + 1,
        }
        if task.weights is not None:
            columns["weights"] = task.weights[each.rows]
        if made.probabilities is not None:
            columns |= dict(zip(task.classes.categories, made.probabilities.T, strict=True))
        return columns


def _pooled(held_out: Sequence[HeldOut]) -> HeldOut:
    made = [each.predictions for each in held_out]
    shares = [each.probabilities for each in made if each.probabilities is not None]
    pooled = FoldResult(
        np.concatenate([each.labels for each in made]), np.concatenate(shares) if shares else None, math.nan
    )
    return HeldOut("", held_out[0].candidate, np.concatenate([each.rows for each in held_out]), pooled)


def _as_merged(is_chosen: list[bool]) -> list[int]:
    """The chosen places, as R's `merge` orders them. It finds them by Shell's sort, which shuffles ties."""
    places = list(range(len(is_chosen)))
    gaps = [1]
    while gaps[-1] <= len(places) // 9:
        gaps.append(3 * gaps[-1] + 1)
    for gap in reversed(gaps):
        for start in range(gap):
            places[start::gap] = sorted(places[start::gap], key=is_chosen.__getitem__)
    return [place for place in places if is_chosen[place]]


def _numbered(table: pd.DataFrame) -> pd.DataFrame:
    return table.set_axis(pd.RangeIndex(1, len(table) + 1))
