"""A scorecard is what its table says, and keeps its promises."""

import json
import operator
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from pyc50 import (
    C5_0,
    C5imp,
    as_party,
    calibrate,
    cross_validate,
    evaluate,
    load,
    plot_contributions,
    plot_trials,
    prune,
    r,
    scorecard,
    tune,
)
from pyc50._cli import main
from pyc50._files.json_model import checksum
from pyc50.sklearn import ScorecardClassifier
from tests.samples import as_people_write, gappy_credit, model_of, noisy

OPERATORS = {
    "<=": operator.le,
    ">": operator.gt,
    "==": operator.eq,
    "in": pd.Series.isin,
    "is missing": lambda column, _: column.isna(),
}


def holds(card, table):
    """For each row of the card's table, which of these rows satisfy it."""
    found = np.ones((len(card.to_frame()), len(table)), bool)
    for row, tests in zip(found, card.to_frame()["tests"], strict=True):
        for name, sign, value in tests:
            row &= OPERATORS[sign](table[name], value).to_numpy(bool, na_value=False)
    return found


def by_hand(card, table):
    rules = card.to_frame()
    worth = np.eye(len(card.levels))[rules["class"].cat.codes] * rules["points"].to_numpy()[:, None]
    odds = 2 ** (holds(card, table).T @ worth / 20)
    return odds / odds.sum(axis=1, keepdims=True)


def rule_table(*conditions, label="bad"):
    return pd.DataFrame({"conditions": conditions, "class": label})


@pytest.fixture(scope="module")
def card():
    return model_of("scorecard")[0]


@pytest.mark.parametrize("kind", ["scorecard", "scorecard_of_classes"])
def test_a_person_with_the_table_gets_the_same_answer(kind):
    card, table = model_of(kind)
    shares = by_hand(card, table)
    np.testing.assert_allclose(card.predict(table, type="prob"), shares, atol=1e-12)
    assert card.predict(table).cat.codes.tolist() == shares.round(12).argmax(axis=1).tolist()
    numbers = card.to_frame()["rule"].to_numpy()
    assert card.apply(table).tolist() == [tuple(numbers[row & (numbers > 0)]) for row in holds(card, table).T]
    assert evaluate(card, table).to_frame()["test_cover"].tolist() == (
        holds(card, table.dropna(subset=card.Terms.split()[0])).sum(axis=1).tolist()
    )


def test_its_table(card, credit):
    rules = card.to_frame()
    assert list(rules) == ["trial", "rule", "conditions", "tests", "class", "points", "cover"]
    assert rules["rule"].tolist() == list(range(card.size + 1))
    assert (set(rules["class"]), rules["points"].dtype.kind, rules["conditions"][0]) == ({"bad"}, "i", "")
    assert rules["cover"].tolist() == holds(card, credit[:900]).sum(axis=1).tolist()
    assert max(map(len, rules["tests"])) <= 3
    assert rules["points"][1:].all()
    lines = str(card).splitlines()
    assert len(lines) < 50
    assert max(map(len, lines)) <= 100
    scale = dict(zip(lines[-2].split()[2:], lines[-1].split()[3:], strict=True))
    assert (scale["0"], scale["-20"]) == ("0.500", "0.333")


def test_it_ranks_like_a_boosted_model(credit):
    old, new = credit[:3000], credit[3000:]
    card = evaluate(scorecard("Status ~ .", old), new)
    boosted = evaluate(C5_0("Status ~ .", old, trials=30), new)
    assert card.auc > boosted.auc - 0.005
    assert card.log_loss < boosted.log_loss


def test_the_points_are_a_logistic_fit_with_a_ridge(credit):
    card = scorecard("Status ~ .", credit, size=8)
    peer = LogisticRegression(C=1 / 2, tol=1e-10, max_iter=1000).fit(
        holds(card, credit)[1:].T, credit["Status"] == "bad"
    )
    expected = np.append(peer.intercept_, peer.coef_) * 20 / np.log(2)
    assert abs(card.to_frame()["points"] - expected).max() < 0.55


