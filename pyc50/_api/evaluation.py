"""Judging a model on rows whose classes are known."""

from typing import TYPE_CHECKING

import pandas as pd

from pyc50._api.functions import checked_model
from pyc50._api.model import Model
from pyc50._api.outcomes import Drawable, Selection
from pyc50._metrics.outcomes import figure_lines
from pyc50._types import ColumnLike, CurveKind, Label, TableLike, Unseen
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
    cost
        The mean cost of a prediction. Without the model's `costs`, each error costs 1.
    auc, brier, log_loss
        The figures for the probabilities, as scikit-learn defines them, except that the log loss takes none to be
        below 1e-15. With more than two classes, `auc` is Hand and Till's.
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
        self._labelled, outcomes = labelled, labelled.outcomes
        self._figures = figures = outcomes.figures
        self.accuracy, self.kappa, self.cost = figures["accuracy"], figures["kappa"], figures["cost"]
        self.auc, self.brier, self.log_loss = figures["auc"], figures["brier"], figures["log_loss"]
        self.accuracy_interval, self.confusion = outcomes.accuracy_interval(), outcomes.confusion()
        self.predictions = pd.DataFrame(outcomes.columns(), labelled.index)

    def __repr__(self) -> str:
        notes = {"accuracy": " (95% interval {:.4f} to {:.4f})".format(*self.accuracy_interval)}
        lines = [f"Evaluation on {self._labelled.heading()}", "", *figure_lines(self._figures, notes)]
        return "\n".join([*lines, "", str(self.confusion)])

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

    def plot(self, kind: CurveKind = "roc", ax: "Axes | None" = None) -> "Figure":
        """Draw a curve for the positive class or, if there are more than two and none was named, for each.

        Parameters
        ----------
        kind
            `"roc"`, `"precision-recall"`, `"calibration"` or `"gain"`.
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
        return plot_curves(self._labelled.outcomes, kind, ax)


def evaluate(
    model: Model | Selection,
    newdata: TableLike,
    y: str | ColumnLike | None = None,
    *,
    weights: str | ColumnLike | None = None,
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
    positive
        The class that the curves are for. By default, as in caret, it is the first of two.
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
    return Evaluation(LabelledRows.of(checked_model(model)._fit, newdata, y, weights, positive, unseen))
