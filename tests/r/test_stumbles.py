"""Calls that a literal port makes."""

import matplotlib.pyplot as plt
import pandas as pd
import pytest

from pyc50 import cross_validate, data, plot, predict, r, tune


def test_predict_takes_rs_name_for_the_model(iris, iris_tree):
    assert predict(object=iris_tree, newdata=iris).equals(predict(model=iris_tree, newdata=iris))


def test_predict_takes_a_tuning(iris):
    tuned = tune("Species ~ .", iris, grid={"trials": [1, 3]}, folds=3, seed=1)
    assert predict(tuned, iris, type="prob").equals(predict(tuned.model, iris, type="prob"))


def test_partitions_serve_as_folds(iris):
    result = cross_validate("Species ~ .", iris, folds=r.createDataPartition(iris["Species"], p=0.8, times=3))
    assert result.folds[["train", "test"]].to_numpy().tolist() == [[120, 30]] * 3


def test_a_partition_takes_its_arguments_in_rs_order(iris):
    assert len(r.createDataPartition(iris["Species"], 1)["Resample1"]) == 75
    assert r.createDataPartition(iris["Species"], 2, 0.7, False).shape == (105, 2)
    with pytest.raises(ValueError, match=r"write p=0\.7"):
        r.createDataPartition(iris["Species"], 0.7)


def test_a_roc_curve_needs_to_know_its_two_levels(iris):
    with pytest.raises(ValueError, match="Name two with levels="):
        r.roc(iris["Species"], iris["Petal.Width"])
    assert r.auc(iris["Species"].iloc[:100], iris["Petal.Width"].iloc[:100]) == 1


def test_a_plot_takes_a_title_as_text(iris_tree):
    assert plot(iris_tree, main="$5 or $6").get_suptitle().replace("\\", "") == "$5 or $6"
    plt.close("all")


def test_the_churn_data_of_older_c50():
    assert len(data("churnTrain")) == 3333
    both = pd.concat([data("churnTrain"), data("churnTest")], ignore_index=True)
    assert both.equals(data("mlc_churn").reset_index(drop=True))
    with pytest.raises(ValueError, match="churnTrain"):
        data("churn")
