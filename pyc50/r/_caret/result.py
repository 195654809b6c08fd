"""What `train` returns."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import pandas as pd

from pyc50._columns.rows import complete_rows
from pyc50._frame.matching import table_for
from pyc50._model.predicted_tables import in_their_places, is_lazy
from pyc50._model.protocols import Selection
from pyc50._support.caller import warn_departure
from pyc50._support.checks import one_of
from pyc50._support.types import NaAction, TableLike, Unseen
from pyc50._views.plots.charts import plot_grid
from pyc50.r._caret.control import resampling_name
from pyc50.r._caret.printing import train_text
from pyc50.r._caret.record import TrainRecord

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False, repr=False)
class Train(TrainRecord, Selection):
    """What `train` found, under caret's names. It prints as caret's does.

    Attributes
    ----------
    model
        The chosen model, fitted to all the rows. It takes raw rows, since the dummy coding and pre-processing are
        among its expressions, so it saves, explains and exports like any other.
    finalModel
        The same model as caret keeps it, which takes rows that are already coded and pre-processed.
    results, bestTune
        A row of figures for each candidate, and the parameters of the one that was chosen.
    resample, pred
        The figures, and the predictions, for each resample; or None if `trainControl` did not ask for them.
    method, metric, maximize, perfNames
        The method, the figure that was chosen by, whether more is better, and the names of all the figures.
    control
        The `trControl`, with the `index`, `indexOut` and `seeds` that were used.
    preProcess
        The columns that each step changed in the final fit, or None.
    trainingData
        The table, as it was passed.

    Examples
    --------
    >>> from pyc50 import data, r
    >>> r.train("Species ~ .", data("iris"), "C5.0Tree", trControl=r.trainControl("cv")).model.size
    4
    """

    def __repr__(self) -> str:
        return train_text(self)

    def predict(
        self,
        newdata: TableLike | None = None,
        type: Literal["raw", "class", "prob"] = "raw",
        *,
        na_action: NaAction | None = None,
        unseen: Unseen = "error",
    ) -> Any:
        """Predict with the chosen model.

        Parameters
        ----------
        newdata
            Raw rows. By default, the training rows.
        type
            `"raw"` or `"class"` for the classes, or `"prob"` for their probabilities.
        na_action
            After a formula, caret silently drops rows with a missing value. Here they are predicted, with an
            `RCompatWarning` unless this is `"na.pass"`; `"na.omit"` drops them.
        unseen
            What to make of a level that the model was not fitted with: an `"error"`, or `"missing"`.

        Returns
        -------
        Series or DataFrame
            As for `pyc50.predict`.

        Examples
        --------
        >>> from pyc50 import data, r
        >>> fitted = r.train("Species ~ .", data("iris"), "C5.0Tree", trControl=r.trainControl("none"))
        >>> fitted.predict(data("iris").loc[[130]], "prob").round(3).values.tolist()
        [[0.048, 0.333, 0.619]]
        """
        return self._predict(newdata, None, type, na_action=na_action, unseen=unseen)

    def _predict(self, newdata: Any, trials: Any, kind: str, **options: Any) -> Any:
        if isinstance(trials, str):  # caret's third argument is the type.
            trials, kind = None, trials
        kind = one_of("type", kind, ("raw", "class", "prob")).replace("raw", "class")
        if newdata is None:
            newdata = self.trainingData
        schema = self.model._fit.schema
        if schema.outcome is not None and not is_lazy(newdata):
            table = table_for(schema, newdata)
            columns = table.columns([name for name in schema.inputs if name in table])
            if options["na_action"] is None and self.model._fit.c50_control.bug_compatible:
                options["na_action"] = "na.omit"
            if options["na_action"] is None:
                _warn_if_incomplete(columns)
            elif (rows := complete_rows(columns, options["na_action"])) is not None:
                newdata = table.frame.set_axis(table.names, axis=1).iloc[rows]  # Before any value is imputed.
                predicted = super()._predict(newdata, trials, kind, **options)
                return in_their_places(predicted, rows, table.index, self.model._fit, options["na_action"])
        return super()._predict(newdata, trials, kind, **options)

    def plot(self, ax: Axes | None = None) -> Figure:
        """Draw the tuning profile: the metric against a parameter, with a line for each setting of the others.

        Parameters
        ----------
        ax
            Axes to draw into. By default, a new figure.

        Returns
        -------
        Figure
            The matplotlib figure.

        Examples
        --------
        >>> from pyc50 import data, r
        >>> fitted = r.train("Species ~ .", data("iris"), "C5.0", trControl=r.trainControl("cv", 3))
        >>> fitted.plot().savefig("profile.png")
        """
        varied = [name for name in self.bestTune.columns if self.results[name].nunique() > 1]
        if not varied:
            raise ValueError("no parameter has several values, so there is no profile; to draw the model, pass .model")
        varied.sort(key=lambda name: name not in ("trials", "cost"))
        label = f"{self.metric} ({resampling_name(self.control).partition(' (')[0]})"
        return plot_grid(self.results, varied, self.metric, label, ax)


def _warn_if_incomplete(columns: dict[str, pd.Series[Any]]) -> None:
    if count := int(pd.DataFrame({name: column.array for name, column in columns.items()}).isna().any(axis=1).sum()):
        warn_departure(
            f"caret would silently drop the {count:,} rows that have a missing value, and pyc50 predicts them all. "
            "Pass na_action='na.omit' for R's rows, or 'na.pass' for these without the warning."
        )
