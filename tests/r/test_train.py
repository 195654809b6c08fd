"""What `train` does beyond R's values, which test_r_parity.py compares."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from pyc50 import C5_0, C5_0Control, C5imp, RCompatWarning, load, plot, predict, r, summary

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
        ({"metric": "ROC", "trControl": FEW}, "not among the figures"),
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


def both_ways(message, *arguments, **options):
    """Our result, which comes with a warning, and caret's, which does not."""
    r.set_seed(1)
    with pytest.warns(RCompatWarning, match=message):
        ours = r.train(*arguments, **options)
    r.set_seed(1)
    return ours, r.train(*arguments, **options, bug_compatible=True)


def test_importance_after_an_early_stop_is_of_the_real_rows(credit):
    r.set_seed(2411)
    rows, grid = r.rows(credit, r.sample(4454, 3000)), {"trials": 10, "model": "tree", "winnow": False}
    x, y, options = rows[["Home", "Seniority", "Job"]], rows["Status"], {"trControl": r.trainControl("none")}
    ours, carets = (r.train(x, y, "C5.0", tuneGrid=grid, **options, bug_compatible=way) for way in (False, True))
    with pytest.warns(RCompatWarning, match="real training rows"):
        right, usage = C5imp(C5_0(x, y, trials=10)), r.varImp(ours, scale=False).importance
    assert usage.equals(right)
    assert not r.varImp(carets, scale=False).importance.equals(right)


def test_each_cost_is_scored_once(credit):
    def grid(*costs):
        return r.expand_grid(trials=[1, 3], model="tree", winnow=False, cost=list(costs))

    arguments = credit.iloc[:400, 1:], credit["Status"].iloc[:400], "C5.0Cost"
    ours, carets = both_ways("SDs are too small", *arguments, trControl=FEW, tuneGrid=grid(2, 3))
    r.set_seed(1)
    alone = r.train(*arguments, trControl=FEW, tuneGrid=grid(3)).results["AccuracySD"].tolist()
    assert ours.results.query("cost == 3")["AccuracySD"].tolist() == alone
    assert carets.results.query("cost == 3")["AccuracySD"].iloc[0] == pytest.approx(alone[0] * (4 / 5) ** 0.5)


def test_each_fit_winnows_by_its_own_weights(credit):
    x, y, weights = credit.iloc[:600, 1:], credit["Status"].iloc[:600], np.repeat([1, 50], 300)
    halves = [np.arange(1, 301), np.arange(301, 601)]
    options = {"tuneGrid": {"trials": 1, "model": "tree", "winnow": True}, "trControl": r.trainControl(index=halves)}
    ours, carets = both_ways("its own weights", x, y, "C5.0", weights=weights, **options)
    alone = [C5_0(r.rows(x, rows), r.rows(y, rows), control={"winnow": True}) for rows in halves]
    right = [predict(m, r.rows(x, -rows)).eq(r.rows(y, -rows)).mean() for m, rows in zip(alone, halves, strict=True)]
    assert ours.resample["Accuracy"].tolist() == right != carets.resample["Accuracy"].tolist()
    assert ours.model.tree == C5_0(x, y, weights=weights, control={"winnow": True}).tree


def test_a_held_out_text_value_counts_as_missing(iris):
    x = iris.iloc[:, :4].assign(site=["rare"] + ["u", "v"] * 74 + ["u"])
    ours, carets = both_ways("held-out value of 'site'", x, iris["Species"], "C5.0Tree", trControl=FEW)
    assert (ours.resample["Accuracy"].count(), carets.resample["Accuracy"].count()) == (3, 2)
    assert ours.results["Accuracy"].item() == pytest.approx(ours.resample["Accuracy"].mean())


def test_caret_drops_incomplete_rows_only_on_request(credit):
    fitted = r.train(
        "Status ~ .", credit.iloc[:300], "C5.0Tree", trControl=FEW, na_action="na.omit", bug_compatible=True
    )
    assert len(predict(fitted, credit)) == 4454 - 415


def test_the_weights_are_no_predictor_and_a_weight_of_0_is_no_row(iris):
    table = iris.assign(w=[0, 1, 2] * 50)
    with pytest.warns(RCompatWarning):
        fitted = r.train("Species ~ .", table, "C5.0Tree", weights="w", trControl=FEW)
    assert fitted.model.dims == (100, 4)


def test_pre_processing_learns_from_the_training_rows_alone():
    """The median of the training rows is among the a's, and that of all the rows among the b's."""
    x = pd.DataFrame({"x": [0.0] * 12 + [9.0] * 8 + [9.0] * 20 + [np.nan]})
    y, control = ["a"] * 12 + ["b"] * 28 + ["a"], r.trainControl(index=[range(1, 21)], indexOut=[[41]])
    assert r.train(x, y, "C5.0Tree", "medianImpute", trControl=control).results["Accuracy"].item() == 1


def test_dummies_that_r_cannot_name_or_compute_are_not_passed_over():
    table = pd.DataFrame({"Q1": r.factor([1, 2] * 24), "Q12": range(48), "y": ["a"] * 24 + ["b"] * 24})
    once = r.trainControl("none")
    with pytest.raises(ValueError, match="the name 'Q12' to dummy columns of 'Q1', 'Q12'"):
        r.train("y ~ Q1 + Q12", table, "C5.0Tree", trControl=once)
    with pytest.warns(RCompatWarning, match="24 ordered levels"):
        assert r.train("y ~ ordered(Q12 %/% 2)", table, "C5.0Tree", trControl=once).model.size == 2
    with pytest.raises(ValueError, match="cannot be repeated"):
        r.train("y ~ ordered(Q12 %/% 2)", table, "C5.0Tree", trControl=once, bug_compatible=True)
