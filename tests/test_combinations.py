"""Each way to fit, crossed with all that can then be done to a model."""

import itertools
import json
import pickle
import re
import warnings
from functools import cache

import duckdb
import numpy as np
import pandas as pd
import pytest

from pyc50 import C5_0, as_party, calibrate, evaluate, load, prune, read_rds

pytestmark = pytest.mark.filterwarnings("ignore::pyc50.RCompatWarning")
FEATURES = ("weights", "groups", "class_weight", "costs", "calibrate", "rules")
WAYS = [
    (classes, frozenset(itertools.compress(FEATURES, chosen)))
    for classes in (2, 3)
    for chosen in itertools.product((0, 1), repeat=len(FEATURES))
    if classes == 2 or sum(chosen) % 2
]
CHANNELS = ["Email", "Phone", "Email, Phone", "R & D", "Rock and Roll"]


@cache
def rows_of(classes):
    generator, size = np.random.default_rng(classes), 900
    table = pd.DataFrame(
        {
            "price": generator.uniform(519_000, 1_000_000, size).round(2),
            "dose": generator.uniform(100, 128, size),
            "sales and tax": generator.choice(CHANNELS, size),
            "w": generator.uniform(0.2, 3, size) / 1000,
            "shop": np.arange(size) // 6,
        }
    )
    risk = (table["price"] > 8e5) * 1.5 + (table["dose"] > 118) * 1.5 + table["sales and tax"].isin(CHANNELS[2:4]) * 1.5
    cuts = [-np.inf, 3.2, np.inf] if classes == 2 else [-np.inf, 2.2, 3.8, np.inf]
    return table.assign(y=pd.cut(risk + generator.normal(0, 1, size), cuts, labels=list("abc")[:classes]))


@cache
def fitted(classes, ways, trials=1):
    return fit_to(rows_of(classes), ways, trials)


def fit_to(table, ways, trials=1):
    labels = table["y"].cat.categories.tolist()
    classes = len(labels)
    costs = pd.DataFrame([[0, 4, 6], [1, 0, 2], [1, 1, 0]]).iloc[:classes, :classes] / 10
    options = {"weights": "w", "groups": "shop", "class_weight": "balanced", "calibrate": True, "rules": True}
    options["costs"] = costs.set_axis(labels).set_axis(labels, axis=1)
    with warnings.catch_warnings(action="ignore"):
        formula = "y ~ price + dose + `sales and tax`"
        return C5_0(formula, table, trials=trials, **{name: options[name] for name in ways})


@pytest.fixture(params=WAYS, ids=lambda way: "-".join([str(way[0]), *sorted(way[1])]))
def case(request):
    classes, ways = request.param
    table = rows_of(classes)
    return fitted(classes, ways), table, table["w"] if "weights" in ways else pd.Series(1.0, table.index), ways


def answers(model, table):
    has_probabilities = not model.cost or "calibrate" in model.call
    return model.predict(table).tolist(), model.predict(
        table, type="prob"
    ).to_numpy().tolist() if has_probabilities else None


def literally(conditions, table):
    """The rows that a rule's text selects, by nothing but the table's own comparisons."""
    selected = np.ones(len(table), bool)
    for name, operator, cut in re.findall(r"(price|dose) (<=|>) (\S+)", conditions):
        selected &= table[name] <= float(cut) if operator == "<=" else table[name] > float(cut)
    for listed in re.findall(r'`sales and tax` (?:= ("[^"]*"|\w+)|in \{(.*?)\})', conditions):
        selected &= table["sales and tax"].isin(
            [level.strip('"') for level in re.findall(r'"[^"]*"|\w+', "".join(listed))]
        )
    return np.asarray(selected)


def check_figures(model, table, weights):
    frame, reached = model.to_frame(), model.apply(table)
    shares = weights.groupby(table["y"], observed=False).sum() / weights.sum()
    predicted, probabilities = answers(model, table)
    for part in frame.to_dict("records"):
        own = reached if isinstance(reached, pd.Series) else reached[part["trial"]]
        rows = own.map(lambda rules, part=part: part["rule"] in rules) if model.rbm else own == part["node"]
        rows, is_right = rows.to_numpy(bool), (table["y"] == part["class"]).to_numpy()
        assert literally(part["conditions"], table).tolist() == rows.tolist()
        counted = weights[rows].sum(), weights[rows & ~is_right].sum()
        assert (part["cover"], part["errors"]) == pytest.approx(counted, abs=1e-4 * weights.mean(), rel=1e-5)
        if model.rbm:
            laplace = (weights[rows & is_right].sum() + weights.mean()) / (counted[0] + 2 * weights.mean())
            assert part["confidence"] == pytest.approx(laplace, abs=6e-4)
            assert part["lift"] == pytest.approx(laplace / shares[part["class"]], rel=1e-4)
        if not isinstance(reached, pd.Series) or not rows.any():
            continue
        place = model.levels.index(part["class"])
        if not model.rbm:
            assert set(np.array(predicted)[rows]) == {part["class"]}
            assert probabilities is None or np.array(probabilities)[rows, place] == pytest.approx(part["confidence"])
            continue
        assert set(np.array(predicted)[own.map(len) == 0]) <= {part["default"]}
        if "alone_class" in part and (alone := rows & (own.map(len) == 1).to_numpy()).any():
            assert set(np.array(predicted)[alone]) == {part["alone_class"]}
            assert np.array(probabilities)[alone, place] == pytest.approx(part["alone_probability"])


