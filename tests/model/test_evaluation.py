"""`evaluate` agrees with scikit-learn, and `groups` and `metric` do as they say."""

import math
import pickle

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.model_selection import GroupKFold, KFold

from pyc50 import C5_0, cross_validate, data, evaluate, holdout, plot, predict, r, tune

COSTS = r.matrix([0, 5, 1, 0], 2, dimnames=[["bad", "good"]] * 2)


@pytest.fixture(autouse=True)
def _closed():
    yield
    plt.close("all")


def by_scikit_learn(predictions):
    truth, predicted = predictions["actual"].cat.codes, predictions["predicted"].cat.codes
    shares = predictions.filter(like="prob_").to_numpy()
    is_binary, own = shares.shape[1] == 2, np.eye(shares.shape[1])[truth]
    return {
        "accuracy": metrics.accuracy_score(truth, predicted),
        "kappa": metrics.cohen_kappa_score(truth, predicted),
        "auc": metrics.roc_auc_score(truth == 0, shares[:, 0])
        if is_binary
        else metrics.roc_auc_score(truth, shares, multi_class="ovo"),
        "brier": metrics.brier_score_loss(truth == 0, shares[:, 0])
        if is_binary
        else ((shares - own) ** 2).sum(axis=1).mean(),
        "log_loss": metrics.log_loss(truth, shares.clip(1e-15, 1 - 1e-15)),
    }


def assert_agrees(result):
    expected = by_scikit_learn(result.predictions)
    if "fold" in result.predictions:
        folds = result.predictions.groupby(["repeat", "fold"])
        expected["auc"] = np.mean([by_scikit_learn(rows)["auc"] for _, rows in folds])
    assert {name: getattr(result, name) for name in expected} == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("options", [{}, {"rules": True}, {"trials": 5}])
@pytest.mark.parametrize("outcome", ["Status", "Job"])
def test_the_figures_are_scikit_learns(credit, outcome, options):
    table = credit.dropna(subset=outcome)
    model, new = C5_0(f"{outcome} ~ .", table.iloc[:3000], **options), table.iloc[3000:]
    result = evaluate(model, new)
    assert_agrees(result)
    assert result.predictions["predicted"].equals(predict(model, new))
    interval = binomtest(int(np.trace(result.confusion)), len(new)).proportion_ci()
    assert result.accuracy_interval == pytest.approx(tuple(interval))


def test_the_curves_are_scikit_learns(credit):
    result = evaluate(C5_0("Status ~ .", credit.iloc[:3000], trials=3), credit.iloc[3000:], positive="good")
    truth, scores = result.predictions["actual"] == "good", result.predictions["prob_good"]
    lines = {kind: result.plot(kind).axes[0].lines[0] for kind in ("roc", "precision-recall", "calibration", "gain")}
    np.testing.assert_allclose(
        lines["roc"].get_data(), metrics.roc_curve(truth, scores, drop_intermediate=False)[:2], atol=1e-12
    )
    np.testing.assert_allclose(
        lines["calibration"].get_data()[::-1], calibration_curve(truth, scores, n_bins=10, strategy="uniform")
    )
    assert lines["precision-recall"].get_label().endswith(f"{metrics.average_precision_score(truth, scores):.3f}")
    top = scores == scores.max()
    assert lines["gain"].get_xydata()[1] == pytest.approx([top.mean(), top[truth].mean()])
    assert plot(result).axes[0].get_title() == "ROC curve"


@pytest.mark.parametrize("rules", [False, True])
def test_on_its_training_rows_each_leaf_or_rule_does_as_in_training(credit, rules):
    table = evaluate(C5_0("Status ~ .", credit, rules=rules), credit).to_frame()
    np.testing.assert_allclose(table[["test_cover", "test_errors"]], table[["cover", "errors"]], rtol=1e-3, atol=0.3)


def test_a_leaf_that_no_row_reaches_has_no_confidence(iris, iris_tree):
    table = evaluate(iris_tree, iris.loc[[1, 2, 130, 78, 84]]).to_frame()
    assert table["test_cover"].tolist() == [2, 0, 3, 0]
    np.testing.assert_allclose(table["test_confidence"], [1, np.nan, 1 / 3, np.nan])


def test_with_costs_or_one_class_only_some_figures_have_a_meaning(credit):
    result = evaluate(C5_0("Status ~ .", credit, costs=COSTS), credit)
    assert result.cost == (result.confusion.loc["bad", "good"] + 5 * result.confusion.loc["good", "bad"]) / len(credit)
    assert (math.isnan(result.auc), "AUC" in str(result), list(result.predictions)) == (
        True,
        False,
        ["actual", "predicted"],
    )
    with pytest.raises(ValueError, match="costs"):
        result.plot("roc")
    result = evaluate(C5_0("Status ~ .", credit), credit[credit["Status"] == "bad"])
    assert (math.isnan(result.auc), result.brier > 0) == (True, True)
    with pytest.raises(ValueError, match="needs rows both"):
        result.plot("gain")


