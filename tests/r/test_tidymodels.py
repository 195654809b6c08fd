"""tidymodels, ROCR and the small helpers around them."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from pyc50 import plot, predict, r, summary
from tests.r_reference import tidy
from tests.r_reference.record import recorded


@pytest.mark.parametrize("seed", [*tidy.SEEDS, *(pytest.param(seed, marks=pytest.mark.needs_r) for seed in (101, 102))])
@pytest.mark.filterwarnings("ignore:as in parsnip")
def test_a_script_gives_rs_figures(seed):
    ours, theirs = tidy.ours(seed), recorded("tidy")[seed] if seed in tidy.SEEDS else tidy.theirs(seed)
    assert ours["words"] == theirs["words"]
    np.testing.assert_allclose(ours["numbers"], theirs["numbers"], rtol=0, atol=1e-12)


@pytest.mark.parametrize(
    ("call", "message"),
    [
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
