"""The fit is to the rows, weights and costs that were given, where R's is not."""

import numpy as np
import pandas as pd
import pytest

from pyc50 import C4_5, C5_0, C5_0Control, RCompatWarning, cross_validate, evaluate, load, predict, r, read_rds

AS_R = C5_0Control(seed=0, bug_compatible=True)


@pytest.fixture
def old(credit):
    return credit.iloc[:3000]


@pytest.fixture
def new(credit):
    return credit.iloc[3000:]


def costs_of(missed_bad, missed_good):
    return r.matrix([0, missed_bad, missed_good, 0], 2, dimnames=[["bad", "good"]] * 2)


def test_a_weight_of_0_leaves_its_row_out(old, new):
    flipped = old.assign(Status=old["Status"].cat.rename_categories({"bad": "good", "good": "bad"}).astype(str))
    both, weights = pd.concat([old, flipped.astype(old.dtypes)], ignore_index=True), np.repeat([1, 0], 3000)
    with pytest.warns(RCompatWarning, match="3,000 rows of weight 0"):
        model = C5_0("Status ~ .", both, weights=weights)
    assert (model.tree, round(evaluate(model, new).accuracy, 3)) == (C5_0("Status ~ .", old).tree, 0.772)
    assert round(evaluate(C5_0("Status ~ .", both, weights=weights, control=AS_R), new).accuracy, 3) == 0.289


@pytest.mark.filterwarnings("ignore::pyc50.RCompatWarning")
def test_a_row_of_weight_0_teaches_the_formula_nothing_but_keeps_its_number(iris):
    table, weights = iris.astype({"Species": str}), np.r_[0, np.ones(149)]
    table.loc[1, ["Petal.Length", "Species"]] = 1e6, "rose"
    model = C5_0("Species ~ cut(Petal.Length, 3)", table, weights=weights, subset=range(1, 121))
    expected = C5_0("Species ~ cut(Petal.Length, 3)", table.iloc[1:], subset=range(1, 120))
    assert (model.tree, model.levels) == (expected.tree, expected.levels)


@pytest.mark.parametrize("weight", [-1, np.nan])
def test_a_negative_or_missing_weight_is_refused(iris, iris_tree, weight):
    with pytest.raises(ValueError, match=rf"weights holds {weight}.* in 75 rows"):
        C5_0("Species ~ .", iris, weights=[weight, 10] * 75)
    assert C5_0("Species ~ .", iris, weights=[weight, 10] * 75, control=AS_R).tree == iris_tree.tree


def test_no_weight_at_all_is_refused(iris):
    with pytest.raises(ValueError, match="weights is 0 in every row"):
        C5_0("Species ~ .", iris, weights=[0] * 150)


def test_weights_too_small_for_single_precision_keep_their_ratios(iris):
    weights = np.where(iris["Species"] == "virginica", 1, 2.0**-6)
    with pytest.warns(RCompatWarning, match="too small"):
        model = C5_0("Species ~ .", iris, weights=weights * 2.0**-200)
    assert model.tree == C5_0("Species ~ .", iris, weights=weights).tree


def test_costs_are_scaled_so_that_the_least_is_1(old, new, tmp_path):
    with pytest.warns(RCompatWarning, match="least is 1"):
        model = C5_0("Status ~ .", old, costs=costs_of(1, 0.2))
    expected = C5_0("Status ~ .", old, costs=costs_of(5, 1))
    model.save(tmp_path / "model.json")
    model.to_rds(tmp_path / "model.rds")
    for again in (model, load(tmp_path / "model.json"), read_rds(tmp_path / "model.rds")):
        assert (again.cost, predict(again, new).eq("bad").sum()) == (expected.cost, 816)
    assert evaluate(model, new).cost == pytest.approx(evaluate(expected, new).cost / 5)
    assert predict(C5_0("Status ~ .", old, costs=costs_of(1, 0.2), control=AS_R), new).eq("bad").sum() == 327


def test_a_cost_of_0_is_refused(old):
    with pytest.raises(ValueError, match=r"predicting 'bad' for 'good' costs 0.*bug_compatible=True"):
        C5_0("Status ~ .", old, costs=costs_of(5, 0))
    assert C5_0("Status ~ Job", old, costs=costs_of(5, 0), control=AS_R).cost == "good, bad: 5\n"


