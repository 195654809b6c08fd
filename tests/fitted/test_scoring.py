"""How a leaf's counts become probabilities. Row 130 of iris reaches a leaf of 2 versicolor and 4 virginica."""

import math

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

import pyc50
from pyc50 import C5_0, predict, r
from pyc50._fitted.calibration import Calibration
from tests.samples import model_of


def test_iris_row_130(iris, iris_tree):
    expected = [0.047619047619047623, 0.33333333333333331, 0.61904761904761907]
    probabilities = predict(iris_tree, iris.loc[[130]], type="prob")
    assert probabilities.loc[130].tolist() == expected
    assert list(probabilities) == ["setosa", "versicolor", "virginica"]
    assert predict(iris_tree, iris.loc[[130]]).to_dict() == {130: "virginica"}


@pytest.mark.parametrize(
    ("smoothing", "expected"),
    [
        ("none", 4 / 6),
        ("laplace", 5 / 9),
        (0.5, 4.5 / 7.5),
        ([1, 2, 3], 7 / 12),
        ({"virginica": 4, "setosa": 0, "versicolor": 0}, 0.8),
    ],
)
def test_smoothing(iris, iris_tree, smoothing, expected):
    assert predict(iris_tree, iris, type="prob", smoothing=smoothing).loc[130, "virginica"] == pytest.approx(expected)


def test_beta_binomial_maximises_scipys_likelihood(credit):
    rows = r.na_omit(credit)
    model = C5_0("Status ~ .", rows)
    leaves = {
        node.id: (round(node.counts["bad"]), round(node.n))
        for node in pyc50.as_party(model)
        if node.n and not node.children
    }
    bad, cases = np.array(list(leaves.values())).T
    best = optimize.minimize(
        lambda p: -stats.betabinom.logpmf(bad, cases, *np.exp(p)).sum(), [0, 0], method="Nelder-Mead", tol=1e-10
    )
    a, b = np.exp(best.x)
    expected = [(leaves[node][0] + a) / (leaves[node][1] + a + b) for node in model.apply(rows)]
    np.testing.assert_allclose(predict(model, rows, type="prob", smoothing="beta-binomial")["bad"], expected, atol=1e-6)


@pytest.mark.parametrize("kind", ["tree", "ungrouped", "c45"])
def test_the_table_of_leaves_has_predicts_probabilities(kind, credit):
    model, rows = model_of(kind)[0], r.na_omit(credit)
    probabilities = predict(model, rows, type="prob")
    leaves = model.to_frame().set_index("node").reindex(model.apply(rows)).set_axis(rows.index).dropna()
    assert leaves["confidence"].tolist() == [probabilities.loc[row, label] for row, label in leaves["class"].items()]


@pytest.mark.parametrize(
    "kind", ["tree", "boosted", "soft", "ungrouped", "calibrated", "c45", "boosted_rules", "scorecard"]
)
def test_a_row_gets_the_same_answer_alone_as_among_others(kind):
    """Some rows have no values, some have few, and some are repeated."""
    model, table = model_of(kind)
    rows = table.iloc[np.arange(48) % 40].reset_index(drop=True)
    shares_missing = np.array([0, 0.1, 0.7, 1])[rows.index % 4, None]
    rows = rows.mask(np.random.RandomState(0).rand(*rows.shape) < shares_missing)
    calls = (model.predict, lambda x: model.predict(x, type="prob"), model.apply, lambda x: model.explain(x).to_frame())
    for call in (*calls, lambda x: model.contributions(x, model.levels[0])):
        assert call(rows).equals(pd.concat([call(rows[row : row + 1]) for row in rows.index]))


def test_a_calibration_has_the_c_librarys_last_bit():
    """NumPy's own `exp` and `log` vary with the processor, and a saved model's answers must not."""
    own = np.random.RandomState(0).dirichlet([1, 1], 2000)
    scores = [[0.7 * math.log(p + 0.01) + 0.2, 0.7 * math.log(q + 0.01) - 0.2] for p, q in own]
    odds = [[math.exp(score - max(row)) for score in row] for row in scores]
    expected = [[each / (row[0] + row[1]) for each in row] for row in odds]
    assert Calibration(0.7, np.array([0.2, -0.2]), 2000).applied(own).tolist() == expected