def test_each_figure_is_one_counted_on_the_rows(case):
    model, table, weights, ways = case
    check_figures(model, table, weights)
    frame, judged = model.to_frame(), evaluate(model, table, weights=weights).to_frame()
    assert judged["test_cover"].tolist() == pytest.approx(frame["cover"].tolist(), rel=1e-5)

    page = json.loads(re.search(r'application/json">(.*?)</script>', model.to_html())[1])["trials"][0]
    for name in ("cover", "lift", "confidence"):
        assert [row[name] for row in page["rows"]] == pytest.approx(frame[name].tolist())
    if model.rbm:
        assert set(frame["default"]) <= {model.levels[page["otherwise"]]}
        return
    party, shares = as_party(model), weights.groupby(table["y"], observed=False).sum()
    assert party.counts == pytest.approx(shares.to_dict(), rel=1e-5)
    assert [node["cover"] for node in page["nodes"]] == pytest.approx([node.n for node in party])
    if "calibrate" in ways:
        assert party.prediction == weights.groupby(model.predict(table), observed=False).sum().idxmax()
    for leaf in frame.to_dict("records"):
        node, prior = party[leaf["node"]], shares[leaf["class"]] / shares.sum()
        assert (node.n, node.prediction) == (leaf["cover"], leaf["class"])
        chance = (node.counts[leaf["class"]] + prior * weights.mean()) / (node.n + weights.mean())
        if node.n:
            assert leaf["lift"] * prior == pytest.approx(
                leaf["confidence"] if "calibrate" in ways or "class_weight" not in ways else chance, rel=1e-4
            )


def test_what_should_change_nothing_changes_nothing(case, tmp_path):
    model, table, _, ways = case
    model.save(tmp_path / "model.json")
    same = [load(tmp_path / "model.json"), pickle.loads(pickle.dumps(model))]
    if model.rbm:
        model.to_frame().to_csv(tmp_path / "rules.csv")
        same += [model.with_rules(pd.read_csv(tmp_path / "rules.csv"), table), prune(model, "utility", table, size=999)]
    for other in same:
        assert answers(other, table) == answers(model, table)
        pd.testing.assert_frame_equal(other.to_frame(), model.to_frame(), rtol=1e-5)
    if "calibrate" not in ways:
        plain = table.replace({"Email, Phone": "Both"})  # R cannot hold a comma in a level.
        (held := fit_to(plain, ways)).to_rds(tmp_path / "model.rds")
        same.append(read_rds(tmp_path / "model.rds"))
        assert answers(same[-1], plain) == answers(held, plain)
    for other in same:
        assert other.costMatrix.equals(model.costMatrix) if "costs" in ways else other.costMatrix is None
    scored = duckdb.sql(model.to_sql("table")).df()
    assert scored["prediction"].tolist() == model.predict(table).tolist()


def test_a_model_that_is_made_of_another_shows_true_figures(case):
    model, table, weights, ways = case
    calibrated = calibrate(model, table)
    means = np.average(calibrated.predict(table, type="prob"), 0, weights)
    assert means == pytest.approx(np.average(pd.get_dummies(table["y"]), 0, weights), abs=0.005)
    check_figures(calibrated, table, weights)
    if "costs" not in ways:
        check_figures(model.with_decision(threshold={"b": 0.1}), table, weights)
    with warnings.catch_warnings(action="ignore"):
        if model.rbm:
            check_figures(prune(model, "utility", table, size=2), table, weights)
        elif "costs" not in ways or "calibrate" in ways:
            check_figures(small := prune(model, "cost-complexity", size=3), table, weights)
            assert small.size <= 3
            check_figures(model.with_rules(model.to_frame(), table), table, weights)


@pytest.mark.parametrize("ways", [(), ("rules",), ("weights", "class_weight"), FEATURES])
def test_each_trial_counts_real_rows(ways):
    table, model = rows_of(2), fitted(2, frozenset(ways), 4)
    assert model.trials["Actual"] == 4
    check_figures(model, table, table["w"] if "weights" in ways else pd.Series(1.0, table.index))
