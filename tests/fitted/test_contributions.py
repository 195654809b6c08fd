"""Contributions, held to their definition; reasons; and importance."""

import io
import math
from itertools import combinations

import dask.dataframe as dd
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from pyc50 import C5_0, C5imp, calibrate, evaluate, plot_contributions, plot_importance, predict
from pyc50._cli import main
from pyc50._fitted.contributions import contributions_of
from pyc50._fitted.layout import TreeLayout
from pyc50._fitted.predict import predict_rows
from pyc50.sklearn import C50Classifier
from tests.r_reference.trials import random_problem
from tests.samples import KINDS, model_of, noisy


def assert_adds_up(model, table, **options):
    for target in (model.levels[0], model.levels[-1]):
        expected = predict(model, table, type="prob", **options)[target]
        np.testing.assert_allclose(
            model.contributions(table, target, **options).sum(axis=1), expected, rtol=0, atol=1e-6
        )


def test_iris_row_130(iris, iris_tree):
    assert iris_tree.contributions(iris.loc[[130]], "virginica").loc[130].tolist() == pytest.approx(
        [0, 0, 0.500711, -0.213104, 0.331440], abs=1e-6
    )


@pytest.mark.parametrize("kind", KINDS)
def test_a_row_sums_to_its_probability_in_every_kind_of_model(kind):
    model, table = model_of(kind)
    if model.cost:
        with pytest.raises(ValueError, match="calibrate=True"):
            model.contributions(table)
    else:
        assert_adds_up(model, table)
    if model._fit.schema.response is not None:
        assert_adds_up(calibrate(model, table), table)


@pytest.mark.parametrize("seed", range(40))
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_row_sums_to_its_probability_in_random_models(seed):
    problem = random_problem(seed, (50, 300))
    model = problem.fit()
    assert_adds_up(
        calibrate(model, problem.x, problem.y) if model.cost or seed % 3 == 0 else model, problem.new, unseen="missing"
    )


def worth(tree, layout, cells, known, boosted, node=0, parent=0):
    """The votes for each class, if only those predictors are known."""
    here = layout.nodes[node]
    if not here.forks:
        source = node if here.cases > 0 else parent
        shares = (tree.dist[source] + tree.dist[0] / layout.nodes[0].cases) / (layout.nodes[source].cases + 1)
        tied = tree.dist[source] == tree.dist[source].max()
        return (
            shares * (np.arange(len(shares)) == (tree.default if tied[tree.default] else tied.argmax()))
            if boosted
            else shares
        )
    value, branches = cells[here.predictor], range(here.first, here.first + here.forks)
    if here.predictor in known:
        branch = 1 + (value > here.cut) if here.kind == 2 else tree.routes[here.route + int(value)]
        return worth(tree, layout, cells, known, boosted, here.first + branch, node)
    return sum(
        layout.nodes[b].cases / here.cases * worth(tree, layout, cells, known, boosted, b, node) for b in branches
    )


@pytest.mark.parametrize("seed", range(8))
def test_they_are_the_shapley_values_by_brute_force(seed):
    random, trials = np.random.RandomState(seed), 1 + 2 * (seed % 2)
    x = noisy(150, 3, seed)[0].assign(f=random.choice(list("abcd"), 150), g=random.choice(list("uvw"), 150))
    y = np.where(
        random.rand(150) < 0.2, "r", np.where(x["x0"] * x["x1"] + (x["f"] < "c") - (x["g"] == "u") > 0, "p", "q")
    )
    model = C5_0(x, y, trials=trials, control={"subset": seed % 4 < 2, "CF": 0.6, "earlyStopping": False})
    trees = [(tree, TreeLayout(tree, model._fit.schema)) for tree in model._fit.trees.rounded]
    assert min(tree.size for tree, _ in trees) > 5
    for cells, found in zip(
        predict_rows(model._fit, x[:4]).cells.T, model.contributions(x[:4], "q").to_numpy(), strict=True
    ):
        sets = [frozenset(known) for size in range(6) for known in combinations(range(5), size)]
        votes = {known: sum(worth(*each, cells, known, trials > 1) for each in trees) for known in sets}
        phi = np.array(
            [sum((votes[s | {p}] - votes[s]) / 5 / math.comb(4, len(s)) for s in sets if p not in s) for p in range(5)]
        )
        base = votes[sets[0]][1] / votes[sets[0]].sum()
        np.testing.assert_allclose(
            found, [*(phi[:, 1] - base * phi.sum(axis=1)) / votes[sets[-1]].sum(), base], atol=2e-6
        )


