"""caret's `downSample` and `upSample`, which give every class as many rows."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from pyc50._columns.factors import with_own_levels
from pyc50._columns.tables import Table
from pyc50._metrics.means import Codes
from pyc50._support.caller import RCompatWarning, warn
from pyc50._support.checks import flag
from pyc50._support.types import ColumnLike, Positions, TableLike
from pyc50.r._sample import sample

FOR_SYNTHETIC_ROWS = (
    "for synthetic rows, put imbalanced-learn's SMOTE or RandomOverSampler before pyc50.sklearn.C50Classifier "
    "in its Pipeline; class_weight='balanced' often does as well"
)


def balanced_rows(labels: Codes, direction: str) -> Positions:
    """The rows, class by class, after sampling `"down"` or `"up"`."""
    classes = [np.flatnonzero(labels == label) for label in np.unique(labels[labels >= 0])]
    sizes = list(map(len, classes))
    if direction == "down":
        return np.concatenate([sample(rows, min(sizes)) for rows in classes])
    return np.concatenate([np.append(rows, sample(rows, max(sizes) - len(rows), True)) for rows in classes])


def downSample(x: TableLike, y: ColumnLike, list: bool = False, yname: str = "Class") -> Any:
    """caret's `downSample`: from each class, as many rows as the smallest has.

    Parameters
    ----------
    x, y
        The predictors, and the class of each row.
    list
        Return the two apart, in a dict with the keys `"x"` and `"y"`.
    yname
        The name for the column of classes.

    Returns
    -------
    DataFrame or dict
        The rows, with their labels, and the classes as a last column.

    Examples
    --------
    >>> from pyc50 import data, r
    >>> credit = data("credit_data")
    >>> r.table(r.downSample(credit[["Age"]], credit["Status"])["Class"]).tolist()
    [1254, 1254]
    """
    return _balanced(x, y, "down", flag("list", list), yname)


def upSample(x: TableLike, y: ColumnLike, list: bool = False, yname: str = "Class") -> Any:
    """caret's `upSample`: every row, and repeats of some, until each class is as large as the largest.

    Parameters
    ----------
    x, y, list, yname
        As for `downSample`.

    Returns
    -------
    DataFrame or dict
        The rows, with their labels, and the classes as a last column.

    Examples
    --------
    >>> from pyc50 import data, r
    >>> credit = data("credit_data")
    >>> r.table(r.upSample(credit[["Age"]], credit["Status"])["Class"]).tolist()
    [3200, 3200]
    """
    return _balanced(x, y, "up", flag("list", list), yname)


def _balanced(x: Any, y: Any, direction: str, apart: bool, yname: str) -> Any:
    table = Table(x, "x")
    classes = with_own_levels(table.vector(y, "y"))
    if not (classes.codes >= 0).any():
        raise ValueError("y has no classes")
    if yname in table and not apart:
        raise ValueError(f"x already has a column {yname!r}; leave it out, or pass another yname")
    if "y" in table:
        warn("caret would group by the column 'y' of x, and drop it; pyc50 groups by the classes.", RCompatWarning)
    if direction == "down" and not classes.value_counts().all():
        warn("A level of y has no rows, so caret would return none; pyc50 ignores that level.", RCompatWarning)
    rows = balanced_rows(classes.codes, direction)
    chosen = table.frame.iloc[rows].copy()
    if apart:
        return {"x": chosen, "y": pd.Series(classes[rows], chosen.index, name=getattr(y, "name", None))}
    chosen[yname] = classes[rows]
    return chosen
