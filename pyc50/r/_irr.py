"""irr's `kappa2`."""

from __future__ import annotations

import math
from dataclasses import dataclass

import pandas as pd

from pyc50._columns.factors import as_factor
from pyc50._columns.labels import number_text, text_of
from pyc50._columns.tables import Table
from pyc50._metrics.by_class import ClassCounts
from pyc50._metrics.means import share
from pyc50._support.types import TableLike


@dataclass(frozen=True, repr=False)
class Agreement:
    """What `kappa2` returns. It prints as irr's does.

    Attributes
    ----------
    value, subjects
        Cohen's kappa, and the number of complete rows.
    statistic, p_value
        Its z score if the two raters agree only by chance, and the two-sided probability of that.

    Examples
    --------
    >>> from pyc50 import r
    >>> r.kappa2({"a": ["u", "v", None], "b": ["u", "v", "v"]}).subjects
    2
    """

    value: float
    subjects: int
    statistic: float
    p_value: float

    def __repr__(self) -> str:
        kappa, z, p = (number_text(figure, 3) for figure in (self.value, self.statistic, self.p_value))
        return (
            f" Cohen's Kappa for 2 Raters (Weights: unweighted)\n\n Subjects = {self.subjects} \n   Raters = 2 \n"
            f"    Kappa = {kappa} \n\n        z = {z} \n  p-value = {p} "
        )


def kappa2(ratings: TableLike) -> Agreement:
    """irr's `kappa2`: Cohen's kappa between two columns, whose labels are matched by their text.

    Parameters
    ----------
    ratings
        A table of two columns. Rows with a missing value are left out.

    Returns
    -------
    Agreement
        Kappa is its `value`.

    Examples
    --------
    >>> from pyc50 import r
    >>> r.kappa2({"actual": ["a", "a", "b", "b"], "predicted": ["a", "b", "b", "b"]}).value
    0.5
    """
    frame = Table(ratings, "ratings").frame.dropna()
    if frame.shape[1] != 2 or frame.empty:
        raise ValueError(f"ratings must have two columns and some complete rows, not the shape {frame.shape}")
    both = as_factor(pd.concat([column.astype(object).map(text_of) for _, column in frame.items()]))
    counts = ClassCounts.of(both.codes[: len(frame)], both.codes[len(frame) :], len(both.categories))
    first = counts.predicted / len(frame)
    second = counts.actual / len(frame)
    chance = float(first @ second)
    kappa = counts.kappa
    variance = share(chance + chance**2 - float((first * second) @ (first + second)), len(frame) * (1 - chance) ** 2)
    z = kappa / math.sqrt(variance) if variance > 0 else math.nan
    return Agreement(kappa, len(frame), z, 2 * (1 - (1 - math.erfc(abs(z) / math.sqrt(2)) / 2)))  # As irr rounds it.
