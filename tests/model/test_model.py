"""Calling C5_0 and predict, and the model's fields."""

import copy
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from pyc50 import C5_0, C5_0Control, C5imp, data, predict, r


def test_every_way_of_calling_gives_one_model(iris, iris_tree):
    x, y = iris.iloc[:, :4], iris["Species"]
    models = [
        C5_0(x, y),
        C5_0(x=x, y=y),
        C5_0(x, y=y),
        C5_0(formula="Species ~ .", data=iris),
        C5_0(x, y, control={"CF": 0.25}),
    ]
    assert {model.tree for model in models} == {iris_tree.tree}


def test_fields(iris):
    model = C5_0("Species ~ .", iris, trials=3, weights=np.ones(150))
    assert (model.size, model.dims, model.rbm, model.rules, model.cost) == ([4, 5, 3], (150, 4), False, "", "")
    assert model.trials == {"Requested": 3, "Actual": 3}
    assert (model.levels, model.predictors) == (["setosa", "versicolor", "virginica"], list(iris)[:4])
    assert (model.caseWeights, model.costMatrix, model.xlevels) == (True, None, {})
    assert model.Terms == "Species ~ Sepal.Length + Sepal.Width + Petal.Length + Petal.Width"
    assert model.boostResults.loc[1].to_dict() == {
        "Trial": 1,
        "Size": 4,
        "Errors": 4,
        "Percent": 2.7,
        "Data": "Training Set",
    }
    with pytest.raises(AttributeError):
        model.size = 1


def test_the_same_fit_gives_the_same_bytes(iris):
    assert pickle.dumps(C5_0("Species ~ .", iris)) == pickle.dumps(C5_0("Species ~ .", iris))
    assert C5_0("Species ~ .", iris, control=C5_0Control(sample=0.5, seed=-1)).control.seed == 4095


def test_controls_are_frozen_and_copy_without_drawing():
    control = C5_0Control(minCases=3)
    r.set_seed(1)
    assert pickle.loads(pickle.dumps(control)) == copy.deepcopy(control) == control
    assert r.runif(1)[0] == pytest.approx(0.2655087, abs=1e-7)
    with pytest.raises(AttributeError):
        control.CF = 0.5


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"trials": 0}, "trials must be between 1 and 100"),
        ({"trials": "3"}, "trials must be a number"),
        ({"rules": "yes"}, "rules must be True or False"),
        ({"trails": 3}, "no argument 'trails'; did you mean 'trials'"),
        ({"min_cases": 40}, r"control=C5_0Control\(minCases=40\)"),
        ({"control": 3}, "control must be made by C5_0Control"),
        ({"control": {"mincases": 3}}, "did you mean 'minCases'"),
        ({"control": {"CF": 2}}, "CF must be between 0 and 1"),
        ({"control": {"sample": 1}}, "sample must be between 0 and 0.999"),
        ({"control": {"bands": 1}}, "bands must be 0, or between 2"),
        ({"control": {"minCases": float("nan")}}, "minCases"),
        ({"weights": ["a"] * 150}, "weights must be numbers"),
        ({"na_action": "drop"}, "na_action must be"),
        ({"subset": [0, 1]}, "numbered from 1"),
        ({"subset": "Petal.Width > 9"}, "no rows are left after subset"),
        ({"costs": np.ones((2, 2))}, "costs must be 3 by 3"),
        ({"y": [1] * 150}, r"call C5_0\(formula, data\)"),
    ],
)
def test_bad_arguments_are_named(iris, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        C5_0("Species ~ .", iris, **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"type": "raw"}, "type must be one of"),
        ({"trials": 0}, "trials must be at least 1"),
        ({"trials": "prob"}, "write type='prob'"),
        ({"unseen": "skip"}, "unseen must be"),
        ({"smoothing": "laplace"}, "pass type='prob'"),
        ({"type": "prob", "smoothing": [1, 2]}, "one for each of 'setosa'"),
        ({"type": "prob", "smoothing": -1}, "not negative"),
        ({"type": "prob", "smoothing": "beta-binomial"}, "needs two classes"),
    ],
)
def test_bad_predict_arguments_are_named(iris, iris_tree, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        predict(iris_tree, iris, **options)


def test_predict_with_fewer_trials_or_too_many(iris, iris_tree):
    boosted = C5_0("Species ~ .", iris, trials=3)
    assert predict(boosted, iris, 1, "prob").equals(predict(iris_tree, iris, type="prob"))
    with pytest.warns(UserWarning, match="at most 3"):
        assert predict(boosted, iris, 9).equals(predict(boosted, iris))
    with pytest.raises(ValueError, match="only to a single tree"):
        predict(boosted, iris, type="prob", smoothing="none")


def test_predict_with_missing_text_and_not_applicable_numbers(iris, iris_tree):
    new = pd.DataFrame(
        {"Sepal.Length": None, "Sepal.Width": "?", "Petal.Length": ["?", "N/A", " 5"], "Petal.Width": 1.6}
    )
    expected = [[0.33333335520496504, 0.59910425645996557, 0.067562388335069543], [1 / 3] * 3, [1 / 21, 1 / 3, 13 / 21]]
    as_r = C5_0("Species ~ .", iris, control={"bug_compatible": True})
    np.testing.assert_allclose(predict(as_r, new, type="prob"), expected, rtol=1e-15)
    np.testing.assert_allclose(predict(iris_tree, new, type="prob"), [expected[i] for i in (0, 0, 2)], rtol=1e-15)
    assert predict(iris_tree, new, na_action=r.na_omit).empty
    with pytest.raises(ValueError, match=r"'wide' in column 'Petal.Width' is not a number"):
        predict(iris_tree, new.assign(**{"Petal.Width": "wide"}))


def test_importance(iris_tree):
    assert C5imp(iris_tree)["Overall"].to_dict() == {
        "Petal.Length": 100,
        "Petal.Width": 66.67,
        "Sepal.Length": 0,
        "Sepal.Width": 0,
    }
    assert C5imp(iris_tree, "splits", pct=False)["Overall"].tolist() == [2, 1, 0, 0]
    with pytest.raises(TypeError, match="model must be"):
        C5imp("model")


def test_data_sets_have_rs_types():
    credit, churn = data("credit_data"), data("mlc_churn")
    assert (credit.shape, churn.shape, credit.index[0]) == ((4454, 14), (5000, 20), 1)
    assert (credit["Income"].dtype, credit["Income"].isna().sum()) == ("Int64", 381)
    assert churn["churn"].cat.categories.tolist() == ["yes", "no"]
    with pytest.raises(ValueError, match="'iris'"):
        data("irises")


def test_a_plain_install_needs_no_extras():
    script = """if True:
        import sys
        sys.modules.update(dict.fromkeys(["matplotlib", "sklearn", "rdata", "tqdm", "dask"]))
        import pyc50
        model = pyc50.C5_0("Species ~ .", pyc50.data("iris"))
        print(pyc50.cross_validate("Species ~ .", pyc50.data("iris"), seed=1).accuracy > 0.9)
        model.plot()
    """
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout == "True\n"
    assert "ImportError: this needs matplotlib, which comes with the extra pyc50[plot]" in result.stderr
