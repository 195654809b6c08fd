"""What a column of text means, whether it comes from a file or is in a DataFrame."""

import io

import numpy as np
import pandas as pd
import pytest

from pyc50 import C5_0, RCompatWarning, evaluate, load, predict, r, read_data
from pyc50.sklearn import C50Classifier

CLASSES = ["a"] * 100 + ["b"] * 100
DAYS = pd.date_range("2023-01-01", periods=200)
NUMBERS = {
    "blanks": (["", *map(str, range(1, 200))], [np.nan, *range(1, 200)]),
    "marks": (["N/A", "?", "null", "#N/A", "-", "NA", *map(str, range(6, 200))], [np.nan] * 6 + [*range(6, 200)]),
    "per cent": ([f"{i / 4:.2f}%" for i in range(200)], np.arange(200) / 4),
    "dollars": ([f"${i * 31.5:,.2f}" for i in range(200)], np.arange(200) * 31.5),
    "euros": ([f"{i},5 €" for i in range(200)], np.arange(200) + 0.5),
    "brackets": ([f"({-i:,})" if i < 0 else f"{i:,}" for i in range(-5000, 5000, 50)], range(-5000, 5000, 50)),
    "a unit": ([f"{i} month{'s' * (i != 1)}" for i in range(200)], range(200)),
    "apostrophes": ([f"{i * 1000:,}".replace(",", "'") for i in range(200)], range(0, 200_000, 1000)),
}
SPELLINGS = [
    "%Y-%m-%d",
    "%d/%m/%Y",
    "%m/%d/%Y",
    "%d.%m.%y",
    "%d %b %Y",
    "%B %d, %Y",
    "%Y/%m/%d %H:%M",
    "%d-%m-%Y %I:%M %p",
]
CODES = {
    "leading zeros": [f"{i % 40 * 431:05d}" for i in range(200)],
    "versions": [f"1.{i % 20}.{i % 3}" for i in range(200)],
    "few numerals among words": [["1", "2", "3", "4+"][i % 4] for i in range(200)],
    "masked": [f"{i % 40 + 100}xx" for i in range(200)],
}


def through_a_file(values, **options):
    return read_data(io.StringIO(pd.DataFrame({"x": values, "y": CLASSES}).to_csv(index=False)), **options)


def fitted_as_text(values, formula="y ~ x"):
    with pytest.warns(RCompatWarning, match="bug_compatible"):
        return C5_0(formula, pd.DataFrame({"x": values, "y": CLASSES}))


@pytest.mark.parametrize("kind", NUMBERS)
def test_amounts_are_numbers_and_new_rows_are_read_alike(kind, tmp_path):
    texts, numbers = NUMBERS[kind]
    clean = C5_0("y ~ x", {"x": np.array(numbers, float), "y": CLASSES})
    np.testing.assert_array_equal(through_a_file(texts)["x"].to_numpy(float, na_value=np.nan), numbers)
    for model in (fitted_as_text(texts), C5_0("y ~ x", through_a_file(texts))):
        model.save(tmp_path / "model.json")
        assert model.tree == clean.tree
        assert [predict(load(tmp_path / "model.json"), {"x": [texts[i]]}).iloc[0] for i in (9, 199)] == ["a", "b"]


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_dates_in_one_spelling_are_dates(spelling):
    texts = DAYS.strftime(spelling).tolist()
    assert through_a_file(texts)["x"].tolist() == DAYS.tolist()
    for model in (fitted_as_text(texts), C5_0("y ~ x", through_a_file(texts))):
        assert [predict(model, {"x": [texts[i]]}).iloc[0] for i in (6, 181)] == ["a", "b"]  # 7 January and 1 July.


def test_day_and_month_that_could_be_swapped_are_asked_about():
    texts = [f"{i % 12 + 1}/{i % 11 + 1}/2024" for i in range(200)]
    with pytest.raises(ValueError, match=r"line 13: '12/1/2024' in column 'x'.*dayfirst=True"):
        through_a_file(texts)
    with pytest.raises(ValueError, match="give read_data dayfirst=True"):
        C5_0("y ~ x", {"x": texts, "y": CLASSES})
    assert [through_a_file(texts, dayfirst=first)["x"][12].month for first in (True, False)] == [1, 12]


