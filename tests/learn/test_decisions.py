"""Calibration, class weights and decisions, wherever a model goes."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from pyc50 import C5_0, as_party, calibrate, cross_validate, evaluate, load, predict, prune, r, summary, tune
from pyc50._cli import main
from pyc50.sklearn import C50Classifier

DEAR = r.matrix([0, 5, 1, 0], 2, dimnames=[["bad", "good"]] * 2)


@pytest.fixture
def old(credit):
    return credit.iloc[:3000]


@pytest.fixture
def new(credit):
    return credit.iloc[3000:]


@pytest.fixture
def rare(credit):
    """One loan in twenty is bad."""
    return credit[(credit["Status"] == "good") | (credit.index % 8 == 0)]


@pytest.mark.parametrize(("options", "most"), [({"rules": True}, 0.53), ({"trials": 30}, 0.48)])
def test_calibration_brings_the_log_loss_down(old, new, options, most):
    assert evaluate(C5_0("Status ~ .", old, calibrate=True, **options), new).log_loss <= most


def test_it_is_the_least_log_loss_of_its_formula(iris, iris_tree):
    noisy = iris.assign(Species=iris["Species"].sample(frac=1, random_state=1).array).where(
        iris.index.to_series() % 3 == 0, iris
    )
    model, own = calibrate(iris_tree, noisy), predict(iris_tree, iris, type="prob").to_numpy()
    found = model._fit.calibration

    def by_formula(change):
        odds = (own + 0.01) ** (found.slope + change[0]) * np.exp(found.intercepts + change[1:])
        return odds / odds.sum(axis=1, keepdims=True)

    np.testing.assert_allclose(predict(model, iris, type="prob"), by_formula(np.zeros(4)), rtol=1e-12)
    losses = [
        metrics.log_loss(noisy["Species"], by_formula(change))
        for change in [np.zeros(4), *np.eye(4) / 20, *-np.eye(4) / 20]
    ]
    assert np.argmin(losses) == 0
    assert predict(model, iris).tolist() == predict(model, iris, type="prob").idxmax(axis=1).tolist()


def test_the_trees_stay_rs_and_no_random_number_is_drawn(old):
    before = pickle.dumps(r.get_state())
    model = C5_0("Status ~ .", old, trials=3, costs=DEAR, calibrate=True, control={"seed": 0})
    assert pickle.dumps(r.get_state()) == before
    assert model.tree == C5_0("Status ~ .", old, trials=3).tree
    assert pickle.dumps(model) == pickle.dumps(C5_0("Status ~ .", old, trials=3, costs=DEAR, calibrate=True, n_jobs=1))


@pytest.mark.parametrize("trials", [10, 50])
def test_boosting_no_longer_undoes_costs(credit, trials):
    assert cross_validate("Status ~ .", credit, costs=DEAR, trials=trials, calibrate=True, folds=5, seed=1).cost <= 0.53


def test_costs_and_a_threshold_choose_the_class(old, new, iris, iris_tree):
    model = C5_0("Status ~ .", old, trials=5)
    bad = predict(model, new, type="prob")["bad"]
    assert predict(model.with_decision(DEAR), new).eq("bad").equals(bad.rename(None) > 1 / 6)
    assert (
        predict(model.with_decision(threshold={"bad": bad.iloc[0]}), new)
        .eq("bad")
        .equals(bad.rename(None) >= bad.iloc[0])
    )
    assert predict(model.with_decision(DEAR).with_decision(), new).equals(predict(model, new))
    assert evaluate(model.with_decision(DEAR), new).cost < evaluate(model, new, costs=DEAR).cost
    choosy = iris_tree.with_decision(threshold={"virginica": 0.9})
    assert predict(choosy, iris.loc[[1, 130, 150]]).tolist() == ["setosa", "versicolor", "virginica"]
    assert choosy.to_frame()["class"].tolist() == ["setosa", "versicolor", "versicolor", "virginica"]
    assert as_party(choosy)[6].prediction == "versicolor"


def test_a_model_with_costs_can_be_calibrated(old, new):
    wary = C5_0("Status ~ .", old, costs=DEAR)
    with pytest.raises(ValueError, match="calibrate=True"):
        wary.with_decision(threshold={"bad": 0.2})
    model = calibrate(wary, new)
    bad = predict(model, new, type="prob")["bad"]
    assert bad.mean() == pytest.approx(new["Status"].eq("bad").mean(), abs=1e-3)
    assert predict(model, new).eq("bad").tolist() == (bad > 1 / 6).tolist()


def test_every_view_carries_the_last_stage(old, new, tmp_path):
    model = C5_0("Status ~ .", old, rules=True, calibrate=True).with_decision(threshold={"bad": 0.2})
    for text in (repr(model), str(summary(model)), model.to_html(), model._repr_html_()):
        assert ("3,000 held-out predictions" in text, "bad from a probability of 0.2 up" in text) == (True, True)
    explained = model.explain(new.iloc[:50]).to_frame()
    assert explained["prediction"].tolist() == predict(model, new.iloc[:50]).tolist()
    assert [text[-5:] for text in explained["arithmetic"]] == [f"{p:.3f}" for p in explained["probability"]]
    with pytest.raises(ValueError, match="cannot hold a calibration"):
        model.to_rds(tmp_path / "model.rds")
    with pytest.warns(UserWarning, match="no calibration or decision"):
        assert "Decision" not in repr(prune(model, "utility", old, size=3))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda model, rows: predict(calibrate(model, rows), rows, trials=2), "calibrated for all its 3 trials"),
        (lambda model, rows: calibrate(model, rows[rows["Status"] == "good"]), "no rows of 'bad'"),
        (lambda model, rows: model.with_decision(threshold={"worse": 0.2}), "threshold must be one of the classes"),
        (lambda model, rows: model.with_decision(threshold={"bad": 20}), "between 0 and 1"),
        (lambda model, rows: model.with_decision(threshold=0.2), "must name one class"),
        (lambda model, rows: model.with_decision(DEAR, threshold={"bad": 0.2}), "not both"),
        (lambda model, rows: model.with_decision(DEAR + 1), "0 for a right prediction"),
        (lambda model, rows: C5_0("Status ~ .", rows, class_weight={"bad": 0}), "a class weight must be"),
        (lambda model, rows: C5_0("Status ~ .", rows, class_weight="even"), "class_weight must be 'balanced'"),
        (lambda model, rows: tune("Status ~ .", rows, sampling="down"), 'pass class_weight="balanced"'),
        (lambda model, rows: predict(C50Classifier(), rows), "not fitted yet"),
    ],
)
def test_slips_are_named(old, new, call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call(C5_0("Status ~ .", old, trials=3), new)


def test_class_weights_are_case_weights(old):
    expected = C5_0("Status ~ .", old, weights=np.where(old["Status"] == "bad", 4, 1))
    assert C5_0("Status ~ .", old, class_weight={"bad": 4}).tree == expected.tree
    balanced = C5_0("Status ~ Job", old, weights="Age", class_weight="balanced")
    assert 'freq="1500,1500"' in balanced.tree
    assert as_party(balanced).counts == pytest.approx(old.groupby("Status", observed=True)["Age"].sum().to_dict())


def test_a_rare_class_is_found_and_returns_to_its_true_rate(rare):
    train, test = rare.iloc[::2], rare.iloc[1::2]
    with pytest.warns(UserWarning, match="tests nothing.*class_weight='balanced'"):
        assert evaluate(C5_0("Status ~ .", train, control={"minCases": 50}), test).auc == 0.5
    model = C5_0("Status ~ .", train, trials=10, class_weight="balanced", calibrate=True, control={"minCases": 50})
    result = evaluate(model, test)
    assert result.auc > 0.7
    assert result.predictions["prob_bad"].mean() == pytest.approx(train["Status"].eq("bad").mean(), abs=0.01)
    assert result.thresholds()["true_positives"].iloc[-1] == test["Status"].eq("bad").sum()


def test_the_figures_are_scikit_learns(old, new):
    flipped = lambda table: table.assign(Status=table["Status"].cat.reorder_categories(["good", "bad"]))  # noqa: E731
    result = evaluate(C5_0("Status ~ .", flipped(old), trials=3), flipped(new), weights="Age", by="Job")
    actual, predicted, _, bad = (result.predictions[name] for name in result.predictions)
    weights = {"sample_weight": new["Age"]}
    assert result.average_precision == pytest.approx(metrics.average_precision_score(actual == "bad", bad, **weights))
    expected = metrics.precision_recall_fscore_support(actual, predicted, labels=["good", "bad"], **weights)
    np.testing.assert_allclose(result.by_class.T, expected)
    assert result.baseline == pytest.approx(np.average(actual == "good", weights=new["Age"]))
    part = new["Job"] == "partime"
    assert result.by_group.loc["partime", "recall"] == pytest.approx(
        metrics.recall_score(actual[part], predicted[part], pos_label="bad", sample_weight=new["Age"][part])
    )
    assert result.by_group["rows"].sum() == new["Age"].sum()


@pytest.mark.parametrize("kind", ["credit", "iris"])
def test_each_threshold_gives_what_its_row_says(kind, old, new, iris, iris_tree):
    cases = {"credit": (C5_0("Status ~ .", old), new, "bad", DEAR), "iris": (iris_tree, iris, "versicolor", None)}
    model, rows, label, costs = cases[kind]
    table = evaluate(model, rows, positive=label, costs=costs).thresholds()
    for row in table.iloc[:: len(table) // 8 + 1].itertuples():
        result = evaluate(model.with_decision(threshold={label: row.threshold}), rows, costs=costs)
        assert (result.confusion.loc[label].sum(), result.confusion.loc[label, label]) == (
            row.flagged,
            row.true_positives,
        )
        assert result.cost == pytest.approx(row.cost)


def test_tune_searches_the_new_options(rare):
    grid = {"class_weight": [None, "balanced", {"bad": 5}], "trials": 5, "minCases": 50}
    tuned = tune("Status ~ .", rare, grid=grid, folds=3, seed=1, metric="average_precision", calibrate=True)
    assert (tuned.best["class_weight"] is not None, tuned.results["kept"].iloc[0]) == (True, 1)
    alone = cross_validate(
        "Status ~ .", rare, folds=3, seed=1, trials=5, class_weight="balanced", calibrate=True, control={"minCases": 50}
    )
    assert tuned.results["log_loss"].iloc[1] == alone.log_loss
    by_recall = tune("Status ~ .", rare, grid=grid, folds=3, seed=1, metric=lambda a: a.by_class.loc["bad", "recall"])
    assert by_recall.best["class_weight"] == "balanced"
    assert "kept 1 of 5 trials" in repr(tune("Status ~ .", rare, grid={"trials": 5, "minCases": 500}, folds=2, seed=1))


def test_the_estimator_and_the_command_give_the_same_model(old, new, tmp_path):
    options = {"trials": 3, "class_weight": {"bad": 2}, "calibrate": True}
    expected = predict(C5_0("Status ~ .", old, costs=DEAR, **options), new, type="prob")
    estimator = C50Classifier(costs=DEAR, **options).fit(old.iloc[:, 1:], old["Status"])
    *_, last = estimator.staged_predict_proba(new.iloc[:, 1:])
    for shares in (estimator.predict_proba(new.iloc[:, 1:]), last, predict(estimator, new, type="prob")):
        np.testing.assert_array_equal(shares, expected)
    assert evaluate(estimator, new).cost == evaluate(estimator.model_, new, costs=DEAR).cost
    assert "Calibration" in str(summary(estimator))
    old.to_parquet(tmp_path / "old.parquet")
    flags = ["--trials", "3", "--class-weight", "bad=2", "--calibrate", "-o", str(tmp_path / "model.json")]
    assert main(["fit", str(tmp_path / "old.parquet"), "Status ~ .", *flags]) == 0
    pd.testing.assert_frame_equal(predict(load(tmp_path / "model.json"), new, type="prob"), expected)
