"""New values are read by what each column was at the fit, whichever way they come in."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from pyc50 import C5_0, evaluate, load, predict, r, read_rds
from pyc50.sklearn import C50Classifier
from tests.r_reference import session
from tests.samples import KINDS, model_of


def fitted(values, formula="y ~ x"):
    """A model that gives `a` for the first value, and `b`, which is commoner, for the second."""
    return C5_0(formula, pd.DataFrame({"x": [values[0]] * 8 + [values[1]] * 12, "y": ["a"] * 8 + ["b"] * 12}))


@pytest.mark.parametrize("formula", ["y ~ x", "y ~ I(!x)", "y ~ I(x == TRUE)", "y ~ factor(x)", "y ~ as.integer(x)"])
@pytest.mark.parametrize(
    "new", [[True, False], [1, 0], [1.0, 0.0], ["true", "FALSE"], ["True", "false"], ["1", "0"], [b"TRUE", b"FALSE"]]
)
def test_every_spelling_of_a_truth(formula, new):
    assert predict(fitted([True, False], formula), {"x": new}).tolist() == ["a", "b"]


@pytest.mark.parametrize(
    ("values", "formula", "new"),
    [
        (["F", "M"], "y ~ I(x == 'F')", pd.Categorical(["F", "M"])),
        (["1", "2"], "y ~ I(x == '1' & x != '2')", [1.0, 2.0]),
        (["F", "T"], "y ~ I(x == 'F' & x != 'T')", [False, True]),
        (["01", "1.10"], "y ~ I(x %in% c('01', '03') & x != '1.10')", [1, 1.1]),
        (["1", "2"], "y ~ x", [1, 2]),
        ([1.5, 9.5], "y ~ log(x)", ["1.5", " 9.5"]),
        ([100000, 2], "y ~ factor(x)", ["1e+05", "2"]),
        (["1e+05", "2"], "y ~ x", [100000, 2]),
        ([b"good", b"bad"], "y ~ x", ["good", "bad"]),
        (
            list(pd.to_datetime(["2020-01-01", "2024-01-01"])),
            "y ~ I(x < as.Date('2022-01-01'))",
            ["2021-05-05", "2023-01-01"],
        ),
    ],
)
def test_a_column_of_another_type_is_read_as_it_was_fitted(values, formula, new, tmp_path):
    model = fitted(values, formula)
    model.save(tmp_path / "model.json")
    for again in (model, load(tmp_path / "model.json"), pickle.loads(pickle.dumps(model))):
        assert predict(again, {"x": new}).tolist() == ["a", "b"]


@pytest.mark.parametrize("dtype", [object, "category"])
@pytest.mark.parametrize(("text", "value"), [("F", False), ("01", 1)])
def test_a_value_gets_back_the_spelling_that_its_reader_lost(dtype, text, value):
    table = pd.DataFrame({"x": pd.Series([text] * 8 + ["M"] * 12, dtype=dtype), "y": ["a"] * 8 + ["b"] * 12})
    assert predict(C5_0(f"y ~ I(x == '{text}')", table), {"x": [value, value]}).tolist() == ["a", "a"]


def test_a_number_is_the_level_that_it_was_read_from():
    assert predict(fitted(["1", "2"], "y ~ I(x == '1')"), {"x": [1.0, 2.0]}).tolist() == ["a", "b"]
    assert predict(fitted(["0123", "4567"], "y ~ I(x < '1')"), {"x": [123, 4567]}).tolist() == ["a", "b"]


def test_a_value_is_the_only_level_that_it_equals_but_for_case_and_blanks():
    assert predict(fitted(["Red", "blue"]), {"x": ["RED\xa0", " Blue"]}).tolist() == ["a", "b"]
    assert predict(fitted(["hid", "hId"]), {"x": ["hid", "hId"]}).tolist() == ["a", "b"]
    with pytest.raises(ValueError, match="not fitted with: 'HID'"):
        predict(fitted(["hid", "hId"]), {"x": ["HID"]})


def test_a_rows_prediction_does_not_depend_on_its_batch():
    table = pd.DataFrame({"x": pd.Categorical([1, 5, 100000] * 20), "y": list("abc") * 20})
    model = C5_0("y ~ x", table)
    assert [predict(model, {"x": [x]}).iloc[0] for x in (1, 5, 100000, 1e5, "100000")] == list("abccc")


def test_one_rule_matches_the_labels_of_every_argument():
    table = pd.DataFrame({"x": range(20), "y": [False] * 10 + [True] * 10})
    for labels in (["False", "True"], ["FALSE", "true"], [0, 1]):
        costs = pd.DataFrame([[0, 5], [1, 0]], labels, labels)
        assert C5_0("y ~ x", table, costs=costs).cost.strip() == "FALSE, TRUE: 5"
        model = C5_0("y ~ x", table)
        assert evaluate(model, table, positive=labels[0]).auc == 1
        assert r.confusionMatrix(predict(model, table), table["y"], positive=labels[1]).positive
        smoothed = predict(model, table, type="prob", smoothing=dict(zip(labels, [2, 0], strict=True)))
        assert smoothed.iloc[-1].tolist() == pytest.approx([2 / 12, 10 / 12])


def test_codes_that_differ_as_text_are_different_levels():
    with pytest.raises(ValueError, match="not fitted with: '1'"):
        predict(fitted(["01", "02"]), {"x": ["1"]})


def test_a_column_with_no_known_level_is_reported():
    with pytest.warns(UserWarning, match="no value of column 'x' is a level"):
        predict(fitted(["u", "v"]), {"x": ["p", "q"]}, unseen="missing")


def test_the_estimator_takes_its_dummies_as_an_array(credit):
    X = pd.get_dummies(credit.drop(columns="Status")).astype({"Income": float, "Assets": float, "Debt": float})
    model = C50Classifier().fit(X, credit["Status"])
    for array in (X.to_numpy(), X.to_numpy(float)):
        with pytest.warns(UserWarning, match="valid feature names"):
            np.testing.assert_array_equal(model.predict(array), model.predict(X))


def test_the_estimator_takes_integers_held_as_objects():
    x = pd.DataFrame({"x": pd.Series(range(20), dtype=object)})
    y = pd.Series([1] * 10 + [2] * 10, dtype=object)
    assert C50Classifier().fit(x, y).predict(x).tolist() == y.tolist()
    tags = C50Classifier().__sklearn_tags__().input_tags
    assert (tags.categorical, tags.string, tags.allow_nan) == (True, True, True)


def test_bytes_are_text():
    assert fitted([b"good", b"bad"]).xlevels == {"x": ["bad", "good"]}


def test_a_round_number_is_spelled_as_in_r_but_stays_a_number():
    table = pd.DataFrame({"x": pd.Categorical([100000, 2] * 8), "y": [200000, 3] * 8})
    model = C5_0("y ~ x", table)
    assert "x = 1e+05: 2e+05 (8)" in model.output
    assert (model.levels, predict(model, table).iloc[0]) == ([3, 200000], 200000)


@pytest.mark.needs_r
@pytest.mark.parametrize("column", ["c(100000, 2)", "c(100000L, 2L)"])
def test_r_matches_either_spelling_of_a_round_number(column, tmp_path):
    path = str(tmp_path / "model.rds")
    fitted([100000, 2], "y ~ factor(x)").to_rds(path)
    assert session.run(f"as.character(predict(readRDS(path), data.frame(x = {column})))", path=path) == ["a", "b"]
    assert predict(read_rds(path), {"x": [100000, 2]}).tolist() == ["a", "b"]


def test_tables_of_arrow_and_polars():
    x, y = ["u", "v"] * 8, ["a", "b"] * 8
    tables = [
        pa.Table.from_pandas(pd.DataFrame({"x": x, "y": y}).set_index("x")),
        pa.table({"x": pa.array(x, pa.string_view()), "y": pa.array(y, pa.string_view())}),
        pl.DataFrame({"x": pl.Series([1, 2] * 8, dtype=pl.Int128), "y": y}),
    ]
    for table in tables:
        model = C5_0("y ~ .", table)
        assert (model.predictors, predict(model, table).tolist()) == (["x"], y)


def test_a_series_is_one_row(iris, iris_tree, credit):
    pd.testing.assert_frame_equal(*(predict(iris_tree, row, type="prob") for row in (iris.loc[130], iris.loc[[130]])))
    model = C5_0("Status ~ .", credit)
    pd.testing.assert_frame_equal(*(predict(model, row, type="prob") for row in (credit.loc[30], credit.loc[[30]])))


def test_an_accent_matches_however_unicode_holds_it():
    model = C5_0({"x": ["\xe9", "e"] * 5}, ["a", "b"] * 5)
    assert predict(model, {"x": ["e\u0301", "e"]}).tolist() == ["a", "b"]


@pytest.mark.parametrize("kind", KINDS)
def test_a_dict_is_read_as_a_table_of_one_row_is(kind):
    model, table = model_of(kind)
    for record in table.iloc[::9][:12].to_dict("records"):
        record = {name: None if pd.isna(value) else value for name, value in record.items()}
        assert model.explain(record)[0] == model.explain(pd.DataFrame([record]))[0]


@pytest.mark.parametrize(
    ("change", "message"),
    [({"Job": "cook"}, "'cook'"), ({"Income": 1e39}, "'Income' holds inf"), ({"Income": "much"}, "'much'")],
)
def test_a_dict_is_refused_as_a_table_is(credit, change, message):
    with pytest.raises(ValueError, match=message):
        predict(C5_0("Status ~ .", credit), credit.iloc[0].to_dict() | change)
