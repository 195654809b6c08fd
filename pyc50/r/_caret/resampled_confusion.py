"""The confusion matrix of `train`'s held-out rows."""

import math
from dataclasses import dataclass

import pandas as pd

from pyc50._columns.labels import r_text
from pyc50._formula.functions import rounded
from pyc50._support.checks import one_of
from pyc50._text.console import common_format
from pyc50.r._caret.control import resampling_name
from pyc50.r._caret.result import Train

_ENTRIES = {
    "overall": "percentual average cell counts across resamples",
    "average": "average cell counts across resamples",
    "none": "un-normalized aggregated counts",
}


@dataclass(frozen=True, eq=False, repr=False)
class ResampledConfusion:
    """What `confusionMatrix` returns for a `Train`. It prints as caret's does.

    Attributes
    ----------
    table
        The chosen candidate's held-out rows, with a row for each predicted class.
    norm
        Whether those are percentages (`"overall"`), means for a resample (`"average"`) or counts (`"none"`).

    Examples
    --------
    >>> from pyc50 import data, r
    >>> fitted = r.train("Species ~ .", data("iris"), "C5.0Tree", trControl=r.trainControl("cv"))
    >>> r.confusionMatrix(fitted, "none").table.sum().tolist()
    [50, 50, 50]
    """

    table: pd.DataFrame
    norm: str
    _resampling: str

    def __repr__(self) -> str:
        names = list(map(r_text, self.table.columns))
        values = self.table.to_numpy(float)
        cells = common_format(rounded(values, 1).ravel().tolist())
        widths = [max(len(name), *map(len, cells)) for name in names]
        margin = max(len("Prediction"), 2 + max(map(len, names)))
        labels = ["Prediction".ljust(margin), *(name.ljust(max(map(len, names))).rjust(margin) for name in names)]
        rows = [names, *(cells[start : start + len(names)] for start in range(0, len(cells), len(names)))]
        accuracy = f" Accuracy (average) : {math.fsum(values.diagonal() / math.fsum(values.flat)):.4g}"
        return "\n".join(
            [
                f"{self._resampling} Confusion Matrix \n\n(entries are {_ENTRIES[self.norm]})\n ",
                " " * margin + "Reference",
                *(" ".join([label, *map(str.rjust, row, widths)]) for label, row in zip(labels, rows, strict=True)),
                " " * len(accuracy),
                f"{accuracy}\n",
            ]
        )


def resampled_confusion(fitted: Train, norm: str) -> ResampledConfusion:
    counts = fitted._confusion
    if counts is None:
        raise ValueError(
            f"the resampling {fitted.control.method!r} gives no confusion matrix; pass predictions instead"
        )
    average = counts / len(fitted.control.index)  # caret's shares come from these, which decides how halves round.
    scaled = {"overall": average / math.fsum(average.flat) * 100, "average": average, "none": counts}
    classes = pd.Index(fitted.levels)
    table = pd.DataFrame(
        scaled[one_of("norm", norm, _ENTRIES)], classes.rename("Prediction"), classes.rename("Reference")
    )
    return ResampledConfusion(table, norm, resampling_name(fitted.control))
