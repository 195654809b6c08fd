"""ID3, C4.5 and `gains`."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pyc50 import C4_5, ID3, C4_5Control, C5_0Control, ID3Control, as_party, data, gains, predict
from tests.samples import tennis

J48 = json.loads((Path(__file__).parents[1] / "weka_reference" / "j48.json").read_text())["results"]


def test_tennis_gains():
    table = gains("play ~ .", tennis())
    assert table["gain"].round(3).to_dict() == {
        "outlook": 0.247,
        "temperature": 0.029,
        "humidity": 0.152,
        "wind": 0.048,
    }
    assert table.loc["outlook"].round(3).tolist() == [0.247, 1.577, 0.156]


def test_gains_with_a_missing_value_and_a_threshold(iris):
    # Six known cases split 3 and 3, perfectly; two are missing: gain 6/8, split information H(3/8, 3/8, 2/8).
    table = pd.DataFrame(
        {"f": [*"aaabbb", None, None], "x": [1, 2, 3, 4, 5, 6, None, None], "same": 1, "y": list("pppqqqpq")}
    )
    measured = gains("y ~ .", table)
    np.testing.assert_allclose(measured.iloc[:, :3], [[0.75, 1.561278, 0.480376]] * 2 + [[0, 0, 0]], atol=1e-6)
    assert measured.loc["x", ["threshold", "penalty"]].tolist() == pytest.approx([3.5, np.log2(5) / 8])


@pytest.mark.parametrize("learner", [ID3, C4_5])
def test_the_tennis_tree(learner):
    model = learner("play ~ .", tennis())
    assert set(model.to_frame()["conditions"]) == {
        "outlook = overcast",
        *(f"outlook = sunny and humidity = {level}" for level in ("high", "normal")),
        *(f"outlook = rain and wind = {level}" for level in ("weak", "strong")),
    }
    assert (model.size, predict(model, tennis()).tolist()) == (5, tennis()["play"].tolist())
    assert "5    0( 0.0%)   <<" in model.output


def test_id3_goes_on_without_gain_and_gives_an_empty_branch_its_parents_majority():
    xor = pd.DataFrame({"a": list("0011"), "b": list("0101"), "y": list("nyyn")})
    assert predict(ID3("y ~ .", xor), xor).tolist() == list("nyyn")
    table = pd.DataFrame({"a": list("ppppqqq"), "b": list("uuuuuuv"), "y": list("nnnnyyn")}).astype(
        {"b": pd.CategoricalDtype(list("uvw"))}
    )
    assert predict(ID3("y ~ .", table), {"a": "q", "b": "w"}).tolist() == ["y"]


def test_id3_refuses_by_name(credit):
    with pytest.raises(ValueError, match="numeric predictors, found in 'Age'; C4_5 can"):
        ID3("Status ~ Records + Age", credit)
    with pytest.raises(ValueError, match="missing values, found in 'Job'; C4_5 can"):
        ID3("Status ~ Records + Job", credit)
    with pytest.raises(TypeError, match="made by ID3Control"):
        ID3("Status ~ Records", credit, control=C5_0Control())
    with pytest.raises(TypeError, match=r"control=C4_5Control\(maxDepth=2\)"):
        C4_5("Status ~ .", credit, max_depth=2)


@pytest.mark.parametrize(("learner", "control"), [(ID3, ID3Control), (C4_5, C4_5Control)])
@pytest.mark.parametrize(
    ("options", "size"),
    [({"maxDepth": 0}, 1), ({"maxDepth": 1}, 3), ({"minGain": 0.25}, 1), ({"minGain": 0.24}, 5), ({"minCases": 3}, 3)],
)
def test_pruning_before(learner, control, options, size):
    unpruned = {"prune": False} if learner is C4_5 else {}
    assert learner("play ~ .", tennis(), control=control(**options, **unpruned)).size == size


@pytest.mark.parametrize("case", J48, ids=lambda case: f"{case['table']} {case['control']}")
def test_c45_builds_wekas_tree(case):
    table = data(case["table"])
    model = C4_5(f"{case['outcome']} ~ .", table[table.index % 4 > 0], control=C4_5Control(**case["control"]))
    assert model.size == case["leaves"]
    assert "".join(map(str, predict(model, table[table.index % 4 == 0]).cat.codes)) == case["classes"]


def test_c45_on_iris(iris):
    model = C4_5("Species ~ .", iris)
    assert (model.size, as_party(model)[2].condition) == (5, "Petal.Width <= 0.6")
