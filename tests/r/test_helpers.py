"""What pyc50.r does beyond R's values, which test_r_parity.py compares."""

import numpy as np
import pandas as pd
import pytest

from pyc50 import r


def test_rows_go_by_position_after_a_shuffle(iris):
    shuffled = r.rows(iris, r.sample(150))
    assert r.rows(shuffled, [1, 2]).index.tolist() == shuffled.index[:2].tolist()
    assert r.rows(shuffled, -np.arange(2, 151)).index.tolist() == shuffled.index[:1].tolist()
    assert r.rows(["a", "b", "c"], -2).tolist() == ["a", "c"]
    assert r.na_omit(np.array([1, np.nan])).tolist() == [1]


def test_a_cost_matrix_fills_by_column():
    costs = r.matrix([0, 1, 4, 0], 2, dimnames={"predicted": ["no", "yes"], "actual": ["no", "yes"]})
    assert (costs.loc["no", "yes"], costs.index.name) == (4, "predicted")


def test_table_keeps_unused_levels_and_names_its_sides():
    counts = r.table(actual=pd.Categorical(["a", "a", None], ["b", "a"]), predicted=[2, 1, 1])
    assert (counts.to_dict("index"), counts.columns.name) == ({"b": {1: 0, 2: 0}, "a": {1: 1, 2: 1}}, "predicted")
    assert r.table(["y", "x", "y"]).to_dict() == {"x": 1, "y": 2}


def test_confusion_matrix_prints_carets_figures():
    text = str(r.confusionMatrix(["no"] * 78 + ["yes"] * 22, ["no"] * 59 + ["yes"] * 19 + ["no"] * 8 + ["yes"] * 14))
    for line in (
        "Accuracy : 0.73",
        "95% CI : (0.632, 0.8139)",
        "Kappa : 0.333",
        "Sensitivity : 0.8806",
        "'Positive' Class : no",
    ):
        assert f"{line}\n" in f"{text}\n"
    assert r.confusionMatrix(["a", "a", "a"], ["a", "b", "c"]).table.shape == (3, 3)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: r.rows(np.arange(3), [0]), "numbered from 1 to 3"),
        (lambda: r.rows(np.arange(3), [1, -2]), "mixes positive and negative"),
        (lambda: r.rows(np.arange(3), [True]), "1 values but there are 3 rows"),
        (lambda: r.sample(3, 4), "cannot take 4 of 3 values without replace"),
        (lambda: r.sample(3, 2, prob=[1, 0, 0]), "too few positive"),
        (lambda: r.set_seed(1, "Round"), "sample_kind must be"),
        (lambda: r.runif(-1), "n must be between"),
        (lambda: r.matrix([1, 2, 3], 2), "do not fill a 2 by 2"),
        (lambda: r.matrix([1, 2], 2, dimnames=[["a"], ["b"]]), "2 row labels"),
        (lambda: r.factor([1, 2], labels=["a"]), "labels has 1 values"),
        (lambda: r.table(pd.Series([1, 2]), pd.Series([1, 2], [1, 0])), "index of vector 2 of table"),
        (lambda: r.confusionMatrix(["a", "b"], [0, 1]), "no class of the reference"),
        (lambda: r.confusionMatrix([0, 1], [0, 1], positive=2), "positive must be one of the classes 0, 1"),
    ],
)
def test_slips_are_named(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()