@pytest.mark.parametrize("kind", CODES)
def test_codes_are_levels_as_written(kind):
    assert through_a_file(CODES[kind])["x"].tolist() == CODES[kind]
    assert set(C5_0("y ~ x", {"x": CODES[kind], "y": CLASSES}).xlevels["x"]) == set(CODES[kind])


def test_a_few_other_cells_among_numbers_are_named():
    texts = ["unknown", *map(str, range(1, 199)), "12..5"]
    with pytest.raises(
        ValueError, match=r"line 2: 'unknown', line 201: '12..5' in column 'x'.*na_values=.*factor\(x\)"
    ):
        through_a_file(texts)
    with pytest.raises(ValueError, match=r"'unknown', '12..5' in column 'x'"):
        C5_0("y ~ x", {"x": texts, "y": CLASSES})
    assert through_a_file(texts, na_values=["unknown", "12..5", 7])["x"].isna().sum() == 3
    assert len(C5_0("y ~ factor(x)", {"x": texts, "y": CLASSES}).xlevels["factor(x)"]) == 200


def test_a_categorical_and_bug_compatible_keep_rs_levels():
    texts = NUMBERS["per cent"][0]
    declared = C5_0("y ~ x", {"x": pd.Categorical(texts), "y": CLASSES})
    as_r = C5_0("y ~ x", {"x": texts, "y": CLASSES}, control={"bug_compatible": True})
    assert len(declared.xlevels["x"]) == len(as_r.xlevels["x"]) == 200


def test_a_new_amount_in_another_unit_is_refused():
    with pytest.raises(ValueError, match=r"'5 €' in column 'x' is not a number in \$"):
        predict(fitted_as_text(NUMBERS["dollars"][0]), {"x": ["5 €"]})


def test_a_point_that_could_set_off_thousands_is_asked_about():
    with pytest.raises(ValueError, match=r"line 3: '2.675' in column 'amt'.*dec=','"):
        read_data(io.StringIO("amt;k\n733;a\n2.675;a\n"))
    assert read_data(io.StringIO("amt;k\n733;a\n2.675;a\n"), dec=",")["amt"].tolist() == [733, 2675]


def test_an_identifier_is_left_out_unless_it_is_named():
    table = pd.DataFrame({"key": [f"K-{i}" for i in range(200)], "x": range(200), "y": CLASSES})
    with pytest.warns(RCompatWarning, match="No value of 'key' is there twice"):
        model, estimator = C5_0("y ~ .", table), C50Classifier().fit(table[["key", "x"]], table["y"])
    new = table.assign(key="new")
    assert (model.predictors, evaluate(model, new).accuracy, estimator.score(new[["key", "x"]], CLASSES)) == (
        ["x"],
        1,
        1,
    )
    assert C5_0("y ~ . + key", table).predictors == C5_0("y ~ .", table.iloc[75:124]).predictors == ["key", "x"]


def test_one_word_in_any_case_is_one_level_and_one_class():
    x = ["red", "red", "RED", " Red\xa0", "\uff52\uff45\uff44", "hId", "AA", "No", "no", "no"] * 20
    y = ["Good"] * 90 + ["GOOD "] * 10 + ["bad"] * 100
    with pytest.warns(RCompatWarning, match="differ only in case"):
        model = C5_0("y ~ x", {"x": x, "y": y})
    assert (model.xlevels["x"], model.levels) == (["AA", "hId", "no", "red"], ["bad", "Good"])


def test_expressions_subset_and_na_action_see_what_was_meant():
    table = pd.DataFrame({"colour": [" red", "red", "blue", "?"] * 10, "y": list("aabb") * 10})
    model = C5_0('y ~ I(colour == "red")', table, na_action=r.na_omit)
    assert (model.dims[0], predict(model, {"colour": ["red ", "RED", "blue"]}).tolist()) == (30, ["a", "a", "b"])
    assert C5_0("y ~ colour", table, subset='colour == "red" | y == "b"').dims[0] == 40


@pytest.mark.parametrize("late", ["RED", " red", "NA", "7"])
def test_a_long_file_is_read_as_a_short_one_is(late):
    def last(rows):
        return read_data(io.StringIO("x,y\n" + "red,1\nblue,2\n" * rows + f"{late},3\n"))["x"].fillna("").tolist()[-3:]

    assert last(15_000) == last(5)