def test_they_are_shaps_for_a_tree_of_two_way_cuts():
    """The figures are those of shap 0.51.0's TreeExplainer, given this tree's cuts, cases and probabilities."""
    x, y = noisy(200, 4)
    expected = [
        [0.2181029, 0.051858, 0.1342651, 0.1510443, 0.4288964],
        [0.4517803, -0.0398051, 0.0931613, 0.0252528, 0.4288964],
        [0.0618514, 0.2328672, 0.0950916, 0.1654601, 0.4288964],
    ]
    np.testing.assert_allclose(C5_0(x, y).contributions(x[:3], "a"), expected, atol=1e-6)


def test_a_rules_part_is_shared_among_its_predictors(iris):
    model = C5_0("Species ~ .", iris, rules=True).with_rules(
        {"conditions": ["Petal.Length > 5 and Sepal.Width < 3"], "class": ["virginica"]}, iris
    )
    found = model.contributions(iris.loc[[119, 1]], "virginica")
    np.testing.assert_allclose(found, [[0, 1 / 3, 1 / 3, 0, 1 / 3], [0, 0, 0, 0, 1 / 3]], atol=1e-12)


def test_with_two_classes_a_calibration_is_one_slope(credit):
    model = C5_0("Status ~ .", credit[:2000], trials=3)
    own, mended = (
        each.contributions(credit[:20]).drop(columns="base") for each in (model, calibrate(model, credit[2000:]))
    )
    np.testing.assert_allclose(mended, own.mul(mended.sum(axis=1) / own.sum(axis=1), axis=0), atol=1e-9)


def test_dummies_count_as_their_column():
    model, table = model_of("trained")
    assert set(model.contributions(table)) == {
        *table.columns.drop("Status"),
        "base",
        *(p for p in model.predictors if ":" in p),
    }


def test_reasons_are_the_strongest_contributions_in_words(credit):
    model, rows = (
        C5_0("Status ~ log(Income) + Assets + Job + Records + I(Amount / Price)", credit, trials=5),
        credit[:400],
    )
    reasons, parts = model.reasons(rows, top=2), model.contributions(rows).drop(columns="base")
    assert list(reasons) == ["reason_1", "reason_2", "contribution_1", "contribution_2"]
    np.testing.assert_array_equal(reasons["contribution_1"], parts.max(axis=1).where(parts.max(axis=1) > 1e-9))
    for row, name in parts.idxmax(axis=1)[reasons["reason_1"].notna()].items():
        value = rows.loc[row].get(name, "")
        expected = f"{name} is missing" if pd.isna(value) else f"{name} = {value}".removesuffix(".0")
        assert reasons.loc[row, "reason_1"].startswith(expected)
    assert "Assets is missing" in set(model.reasons(rows.assign(Assets=None), top=5).filter(like="reason").stack())
    assert reasons["reason_2"].isna().any()


def test_a_reason_gives_no_sign_to_zero():
    model = C5_0(pd.DataFrame({"x": [-1.0, 0, 5, 6] * 9}), list("aabb") * 9)
    assert model.reasons(pd.DataFrame({"x": [-0.0, 0.0]}), "a")["reason_1"].tolist() == ["x = 0", "x = 0"]


