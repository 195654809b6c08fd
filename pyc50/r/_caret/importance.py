"""caret's `varImp`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, overload

import numpy as np
import pandas as pd

from pyc50._model.functions import C5imp
from pyc50._model.model import Model
from pyc50._model.protocols import Drawable
from pyc50._support.checks import flag
from pyc50._text.console import matrix_text
from pyc50._views.plots.charts import plot_scores
from pyc50.r._caret.result import Train
from pyc50.r._random import runif

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_SHOWN = 20


@dataclass(frozen=True, eq=False, repr=False)
class VarImp(Drawable):
    """What `varImp` returns for a `Train`. As in R, printing it breaks ties at random, which moves the generator.

    Attributes
    ----------
    importance
        A row for each predictor, the greatest first, and the one column `Overall`.
    model
        The method.

    Examples
    --------
    >>> from pyc50 import data, r
    >>> r.varImp(r.train("Species ~ .", data("iris"), "C5.0Tree", trControl=r.trainControl("none"))).model
    'C5.0Tree'
    """

    importance: pd.DataFrame
    model: str

    def __repr__(self) -> str:
        scores = self.importance["Overall"].to_numpy()
        breakers = np.zeros(len(scores))
        for score in np.unique(scores)[::-1]:
            if (tied := np.count_nonzero(scores == score)) > 1:
                breakers[scores == score] = runif(int(tied))
        shown = self.importance.iloc[np.lexsort((breakers, -scores))[:_SHOWN]]
        note = ""
        if len(scores) > _SHOWN:
            note = f"  only {_SHOWN} most important variables shown (out of {len(scores)})\n\n"
        table = matrix_text(shown.to_numpy(), list(shown.index), ["Overall"], digits=4)
        return f"{self.model} variable importance\n\n{note}{table}".removesuffix("\n")

    def plot(self, ax: "Axes | None" = None) -> "Figure":
        """Draw the 30 greatest as bars.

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
        >>> fitted = r.train("Species ~ .", data("iris"), "C5.0Tree", trControl=r.trainControl("none"))
        >>> r.varImp(fitted).plot().savefig("importance.png")
        """
        return plot_scores(self.importance["Overall"].fillna(0).head(30), "Importance", ax)


@overload
def varImp(object: Train, scale: bool = ...) -> VarImp: ...
@overload
def varImp(object: Model, scale: bool = ...) -> pd.DataFrame: ...
def varImp(object: Train | Model, scale: bool = True) -> VarImp | pd.DataFrame:
    """caret's `varImp`: the share of training cases that consult each predictor.

    Parameters
    ----------
    object
        The result of `train`, or a model.
    scale
        For the result of `train`, rescale so that the least is 0 and the greatest 100.

    Returns
    -------
    VarImp or DataFrame
        For a model, it is `C5imp`'s table.

    Examples
    --------
    >>> from pyc50 import data, r
    >>> fitted = r.train("Species ~ .", data("iris"), "C5.0Tree", trControl=r.trainControl("none"))
    >>> r.varImp(fitted).importance["Overall"].tolist()
    [100.0, 66.67, 0.0, 0.0]
    """
    if not isinstance(object, Train):
        return C5imp(object)
    table = C5imp(object.finalModel)
    if flag("scale", scale):
        scores = table["Overall"]
        least = 0 if object.finalModel.caseWeights else scores.min()  # R lists the weights too, as unused.
        table["Overall"] = (scores - least) / (scores.max() - least) * 100
    return VarImp(table, object.method)
