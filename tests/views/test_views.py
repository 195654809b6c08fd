"""Tables, explanations and HTML."""

import operator
import re
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest

from pyc50 import C5_0, as_party, predict, r
from tests.samples import KINDS, model_of

OPERATORS = {"<=": operator.le, ">": operator.gt, "==": operator.eq, "in": pd.Series.isin}


def test_leaves_as_a_table(iris_tree):
    table = iris_tree.to_frame()
    assert table["node"].tolist() == [2, 5, 6, 7]
    assert table.iloc[2].to_dict() == {
        "trial": 0,
        "node": 6,
        "conditions": "Petal.Length > 4.9 and Petal.Width <= 1.7",
        "tests": (("Petal.Length", ">", 4.9), ("Petal.Width", "<=", 1.7)),
        "class": "virginica",
        "cover": 6,
        "errors": 2,
        "confidence": pytest.approx(13 / 21),
        "lift": pytest.approx(13 / 7),
    }


def test_rules_as_a_table(iris):
    table = C5_0("Species ~ .", iris, rules=True).to_frame()
    assert table[["rule", "cover", "errors", "confidence"]].to_numpy().tolist()[1] == [2, 48, 1, 0.96]
    assert table["lift"].tolist() == pytest.approx([2.94231, 2.88, 2.875, 2.8125], abs=1e-5)
    assert model_of("no_rules")[0].to_frame().empty


@pytest.mark.parametrize("kind", ["tree", "rules", "boosted", "boosted_rules", "ungrouped", "c45", "dates", "leaf"])
def test_each_rows_tests_select_the_cases_that_apply_sends_there(kind):
    model, table = model_of(kind)
    table = r.na_omit(table)
    reached = pd.DataFrame(model.apply(table))
    for row in model.to_frame().itertuples():
        satisfied = np.all(
            [np.ones(len(table), bool), *(OPERATORS[sign](table[name], value) for name, sign, value in row.tests)],
            axis=0,
        )
        assert satisfied.tolist() == [
            row.rule in there if model.rbm else row.node == there for there in reached.iloc[:, row.trial]
        ]


@pytest.mark.parametrize("costs", [None, r.matrix([0, 1, 4, 0], 2, dimnames=[["bad", "good"]] * 2)])
def test_a_leafs_class_is_the_one_predicted_there(credit, costs):
    model, rows = C5_0("Status ~ .", credit, costs=costs), r.na_omit(credit)
    rows = pd.concat([rows.assign(Marital=level) for level in credit["Marital"].cat.categories])
    leaves = model.to_frame().set_index("node").loc[model.apply(rows)]
    assert leaves["class"].tolist() == predict(model, rows).tolist()
    assert costs is not None or (leaves["cover"] == 0).any()


def test_a_divided_row_is_applied_to_its_largest_share(iris, iris_tree):
    assert iris_tree.apply(iris.loc[[130]].assign(**{"Petal.Length": np.nan})).to_dict() == {130: 5}
    assert iris_tree.apply(iris.iloc[:0]).empty


def test_party_nodes(iris_tree, iris):
    party = as_party(iris_tree)
    assert (len(party), party[4].predictor, [child.id for child in party[4].children]) == (7, "Petal.Length", [5, 6])
    with pytest.warns(UserWarning, match="1 trial, counted from 0"):
        as_party(iris_tree, 1)
    with pytest.raises(ValueError, match="tree models only"):
        as_party(C5_0("Species ~ .", iris, rules=True))


def test_the_explanation_of_row_130(iris, iris_tree):
    assert str(iris_tree.explain(iris.loc[[130]])).split("\n  ") == [
        "Row 130: virginica, with probability 0.619",
        "Petal.Length > 1.9 and Petal.Width <= 1.7 and Petal.Length > 4.9 -> node 6 holds 2 versicolor, 4 virginica",
        "(6 x 4/6 + 1/3) / (6 + 1) = 0.619",
    ]


@pytest.mark.parametrize("kind", KINDS)
def test_explanations_add_up_to_predicts_figures(kind):
    model, table = model_of(kind)
    table = table.iloc[:60]
    explained = model.explain(table).to_frame()
    assert explained["prediction"].equals(predict(model, table))
    for text in explained["arithmetic"]:
        for left, right in re.findall(r"((?:m(?:ax|in))?-?[(\d][\d.,()+/x^ e-]*?) = ([\d.e-]+)", text):
            assert eval(left.replace(" x ", " * ").replace("^", "**")) == pytest.approx(
                float(right), rel=0.02, abs=0.004
            )
    if not model.cost:
        probabilities = predict(model, table, type="prob").to_numpy()[
            range(len(table)), explained["prediction"].cat.codes
        ]
        assert explained["probability"].tolist() == probabilities.tolist()
        assert [text[-5:] for text in explained["arithmetic"]] == [f"{p:.3f}" for p in probabilities]


@pytest.mark.parametrize("rules", [False, True])
def test_html_keeps_text_as_text(rules):
    name, level = "<script>alert(1)</script>", '"><img src=x>&amp;'
    model = C5_0(f"y ~ `{name}`", pd.DataFrame({name: [level, "b"] * 9, "y": ["<b>", "c"] * 9}), rules=rules)
    tags, texts, parser = set(), [], HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.add(tag), texts.append
    parser.feed(model._repr_html_())
    assert tags == {"div", "p", "strong", "code", "details", "summary", "table", "tr", "th", "td"}
    assert {f"{name} = {level}", "<b>"} <= set(texts)


def test_a_level_spelled_not_applicable_is_in_one_condition():
    model = C5_0("y ~ .", pd.DataFrame({"y": list("abc") * 20, "x": ["u", "N/A", "v"] * 20}))
    assert model.to_frame()["conditions"].tolist() == ["x = N/A", "x = u", "x = v"]
