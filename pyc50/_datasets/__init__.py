"""The tables of C50's examples, with R's column types and level order. CREDITS.md says whose they are."""

from importlib.resources import files

import pandas as pd

from pyc50._checks import one_of

# For each table, the factors whose levels are not in sorted order.
_LEVELS: dict[str, dict[str, list[str]]] = {"iris": {}, "credit_data": {}, "mlc_churn": {"churn": ["yes", "no"]}}


def data(name: str) -> pd.DataFrame:
    """A new copy of `"iris"`, `"credit_data"` or `"mlc_churn"`, its rows labelled from 1 as in R."""
    levels = _LEVELS[one_of("name", name, _LEVELS)]
    with files(__name__).joinpath(f"{name}.csv").open("rb") as file:
        table = pd.read_csv(file, keep_default_na=False, na_values=[""])
    for column, values in table.items():
        if values.dtype.kind not in "if":
            table[column] = pd.Categorical(values, levels.get(str(column)))
        elif values.hasnans and (values.dropna() % 1 == 0).all():
            table[column] = values.astype("Int64")
    return table.set_axis(pd.RangeIndex(1, len(table) + 1))
