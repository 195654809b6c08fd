"""Judging a model on rows whose classes are known."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from pyc50._metrics.bootstrap import bootstrap_intervals
from pyc50._metrics.performance import figure_lines, tables_text
from pyc50._metrics.thresholds import threshold_table
from pyc50._model.functions import checked_model
from pyc50._model.protocols import Drawable, ModelLike
from pyc50._support.checks import whole
from pyc50._support.types import ColumnLike, CostMatrix, CurveKind, Label, TableLike, Unseen
from pyc50._views.labelled_rows import LabelledRows
from pyc50._views.plots.curves import plot_curves

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


class Evaluation(Drawable):
    """How a model did on some rows, from `evaluate`. A figure that has no meaning for them is NaN.

    Attributes
    ----------
    accuracy, accuracy_interval, kappa
        The share of right predictions, its exact 95% interval, and Cohen's kappa.
    balanced_accuracy, f1, mcc
        The mean recall of the classes; the F1 of the positive class, or else the mean over the classes; and Matthews's
        correlation.
    baseline
        The accuracy of always choosing the commonest class of these rows.
    cost
        The mean cost of a prediction. Without `costs`, each error costs 1.
    auc, average_precision, brier, log_loss
        The figures for the probabilities, as scikit-learn defines them, except that the log loss takes none to be
        below 1e-15. With more than two classes, `auc` is Hand and Till's, and `average_precision` is the mean over the
        classes unless one was named as `positive`.
    by_class
        The `precision`, `recall`, `f1` and `rows` of each class.
    by_group
        With `by`, each group's figures; and for the positive class, the share `flagged`, `precision` and `recall`.
    confusion
        Counts, or with `weights` their sums, with a row for each predicted class and a column for each true one.
    predictions
        The `actual` and `predicted` class of each row, and `prob_<class>` for each class.

    Examples
    --------
    >>> from pyc50 import C5_0, data, evaluate
    >>> credit = data("credit_data")
    >>> model = C5_0("Status ~ .", credit.iloc[:3000])
    >>> evaluate(model, credit.iloc[3000:]).confusion.shape
    (2, 2)
    """

    def __init__(self, labelled: LabelledRows) -> None:
        self._labelled = labelled
        performance = labelled.performance
        figures = performance.figures
        self.accuracy = figures["accuracy"]
        self.kappa = figures["kappa"]
        self.balanced_accuracy = figures["balanced_accuracy"]
        self.f1 = figures["f1"]
        self.mcc = figures["mcc"]
        self.cost = figures["cost"]
        self.auc = figures["auc"]
        self.brier = figures["brier"]
        self.log_loss = figures["log_loss"]
        self.accuracy_interval = labelled.accuracy_interval()
        self.confusion = performance.confusion()
        self.baseline = performance.counts.baseline
        self.average_precision = figures["average_precision"]
        self.by_class = performance.by_class()
        self.by_group = performance.by_group(labelled.by)
        self.predictions = pd.DataFrame(performance.columns(), labelled.index)

    def __repr__(self) -> str:
        performance = self._labelled.performance
        interval = " (95% interval {:.4f} to {:.4f})".format(*self.accuracy_interval)
        lines = [f"Evaluation on {self._labelled.heading()}", "", *figure_lines(performance, interval)]
        return "\n".join([*lines, "", tables_text(performance, self.by_group)])

    def intervals(self, level: float = 0.95, *, resamples: int = 1000, seed: int = 0) -> pd.DataFrame:
        """An interval for each figure, by the bootstrap. It shows what other rows might give, for this same model.

        Parameters
        ----------
        level
            The confidence level.
        resamples, seed
            How many times to draw the rows, or with `groups` whole groups; and the seed for that.

        Returns
        -------
        DataFrame
            The `estimate`, `low` and `high` of each figure.

        Examples
        --------
        >>> from pyc50 import C5_0, data, evaluate
        >>> credit = data("credit_data")
        >>> result = evaluate(C5_0("Status ~ .", credit.iloc[:3000]), credit.iloc[3000:])
        >>> result.intervals(resamples=200).columns.tolist()
        ['estimate', 'low', 'high']
        """
        groups = self._labelled.groups
        units = np.arange(len(self.predictions)) if groups is None else groups
        return bootstrap_intervals(self._labelled.performance, units, groups is not None, level, resamples, seed)

    def thresholds(self) -> pd.DataFrame:
        """What each threshold on the positive class's probability would make of these rows, for `with_decision`.

        Returns
        -------
        DataFrame
            A row for each `threshold` that gives another result, from the greatest: how many rows are `flagged`; the
            `true_positives`, `false_positives`, `false_negatives` and `true_negatives`; `precision`, `recall` and the
            mean `cost`.

        Examples
        --------
        >>> from pyc50 import C5_0, data, evaluate
        >>> credit = data("credit_data")
        >>> model = C5_0("Status ~ .", credit.iloc[:3000])
        >>> table = evaluate(model, credit.iloc[3000:]).thresholds()
        >>> table.iloc[-1][["threshold", "flagged", "recall"]].tolist()
        [0.0, 1454.0, 1.0]
        """
        self._labelled.fit.require_probabilities()
        return threshold_table(self._labelled.performance)

    def importance(self, repeats: int = 5, seed: int = 0) -> pd.DataFrame:
        """How much worse the model does on these rows when one of their columns is shuffled.

        Parameters
        ----------
        repeats
            How many times to shuffle each.
        seed
            For the shuffles.

        Returns
        -------
        DataFrame
            For each predictor, from the greatest: its `importance`, which is the mean fall in AUC, or if there is no
            AUC the rise in cost; and the `sd` of that over the shuffles. `attrs["metric"]` says which.

        Examples
        --------
        >>> from pyc50 import C5_0, data, evaluate
        >>> iris = data("iris")
        >>> evaluate(C5_0("Species ~ .", iris), iris).importance().index[0]
        'Petal.Length'
        """
        return self._labelled.importance(whole("repeats", repeats, 2, 1000), whole("seed", seed, 0, 2**32 - 1))

    def to_frame(self) -> pd.DataFrame:
        """Each leaf or rule, in training and on these rows.

        Returns
        -------
        DataFrame
            `Model.to_frame()` with three more columns: `test_cover`, how many of the rows it takes; `test_errors`,
            how many of those are of another class; and `test_confidence`, the share that are of its own.

        Examples
        --------
        >>> from pyc50 import C5_0, data, evaluate
        >>> credit = data("credit_data")
        >>> model = C5_0("Status ~ .", credit.iloc[:3000])
        >>> worst = evaluate(model, credit.iloc[3000:]).to_frame().nlargest(3, "test_errors")
        >>> worst.columns[-3:].tolist()
        ['test_cover', 'test_errors', 'test_confidence']
        """
        return self._labelled.table()

    def plot(self, kind: CurveKind = "roc", ax: Axes | None = None) -> Figure:
        """Draw a curve for the positive class or, if there are more than two and none was named, for each.

        Parameters
        ----------
        kind
            `"roc"`, `"precision-recall"`, `"calibration"` or `"gain"`; or `"confusion"`, for the confusion matrix.
        ax
            Axes to draw into. By default, a new figure.

        Returns
        -------
        Figure
            The matplotlib figure.

        Examples
        --------
        >>> from pyc50 import C5_0, data, evaluate
        >>> credit = data("credit_data")
        >>> model = C5_0("Status ~ .", credit.iloc[:3000])
        >>> evaluate(model, credit.iloc[3000:]).plot("calibration").savefig("calibration.png")
        """
        return plot_curves(self._labelled.performance, kind, ax)


def evaluate(
    model: ModelLike,
    newdata: TableLike,
    y: str | ColumnLike | None = None,
    *,
    weights: str | ColumnLike | None = None,
    costs: CostMatrix | None = None,
    by: str | ColumnLike | None = None,
    groups: str | ColumnLike | None = None,
    positive: Label | None = None,
    unseen: Unseen = "error",
) -> Evaluation:
    """Judge a model's classes and probabilities on rows whose classes are known. A row with no class is left out.

    Parameters
    ----------
    model
        A fitted model, or the result of `tune` or `r.train`.
    newdata
        A table with the predictors and, unless `y` is given, the outcome.
    y
        The true class of each row, or the name of a column of them.
    weights
        How much each row counts in every figure, or the name of a column of that. A weight of 0 leaves its row out.
    costs
        The cost of each error, as for `C5_0`, in place of any that the model has. They change no prediction.
    by
        The group of each row, or the name of a column of them, for `by_group`.
    groups
        As for `cross_validate`. The intervals then go by how whole groups vary.
    positive
        The class that the curves and thresholds are for. By default, that of the model's own threshold, or else the one
        of two that was rarer in training.
    unseen
        What to make of a level that the model was not fitted with: an `"error"`, or `"missing"`.

    Returns
    -------
    Evaluation
        The figures, the confusion matrix and the predictions.

    Examples
    --------
    >>> from pyc50 import C5_0, data, evaluate
    >>> credit = data("credit_data")
    >>> model = C5_0("Status ~ .", credit.iloc[:3000])
    >>> round(evaluate(model, credit.iloc[3000:]).accuracy, 2)
    0.77
    """
    fit = checked_model(model)._fit
    return Evaluation(LabelledRows.of(fit, newdata, y, weights, positive, unseen, costs, by, groups))
