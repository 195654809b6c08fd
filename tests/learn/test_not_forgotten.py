"""What a fit was told, such as its weights, groups and costs, counts in all that is done with it."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pyc50 import (
    C5_0,
    as_party,
    calibrate,
    cross_validate,
    evaluate,
    holdout,
    load,
    prune,
    read_data,
    read_rds,
    tune,
)
from pyc50._cli import main
from pyc50.sklearn import C50Classifier
from tests.r_reference import session

pytestmark = pytest.mark.filterwarnings("ignore::pyc50.RCompatWarning")
SAVED = Path(__file__).parents[1] / "saved"
COSTS = pd.DataFrame([[0, 1], [8, 0]], ["bad", "good"], ["bad", "good"])


@pytest.fixture(scope="module")
def copies():
    """Eight near copies of each row, whose class is noise."""
    generator = np.random.default_rng(0)
    x = generator.normal(size=(120, 4)).repeat(8, axis=0) + generator.normal(0, 1e-3, (960, 4))
    return pd.DataFrame(x, columns=list("abcd")).assign(
        y=generator.choice(["u", "v"], 120).repeat(8), g=np.arange(960) // 8
    )


@pytest.fixture
def rare(credit):
    return credit[(credit["Status"] == "good") | (credit.index % 5 == 0)]


def test_the_folds_of_a_calibration_keep_groups_together(copies, tmp_path):
    copies.to_csv(file := str(tmp_path / "copies.csv"), index=False)
    main(["fit", file, "y ~ .", "--groups", "g", "--calibrate", "-o", str(tmp_path / "model.json")])
    options = {"groups": "g", "calibrate": True}
    assert cross_validate("y ~ .", copies, folds=4, seed=1, **options).log_loss < 0.75
    models = [
        load(tmp_path / "model.json"),
        C5_0("y ~ .", copies, **options),
        tune("y ~ .", copies, grid={"CF": [0.25]}, folds=2, seed=1, **options).model,
        C50Classifier(calibrate=True).fit(copies[list("abcd")], copies["y"], groups=copies["g"]).model_,
    ]
    for model in models:
        assert model.predictors == list("abcd")
        assert model.predict(copies, type="prob").to_numpy().max() < 0.75
    with pytest.raises(ValueError, match="at least 2 groups"):
        C5_0("y ~ . - g", copies, groups=np.ones(960), calibrate=True)
    with pytest.raises(ValueError, match="groups is missing in 8 rows"):
        C5_0("y ~ . - g", copies, groups=copies["g"].replace(3, np.nan), calibrate=True)


@pytest.mark.parametrize("assess", [cross_validate, holdout])
def test_an_interval_goes_by_whole_groups(copies, assess):
    result = assess("y ~ .", copies, groups="g", seed=1)
    groups, accuracy = len(result.predictions) / 8, result.accuracy
    width = 2 * 1.96 * np.sqrt(accuracy * (1 - accuracy) / groups)
    assert np.diff(result.accuracy_interval)[0] == pytest.approx(width, rel=0.12)


def test_a_curve_has_the_average_precision_that_is_reported(credit):
    result = cross_validate("Status ~ .", credit[:1000], seed=1)
    (text,) = (
        text.get_text()
        for text in result.plot("precision-recall").axes[0].get_legend().get_texts()
        if "aver" in text.get_text()
    )
    assert f"{result.average_precision:.3f}" in text


@pytest.mark.parametrize("told", ["class_weight", "weights", "costs"])
def test_utility_keeps_the_rules_that_the_fit_cared_for(rare, told):
    table = rare.assign(w=np.where(rare["Status"] == "bad", 12, 1))
    options = {"class_weight": "balanced", "weights": "w", "costs": COSTS}
    model = C5_0("Status ~ . - w", table, rules=True, **{told: options[told]})
    before, after = (
        evaluate(each, table).by_class.loc["bad", "recall"] for each in (model, prune(model, "utility", table, size=10))
    )
    assert after > 0.7 * before > 0.5


def test_weights_that_were_computed_are_computed_again(credit, tmp_path):
    C5_0("Status ~ .", credit, rules=True, weights="Amount / Price").save(tmp_path / "model.json")
    model = load(tmp_path / "model.json")
    assert model.with_rules(model.to_frame(), credit).predict(credit).equals(model.predict(credit))


@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_weights_that_were_no_column_must_be_given_again(credit, class_weight):
    weights = (credit["Amount"] / credit["Price"]).to_numpy()
    model = C5_0("Status ~ .", credit, rules=True, weights=weights, class_weight=class_weight)
    with pytest.warns(UserWarning, match="no column of its table; if these are its rows, pass weights"):
        model.with_rules(model.to_frame(), credit)
    assert model.with_rules(model.to_frame(), credit, weights=weights).predict(credit).equals(model.predict(credit))
    assert "if each counts once whatever its weight" in model.to_html()


def test_a_tree_is_pruned_by_its_class_weights(rare):
    model, new = C5_0("Status ~ .", rare[::2], class_weight="balanced", control={"minCases": 20}), rare[1::2]
    for method in ("reduced-error", "cost-complexity"):
        assert evaluate(prune(model, method, new), new).by_class.loc["bad", "recall"] > 0.4


def test_a_table_of_counts_is_calibrated_as_its_rows_are(credit):
    counts = credit.groupby(["Records", "Job", "Status"], observed=True).size().rename("n").reset_index()
    model, rows = (
        C5_0("Status ~ .", counts, weights="n"),
        counts.loc[counts.index.repeat(counts["n"])].drop(columns="n"),
    )
    expected = calibrate(model, rows).predict(rows, type="prob")
    assert expected["bad"].mean() == pytest.approx(0.28, abs=0.005)
    for each in (calibrate(model, counts), calibrate(model, counts.drop(columns="n"), weights=counts["n"])):
        np.testing.assert_allclose(each.predict(rows, type="prob"), expected, atol=1e-5)


def test_the_folds_of_a_calibration_divide_a_table_of_counts():
    generator = np.random.default_rng(0)
    rows = pd.DataFrame({"a": generator.choice(list("abcd"), 5000), "b": generator.choice(list("uvw"), 5000)})
    rows["y"] = generator.random(5000) < np.where(rows["a"] < "c", 0.65, 0.2)
    counts = rows.value_counts().rename("n").reset_index()
    of_counts, of_rows = C5_0("y ~ .", counts, weights="n", calibrate=True), C5_0("y ~ .", rows, calibrate=True)
    np.testing.assert_allclose(of_counts.predict(rows, type="prob"), of_rows.predict(rows, type="prob"), atol=0.01)


def test_a_calibration_needs_every_class(iris, iris_tree):
    with pytest.raises(ValueError, match="no rows of 'virginica'"):
        calibrate(iris_tree, iris[:100])


def test_a_calibration_needs_no_class_that_was_only_declared(iris, tmp_path):
    C5_0("Species ~ .", iris[50:], rules=True).to_rds(tmp_path / "model.rds")
    assert set(calibrate(read_rds(tmp_path / "model.rds"), iris[50:], "Species").predict(iris[50:])) == {
        "versicolor",
        "virginica",
    }


def test_the_outcome_is_never_a_predictor(credit):
    assert "Status" not in C50Classifier().fit(credit, credit["Status"]).model_.predictors
    assert C50Classifier().fit(credit, credit["Status"] == "bad").score(credit, credit["Status"] == "bad") < 0.95
    y = credit["Status"].to_numpy()
    for fit in (C5_0, cross_validate, C50Classifier().fit):
        with pytest.raises(ValueError, match=r"column 'Status' equals y .* x.drop\(columns='Status'\).*name='outcome'"):
            fit(credit, y)
    assert "Status" not in C5_0(credit.drop(columns="Status"), y).predictors
    assert C5_0(credit, pd.Series(y, credit.index, name="outcome")).size == 2
    assert C5_0(credit[:19], y[:19]).size == 2
    assert C50Classifier().fit(np.eye(2)[[0, 1] * 20], [0, 1] * 20).model_.size == 2


def test_costs_with_boosting_give_a_hint(credit):
    with pytest.warns(UserWarning, match="calibrate=True.*usually costs less"):
        C5_0("Status ~ .", credit[:300], costs=COSTS, trials=3)


@pytest.mark.parametrize("labelled", [True, False])
def test_the_estimator_takes_costs_for_a_class_with_no_rows(iris, labelled):
    costs = pd.DataFrame([[0, 1, 1], [1, 0, 9], [1, 1, 0]], *[iris["Species"].cat.categories] * 2)
    x, y = iris.iloc[50:, :2], iris["Species"].iloc[50:]
    model = C50Classifier(costs=costs if labelled else costs.to_numpy()).fit(x, y)
    assert model.predict(x).tolist() == C50Classifier(costs=[[0, 9], [1, 0]]).fit(x, y).predict(x).tolist()


def test_a_model_of_version_3_shows_real_rows_too(credit):
    party = as_party(load(SAVED / "version-3" / "calibrated.json"))
    assert party.counts == pytest.approx(credit["Status"][:500].value_counts().to_dict(), rel=1e-5)


AMOUNTS = [
    "{},5".format,
    lambda x: f"{x:,} \u20ac".replace(",", ".").replace(" ", ",25 "),
    "(${:,})".format,
    "{}".format,
]


def amounts_model(spelled):
    cells = ["-999" if i % 9 == 0 else spelled(70 * i) for i in range(60)]
    raw = pd.DataFrame({"x": cells, "job": ["N/A", "a", "b"] * 20, "y": ["p"] * 20 + ["q"] * 25 + ["p"] * 15})
    raw.loc[raw["job"] == "b", "y"] = "r"
    return C5_0("y ~ .", read_data(io.StringIO(raw.to_csv(index=False)), na_values=["-999", "N/A"])), raw


@pytest.mark.parametrize("spelled", AMOUNTS)
def test_rs_file_keeps_how_columns_were_read(spelled, tmp_path):
    model, raw = amounts_model(spelled)
    model.to_rds(tmp_path / "model.rds")
    np.testing.assert_array_equal(
        read_rds(tmp_path / "model.rds").predict(raw, type="prob"), model.predict(raw, type="prob")
    )


@pytest.mark.needs_r
@pytest.mark.parametrize("spelled", AMOUNTS)
def test_r_reads_new_rows_as_the_fit_did(spelled, tmp_path):
    model, raw = amounts_model(spelled)
    model.to_rds(tmp_path / "model.rds")
    numbers = read_data(io.StringIO(raw.to_csv(index=False)), na_values="-999").fillna({"x": -999}).astype({"x": float})
    for rows in (raw, numbers):
        theirs = session.run(
            "unname(predict(readRDS(path), d, type = 'prob'))", d=rows, path=str(tmp_path / "model.rds")
        )
        np.testing.assert_allclose(theirs, model.predict(raw, type="prob"), rtol=0, atol=1e-15)


def test_r_cannot_hold_limits(tmp_path):
    with pytest.raises(ValueError, match="cannot hold 'x', which has limits"):
        amounts_model(lambda x: "<100" if x < 100 else str(x))[0].to_rds(tmp_path / "model.rds")
