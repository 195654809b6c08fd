"""The same rows give the same model, or a refusal by name, whatever holds them."""

import dask.dataframe as dd
import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow.dataset
import pyarrow.parquet
import pytest

from pyc50 import C5_0, read_data
from pyc50.sklearn import C50Classifier


def test_dask_vectors_are_held_to_the_labels_of_their_table(iris, iris_tree):
    x, y = dd.from_pandas(iris.iloc[:, :4], 3), iris["Species"]
    assert C5_0(x, dd.from_pandas(y, 2)).tree == C5_0(x, y).tree == iris_tree.tree
    for table, outcome in (
        (x, y[::-1]),
        (x, dd.from_pandas(y[::-1], 3, sort=False)),
        (iris.iloc[::-1, :4], dd.from_pandas(y, 2)),
    ):
        with pytest.raises(ValueError, match="the index of y disagrees"):
            C5_0(table, outcome)


def test_an_enum_has_no_order_however_it_comes(tmp_path):
    table = pl.DataFrame({"x": pl.Series(list("abcd") * 9, dtype=pl.Enum(list("abcd"))), "y": list("pqpq") * 9})
    table.write_parquet(path := tmp_path / "table.parquet")
    others = [
        table.lazy(),
        table.to_arrow(),
        read_data(path),
        pyarrow.parquet.read_table(path),
        pyarrow.dataset.dataset(path),
    ]
    assert [C5_0("y ~ x", other).size for other in (table, *others)] == [2] * 6


@pytest.mark.parametrize("taken", [lambda query: query, lambda query: query.arrow().read_all()])
def test_a_type_of_raw_bytes_is_refused_by_name(taken):
    query = duckdb.sql("SELECT CAST(i AS BIGNUM) AS big, i, i > 9 AS y FROM range(20) AS t(i)")
    with pytest.raises(TypeError, match=r"column 'big' has the type arrow\.opaque"):
        C5_0("y ~ .", taken(query))
    assert C5_0("y ~ i", taken(query)).size == 2


def test_duckdb_columns_that_differ_only_in_case():
    model = C5_0("y ~ .", duckdb.sql('SELECT i % 2 AS a, i AS "A", i > 9 AS y FROM range(20) AS t(i)'))
    assert model.predict({"A": [9, 10]}).tolist() == [False, True]


def test_the_estimator_keeps_the_types_in_a_list_of_rows():
    rows = [[float(i) if i else np.nan, "uv"[i % 2]] for i in range(9)]
    model = C50Classifier().fit(rows, [i > 4 for i in range(9)])
    assert (model.model_.xlevels, model.predict([[4.0, "u"], [4.5, "v"]]).tolist()) == (
        {"x1": ["u", "v"]},
        [False, True],
    )


def test_the_estimator_refuses_a_renamed_level_but_not_a_rare_one():
    X = pd.DataFrame({"contract": ["monthly", "yearly", "yearly"] * 20})
    model = C50Classifier().fit(X, (X["contract"] == "monthly").rename("left"))
    rare, renamed = pd.concat([X, X.iloc[:6].assign(contract="weekly")]), X.replace("monthly", "by the month")
    assert model.predict(rare).sum() == 20
    with pytest.raises(ValueError, match="'contract' has levels that the model was not fitted with: 'by the month'"):
        model.predict(renamed)
    for size in (1, 40):
        with pytest.raises(ValueError, match="'contract' has levels that the model was not fitted with: 'MONTH'"):
            model.predict(X.iloc[:size].assign(contract="MONTH"))
    assert model.set_params(unseen="missing").predict(renamed).sum() == 0
    with pytest.raises(ValueError, match="'weekly'"):
        model.set_params(unseen="error").predict(rare)