def test_it_finds_a_planted_rule_at_round_cuts():
    random = np.random.RandomState(0)
    x = pd.DataFrame({"a": random.uniform(0, 1000, 4000), "b": random.choice(list("pqrs"), 4000)})
    x["c"] = np.where(random.rand(4000) < 0.2, np.nan, random.rand(4000))
    log_odds = 4 * ((x["a"] > 500) & x["b"].isin(["p", "r"])) + 2 * x["c"].isna() - 3
    y = random.logistic(size=4000) < log_odds
    assert set(scorecard(x, y, size=2).to_frame()["conditions"]) == {"", "a > 500 and b in {p, r}", "c is missing"}


def test_dates_are_cut_at_whole_days_and_ordered_levels_in_ranges():
    random = np.random.RandomState(0)
    when = pd.Timestamp("2023-01-01") + pd.to_timedelta(random.uniform(0, 400, 2000), "D")
    grade = pd.Categorical.from_codes(random.randint(0, 5, 2000), list("EDCBA"), ordered=True)
    table = pd.DataFrame({"when": when, "grade": grade, "y": (when > "2023-09-01") & (grade > "D")})
    card = scorecard("y ~ .", table, size=4)
    for name, _, value in (test for tests in card.to_frame()["tests"] for test in tests):
        assert value == value.normalize() if name == "when" else "".join(value) in "EDCBA"
    assert evaluate(card, table).accuracy > 0.98


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("favoured", ["a", "b"])
def test_monotone_holds_over_a_sweep_even_against_the_rows(seed, favoured):
    x, y = noisy(1500, 4, seed)
    y[abs(x["x0"]) < 0.4] = "b"
    x["x1"] = pd.cut(x["x1"], [-9, -1, -0.3, 0.3, 1, 9], labels=list("vwxyz"))
    x["x2"] = pd.Timestamp("2024-01-01") + pd.to_timedelta((x["x2"] * 50).round(), "D")
    x = x.mask(np.random.RandomState(seed).rand(*x.shape) < 0.1)
    card = scorecard(x, y, monotone={"x0": favoured, "x1": "a", "x2": favoured})
    edited = card.with_rules(pd.concat([card.to_frame(), rule_table("x0 > 1", "x0 <= -1", label="a")]), x, y)
    sweeps = {
        "x0": np.linspace(-9, 9, 61),
        "x1": list("vwxyz"),
        "x2": pd.date_range("2023-06-01", periods=40, freq="10D"),
    }
    for model in (card, edited):
        for name, values in sweeps.items():
            label = "a" if name == "x1" else favoured
            shares = [model.predict(x[:300].assign(**{name: value}), type="prob")[label] for value in values]
            assert np.diff(shares, axis=0).min() >= 0


