"""The tables of C50's examples, with R's column types and level order. CREDITS.md says whose they are."""

from importlib.resources import files
from typing import Literal

import pandas as pd

from pyc50._support.checks import one_of

# For each table, the factors whose levels are not in sorted order.
_LEVELS: dict[str, dict[str, list[str]]] = {"iris": {}, "credit_data": {}, "mlc_churn": {"churn": ["yes", "no"]}}
_CHURN_PARTS = {"churnTrain": slice(3333), "churnTest": slice(3333, None)}


def data(name: Literal["iris", "credit_data", "mlc_churn", "churnTrain", "churnTest"]) -> pd.DataFrame:
    """One of the tables in C50's examples, with R's column types and order of levels.

    Parameters
    ----------
    name
        `"iris"`, `"credit_data"` or `"mlc_churn"`; or as in older C50, `"churnTrain"` for the first 3,333 rows of
        `mlc_churn`, and `"churnTest"` for the rest.

    Returns
    -------
    DataFrame
        A new copy, its rows labelled from 1 as in R.

    Examples
    --------
    >>> from pyc50 import data
    >>> data("iris").shape
    (150, 5)
    """
    if isinstance(name, str) and name.strip() == "churn":
        raise ValueError('older C50\'s data(churn) is two tables: use data("churnTrain") and data("churnTest")')
    if one_of("name", name, [*_LEVELS, *_CHURN_PARTS]) in _CHURN_PARTS:
        part = data("mlc_churn").iloc[_CHURN_PARTS[name]]
        return part.set_axis(pd.RangeIndex(1, len(part) + 1))
    levels = _LEVELS[name]
    with files(__name__).joinpath(f"{name}.csv").open("rb") as file:
        table = pd.read_csv(file, keep_default_na=False, na_values=[""])
    for column, values in table.items():
        if values.dtype.kind not in "if":
            table[column] = pd.Categorical(values, levels.get(str(column)))
        elif values.hasnans and (values.dropna() % 1 == 0).all():
            table[column] = values.astype("Int64")
    return table.set_axis(pd.RangeIndex(1, len(table) + 1))
