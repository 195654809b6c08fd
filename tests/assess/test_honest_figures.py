"""No figure is flattered or spoilt by the way that the rows were divided, weighted or declared."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import KFold, LeaveOneOut, PredefinedSplit

from pyc50 import C5_0, cross_validate, evaluate, holdout, predict, r, tune

FIGURES = ["accuracy", "kappa", "cost", "auc", "brier", "log_loss"]
ONE_LEAF = {"minCases": 10_000}


def figures_of(result):
    return [getattr(result, name) for name in FIGURES]


def ranked(x):
    return x.rank(pct=True)


@pytest.mark.parametrize(
    "term",
    [
        "cut(Price, 6)",
        "I(Price > mean(Price))",
        "pmin(Price, median(Price))",
        "I(scale(Price) > 0)",
        "poly(Price, 3)",
        "as.numeric(factor(Price))",
        "ranked(Price)",
    ],
)
def test_a_formula_learns_from_each_folds_training_rows_alone(credit, term):
    table, formula = credit.iloc[:900].sort_values("Price"), f"Status ~ {term}"
    options = {"control": {"CF": 1, "noGlobalPruning": True}}
    by_hand = pd.concat(
        predict(C5_0(formula, table.iloc[train], **options), table.iloc[test], type="prob", unseen="missing")["bad"]
        for train, test in KFold(3).split(table)
    )
    tuned = tune(formula, table, folds=KFold(3), grid={"trials": [1]}, **options)
    for result in (cross_validate(formula, table, folds=KFold(3), **options), tuned.assessment):
        assert result.predictions["prob_bad"].tolist() == by_hand.tolist()


def test_ones_own_function_never_sees_both_sides_at_once(iris):
    sizes = []

    def noted(x):  # The formula uses it.
        sizes.append(len(x))
        return x

    holdout("Species ~ noted(Petal.Width)", iris)
    assert sizes == [100, 50]


def test_a_single_leaf_ranks_no_better_or_worse_than_chance(credit):
    table = credit.iloc[:600].assign(shop=lambda rows: (rows["Seniority"] + 4 * (rows["Status"] == "bad")) % 9)
    result = cross_validate("Status ~ .", table, groups="shop", folds=3, control=ONE_LEAF, seed=1)
    assert result.auc == pytest.approx(0.5)
    assert result.plot().axes[0].lines[0].get_label().endswith("AUC 0.500")
    plt.close("all")
    assert np.isnan(cross_validate("Status ~ .", table.iloc[:30], folds=LeaveOneOut(), control=ONE_LEAF).auc)
    with pytest.raises(ValueError, match="metric='auc' has no value here"):
        tune("Status ~ .", table.iloc[:30], folds=LeaveOneOut(), grid={"trials": [1]}, metric="auc")


def test_the_area_under_the_drawn_curve_is_the_auc(credit):
    result = cross_validate("Status ~ .", credit, folds=4, seed=1)
    x, y = result.plot().axes[0].lines[0].get_data()
    assert np.diff(x) @ (y[1:] + y[:-1]) / 2 == pytest.approx(result.auc) == result.folds["auc"].mean()
    plt.close("all")


def test_one_row_of_a_fourth_class_hardly_moves_the_auc(iris):
    table = iris.astype({"Species": str})
    more = pd.concat([table, table.iloc[[60]].assign(Species="rose")], ignore_index=True)
    fold = np.arange(151) % 10
    expected = cross_validate("Species ~ .", table, folds=PredefinedSplit(fold[:150])).auc
    assert cross_validate("Species ~ .", more, folds=PredefinedSplit(fold)).auc == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize("rules", [False, True])
@pytest.mark.parametrize("outcome", ["Status", "Job"])
def test_a_table_of_counts_gives_the_figures_of_its_rows(credit, outcome, rules):
    rows = credit[["Status", "Job", "Home", "Records", "Time"]].dropna()
    counts, model = rows.value_counts().reset_index(), C5_0(f"{outcome} ~ .", rows, rules=rules)
    counted, expanded = evaluate(model, counts, weights="count"), evaluate(model, rows)
    assert figures_of(counted) == pytest.approx(figures_of(expanded))
    assert counted.accuracy_interval == pytest.approx(expanded.accuracy_interval)
    pd.testing.assert_frame_equal(counted.confusion, expanded.confusion)
    pd.testing.assert_frame_equal(counted.to_frame(), expanded.to_frame())
    for kind in ("roc", "precision-recall", "calibration", "gain"):
        np.testing.assert_allclose(*(each.plot(kind).axes[0].lines[0].get_xydata() for each in (counted, expanded)))
    plt.close("all")


def test_weights_that_are_not_counts_are_relative(iris, iris_tree):
    small, plain = evaluate(iris_tree, iris, weights=[0.001] * 150), evaluate(iris_tree, iris)
    assert [*figures_of(small), *small.accuracy_interval] == pytest.approx(
        [*figures_of(plain), *plain.accuracy_interval]
    )
    with pytest.raises(ValueError, match="weights holds -1"):
        evaluate(iris_tree, iris, weights=[-1] + [1] * 149)


def test_weights_weigh_the_resampled_figures():
    table = pd.DataFrame({"x": list("aabb") * 20, "y": list("pqqp") * 20, "n": [19, 1] * 40})
    options = {"weights": "n", "folds": KFold(4)}
    tuned = tune("y ~ x", table, grid={"trials": [1]}, **options)
    assert cross_validate("y ~ x", table, **options).accuracy == tuned.results["accuracy"].item() == 0.95


@pytest.mark.parametrize("rules", [False, True])
def test_an_unused_class_changes_no_figure(iris, rules):
    declared = iris.iloc[50:].mask(np.outer(np.arange(100) % 9 == 0, [1, 1, 1, 1, 0]) > 0)
    plain = declared.assign(Species=r.factor(declared["Species"]))
    formula, options = "Species ~ Petal.Width", {"rules": rules, "control": {"minCases": 10}}
    for judged in (
        lambda table: evaluate(C5_0(formula, table, **options), table),
        lambda table: cross_validate(formula, table, folds=3, seed=1, **options),
    ):
        assert figures_of(judged(declared)) == pytest.approx(figures_of(judged(plain)))
    assert len(evaluate(C5_0(formula, declared), declared).plot().axes[0].get_legend().texts) == 1
    plt.close("all")


def test_a_splitter_numbers_the_rows_as_they_were_given(credit):
    fold, options = pd.Series(np.arange(4454) // 1500, credit.index), {"na_action": "na.omit", "subset": "Age > 30"}
    caret, rsample = r.createFolds(credit["Status"], 3), r.vfold_cv(credit, 3)
    for folds, held_out in (
        (PredefinedSplit(fold), [fold.index[fold == number] for number in range(3)]),
        (caret, caret.values()),
        (rsample, [split.out_id for split in rsample["splits"]]),
    ):
        tested = cross_validate("Status ~ .", credit, folds=folds, **options).predictions["fold"]
        kept = credit.dropna().query("Age > 30").index
        assert [set(rows.index) for _, rows in tested.groupby(tested)] == [set(rows) & set(kept) for rows in held_out]


def test_a_row_that_subset_repeats_stays_on_one_side(iris):
    tested = cross_validate("Species ~ .", iris, subset=np.tile(np.arange(1, 151), 2), seed=1).predictions["fold"]
    assert (len(tested), tested.groupby(level=0).nunique().max()) == (300, 1)


def test_rsamples_repeats_are_repeats(iris):
    result = cross_validate("Species ~ .", iris, folds=r.vfold_cv(iris, 3, repeats=2))
    assert str(result).startswith("C5_0, 3-fold cross-validation, repeated 2 times")