@pytest.mark.parametrize(
    ("formula", "options", "message"),
    [
        ("Status ~ .", {"monotone": {"Incom": "good"}}, "no predictor; did you mean 'Income'"),
        ("Status ~ .", {"monotone": {"Home": "good"}}, "'Home', whose levels have no order"),
        ("Status ~ .", {"monotone": {"Income": 1}}, "gives 'Income' must be one of the classes"),
        ("Status ~ .", {"monotone": ["Income"]}, "monotone must map each predictor"),
        ("Job ~ .", {"monotone": {"Income": "fixed"}}, "for two classes, but the rows have 4"),
        ("Status ~ Income + I(Debt/Income)", {"monotone": {"Income": "good"}}, r"makes 'I\(Debt/Income\)'"),
        ("Status ~ Age + I(Age^2)", {"monotone": {"Age": "good", "I(Age^2)": "good"}}, "could count the other way"),
        ("Status ~ Age + log(Age)", {"monotone": {"log(Age)": "good"}}, "the formula makes 'Age'"),
        ("Status ~ .", {"size": 101}, "size must be between 1 and 100"),
        ("Status ~ .", {"max_conditions": 0}, "max_conditions must be between 1 and 10"),
        ("Status ~ .", {"trials": 5}, "no argument 'trials'"),
        ("Status ~ .", {"subset": "Status == 'bad'"}, "at least two classes"),
    ],
)
def test_misuse_is_named(credit, formula, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        scorecard(formula, credit, **options)


def test_whether_a_monotone_predictor_is_missing_needs_no_direction(credit):
    card = scorecard("Status ~ Income + is.na(Income) + Debt", credit, monotone={"Income": "good"})
    shares = [card.predict(credit.assign(Income=value), type="prob")["good"] for value in range(5, 500, 15)]
    assert np.diff(shares, axis=0).min() >= 0


def test_amounts_as_weights_are_no_counts_even_if_one_is_1(credit):
    rows = credit[:500].assign(w=credit["Amount"])
    rows.loc[1, "w"] = 1
    assert evaluate(scorecard("Status ~ .", rows, weights="w"), credit[500:]).log_loss < 0.5


def test_a_reason_has_the_digits_that_put_a_value_on_its_side_of_the_limit():
    rows = pd.DataFrame({"Loan": [1e5, 9e5, 1.1e6, 2e6] * 50, "y": ["good", "good", "bad", "bad"] * 50})
    reasons = scorecard("y ~ .", rows, size=1).reasons(pd.DataFrame({"Loan": [1000000.5]}), target="bad")
    assert reasons.loc[0, "reason_1"] == "Loan = 1000000.5 (above 1000000)"


def test_what_belongs_to_c50_is_refused(card, credit, tmp_path):
    for call, message in [
        (lambda: card.to_rds(tmp_path / "card.rds"), "only C5.0 models, not scorecard"),
        (lambda: as_party(card), "as_party is for tree models"),
        (lambda: prune(card, "utility", credit, size=3), "for a smaller scorecard"),
        (lambda: plot_trials(card), "a scorecard has no trials"),
        (lambda: card.plot(subtree=2), "is a scorecard"),
        (lambda: card.predict(credit, type="prob", smoothing="none"), "only to a single tree"),
        (lambda: C5_0("Status ~ .", credit).with_rules(rule_table("Debt is missing"), credit), "only a scorecard's"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()


def test_the_same_rows_give_the_same_card_and_draw_nothing():
    x, y = noisy(40_000)
    r.set_seed(1)
    one, three = (pickle.dumps(scorecard(x, y, size=6, n_jobs=n_jobs)) for n_jobs in (1, 3))
    assert one == three
    assert r.runif(1)[0] == pytest.approx(0.2655087, abs=1e-7)


def test_a_rare_class_in_a_large_table_is_found_and_has_its_true_rate():
    x, _ = noisy(120_000)
    y = (x["x0"] > 2.5) & (x["x1"] > 0) & (np.random.RandomState(1).rand(len(x)) < 0.5)
    card = scorecard(x, y, size=5)
    assert evaluate(card, x, y).auc > 0.99
    assert card.predict(x, type="prob")[True].mean() == pytest.approx(y.mean(), rel=0.05)


def test_weights_are_relative_and_whole_ones_are_rows(credit):
    table, counts = credit[:600], np.arange(600) % 4
    repeated = scorecard("Status ~ .", table.loc[table.index.repeat(counts)]).to_frame()
    pd.testing.assert_frame_equal(scorecard("Status ~ .", table, weights=counts).to_frame(), repeated)
    odd = np.random.RandomState(0).uniform(1, 3, 600).astype(np.float32)
    for weights in (counts, odd):
        small, large = (scorecard("Status ~ .", table, weights=weights * scale).to_frame() for scale in (1 / 64, 1024))
        pd.testing.assert_frame_equal(small.drop(columns="cover"), large.drop(columns="cover"))
        assert large["cover"][0] == pytest.approx(1024 * weights.sum())


def test_a_table_of_counts_gives_the_card_of_its_rows(credit):
    rows = credit[["Status", "Records", "Time"]].assign(Time=credit["Time"] > 36)
    counted = rows.value_counts().reset_index()
    card = scorecard("Status ~ Records + Time", counted, weights="count")
    pd.testing.assert_frame_equal(card.to_frame(), scorecard("Status ~ .", rows).to_frame())
    pd.testing.assert_frame_equal(card.with_rules(card.to_frame(), counted).to_frame(), card.to_frame())


def test_a_class_with_no_rows_is_never_predicted(iris):
    card = scorecard("Species ~ .", iris[50:], monotone={"Petal.Width": "virginica"})
    assert card.predict(iris, type="prob")["setosa"].max() < 1e-9
    assert "Add up the points for versicolor" in str(card)


def test_a_card_with_no_rules(credit):
    with pytest.warns(UserWarning, match="no rule is worth its place"):
        card = scorecard("Status ~ k", credit.assign(k=1))
    assert card.size == 0
    assert card.predict({"k": 1}, type="prob")["bad"].item() == pytest.approx(0.2815, abs=0.004)
    assert card.contributions({"k": 1})["k"].item() == 0
    assert card.plot().axes[0].get_title() == "Base points: bad -27"


@pytest.mark.parametrize("kind", ["scorecard", "scorecard_of_classes"])
@pytest.mark.parametrize("calibrated", [False, True])
def test_contributions_add_up(kind, calibrated, credit):
    card, table = model_of(kind)
    if calibrated:
        card = calibrate(card, credit[1000:2000])
    target = card.levels[1]
    found = card.contributions(table, target)
    np.testing.assert_allclose(found.sum(axis=1), card.predict(table, type="prob")[target], atol=1e-9)
    assert found["base"].nunique() == 1


def test_a_rule_that_fails_is_put_down_to_the_columns_that_fail(card, credit):
    card = card.with_rules(rule_table("Seniority > 2 and Records = no"), credit)
    rows = pd.DataFrame({"Seniority": [5, 1, 5, 1, None], "Records": ["no", "no", "yes", "yes", "no"]})
    found = card.contributions(rows)[["Seniority", "Records"]].to_numpy()
    whole = found.sum(axis=1)
    assert (found / whole[:, None]).round(9).tolist() == [[0.5, 0.5], [1, 0], [0, 1], [0.5, 0.5], [1, 0]]
    assert card.reasons(rows[1:])["reason_1"].tolist() == [
        "Seniority = 1 (at most 2)",
        "Records = yes",
        "Seniority = 1 (at most 2)",
        "Seniority is missing",
    ]
    assert card.reasons(rows[:1], "good")["reason_1"].item() == "Seniority = 5 (above 2)"


def test_a_reason_names_the_levels_or_the_term(credit):
    card = scorecard("Status ~ Home + log(Amount)", credit)
    card = card.with_rules(rule_table("Home in {owner, parents}", "log(Amount) > 7"), credit)
    assert set(card.reasons({"Home": "rent", "Amount": 2000}, top=2).iloc[0, :2]) == {
        "Home = rent (none of owner, parents)",
        "Amount = 2000 (log(Amount) above 7)",
    }


def test_explain_shows_the_sum(card, credit):
    card = card.with_rules(rule_table("Records = yes", "Seniority > 2", "Assets is missing"), credit)
    base, records, seniority, _ = card.to_frame()["points"]
    total = base + records + seniority
    found = card.explain(credit.loc[[3]])[0]
    assert found.steps == (
        f"base -> {base:+d} for bad",
        f"rule 1: Records = yes -> +{records} for bad",
        f"rule 2: Seniority > 2 -> {seniority} for bad",
    )
    assert found.arithmetic.startswith(f"bad has {base} + {records} - {-seniority} = {total} points; ")
    assert found.arithmetic.endswith(f" = {found.probability:.3f}")


def test_its_own_table_gives_the_same_card_even_through_a_file(card, credit, tmp_path):
    card.to_frame().to_csv(tmp_path / "card.csv")
    decided = card.with_decision(threshold={"bad": 0.2})
    again = decided.with_rules(pd.read_csv(tmp_path / "card.csv"), credit[:900])
    pd.testing.assert_frame_equal(again.to_frame(), card.to_frame())
    assert again.predict(credit).equals(decided.predict(credit))


def test_edits_that_cannot_be_kept_are_refused(card, credit):
    with pytest.raises(ValueError, match="rule 2 would break monotone"):
        card.with_rules(rule_table("Age > 30", "Income > 50 and Income <= 100"), credit)
    with pytest.raises(ValueError, match="no rows of 'bad'"):
        card.with_rules(rule_table("Age > 30"), credit[credit["Status"] == "good"])
    edited = card.with_rules(rule_table("Income is missing", "Age > 300", label="good"), credit).to_frame()
    assert (edited["class"].tolist(), np.sign(edited["points"][1:]).tolist()) == (["bad"] * 3, [1, 0])


def test_costs_choose_the_class_and_leave_the_probabilities(card, credit):
    decided = card.with_decision(r.matrix([0, 4, 1, 0], 2, dimnames=[["bad", "good"]] * 2))
    assert ((decided.predict(credit) == "bad") == (by_hand(card, credit)[:, 0] >= 0.2 - 1e-12)).all()
    assert "the card gives" in str(decided.explain(credit[:1]))
    assert "least expected cost" in str(decided.summary())


def test_its_pictures_and_its_importance(card, credit):
    bars = card.plot().axes[0].patches
    assert [bar.get_width() for bar in bars] == card.to_frame()["points"][1:].tolist()
    assert "(" in "".join(text.get_text() for text in plot_contributions(card, credit[:1]).axes[0].get_yticklabels())
    uses_age = [any(name == "Age" for name, *_ in tests) for tests in card.to_frame()["tests"]]
    expected = 100 * holds(card, credit[:900])[uses_age].any(axis=0).mean()
    assert C5imp(card).loc["Age", "Overall"] == pytest.approx(expected, abs=0.01)
    assert "Add up the points for bad" in card._repr_html_()


def test_resampling_and_tuning(credit):
    table = credit[:900].assign(w=np.arange(900) % 2 + 1, branch=np.arange(900) // 10)
    options = {"learner": scorecard, "folds": 3, "seed": 1, "weights": "w", "groups": "branch"}
    tuned = tune("Status ~ .", table, grid={"size": [1, 6]}, metric="auc", max_conditions=2, **options)
    alone = cross_validate("Status ~ .", table, size=6, max_conditions=2, **options)
    assert (tuned.best, tuned.model.size, tuned.model.control.max_conditions) == ({"size": 6}, 6, 2)
    assert tuned.results[["size", "mean_size", "auc"]].iloc[1].tolist() == [6, alone.size, alone.auc]
    with pytest.raises(ValueError, match="'size' is both in the grid and an argument"):
        tune("Status ~ .", table, size=3, **options)


def test_every_way_in_gives_the_same_card(credit, tmp_path, capsys):
    import polars

    table = gappy_credit().reset_index(drop=True)
    options = {"size": 5, "monotone": {"Income": "good"}}
    expected = scorecard("Status ~ .", table, **options).to_frame()
    table.to_parquet(tmp_path / "loans.parquet")
    command = f"fit {tmp_path}/loans.parquet Status~. --scorecard 5 --monotone Income=good -o {tmp_path}/card.json"
    assert main(command.split()) == 0
    assert "Scorecard of 5 rules" in capsys.readouterr().out
    for model in (
        load(tmp_path / "card.json"),
        scorecard("Status ~ .", polars.scan_parquet(tmp_path / "loans.parquet"), **options),
        ScorecardClassifier(**options).fit(table.iloc[:, 1:], table["Status"]).model_,
    ):
        assert model.to_frame()[["points", "cover"]].equals(expected[["points", "cover"]])
    assert main([*command.split(), "--trials", "3"]) != 0
    assert "--trials is an option of C5.0's" in capsys.readouterr().err


def test_text_is_read_as_for_any_model():
    tree, raw = as_people_write()
    card = scorecard("y ~ assay + at + wait + genes", raw)
    assert card.columns["kind"].to_dict() == tree.columns["kind"][card.predictors].to_dict()
    pd.testing.assert_frame_equal(card.with_rules(card.to_frame(), raw).to_frame(), card.to_frame())


@pytest.mark.parametrize(
    ("column", "values"), [("points", [10**9] * 21), ("size", [0] * 21), ("label", [7] * 21), ("cover", [0] * 21)]
)
def test_a_damaged_card_is_refused(card, tmp_path, column, values):
    card.save(tmp_path / "card.json")
    state = json.loads((tmp_path / "card.json").read_text())
    state["model"]["classifiers"][0]["rules"][column] = values[: card.size + 1]
    (tmp_path / "card.json").write_text(json.dumps(state | {"sha256": checksum(state["model"])}))
    with pytest.raises(ValueError, match="is damaged"):
        load(tmp_path / "card.json")
