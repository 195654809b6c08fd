"""Which leaves or rules each row reaches, and why it gets its prediction."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, overload

import numpy as np
import pandas as pd

from pyc50._columns.labels import text_of
from pyc50._fitted.calibration import FLOOR
from pyc50._fitted.predict import Predictions
from pyc50._views.arithmetic import figure, share_of
from pyc50._views.kinds import view_of

_MOST_SHOWN = 50


@dataclass(frozen=True, repr=False)
class Explanation:
    """Why one row gets its prediction.

    Attributes
    ----------
    row
        The row's label.
    prediction
        Its class.
    probability, probabilities
        The probability of that class, and of every class. Both are None for a model with costs.
    steps
        The paths or the rules; when boosted, those of each trial and then its vote.
    arithmetic
        The sum that gives the probability.

    Examples
    --------
    >>> from pyc50 import C5_0, data
    >>> iris = data("iris")
    >>> model = C5_0("Species ~ .", iris)
    >>> model.explain(iris.loc[[130]])[0].prediction
    'virginica'
    """

    row: Hashable
    prediction: Any
    probability: float | None
    probabilities: dict[Any, float] | None
    steps: tuple[str, ...]
    arithmetic: str

    def __repr__(self) -> str:
        chance = "" if self.probability is None else f", with probability {self.probability:.3f}"
        return "\n  ".join([f"Row {self.row}: {text_of(self.prediction)}{chance}", *self.steps, self.arithmetic])


class Explanations(Sequence[Explanation]):
    """An `Explanation` for each row, by position. Each is worked out when it is asked for.

    Examples
    --------
    >>> from pyc50 import C5_0, data
    >>> iris = data("iris")
    >>> model = C5_0("Species ~ .", iris)
    >>> len(model.explain(iris))
    150
    """

    def __init__(self, made: Predictions) -> None:
        self._fit = made.fit
        self._index = made.index
        self._view = view_of(made.fit)
        self._working = self._view.working(made)
        self._labels = made.labels()
        self._probabilities = made.any_probabilities()
        if made.fit.last_stage:
            self._own_labels = made.own_labels()
            self._own = made.own_probabilities()

    def __len__(self) -> int:
        return len(self._index)

    @overload
    def __getitem__(self, position: int) -> Explanation: ...
    @overload
    def __getitem__(self, position: slice) -> list[Explanation]: ...
    def __getitem__(self, position: int | slice) -> Explanation | list[Explanation]:
        rows = range(len(self))[position]
        if isinstance(rows, range):
            return [self._explain(row) for row in rows]
        return self._explain(rows)

    def __repr__(self) -> str:
        if len(self) > _MOST_SHOWN:
            rest = [f"... and {len(self) - _MOST_SHOWN} more rows"]
        else:
            rest = []
        return "\n\n".join([*map(repr, self[:_MOST_SHOWN]), *rest])

    def to_frame(self) -> pd.DataFrame:
        """The explanations as a table.

        Returns
        -------
        DataFrame
            `prediction`, `probability`, `steps` and `arithmetic`, with the rows' labels.

        Examples
        --------
        >>> from pyc50 import C5_0, data
        >>> iris = data("iris")
        >>> model = C5_0("Species ~ .", iris)
        >>> model.explain(iris).to_frame().loc[130, "prediction"]
        'virginica'
        """
        alike = np.zeros(len(self), np.intp)
        for keys in self._working.keys:  # A key fits in 32 bits, so each pair of a group and a key has its own sum.
            alike = pd.factorize((alike << 32) + keys)[0]
        firsts = np.unique(alike, return_index=True)[1]
        texts = list(map(self._reasons, firsts.tolist(), self._labels[firsts].tolist()))
        shares = self._probabilities
        columns = {
            "prediction": pd.Categorical.from_codes(self._labels, dtype=self._fit.schema.class_dtype),
            "probability": np.full(len(self), np.nan) if shares is None else shares[np.arange(len(self)), self._labels],
            "steps": pd.Series(["\n".join(steps) for steps, _ in texts]).array.take(alike),
            "arithmetic": pd.Series([arithmetic for _, arithmetic in texts]).array.take(alike),
        }
        return pd.DataFrame(columns, self._index)

    def _explain(self, row: int) -> Explanation:
        classes = self._fit.schema.classes
        label = int(self._labels[row])
        if self._probabilities is None:
            shares = None
        else:
            shares = dict(zip(classes, self._probabilities[row].tolist(), strict=True))
        probability = None if shares is None else shares[classes[label]]
        return Explanation(self._index[row], classes[label], probability, shares, *self._reasons(row, label))

    def _reasons(self, row: int, label: int) -> tuple[tuple[str, ...], str]:
        """The steps and the arithmetic."""
        if not (decision := self._fit.last_stage):
            return self._working.of_row(row, label)
        assert self._probabilities is not None
        names = list(map(text_of, self._fit.schema.classes))
        shares = self._probabilities[row]
        steps, arithmetic = self._working.of_row(row, own := int(self._own_labels[row]))
        steps += (f"{self._view.scorer_name} gives {names[own]}: {arithmetic}",)
        if decision.costs:
            costs = zip(names, decision.expected_costs(shares[None])[0], strict=True)
            steps += (f"the least expected cost decides: {', '.join(f'{name} {cost:.3f}' for name, cost in costs)}",)
        elif decision.label is not None:
            side = "reaches" if label == decision.label else "is under"
            flagged = decision.label
            steps += (f"{names[flagged]}, at {shares[flagged]:.3f}, {side} its threshold, {decision.threshold:g}",)
        if not (calibration := self._fit.calibration):
            return steps, f"the probability of {names[label]} = {shares[label]:.3f}"
        odds = np.exp(calibration.intercepts) * (self._own[row].clip(0) + FLOOR) ** calibration.slope
        power = f"({figure(self._own[row, label])} + {FLOOR})^{figure(calibration.slope)}"
        working = f"{power} x {figure(np.exp(calibration.intercepts[label]))} = {figure(odds[label])}"
        return steps, f"calibrated, {working}; of all classes, {share_of([odds[label]], odds.tolist())}"


def reached(made: Predictions) -> pd.Series[Any] | pd.DataFrame:
    view = view_of(made.fit)
    each = [view.reached(trial, made.cells) for trial in range(made.fit.trials.kept)]
    if len(each) == 1:
        return each[0].set_axis(made.index)
    return pd.DataFrame(dict(enumerate(each))).set_axis(made.index).rename_axis(columns="trial")
