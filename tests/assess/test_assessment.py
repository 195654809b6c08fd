import matplotlib.pyplot as plt
import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score
from sklearn.model_selection import KFold, PredefinedSplit

import pyc50._learn.c50
from pyc50 import C4_5, C5_0, ID3, C5_0Control, cross_validate, holdout, predict, r, tune
from tests.samples import tennis


def test_holdout_is_stratified_and_seeded(iris):
    result = holdout("Species ~ .", iris, seed=1)
    assert result.folds[["train", "test"]].to_numpy().tolist() == [[100, 50]]
    assert sorted(result.confusion.sum()) == [16, 17, 17]
    by_hand = predict(C5_0("Species ~ .", iris.drop(result.predictions.index)), iris.loc[result.predictions.index])
    assert result.predictions["predicted"].equals(by_hand)
    assert str(result) == str(holdout("Species ~ .", iris, seed=1)) != str(holdout("Species ~ .", iris, p=0.5, seed=1))


@pytest.mark.parametrize("learner", [C5_0, C4_5])
def test_the_figures_pool_the_out_of_fold_predictions(credit, learner):
    table = credit.iloc[:503]
    result = cross_validate("Status ~ .", table, folds=4, repeats=2, learner=learner, seed=3)
    rows = result.predictions
    assert rows.index.tolist() == table.index.tolist() * 2
    assert result.accuracy == (rows["actual"] == rows["predicted"]).mean() == pytest.approx(1 - result.cost)
    assert result.kappa == pytest.approx(cohen_kappa_score(rows["actual"], rows["predicted"]))
    assert result.confusion.to_numpy().tolist() == r.table(rows["predicted"], rows["actual"]).to_numpy().tolist()
    assert np.ptp(rows[rows["actual"] == "bad"].groupby(["repeat", "fold"]).size()) <= 1
    assert f"4-fold cross-validation, repeated 2 times\n\nAccuracy  {result.accuracy:.4f}" in str(result)


def test_carets_folds_give_the_hand_written_loop(credit):
    costs, folds = r.matrix([0, 3, 1, 0], 2, dimnames=[["bad", "good"]] * 2), r.createFolds(credit["Status"], 3)
    options = {"costs": costs, "weights": "Age"}
    result = cross_validate("Status ~ Job + log(Price)", credit, folds=folds, **options)
    for number, held_out in enumerate(folds.values(), 1):
        model = C5_0("Status ~ Job + log(Price)", r.rows(credit, -held_out), **options)
        assert result.predictions.query(f"fold == {number}")["predicted"].equals(
            predict(model, r.rows(credit, held_out))
        )
    assert result.cost == (result.confusion * costs).to_numpy().sum() / credit["Age"].sum()


def test_a_level_or_class_that_a_fold_never_saw(iris):
    table = tennis().assign(outlook=[*tennis()["outlook"][:13], "snow"], play=[None, "maybe", *tennis()["play"][2:]])
    assert len(cross_validate("play ~ .", table, folds=13, learner=ID3).predictions) == 13
    assert cross_validate(iris.iloc[:, :4], iris["Species"].astype(str), folds=KFold(3)).accuracy == 0


def test_parallel_folds_change_nothing(iris):
    shift = 1  # noqa: F841  (the formula uses it)
    serial = cross_validate("Species ~ I(Petal.Width + shift)", iris, seed=1)
    parallel = cross_validate("Species ~ I(Petal.Width + shift)", iris, seed=1, n_jobs=2)
    assert serial.folds.equals(parallel.folds)


@pytest.mark.parametrize(("n_jobs", "threads"), [(None, 4), (1, 1)])
def test_one_job_is_one_thread(monkeypatch, credit, n_jobs, threads):
    sizes, pool = [], pyc50._learn.c50.ThreadPool
    monkeypatch.setattr("pyc50._support.threads._spare_cores", lambda: 4)
    monkeypatch.setattr("pyc50._learn.c50.ThreadPool", lambda size, *rest: sizes.append(size) or pool(size, *rest))
    cross_validate("Status ~ .", credit, folds=2, trials=10, n_jobs=n_jobs)
    assert sizes == [threads, threads]


@pytest.mark.parametrize("early", [True, False])
@pytest.mark.parametrize("formula", ["Status ~ .", "Status ~ Records"])
def test_shared_fits_give_what_separate_fits_would(credit, formula, early):
    table, options = credit.iloc[:300], {"folds": 3, "seed": 1, "control": C5_0Control(earlyStopping=early)}
    tuned = tune(formula, table, grid={"trials": [1, 2, 3, 8, 12], "rules": [False, True]}, **options)
    for row in tuned.results.itertuples():
        alone = cross_validate(formula, table, trials=row.trials, rules=row.rules, **options)
        assert (row.accuracy, row.kappa, row.size) == (alone.accuracy, alone.kappa, alone.size)


def test_tune_uses_carets_grid_and_refits_the_best(iris):
    tuned = tune("Species ~ .", iris, folds=3, seed=1)
    assert (len(tuned.results), list(tuned.best)) == (12, ["trials", "model", "winnow"])
    assert tuned.results.loc[tuned.results["accuracy"].idxmax(), list(tuned.best)].to_dict() == tuned.best
    best = C5_0(
        "Species ~ .",
        iris,
        trials=tuned.best["trials"],
        rules=tuned.best["model"] == "rules",
        control={"winnow": tuned.best["winnow"]},
    )
    assert str(tuned.model) == str(best)
    assert len(tuned.plot().axes[0].lines) == 4
    depths = tune("Species ~ .", iris, learner=C4_5, grid={"maxDepth": [1, None]}, seed=1)
    assert (depths.best, len(depths.plot().axes[0].lines)) == ({"maxDepth": None}, 1)
    plt.close("all")


@pytest.mark.parametrize(
    ("function", "options", "message"),
    [
        (cross_validate, {"folds": [[1, 2], [3, 4]]}, "count from 0 or from 1"),
        (cross_validate, {"folds": 151}, "folds must be between 2 and 150"),
        (cross_validate, {"folds": KFold(), "repeats": 2}, "already drawn"),
        (cross_validate, {"learner": "C5_0"}, "learner must be"),
        (cross_validate, {"learner": C4_5, "trials": 3}, "no argument 'trials'"),
        (cross_validate, {"folds": PredefinedSplit([0, 1] * 70)}, "made for 140 rows, but there are 150"),
        (holdout, {"p": 1}, "none of the 150 rows to test on"),
        (tune, {"grid": {"trails": [1]}}, "did you mean 'trials'"),
        (tune, {"grid": {"trials": []}}, "not be empty"),
        (tune, {"trials": 5}, "both in the grid and an argument"),
    ],
)
def test_misuse_is_named(iris, function, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        function("Species ~ .", iris, **options)
