"""Watching the rows that a model is given."""

from __future__ import annotations

import pandas as pd

from pyc50._model.functions import checked_model
from pyc50._model.protocols import ModelLike
from pyc50._support.types import TableLike
from pyc50._views.drift import drift_table


def drift(model: ModelLike, reference: TableLike, newdata: TableLike) -> pd.DataFrame:
    """How far new rows have moved from a reference, by the population stability index. No outcome is needed.

    By custom, an index under 0.1 is stable, and one over 0.25 calls for a look.

    Parameters
    ----------
    model
        A fitted model.
    reference
        Rows that the model is known to suit, such as those that it was fitted or approved on.
    newdata
        The new rows. A new level, a value in another unit or a lost column is reported, and is no error.

    Returns
    -------
    DataFrame
        A row for each column that the model tests and one for `prediction`, from the greatest `psi`. `missing` is the
        share of the new rows that have no value, and `unseen` the share whose level the reference lacks, or whose
        value cannot be read.

    Examples
    --------
    >>> from pyc50 import C5_0, data, drift
    >>> credit = data("credit_data")
    >>> old, new = credit.iloc[:3000], credit.iloc[3000:]
    >>> drift(C5_0("Status ~ .", old), old, new.assign(Amount=new["Amount"] * 100)).index[0]
    'Amount'
    """
    return drift_table(checked_model(model)._fit, reference, newdata)
