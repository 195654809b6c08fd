"""tidymodels, ROCR and the small helpers around them."""

import pkgutil
import re

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from pyc50 import C5imp, RCompatWarning, plot, predict, r, summary
from tests.r_reference import confusions, tidy, workflows
from tests.r_reference.record import recorded


@pytest.mark.parametrize("seed", [*tidy.SEEDS, *(pytest.param(seed, marks=pytest.mark.needs_r) for seed in (101, 102))])
@pytest.mark.filterwarnings("ignore:as in parsnip")
def test_a_script_gives_rs_figures(seed):
    ours, theirs = tidy.ours(seed), recorded("tidy")[seed] if seed in tidy.SEEDS else tidy.theirs(seed)
    assert ours["words"] == theirs["words"]
    np.testing.assert_allclose(ours["numbers"], theirs["numbers"], rtol=0, atol=1e-12)


@pytest.mark.parametrize("seed", [*workflows.SEEDS, pytest.param(104, marks=pytest.mark.needs_r)])
def test_a_workflow_gives_rs_figures_and_predictions(seed):
    theirs = recorded("workflows")[seed] if seed in workflows.SEEDS else workflows.theirs(seed)
    ours = workflows.ours(seed)
    assert ours["words"] == theirs["words"]
    np.testing.assert_allclose(ours["numbers"], theirs["numbers"], rtol=0, atol=1e-12)


def test_a_confusion_matrix_prints_carets_digits():
    for seed, theirs in enumerate(recorded("confusions")):  # R has two kinds of missing figure.
        assert confusions.ours(seed).replace("NaN", " NA") == theirs.replace("NaN", " NA")


def test_frequency_weights_count_as_rows_in_the_brier_score(credit):
    table = credit.iloc[:400].assign(w=np.arange(400) % 5 + 1)
    flow = r.add_case_weights(r.workflow("Status ~ .", r.decision_tree()), "w", frequency=True)
    with pytest.warns(RCompatWarning, match="exponential"):
        final = r.last_fit(flow, r.initial_split(table), metrics=["brier_class"])
    held = r.collect_predictions(final)
    squares = (held[".pred_bad"] - (held["Status"] == "bad")) ** 2
    expected = np.average(squares, weights=held[".case_weights"])
    assert r.collect_metrics(final)[".estimate"].item() == pytest.approx(expected)


def test_a_workflow_keeps_the_rows_that_parsnip_drops(credit):
    with pytest.warns(UserWarning, match="415 rows with gaps"):
        assert r.fit(r.decision_tree(), "Status ~ .", credit).dims == (4039, 13)
    assert r.fit(r.workflow("Status ~ .", r.decision_tree()), data=credit).dims == (4454, 13)


def test_tuning_results_are_drawn(iris):
    flow = r.workflow("Species ~ .", r.decision_tree(min_n=r.tune()))
    tuned = r.tune_grid(flow, resamples=r.vfold_cv(iris, 3), grid=r.expand_grid(min_n=[2, 20]), metrics=["mcc"])
    (line,) = plot(tuned).axes[0].lines
    assert line.get_xydata().tolist() == r.collect_metrics(tuned)[["min_n", "mean"]].to_numpy().tolist()
    plt.close("all")


