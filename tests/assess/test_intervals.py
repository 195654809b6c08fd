"""The figures for rare classes, their intervals, and figures by group in cross-validation."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from pyc50 import C5_0, cross_validate, evaluate, holdout, tune


@pytest.mark.parametrize(("outcome", "f1"), [("Status", {"pos_label": "bad"}), ("Home", {"average": "macro"})])
@pytest.mark.parametrize("weights", [None, "Age"])
def test_the_figures_are_scikit_learns(credit, outcome, f1, weights):
    rows = credit.dropna()
    result = evaluate(C5_0(f"{outcome} ~ .", rows[:2000]), rows[2000:], weights=weights)
    pair = result.predictions["actual"].astype(str), result.predictions["predicted"].astype(str)
    given = {"sample_weight": weights and rows[weights][2000:]}
    assert result.balanced_accuracy == pytest.approx(metrics.balanced_accuracy_score(*pair, **given))
    assert result.f1 == pytest.approx(metrics.f1_score(*pair, **f1, **given))
    assert result.mcc == pytest.approx(metrics.matthews_corrcoef(*pair, **given))


@pytest.mark.parametrize("metric", ["balanced_accuracy", "f1", "mcc"])
def test_tune_takes_the_greatest(credit, metric):
    tuned = tune("Status ~ .", credit[:600], grid={"minCases": [400, 5]}, metric=metric, folds=3, seed=1)
    assert tuned.best == {"minCases": 5}
    assert tuned.results[metric][0] == (0.5 if metric == "balanced_accuracy" else 0)


def test_the_interval_for_accuracy_is_near_the_exact_one_and_is_seeded(credit):
    result = evaluate(C5_0("Status ~ .", credit[:3000]), credit[3000:])
    table = result.intervals()
    assert table.loc["accuracy", ["low", "high"]].tolist() == pytest.approx(result.accuracy_interval, abs=0.004)
    assert table["estimate"].to_dict() == {name: getattr(result, name) for name in table.index}
    assert ((table["low"] < table["estimate"]) & (table["estimate"] < table["high"])).all()
    pd.testing.assert_frame_equal(result.intervals(resamples=20), result.intervals(resamples=20))
    with pytest.raises(ValueError, match="level"):
        result.intervals(95)


def _width(result):
    return np.diff(result.intervals(resamples=300).loc["accuracy", ["low", "high"]])[0]


def test_copies_narrow_an_interval_only_as_rows_or_counts_and_not_as_one_group(credit):
    model = C5_0("Status ~ .", credit[:3000])
    once = credit[3000:3300].assign(person=range(300))
    copies = pd.concat([once] * 4)
    width = _width(evaluate(model, once))
    assert _width(evaluate(model, copies, groups="person")) == pytest.approx(width)
    assert _width(evaluate(model, once, weights=np.full(300, 0.37))) == pytest.approx(width)
    assert _width(evaluate(model, copies)) == pytest.approx(width / 2, rel=0.2)
    assert _width(evaluate(model, once, weights=np.full(300, 4))) == pytest.approx(width / 2, rel=0.2)


def test_repeats_and_copies_do_not_narrow_the_intervals_of_cross_validation(credit):
    once = credit[:300].assign(person=range(300))
    options = {"formula": "Status ~ Records + Job", "folds": 2, "seed": 1}
    width = _width(cross_validate(data=once, **options))
    assert _width(cross_validate(data=once, repeats=3, **options)) > 0.8 * width
    assert _width(cross_validate(data=pd.concat([once] * 4), groups="person", **options)) > 0.8 * width


@pytest.mark.parametrize("assess", [cross_validate, holdout])
def test_figures_by_group_are_those_of_the_groups_held_out_rows(credit, assess):
    rows = credit[:900]
    result = assess("Status ~ .", rows, by="Records", seed=1)
    assert result.accuracy == assess("Status ~ .", rows, seed=1).accuracy
    for value, own in result.predictions.groupby(rows["Records"], observed=True):
        folds = [fold for _, fold in own.groupby("fold") if fold["actual"].nunique() == 2]
        auc = np.mean([metrics.roc_auc_score(fold["actual"] == "bad", fold["prob_bad"]) for fold in folds])
        expected = [len(own), (own["actual"] == own["predicted"]).mean(), auc]
        assert result.by_group.loc[value, ["rows", "accuracy", "auc"]].tolist() == pytest.approx(expected)


def test_a_model_with_costs_has_intervals_for_its_classes_only(credit):
    costs = pd.DataFrame([[0, 1], [4, 0]], ["bad", "good"], ["bad", "good"])
    table = evaluate(C5_0("Status ~ .", credit, costs=costs), credit[:300]).intervals(resamples=20)
    assert table.dropna().index.tolist() == ["accuracy", "balanced_accuracy", "kappa", "f1", "mcc", "cost"]