def test_dask_the_command_and_one_record_give_the_same(credit, tmp_path, capsys):
    model, rows = C5_0("Status ~ .", credit, trials=3), credit[:60]
    expected = model.reasons(rows)
    pd.testing.assert_frame_equal(model.reasons(dd.from_pandas(rows, 3)).compute(), expected)
    pd.testing.assert_frame_equal(model.contributions(dd.from_pandas(rows, 3)).compute(), model.contributions(rows))
    model.save(tmp_path / "model.json")
    rows.to_csv(tmp_path / "rows.csv", index=False)
    assert main(["predict", str(tmp_path / "model.json"), str(tmp_path / "rows.csv"), "--reasons", "3"]) == 0
    written = pd.read_csv(io.StringIO(capsys.readouterr().out))
    np.testing.assert_allclose(written.filter(like="contribution"), expected.filter(like="contribution"))
    assert written["reason_1"].str.removesuffix(".0").fillna("").tolist() == expected["reason_1"].fillna("").tolist()
    for place, record in enumerate(rows.astype(object).where(rows.notna(), None).to_dict("records")):
        assert (
            model.reasons(record).fillna({"reason_1": ""}).loc[0, "reason_1"]
            == expected["reason_1"].fillna("").iloc[place]
        )
        assert (
            predict(model, record, type="prob").loc[0].tolist()
            == predict(model, rows, type="prob").iloc[place].tolist()
        )


def test_a_class_must_be_named_among_three(iris, iris_tree):
    with pytest.raises(ValueError, match="pass target= with one of 'setosa'"):
        iris_tree.reasons(iris)


def test_the_plots_show_the_contributions(credit):
    model = C5_0("Status ~ .", credit, trials=3)
    parts = model.contributions(credit.loc[[3]]).drop(columns="base").loc[3]
    axes = plot_contributions(model, credit.loc[[3]]).axes[0]
    assert sorted(bar.get_width() for bar in axes.patches) == pytest.approx(sorted(parts[parts.abs() > 1e-9]))
    assert axes.get_yticklabels()[-1].get_text().startswith(f"{parts.abs().idxmax()} = ")
    axes = plot_contributions(model, credit[:100]).axes[0]
    assert sum(len(dots.get_offsets()) for dots in axes.collections) == 100 * len(axes.get_yticklabels())
    plt.close("all")


def test_shuffling_tells_signal_from_noise_where_usage_does_not(credit):
    table = credit.assign(noise=np.random.RandomState(0).rand(len(credit)))
    model = C5_0("Status ~ .", table[:3000], trials=30)
    judged = evaluate(model, table[3000:])
    found = judged.importance()
    assert C5imp(model).loc["noise", "Overall"] > 70
    assert (
        abs(found.loc["noise", "importance"])
        < 0.005
        < found.loc["Records", "importance"] - 3 * found.loc["Records", "sd"]
    )
    assert (found.equals(judged.importance()), found.equals(judged.importance(seed=1))) == (True, False)
    assert [bar.get_width() for bar in plot_importance(judged).axes[0].patches] == found["importance"].tolist()
    plt.close("all")
    by_cost = evaluate(*model_of("costs")).importance()
    assert (by_cost.attrs["metric"], by_cost["importance"].max() > 0) == ("cost", True)


def test_the_estimators_importances_are_the_entropy_removed(iris):
    def entropy(*counts):
        return -sum(n * math.log(n / sum(counts)) for n in counts)

    length = entropy(50, 50, 50) - entropy(50, 50) + entropy(49, 5) - entropy(47, 1) - entropy(2, 4)
    width = entropy(50, 50) - entropy(49, 5) - entropy(1, 45)
    found = C50Classifier().fit(iris.iloc[:, :4], iris["Species"]).feature_importances_
    np.testing.assert_allclose(found, np.array([0, 0, length, width]) / (length + width))


def test_the_number_of_threads_changes_nothing(credit):
    fit = C5_0("Status ~ .", credit, trials=3)._fit
    one, three = (contributions_of(predict_rows(fit, credit, n_jobs=n_jobs), 0).values for n_jobs in (1, 3))
    np.testing.assert_array_equal(one, three)
