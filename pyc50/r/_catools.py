"""caTools' `sample.split`, giving its rows for the same seed."""

from __future__ import annotations

import math

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyc50._columns.adapters import as_series
from pyc50._columns.factors import codes_and_labels
from pyc50._support.caller import warn
from pyc50._support.checks import number
from pyc50._support.rng import uniforms
from pyc50._support.types import ColumnLike
from pyc50.r._sample import sample


def sample_split(Y: ColumnLike | pd.DataFrame, SplitRatio: float = 2 / 3) -> NDArray[np.bool_]:
    """caTools' `sample.split`: mark a share of each class's rows for training.

    Parameters
    ----------
    Y
        The classes. Given a whole table, R marks its columns, and `subset` then repeats that pattern down the rows.
    SplitRatio
        The share to mark; or if it is 1 or more, how many.

    Returns
    -------
    ndarray
        True for each row to train on.

    Examples
    --------
    >>> from pyc50 import data, r
    >>> iris = data("iris")
    >>> split = r.sample_split(iris["Species"], SplitRatio=0.7)
    >>> len(r.subset(iris, split)), len(r.subset(iris, ~split))
    (105, 45)
    """
    if isinstance(Y, pd.DataFrame):
        warn(
            f"Y is a whole table, so as in R the result has a value for each of its {Y.shape[1]} columns, which "
            "r.subset repeats down the rows. For a random split, pass the column of classes."
        )
    if isinstance(Y, pd.DataFrame):
        codes = np.arange(Y.shape[1])
    else:
        codes = codes_and_labels(as_series(Y, "Y"))[0]
    size = len(codes)
    given = number("SplitRatio", SplitRatio, 0)
    if given >= size:
        raise ValueError(f"SplitRatio must be a share, or a count below the {size} values of Y, not {SplitRatio!r}")
    ratio = given / size if given >= 1 else given
    values = pd.unique(codes)
    if len(values) == 1 or 2 * len(values) > size:
        picks = [(np.arange(size), math.floor(given if given >= 1 else ratio * size))]
    else:
        classes = [np.flatnonzero(codes == value) for value in values if value >= 0]
        picks = [(rows, round(len(rows) * ratio)) for rows in classes]

    marked = np.zeros(size, bool)
    for rows, count in picks:
        marked[rows[np.argsort(uniforms(len(rows)), kind="stable")[: max(count, 1)]]] = True  # R marks at least one.
    if given >= 1 and (surplus := int(marked.sum() - given)):
        marked[sample(np.flatnonzero(marked == (surplus > 0)), abs(surplus))] = surplus < 0
    return marked
