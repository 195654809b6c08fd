"""A table that is not in memory gives the model that its rows give in memory."""

import gc
import weakref

import dask.dataframe as dd
import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow.dataset
import pytest

from pyc50 import C4_5, C5_0, RCompatWarning, cross_validate, data
from pyc50._columns.lazy import lazy_table
from pyc50._frame import observations
from pyc50._learn import c50
from pyc50._support.memory import available_bytes

OPENERS = {
    "dask": lambda path: dd.read_parquet(path, split_row_groups=True),
    "polars": pl.scan_parquet,
    "duckdb": lambda path: duckdb.connect().read_parquet(str(path)),
    "arrow": pyarrow.dataset.dataset,
}


@pytest.fixture(params=OPENERS)
def stored(request, tmp_path, monkeypatch):
    monkeypatch.setattr("pyc50._frame.gathering._BATCH_CELLS", 7000)

    def store(table):
        table.to_parquet(tmp_path / "table.parquet", index=False, row_group_size=700)
        return OPENERS[request.param](tmp_path / "table.parquet")

    return store


@pytest.fixture
def table():
    """Its text has a level, and its first missing value, only in a late batch."""
    table = data("credit_data").sort_values(["Job", "Home"]).reset_index(drop=True)
    table = table.astype(dict.fromkeys(table.select_dtypes("category"), object))
    days = pd.to_datetime(table["Age"].astype(int), unit="D")
    return table.assign(flag=(table["Age"] > 30).astype("boolean").mask(table.index > 4000), day=days)


def without_call(model):
    return model.__getstate__()[0]["model"] | {"call": None}


@pytest.mark.parametrize(
    ("formula", "options"),
    [
        ("Status ~ .", {"trials": 3}),
        ("Status ~ scale(Income) + poly(Age, 2) + cut(Price, 4) + Job + Age + factor(Time)", {"rules": True}),
        ("factor(Time) ~ Home + Price", {"weights": "Age", "subset": "Amount > 500.5", "na_action": "na.omit"}),
    ],
)
def test_the_model_is_the_one_in_memory(stored, table, formula, options):
    assert without_call(C5_0(formula, stored(table), **options)) == without_call(C5_0(formula, table, **options))


def test_the_other_ways_to_fit(stored, table):
    x, y = table.drop(columns="Status"), table["Status"]
    assert without_call(C5_0(stored(x), y.array)) == without_call(C5_0(x, y.array))
    assert without_call(C4_5("Status ~ Age + Job", stored(table))) == without_call(C4_5("Status ~ Age + Job", table))
    assert (
        cross_validate("Status ~ .", stored(table), folds=2, seed=1).cost
        == cross_validate("Status ~ .", table, folds=2, seed=1).cost
    )


def test_a_value_is_rounded_by_the_decimals_of_the_whole_column(stored):
    """The last row's decimals decide which single the first rows become."""
    halfway = 1000 + 1.5 * 2.0**-14
    values = [np.nextafter(halfway, 2000)] * 3000 + [2000.0] * 3000
    cuts = []
    for last in (2000.0, 1.2345678912345e-5):
        table = pd.DataFrame({"x": [*values, last], "y": ["a"] * 3000 + ["b"] * 3001})
        model = C5_0("y ~ x", stored(table))
        assert without_call(model) == without_call(C5_0("y ~ x", table))
        cuts.append(model._fit.classifiers[0].nodes["cut"][0])
    assert cuts[0] != cuts[1]


@pytest.mark.filterwarnings("ignore::pyc50.RCompatWarning")
@pytest.mark.parametrize("values", [20240101 + np.arange(2800) // 700, 1.7e9 + np.arange(2800) / 4])
def test_a_column_gets_the_origin_that_it_has_in_memory(stored, values):
    table = pd.DataFrame({"x": values, "y": np.arange(2800) >= 2100})
    model = C5_0("y ~ x", stored(table))
    assert without_call(model) == without_call(C5_0("y ~ x", table))
    assert model.predict(table).tolist() == table["y"].tolist()


def test_only_the_formulas_columns_are_read(table, tmp_path, monkeypatch):
    table.to_parquet(tmp_path / "t.parquet")
    lazy = pyarrow.dataset.dataset(tmp_path / "t.parquet")
    asked, plain, watched = [], lazy_table(lazy), lazy_table(lazy)
    watched.batches = lambda names, rows: asked.append(names) or plain.batches(names, rows)
    monkeypatch.setattr(observations, "lazy_table", lambda _: watched)
    C5_0("Status ~ log(Price) + Job", lazy)
    with pytest.warns(RCompatWarning, match="drops 'Home'"):
        C5_0("Status ~ . - Home", lazy)
    assert asked == [["Status", "Job", "Price"], [name for name in table if name != "Home"]]
    with pytest.raises(ValueError, match="no column 'Prices'; did you mean 'Price'"):
        C5_0("Status ~ Prices", lazy)


def test_the_gathered_table_is_gone_before_the_fit(table, monkeypatch):
    made, alive, gathered, fit = [], [], observations.gathered, c50.fit

    def noted(*arguments):
        made.append(weakref.ref(rows := gathered(*arguments)))
        return rows

    monkeypatch.setattr(observations, "gathered", noted)
    monkeypatch.setattr(c50, "fit", lambda *arguments: alive.append(made[0]() is not None) or fit(*arguments))
    gc.disable()
    try:
        C5_0("Status ~ . + scale(Age)", pl.from_pandas(table).lazy())
    finally:
        gc.enable()
    assert alive == [False]


def test_a_table_that_cannot_fit_is_refused_first():
    endless = duckdb.connect().sql("SELECT range % 2 AS y, range / 7 AS x FROM range(900000000)")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("pyc50._frame.gathering.available_bytes", lambda: 2**30)
        with pytest.raises(
            MemoryError, match=r"900,000,000 rows of 2 columns needs about 83.8 GiB.*at most 10,737,418 rows"
        ):
            C5_0("y ~ x", endless)


def test_a_containers_limit_counts(tmp_path):
    files = {
        "proc/meminfo": "MemAvailable: 900 kB",
        "proc/self/status": "RssAnon: 1 kB",
        "sys/fs/cgroup/memory.max": "5120",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert available_bytes(tmp_path) == 4096