def test_the_true_classes(iris, iris_tree):
    x, y = iris.iloc[:, :4], iris["Species"]
    assert evaluate(iris_tree, x, y).accuracy == evaluate(iris_tree, x.assign(z=y), "z").accuracy == 146 / 150
    assert pickle.loads(pickle.dumps(evaluate(iris_tree, iris.loc[130]))).to_frame()["test_cover"].sum() == 1
    assert "149 rows, leaving out 1 with no class" in str(evaluate(iris_tree, x, y.mask(y.index == 7)))
    for call, message in (
        (lambda: evaluate(iris_tree, x), "no column 'Species'"),
        (lambda: evaluate(C5_0(x, y.to_numpy()), x), "pass y="),
        (lambda: evaluate(iris_tree, x, ["rose"] * 150), "'rose'"),
        (lambda: evaluate(iris_tree, iris, positive="rose"), "positive must be one of"),
        (lambda: evaluate(iris_tree, iris).plot("lift"), "kind must be one of"),
    ):
        with pytest.raises(ValueError, match=message):
            call()


def test_resampling_keeps_its_probabilities(credit):
    once, twice = (cross_validate("Status ~ .", credit, folds=3, repeats=repeats, seed=1) for repeats in (1, 2))
    assert_agrees(twice)
    assert_agrees(holdout("Species ~ .", data("iris"), seed=1))
    assert np.ptp(twice.accuracy_interval) == pytest.approx(np.ptp(once.accuracy_interval), rel=0.05)
    assert once.plot("calibration", positive="good").axes[0].lines[0].get_label() == "Class good"


@pytest.mark.parametrize(("metric", "pick"), [("auc", "idxmax"), ("log_loss", "idxmin"), ("kappa", "idxmax")])
def test_tune_chooses_by_its_metric(credit, metric, pick):
    tuned = tune("Status ~ .", credit, grid={"minCases": [1, 30, 500]}, folds=3, seed=1, metric=metric)
    best = tuned.results.loc[getattr(tuned.results[metric], pick)()]
    assert (tuned.best["minCases"], getattr(tuned.assessment, metric)) == (best["minCases"], best[metric])
    assert tuned.plot().axes[0].lines[0].get_ydata().tolist() == tuned.results[metric].tolist()
    assert tuned.plot("roc").axes[0].get_title() == "ROC curve"
    with pytest.raises(ValueError, match="needs probabilities"):
        tune("Status ~ .", credit, metric="brier", costs=COSTS)


@pytest.mark.filterwarnings("ignore:The groups parameter is ignored")
def test_a_group_stays_on_one_side():
    random = np.random.RandomState(0)
    people = pd.DataFrame({"x": random.rand(60), "y": random.choice(["a", "b"], 60), "person": range(60)})
    visits = people.loc[people.index.repeat(random.randint(4, 12, 60))].reset_index(drop=True)
    assert cross_validate("y ~ x", visits, seed=1).accuracy > 0.9  # It knows each person by heart.
    for options in ({"folds": 5, "seed": 1}, {"folds": GroupKFold(5)}):
        result = cross_validate("y ~ x", visits, groups="person", subset="person > 3", **options)
        assert result.predictions["fold"].groupby(visits["person"]).nunique().max() == 1
        assert result.accuracy < 0.7
        assert np.ptp(result.folds["test"]) < 20
    held = holdout("y ~ x", visits, groups=visits["person"], seed=1).predictions.index
    assert visits["person"].isin(visits["person"][held]).sum() == len(held) == pytest.approx(len(visits) / 3, abs=10)
    assert tune("y ~ x", visits, groups="person", grid={"CF": [0.25]}, seed=1).results["accuracy"][0] < 0.7
    for options, message in (
        ({"groups": "y"}, "2 different values, too few"),
        ({"groups": visits["x"].mask(visits.index == 0)}, "missing in 1 rows"),
        ({"groups": "person", "folds": KFold(5, shuffle=True, random_state=1)}, "divide a group"),
    ):
        with pytest.raises(ValueError, match=message):
            cross_validate("y ~ x", visits, **options)
    assert tune("y ~ .", visits, groups="person", grid={"CF": [0.25]}).model.predictors == ["x"]
    assert tune("y ~ . + person", visits, groups="person", grid={"CF": [0.25]}).model.predictors == ["x", "person"]


def test_weighted_means_do_not_depend_on_the_order_of_the_rows(credit):
    model, rows = C5_0("Status ~ .", credit), credit[:500].assign(w=np.random.RandomState(0).rand(500))
    results = [evaluate(model, rows.sample(frac=1, random_state=seed), weights="w") for seed in range(10)]
    assert len({(result.log_loss, result.brier) for result in results}) == 1
