"""Rules as a table: applied by hand, edited, and cut down."""

import io

import numpy as np
import pandas as pd
import pytest

from pyc50 import C5_0, evaluate, load, predict, prune, summary
from tests.samples import model_of


@pytest.fixture
def ruleset(credit):
    return C5_0("Status ~ .", credit, rules=True)


def one_rule(model, table, conditions, label):
    return model.with_rules({"conditions": [conditions], "class": [label]}, table).to_frame().iloc[0]


def test_the_table_says_all_that_is_needed_to_apply_it(ruleset, credit):
    rules = ruleset.to_frame().set_index("rule")
    default = rules["default"].iloc[0]
    votes = [
        rules.loc[list(matched)].groupby("class", observed=False)["vote"].sum()
        for matched in ruleset.apply(credit.iloc[:300])
    ]
    by_hand = [default if vote[default] == vote.max() else vote.idxmax() for vote in votes]
    assert by_hand == predict(ruleset, credit.iloc[:300]).tolist()


def test_it_goes_to_parquet_and_its_tests_stay_tuples(ruleset):
    rules = ruleset.to_frame()
    assert pd.read_parquet(io.BytesIO(rules.to_parquet())).drop(columns="tests").equals(rules.drop(columns="tests"))
    assert rules["tests"].map(len).sum() == len(rules.explode("tests")) > len(rules)
    assert pd.concat([rules[::-1], rules]).drop_duplicates()["tests"].tolist() == rules["tests"].tolist()[::-1]


def test_unedited_rules_give_the_same_model_through_a_spreadsheet(ruleset, credit):
    again = ruleset.with_rules(pd.read_csv(io.StringIO(ruleset.to_frame().to_csv())), credit)
    pd.testing.assert_frame_equal(again.to_frame(), ruleset.to_frame(), rtol=1e-6)
    pd.testing.assert_frame_equal(predict(again, credit, type="prob"), predict(ruleset, credit, type="prob"))


@pytest.mark.parametrize("kind", ["transforms", "factors", "dates", "origins", "id3"])
def test_the_leaves_of_any_tree_can_be_rules(kind):
    model, table = model_of(kind)
    table = table.dropna()
    rules = model.with_rules(model.to_frame(), table)
    assert predict(rules, table).tolist() == predict(model, table).tolist()


def test_every_figure_is_counted_afresh(ruleset, credit, tmp_path):
    rules = ruleset.to_frame().drop([0, 1])
    rules.loc[2, ["conditions", "class"]] = ["Age < 25 and Job != fixed and Marital in {single, 'Widow'}", "bad"]
    ruleset.with_rules(rules, credit).save(tmp_path / "model.json")
    model = load(tmp_path / "model.json")
    rows = credit.query("Age < 25 and Job != 'fixed' and Job.notna() and Marital in ('single', 'widow')")
    cover, errors = len(rows), rows["Status"].ne("bad").sum()
    assert model.to_frame().loc[0, ["cover", "errors", "vote"]].tolist() == [
        cover,
        errors,
        round(1000 * (cover - errors + 1) / (cover + 2)),
    ]
    assert (model.size, f"Rule 1: ({cover}/{errors}," in str(summary(model))) == (ruleset.size - 2, True)
    assert f" {round((1 - evaluate(model, credit).accuracy) * len(credit))}(" in str(summary(model))


@pytest.mark.parametrize("operator", ["<", "<=", ">", ">="])
@pytest.mark.parametrize("cut", [1.4, 4.9, 5])
def test_a_cut_means_what_it_says(iris, iris_tree, operator, cut):
    assert one_rule(iris_tree, iris, f"Petal.Length{operator}{cut}", "setosa")["cover"] == len(
        iris.query(f"`Petal.Length` {operator} {cut}")
    )


def test_names_and_levels_may_hold_the_words_of_a_condition():
    levels = ["black and white", "red, dark", "red", "{x}", ""]
    table = pd.DataFrame({"a and b <= c": levels * 4, "a": range(20), "y": list("pq") * 10})
    text = 'a and b <= c in {red, dark, black and white, {x}, ""} and a > 4 and a and b <= c != black and white'
    assert one_rule(C5_0("y ~ .", table), table, text, "p")["cover"] == 9


