"""What `train` does beyond R's values, which test_r_parity.py compares."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from pyc50 import C5_0Control, C5imp, RCompatWarning, load, plot, predict, r, summary

FEW = r.trainControl("cv", 3)


def test_the_model_takes_raw_rows_and_saves(credit, tmp_path):
    rows = r.na_omit(credit).iloc[:300]
    fitted = r.train("Status ~ .", rows, "C5.0Tree", ["center", "scale"], trControl=FEW)
    fitted.model.save(tmp_path / "model.json")
    assert predict(load(tmp_path / "model.json"), rows, type="prob").equals(predict(fitted, rows, "prob"))
    assert "Homeowner" in fitted.finalModel.predictors
    assert str(summary(fitted)) == str(summary(fitted.model))
    assert C5imp(fitted).equals(C5imp(fitted.model))
    with pytest.raises(ValueError, match="astronaut"):
        predict(fitted, rows.assign(Job="astronaut"))


def test_rows_that_caret_would_drop_are_predicted(credit):
    fitted = r.train("Status ~ .", credit.iloc[:300], "C5.0Tree", trControl=FEW, na_action="na.omit")
    with pytest.warns(RCompatWarning, match="drop the 415 rows"):
        classes = predict(fitted, credit)
    assert classes.equals(predict(fitted, credit, na_action="na.pass"))
    assert predict(fitted, credit, na_action="na.omit").equals(classes[credit.notna().all(axis=1)])


@pytest.mark.parametrize("sampling", [None, "up"])
def test_weights_work_where_caret_fails(iris, sampling):
    weights = np.where(iris["Species"] == "virginica", 200, 1)
    resampling = r.trainControl("cv", 3, sampling=sampling)
    fitted = r.train("Species ~ Sepal.Width", iris, "C5.0Tree", weights=weights, trControl=resampling)
    assert fitted.results.notna().all(axis=None)
    assert (predict(fitted) == "virginica").mean() > 0.9


def test_a_draw_made_just_before_the_call_is_warned_of(iris):
    with pytest.warns(UserWarning, match="control=dict"):
        r.train("Species ~ .", iris, "C5.0Tree", trControl=FEW, control=C5_0Control())
    with pytest.warns(UserWarning, match="index=lambda"):
        r.train("Species ~ .", iris, "C5.0Tree", trControl=r.trainControl(index=r.createResample(iris["Species"], 2)))


def test_a_summary_function_of_ones_own(iris):
    def errors(data, lev, model):
        return {"Errors": (data["pred"] != data["obs"]).sum()}

    resampling = r.trainControl("cv", 3, summaryFunction=errors, savePredictions="final")
    fitted = r.train("Species ~ .", iris, "C5.0", metric="Errors", maximize=False, trControl=resampling)
    assert 3 * fitted.results["Errors"].min() == pytest.approx((fitted.pred["pred"] != fitted.pred["obs"]).sum())


def test_plot_draws_the_profile(iris):
    fitted = r.train("Species ~ .", iris, "C5.0", trControl=FEW)
    (axes,) = plot(fitted, main="Profile").axes
    assert sorted(y for line in axes.lines for y in line.get_ydata()) == sorted(fitted.results["Accuracy"])
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("trials", "Accuracy (Cross-Validated)")
    plt.close("all")


def test_a_state_repeats_the_draws():
    state, first = r.get_state(), r.sample(100, 5)
    r.set_seed(9, "Rounding")
    r.set_state(state)
    assert r.sample(100, 5).tolist() == first.tolist()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "rf"}, "method must be .* not 'rf'"),
        ({"preProcess": "pca"}, "not 'pca'"),
        ({"preProcess": ["range", "scale"]}, "not both"),
        ({"ntree": 5}, "ntree"),
        ({"trials": 5}, "give the values in tuneGrid"),
        ({"tuneGrid": pd.DataFrame({"trials": [1]})}, "just the columns"),
        ({"method": "C5.0Cost"}, "needs two classes"),
        ({"trControl": r.trainControl(summaryFunction=r.mnLogLoss)}, "classProbs=True"),
        ({"trControl": r.trainControl(seeds=[1, 2])}, "seeds must be 25 lists"),
        ({"trControl": r.trainControl("none"), "tuneLength": 2}, "must have one row"),
    ],
)
def test_what_cannot_be_done_is_named(iris, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        r.train("Species ~ .", iris, **{"method": "C5.0"} | options)


@pytest.mark.parametrize("options", [{"method": "oob"}, {"sampling": "smote"}, {"verboseIter": True}])
def test_other_ways_of_resampling_are_refused_by_name(options):
    with pytest.raises((ValueError, TypeError), match=r"oob|smote|verboseIter"):
        r.trainControl(**options)


def test_a_formula_refuses_missing_values_by_default(credit):
    with pytest.raises(ValueError, match="missing values in object: 'Home'"):
        r.train("Status ~ .", credit, "C5.0")
