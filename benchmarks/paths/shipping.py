"""Scoring new rows: in Python, in a database and in ONNX Runtime."""

import tempfile
from pathlib import Path
from timeit import timeit
from typing import Any

import numpy as np
import onnxruntime

from benchmarks.paths.timing import Row, ours, rivals
from benchmarks.workloads import from_mlbench, onnx_feed
from pyc50 import C5_0, data


def with_gaps(*, whole_rows: bool) -> tuple[float, float]:
    """Half of Satellite's rows have no values, or a tenth of its cells have none."""
    with tempfile.TemporaryDirectory() as folder:
        table = from_mlbench("Satellite", Path(folder))
    model, x = C5_0("classes ~ .", table, trials=10), table.drop(columns="classes").astype(float)
    random = np.random.default_rng(1)
    is_missing = random.random((len(x), 1)) < 0.5 if whole_rows else random.random(x.shape) < 0.1
    gappy = x.mask(np.broadcast_to(is_missing, x.shape))
    return ours(lambda: model.predict(gappy), 30), ours(lambda: model.predict(x), 30)


def one_record(first: str, second: str) -> tuple[float, float]:
    """For a thousand calls."""
    model, rival, x, coded = rivals()
    record = x.iloc[5].to_dict()
    session, feed = onnxruntime.InferenceSession(model.to_onnx()), onnx_feed(model, x.iloc[5:6])
    calls = {
        "onnx": lambda: session.run(None, feed),
        "predict": lambda: model.predict(record, type="prob"),
        "reasons": lambda: model.reasons(record),
        "explain": lambda: model.explain(record)[0],
        "lightgbm": lambda: rival.predict(coded[5:6]),
    }
    return ours(lambda: timeit(calls[first], number=1000)), ours(lambda: timeit(calls[second], number=1000))


def in_duckdb(within: str | None = None, **options: Any) -> tuple[float, float]:
    """The query's result goes to a table of the database's own. `predict` gives probabilities for the same table.

    `within` is a query around ours, which is then timed beside the writing of that table.
    """
    import duckdb

    table = data("credit_data")
    model, rows = C5_0("Status ~ .", table, **options), table.sample(500_000, replace=True, random_state=1)
    database = duckdb.connect()
    database.from_df(rows.astype(dict.fromkeys(rows.select_dtypes("category"), object))).create("credit")
    fetched = database.table("credit").df()
    query = f"CREATE OR REPLACE TABLE scored AS {model.to_sql('credit')}"
    if within:
        return ours(lambda: database.execute(within.format(model.to_sql("credit")))), ours(
            lambda: database.execute(query)
        )
    return ours(lambda: database.execute(query)), ours(lambda: model.predict(fetched, type="prob"))


ROWS = {
    "blank-rows": Row(
        "`predict` with half the rows wholly missing / with none, Satellite, 10 trials",
        lambda: with_gaps(whole_rows=True),
        most=2,
    ),
    "blank-cells": Row("the same, with a tenth of the cells missing", lambda: with_gaps(whole_rows=False), most=3),
    "record": Row("1,000 records as dicts / LightGBM's as arrays", lambda: one_record("predict", "lightgbm"), most=3),
    "record-reasons": Row("their `reasons` / `predict`", lambda: one_record("reasons", "predict"), most=20),
    "record-explain": Row("their `explain` / `predict`", lambda: one_record("explain", "predict"), most=10),
    "record-onnx": Row("those records in ONNX Runtime / `predict`", lambda: one_record("onnx", "predict"), most=3),
    "sql": Row("DuckDB / `predict`, 500,000 rows of credit_data: a tree", in_duckdb, most=12),
    "sql-trials": Row("the same, 10 trials", lambda: in_duckdb(trials=10), most=50),
    "sql-rules": Row("the same, rules", lambda: in_duckdb(rules=True), most=12),
    "sql-sum": Row(
        "DuckDB, 10 trials: the sum of a probability / the whole table",
        lambda: in_duckdb("SELECT SUM(prob_bad) FROM ({})", trials=10),
        most=2,
    ),
}
