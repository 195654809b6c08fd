"""Tables as people have them, and the limits on them."""

import datetime as dt
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import pyc50
from pyc50 import C5_0, predict
from tests.samples import gappy_credit


def _arrow(table):
    return pa.Table.from_pandas(table, preserve_index=False)


def _polars(table):
    enums = {name: pl.Enum(column.cat.categories.tolist()) for name, column in table.select_dtypes("category").items()}
    return pl.from_arrow(_arrow(table)).cast(enums)


SAME_LEVELS = {
    "nullable": lambda table: table.convert_dtypes(),
    "arrow-backed": lambda table: _arrow(table).to_pandas(types_mapper=pd.ArrowDtype),
    "arrow table": _arrow,
    "polars": _polars,
    "object numbers": lambda table: table.astype({"Age": object, "Income": object}),
    "decimals": lambda table: table.assign(Age=table["Age"].map(Decimal, na_action="ignore")),
    "float32": lambda table: table.astype({"Age": "float32"}),
    "repeated index": lambda table: table.set_axis(np.arange(len(table))[::-1] % 7),
    "multi-index": lambda table: table.set_index([table.index % 3, table.index]),
    "dict": lambda table: dict(table.items()),
}


@pytest.mark.parametrize("form", SAME_LEVELS)
def test_any_form_of_a_table_gives_one_model(form):
    table = gappy_credit()
    expected, other = C5_0("Status ~ .", table), SAME_LEVELS[form](table)
    assert C5_0("Status ~ .", other).tree == expected.tree
    np.testing.assert_array_equal(predict(expected, other, type="prob"), predict(expected, table, type="prob"))


@pytest.mark.parametrize(
    "dtype", ["string", "string[pyarrow]", pd.ArrowDtype(pa.string()), pd.ArrowDtype(pa.large_string())]
)
def test_every_string_type_is_text(dtype):
    text = gappy_credit().astype({"Job": object, "Status": object})
    other, model = text.astype({"Job": dtype, "Status": dtype}), C5_0("Status ~ .", text)
    assert C5_0("Status ~ .", other).tree == model.tree
    for rows in (slice(3), slice(None)):
        assert predict(model, other.iloc[rows]).equals(predict(model, text.iloc[rows]))


@pytest.mark.parametrize("dtype", [bool, "boolean", object, "bool[pyarrow]"])
def test_logical_columns(dtype):
    flags = pd.Series([True, False] * 5, dtype=dtype)
    model = C5_0(flags.to_frame("flag"), flags)
    assert (model.levels, model.xlevels) == ([False, True], {"flag": [False, True]})
    assert predict(model, flags.to_frame("flag")).tolist() == flags.tolist()


DAYS = pd.Series(pd.date_range("2024-01-01", periods=20))


@pytest.mark.parametrize(
    "days",
    [
        DAYS,
        DAYS.dt.date,
        DAYS.astype("datetime64[s]"),
        DAYS.dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo"),
        DAYS.dt.date.astype("date32[pyarrow]"),
    ],
)
def test_dates_are_days_since_1970(days):
    model = C5_0(days.to_frame("day"), DAYS > "2024-01-10")
    assert 'cut="19732"' in model.tree
    assert predict(model, {"day": ["2024-01-10", "2024-01-10 00:30", None]}).tolist() == [False, True, False]
    assert predict(model, {"day": dt.date(2025, 1, 1)}).tolist() == [True]
    with pytest.raises(ValueError, match="'1704067200' in column 'day' is not a date"):
        predict(model, {"day": [1704067200]})


def test_predictions_compare_with_an_ordered_outcome(iris):
    y = pd.cut(iris["Petal.Width"], [0, 1, 3])
    assert (predict(C5_0(iris.iloc[:, :4], y), iris) == y).all()