def test_as_numeric_gives_a_factors_codes():
    np.testing.assert_equal(r.as_numeric(r.factor([10, None, 0])), [2, np.nan, 1])
    assert r.as_numeric(pd.Series([True, False], ["a", "b"])).to_dict() == {"a": 1, "b": 0}
    with pytest.warns(UserWarning, match="no number.*'x'"):
        np.testing.assert_equal(r.as_numeric(["1.5", "x", " 2"]), [1.5, np.nan, 2])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d: r.SMOTE, "imbalanced-learn"),
        (lambda d: r.trainControl(sampling="rose"), "imbalanced-learn"),
        (lambda d: r.makeLearner, "C50Classifier"),
        (lambda d: r.tune_bayes, "Optuna"),
        (lambda d: r.add_recipe, "recipes are not supported"),
        (lambda d: r.fit(r.workflow("Species ~ ."), d), "has no model"),
        (lambda d: r.fit(r.workflow(spec=r.decision_tree()), d), "has no formula"),
        (lambda d: r.fit(r.workflow("Species ~ .", r.decision_tree()), "Species ~ .", d), "its own formula"),
        (lambda d: r.fit(r.add_case_weights(r.workflow("Species ~ .", r.decision_tree()), "w"), d), "no column 'w'"),
        (
            lambda d: r.collect_predictions(r.fit_resamples(r.decision_tree(), "Species ~ .", r.vfold_cv(d, 2))),
            "save_pred",
        ),
        (lambda d: r.tune_grid(r.boost_tree(trees=r.tune()), "Species ~ .", r.vfold_cv(d), grid=10), "generated grids"),
        (lambda d: r.fit_resamples(r.boost_tree(), object(), r.vfold_cv(d)), "recipes are not supported"),
        (lambda d: r.tune_bayes, "has no tune_bayes; give r.tune_grid"),
        (lambda d: r.fit(r.boost_tree(trees=r.tune()), "Species ~ .", d), "'trees' is still tune"),
        (lambda d: r.boost_tree(learn_rate=0.1), "no argument 'learn_rate'"),
        (lambda d: r.decision_tree(engine="rpart"), "engine must be"),
        (lambda d: r.table(d["Species"], truth=d["Species"]), "would transpose"),
        (lambda d: r.prediction(d["Petal.Width"], d["Species"]), "must have two classes"),
    ],
)
def test_what_is_not_supported_is_refused_by_name(iris, call, message):
    with pytest.raises((ValueError, TypeError, AttributeError), match=message):
        call(iris)


def test_rocr_sorts_its_classes_and_never_turns_a_curve_round():
    truth = pd.Categorical(["good", "bad", "good", "bad"], ["good", "bad"])
    assert r.performance(r.prediction([0.1, 0.9, 0.2, 0.8], truth), "auc").y_values.tolist() == [0]
    curve = r.performance(r.prediction(r.factor(["good", "bad", "good", "good"]), truth), "tpr", "fpr")
    assert plot(curve).axes[0].lines[0].get_xydata().tolist() == [[0, 0], [0.5, 1], [1, 1]]
    assert plot(r.roc(truth, [1, 2, 3, 4]), legacy_axes=True).axes[0].get_xlabel() == "1 - Specificity"
    plt.close("all")


def test_tables_print_as_rs_do():
    truth, said = r.factor(["bad"] * 11 + ["good"]), r.factor(["bad"] * 10 + ["good"] * 2)
    assert repr(r.table(truth, said)) == "      \n       bad good\n  bad   10    1\n  good   0    1"
    expected = "          Reference\nPrediction bad good\n      bad   10    0\n      good   1    1"
    assert expected in repr(r.confusionMatrix(said, truth))


def test_small_helpers(iris, iris_tree):
    assert summary(predict(iris_tree, iris)).to_dict() == {"setosa": 50, "versicolor": 48, "virginica": 52}
    assert r.expand_grid(r.matrix([1, 2, 3, 4], 2), b="x").to_dict("list") == {"Var1": [1, 2, 3, 4], "b": ["x"] * 4}
    assert [len(made(iris["Species"][:5]).cat.categories) for made in (r.factor, r.as_factor)] == [1, 3]


def test_c5imp_takes_rs_name_for_the_model(iris_tree):
    assert C5imp(object=iris_tree, metric="splits").equals(C5imp(iris_tree, "splits"))


def test_what_a_refusal_recommends_exists():
    names = set(re.findall(r"\b(?:pyc50|r)(?:\.\w+)+", " ".join(r._INSTEAD.values())))
    assert "pyc50.sklearn.C50Classifier" in names
    for name in names:
        assert callable(pkgutil.resolve_name("pyc50." + name.removeprefix("pyc50."))), name