@pytest.mark.parametrize(
    ("conditions", "label", "message"),
    [
        ("Age > 3 and Incom <= 5", "bad", r"no predictor 'Incom'; did you mean 'Income'\?\n.*\n {16}\^{10}$"),
        ("Job = clerk", "bad", "'Job' has no level 'clerk'"),
        ("Job > 3", "bad", "'Job' has levels"),
        ("Age = 3", "bad", "'Age' holds numbers"),
        ("Age > 3 or Age < 1", "bad", "'3 or Age < 1' is not a number"),
        (np.nan, "bad", "'' is no condition"),
        ("Age > 3", "worse", "its class must be one of"),
    ],
)
def test_a_bad_rule_is_pointed_at(ruleset, credit, conditions, label, message):
    with pytest.raises(ValueError, match=f"(?s)row 0 of rules: .*{message}"):
        one_rule(ruleset, credit, conditions, label)


def test_utility_keeps_the_rules_that_matter_most(ruleset, credit):
    rules, short = ruleset.to_frame(), prune(ruleset, "utility", credit, size=10)
    assert (short.size, set(short.to_frame()["conditions"]) < set(rules["conditions"])) == (10, True)
    rivals = [
        rules.nlargest(10, "cover"),
        rules.nlargest(10, "confidence"),
        *(rules.sample(10, random_state=i) for i in range(10)),
    ]
    assert evaluate(short, credit).accuracy > max(
        evaluate(ruleset.with_rules(each, credit), credit).accuracy for each in rivals
    )
    alone = max(evaluate(ruleset.with_rules(rules.iloc[[i]], credit), credit).accuracy for i in range(len(rules)))
    assert evaluate(prune(ruleset, "utility", credit, size=1), credit).accuracy >= alone
    assert prune(ruleset, "utility", credit, size=1000).size == ruleset.size


PIECES = [
    "a",
    "b",
    " and ",
    " & ",
    ", ",
    "{",
    "}",
    '"',
    "`",
    "\\",
    " = ",
    "<",
    " in ",
    " not",
    "'",
    " ",
    "\n",
    "(",
    "1",
]


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("seed", range(60))
def test_conditions_parse_back_to_themselves(seed):
    generator = np.random.default_rng(seed)

    def texts(count):
        made = ["".join(generator.choice(PIECES, generator.integers(1, 3))) for _ in range(count)]
        made += [first + second for first in made[:2] for second in made]
        return list({" ".join(text.split()): text for text in made if text.strip()}.values())

    levels, names = texts(4), texts(3)[:7]
    x = pd.DataFrame({name: pd.Categorical(generator.choice(levels, 400)) for name in names})
    y = pd.Series(sum(column.cat.codes % 2 for _, column in x.iloc[:, -3:].items()) > 1, name="outcome")
    model = C5_0(x, y, rules=True, control={"subset": seed % 2 == 0})
    rules = model.to_frame()
    assert model.with_rules(rules, x, y).to_frame()["conditions"].tolist() == rules["conditions"].tolist()


@pytest.mark.filterwarnings("ignore::pyc50.RCompatWarning")
@pytest.mark.parametrize(
    "values",
    [
        519958.45 + np.arange(40) * 1000.01,
        1.7e9 + np.arange(40),
        1.7e12 + np.arange(40),
        pd.Timestamp("2020-01-01 12:34:56") + pd.to_timedelta(np.arange(40) * 4_000_037, "s"),
        pd.date_range("2024-01-01", periods=40),
    ],
)
def test_a_cut_read_literally_selects_the_rows_that_it_counts(values):
    table = pd.DataFrame({"x": values, "y": np.arange(40) // 4 % 2 == 0})
    model, value = C5_0("y ~ x", table, rules=True), type(table["x"].tolist()[0])
    written = [f"x{sign}{cut}" for cut in table["x"] for sign in ("<", "<=", ">", ">=")]
    edited = model.with_rules({"conditions": written, "class": [True] * 160}, table).to_frame()
    assert edited["cover"].tolist() == [n for i in range(40) for n in (i, i + 1, 39 - i, 40 - i)]
    for conditions, cover in np.vstack([each[["conditions", "cover"]] for each in (model.to_frame(), edited)]):
        tests = (test.split(" ", 2) for test in conditions.split(" and "))
        assert np.all([(table["x"] <= value(cut)) == (sign == "<=") for _, sign, cut in tests], axis=0).sum() == cover