def test_the_weights_are_no_predictor_unless_named(old):
    table, others = old.assign(w=np.where(old["Status"] == "bad", 3, 1)), list(old)[1:]
    for arguments in (("Status ~ .", table), (table.iloc[:, 1:], table["Status"])):
        for weights in ("w", table["w"]):
            with pytest.warns(RCompatWarning, match="'w' is the weights"):
                assert C5_0(*arguments, weights=weights).predictors == others
    with pytest.warns(RCompatWarning):
        assert 0.6 < cross_validate("Status ~ .", table, weights="w", folds=3, seed=1).accuracy < 0.8
    assert C5_0("Status ~ . + w", table, weights="w").predictors == [*others, "w"]
    assert C5_0("Status ~ .", table, weights="w", control=AS_R).predictors == [*others, "w"]
    assert C5_0("Status ~ .", table, weights=table["Age"].rename("w")).predictors == [*others, "w"]


def test_the_outcome_does_not_predict_itself(iris, iris_tree):
    species = iris["Species"]
    for arguments in ((iris, species), (iris, species.astype(str)), ("species ~ .", iris)):
        with pytest.warns(RCompatWarning, match="'Species' is the outcome"):
            assert C5_0(*arguments).tree == iris_tree.tree
    assert C4_5(iris, species).dims == (150, 4)
    assert C5_0(iris, species, control=AS_R).dims == (150, 5)
    assert C5_0(iris, species.sample(frac=1, random_state=0).set_axis(iris.index)).dims == (150, 5)


def encode(keys, classes):
    return (classes == "a").groupby(keys).transform("mean")


@pytest.mark.parametrize("formula", ["y ~ encode(k, y)", "factor(y) ~ k + I(y == 'a')", "factor(y) ~ k + y"])
@pytest.mark.parametrize("fit", [C5_0, C4_5, cross_validate])
def test_a_predictor_computed_from_the_outcome_is_refused(formula, fit):
    table = pd.DataFrame({"k": np.arange(60) % 7, "y": ["a", "b"] * 30})
    with pytest.raises(ValueError, match=r"the predictor .(encode|I|y).* is computed from the outcome"):
        fit(formula, table)
    assert C5_0(formula, table, control=AS_R).dims[0] == 60


DAYS, SECONDS = 20240101 + np.arange(28), 1_700_000_000 + np.arange(120)


@pytest.mark.parametrize("rules", [False, True])
@pytest.mark.parametrize(
    ("values", "cut"),
    [
        (DAYS, "20240115"),
        (np.r_[0, DAYS[1:], 99999999], "20240115"),
        (SECONDS, "1700000014"),
        (1 + np.arange(60) * 1e-9, "1.000000014"),
    ],
)
def test_values_that_single_precision_would_merge_stay_apart(values, cut, rules, tmp_path):
    table = pd.DataFrame({"x": values, "y": np.arange(len(values)) > 14})
    with pytest.warns(RCompatWarning, match="'x' that differ only after 7 digits"):
        model = C5_0("y ~ x", table, rules=rules)
    model.save(tmp_path / "model.json")
    model.to_rds(tmp_path / "model.rds")
    for again in (model, load(tmp_path / "model.json"), read_rds(tmp_path / "model.rds")):
        assert predict(again, table).astype(str).str.lower().tolist() == table["y"].astype(str).str.lower().tolist()
    assert [predict(model, table.iloc[[row]]).item() for row in (14, 15)] == [False, True]
    assert ("x", "<=", float(cut)) in [test for tests in model.to_frame()["tests"] for test in tests]
    for text in (model.output, model.to_frame().to_csv()):
        assert f"x <= {cut}" in text
    assert f'["x","<=",["{cut}"]]' in model.to_html().replace("\\u003c", "<")
    assert f"/* {cut} */" in model.to_sql("t")
    assert f'cut="{cut}"' in model.tree + model.rules


def test_r_merges_such_values_on_request():
    model = C5_0("y ~ x", {"x": DAYS, "y": np.arange(28) > 14}, control=AS_R)
    assert "x <= 2.024011e+07" in model.output


@pytest.mark.parametrize("step", ["s", "ms"])
def test_moments_close_together_stay_apart_wherever_the_cut_is(step):
    moments = pd.Series(pd.date_range("2024-03-05 14:20:00", periods=120, freq=step))
    for last in range(7, 112, 4):
        table = pd.DataFrame({"x": moments, "y": moments > moments[last]})
        model = C5_0("y ~ x", table)
        assert (
            predict(model, table).tolist() == predict(model, table.astype({"x": str})).tolist() == table["y"].tolist()
        )
        assert model.to_frame()["tests"][0] == (("x", "<=", moments[last]),)
    assert f"x <= {moments[last]}".removesuffix("000") in model.output


def test_values_that_no_origin_would_part_get_a_hint():
    values = np.r_[np.arange(60), 2e9 + np.arange(60), 4e9 + np.arange(60)]
    with pytest.warns(UserWarning, match="'x' spans so wide a range"):
        assert C5_0("y ~ x", {"x": values, "y": values > 1e9}).size == 2