@pytest.mark.parametrize(
    "labels",
    [
        [10, 9],
        [2.0, 1.0],
        ["b", "A"],
        [pd.Interval(1, 2), pd.Interval(0, 1)],
        [dt.date(2024, 1, 2), dt.date(2023, 5, 5)],
    ],
)
def test_classes_keep_their_type(labels, tmp_path):
    x, y = np.arange(10.0)[:, None], [labels[0]] * 5 + [labels[1]] * 5
    C5_0(x, y).save(tmp_path / "model.json")
    model = pyc50.load(tmp_path / "model.json")
    assert model.levels == labels[::-1]
    assert list(map(type, model.levels)) == list(map(type, labels))
    assert predict(model, x).tolist() == y


def test_arrays_and_integer_column_names(iris, iris_tree):
    array, expected = iris.iloc[:, :4].to_numpy(), predict(iris_tree, iris).tolist()
    unnamed, numbered = C5_0(array, iris["Species"].to_numpy()), C5_0(pd.DataFrame(array), list(iris["Species"]))
    assert (unnamed.predictors, numbered.predictors) == (["V1", "V2", "V3", "V4"], ["0", "1", "2", "3"])
    for model, new in (
        (unnamed, array),
        (unnamed, iris.iloc[:, :4]),
        (iris_tree, array),
        (numbered, pd.DataFrame(array).iloc[:, ::-1]),
    ):
        assert predict(model, new).tolist() == expected
    with pytest.raises(ValueError, match="has 3 columns"):
        predict(unnamed, array[:, :3])


def test_integer_levels_match_whatever_type_they_come_in():
    model = C5_0("y ~ factor(x)", pd.DataFrame({"x": [1, 100000] * 4, "y": list("ab") * 4}))
    for values in ([100000.0, np.nan], ["100000", None], pd.Categorical([100000, None])):
        assert predict(model, {"x": values}).tolist() == ["b", "a"]


@pytest.mark.parametrize("argument", ["y", "weights", "subset"])
def test_a_disagreeing_index_is_an_error(iris, argument):
    given = {"y": iris["Species"], "weights": iris["Sepal.Width"], "subset": iris["Sepal.Width"] > 0}
    given[argument] = given[argument].iloc[::-1]
    with pytest.raises(ValueError, match=f"index of {argument} disagrees"):
        C5_0(iris.iloc[:, :4], **given)


@pytest.mark.parametrize("text", ["category", "object", "string"])
def test_a_row_alone_is_predicted_as_in_its_table(text):
    table = gappy_credit()
    model = C5_0("Status ~ .", table, trials=3)
    rows = table.iloc[:40].astype({"Home": text, "Job": text, "Age": "Float32", "Price": "float64"})
    alone = pd.concat([predict(model, rows.iloc[[i]], type="prob") for i in range(len(rows))])
    pd.testing.assert_frame_equal(alone, predict(model, rows, type="prob"), check_exact=True)


def test_the_callers_data_is_never_changed():
    table = gappy_credit().astype({"Job": object, "Age": "float32"}).assign(zero=-0.0)
    before = table.copy(deep=True)
    result = predict(C5_0("Status ~ . + scale(Age)", table, trials=3, subset="Time > 12"), table)
    result.index.name = "renamed"
    pd.testing.assert_frame_equal(table, before)
    assert np.signbit(table["zero"]).all()


def test_limits_refuse_by_name(monkeypatch):
    ids = pd.DataFrame({"id": [f"row {i}" for i in range(100_000)], "y": np.arange(100_000) % 2})
    with pytest.raises(ValueError, match=r"'id' has 100,000 distinct values.*limit.*10,000"):
        C5_0("y ~ id", ids)
    with pytest.raises(ValueError, match=r"'id' has 100,000 classes.*limit is 1,000"):
        C5_0("id ~ y", ids)
    assert C5_0("y ~ id", ids.iloc[:10_000]).dims == (10_000, 1)
    monkeypatch.setattr("pyc50._frame.observations.MAX_ROWS", 10)
    with pytest.raises(ValueError, match="100,000 rows; it must have from 1 to 10"):
        C5_0("y ~ id", ids)


@pytest.mark.parametrize("table", [None, "iris.csv", np.ones(3), pl.LazyFrame({"a": [1]})])
def test_what_is_not_a_table_is_refused(iris_tree, table):
    with pytest.raises((TypeError, ValueError), match="newdata must"):
        predict(iris_tree, table)
