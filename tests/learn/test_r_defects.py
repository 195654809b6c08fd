"""Where R's C50 fails, or is odd. docs/porting-from-r.md has the table."""

import re

import numpy as np
import pandas as pd
import pytest

from pyc50 import C5_0, C5_0Control, C5imp, RCompatWarning, predict, r

AS_R = C5_0Control(seed=0, bug_compatible=True)


def cost_matrix(values, classes=("bad", "good")):
    return r.matrix(values, len(classes), dimnames=[classes, classes])


def three_levels(levels=("p", "q", "s"), name="f", classes=("u", "v")):
    codes = np.arange(30) % 3
    x = pd.DataFrame(
        {name: pd.Categorical.from_codes(codes, pd.Index(levels, dtype=object)), "other": np.arange(30.0) % 7}
    )
    return x, pd.Categorical.from_codes((codes == 1).astype(int), list(classes))


# Silently wrong in R


def test_minus_drops_a_predictor(iris, iris_tree):
    with pytest.warns(RCompatWarning, match="drops 'Petal.Length'") as caught:
        model = C5_0("Species ~ . - Petal.Length", iris)
    assert caught[0].filename == __file__
    assert predict(model, iris.drop(columns="Petal.Length")).eq(iris["Species"]).mean() > 0.9
    assert C5_0("Species ~ . - Petal.Length", iris, control=AS_R).tree == iris_tree.tree


def test_winnowing_with_weights_is_rs_second_call(iris):
    model = C5_0("Species ~ .", iris, weights=[1, 2] * 75, control=C5_0Control(winnow=True))
    assert (model.size, predict(model, iris).eq(iris["Species"]).mean()) == (3, 0.96)


def test_an_early_stop_is_evaluated_on_the_real_rows(credit):
    r.set_seed(2411)
    train, formula = r.rows(credit, r.sample(4454, 3000)), "Status ~ Home + Seniority + Job"
    ours, theirs = C5_0(formula, train, trials=10), C5_0(formula, train, trials=10, control=AS_R)
    assert (ours.tree, ours.trials["Actual"]) == (theirs.tree, 6)
    assert re.search(r"boost\s+553\(", theirs.output)
    with pytest.warns(RCompatWarning, match="real training rows"):
        report = ours.output
    assert sum(map(int, re.search(r"(\d+) +(\d+) +\(a\): class bad", report).groups())) == 828
    with pytest.warns(RCompatWarning):
        C5imp(ours)


def test_costs_are_aligned_by_label(credit):
    costs = cost_matrix([0, 4, 1, 0])
    expected = C5_0("Status ~ Job", credit, costs=costs)
    with pytest.warns(RCompatWarning, match="by label"):
        assert C5_0("Status ~ Job", credit, costs=costs.iloc[::-1]).tree == expected.tree
    assert C5_0("Status ~ Job", credit, costs=costs.iloc[::-1], control=AS_R).cost == ""
    assert C5_0("Status ~ Job", credit, costs=costs.iloc[::-1, ::-1]).tree == expected.tree
    with pytest.warns(UserWarning, match="no labels"):
        assert C5_0("Status ~ Job", credit, costs=costs.to_numpy()).costMatrix.equals(expected.costMatrix)
    assert predict(C5_0("Status ~ Job", credit, costs=2 * costs + np.eye(2)), credit).equals(predict(expected, credit))
    with pytest.raises(ValueError, match="costs gives no class probabilities"):
        predict(expected, credit, type="prob")


def test_levels_and_classes_differing_in_blanks_are_merged():
    x, y = three_levels(("a b", "a  b ", "c"))
    assert list(C5_0(x.astype(object), y).xlevels.values()) == [["a b", "c"]]
    with pytest.warns(UserWarning, match="'a b' and 'a  b '"):
        model = C5_0(x.astype("category"), y)
    assert model.size == 1 or "10,10" in model.tree
    with pytest.warns(UserWarning, match="classes of 'y' 'a' and 'a '"):
        model = C5_0(np.arange(9.0)[:, None], pd.Categorical(["a", "a ", "b"] * 3))
    assert 'freq="6,0,3"' in model.tree


def test_the_class_question_mark_is_missing():
    with pytest.warns(UserWarning, match=r"class '\?'"):
        model = C5_0(np.arange(9.0)[:, None], ["?", "a", "b"] * 3)
    assert "*** ignoring cases with bad or unknown class\n\nRead 6 cases" in model.output
    assert model.dims == (9, 1)


@pytest.mark.parametrize("sign", [":", "*"])
def test_interactions_are_sums(iris, sign):
    with pytest.warns(UserWarning, match="interactions"):
        assert C5_0(f"Species ~ Petal.Width{sign}Sepal.Width", iris).predictors == ["Petal.Width", "Sepal.Width"]


def test_test_rows_below_a_half_follow_rs_generator(credit):
    def fit(seed, share):
        r.set_seed(seed)
        return C5_0("Status ~ Job + Income", credit, control=C5_0Control(sample=share, seed=1))

    assert fit(1, 0.3).tree == fit(2, 0.3).tree
    assert fit(1, 0.3).output == fit(1, 0.3).output != fit(2, 0.3).output
    assert fit(1, 0.6).output == fit(2, 0.6).output


@pytest.mark.parametrize(("bands", "rules"), [(2, False), (3, True)])
def test_bands_without_rules(iris, bands, rules):
    with pytest.warns(UserWarning, match="rules"):
        assert C5_0("Species ~ .", iris, control=C5_0Control(bands=bands)).rbm == rules


# Crashes in R


def test_sampling_with_a_last_column_of_signs():
    control = C5_0Control(sample=0.5, seed=3)
    y = ["u", "v"] * 15
    signs, words = (C5_0(pd.DataFrame({"f": list(levels) * 15}), y, control=control) for levels in ("+-", "pq"))
    assert signs.output == words.output.replace("= p", "= +").replace("= q", "= -")


def test_a_rule_whose_cuts_round_together():
    low = np.float32(1000.00006)
    values = np.repeat([999, low, np.nextafter(low, np.float32(2000)), 1001], 10).astype(float)
    model = C5_0(values[:, None], np.repeat(list("aaba"), 10), rules=True)
    assert model.rules.count('cut="1000.0001"') >= 2
    assert set(predict(model, values[:, None])) == {"a"}


@pytest.mark.parametrize("least", [0, -1])
def test_min_cases_below_one_with_a_wholly_missing_predictor(iris, least):
    control = C5_0Control(minCases=least)
    assert (
        C5_0("Species ~ .", iris.assign(gone=np.nan), control=control).tree
        == C5_0("Species ~ .", iris, control=control).tree
    )


def test_few_rows_and_no_confidence():
    assert C5_0(np.arange(2.0)[:, None], ["a", "b"], control=C5_0Control(CF=0, minCases=1)).size in (1, 2)
    assert C5_0(np.arange(6.0)[:, None], list("aaabbb"), control=C5_0Control(CF=0)).size in (1, 2)


# Text that R cannot hold gives the model of harmless text

TEXTS = [
    "",
    " ",
    "r,s",
    "10:30",
    "a;b",
    "a|b",
    "a\\b",
    "a\nb",
    "a. b",
    "(1,2]",
    "x" * 1200,
    "[ordered]a",
    "é",
    "日本",
    "p (1)",
    "'%=\".?",
]
NAMES = [
    "outcome",
    "attributes excluded",
    "case weight",
    "case_weight_pred",
    "sample id",
    "a:b;c|d",
    "other ",
    "",
    "a%b",
    "größe",
    'a="b"\\',
    "my outcome",
]


@pytest.mark.parametrize("rules", [False, True])
@pytest.mark.parametrize("text", TEXTS, ids=lambda text: ascii(text[:12]))
def test_any_text_is_a_level_or_a_class(text, rules):
    costs = [0, 2, 1, 0]
    harmless = C5_0(
        *three_levels(("p", "LEVEL", "s"), classes=("u", "CLASS")),
        rules=rules,
        costs=cost_matrix(costs, ("u", "CLASS")),
    )
    x, y = three_levels(("p", text, "s"), classes=("u", text))
    model = C5_0(x, y, rules=rules, costs=cost_matrix(costs, ("u", text)))
    assert model.output == harmless.output.replace("LEVEL", text).replace("CLASS", text)
    assert (model.size, predict(model, x).tolist()) == (harmless.size, list(y))


@pytest.mark.parametrize("name", NAMES)
def test_any_text_is_a_name(name):
    options = {"weights": np.arange(30) + 1, "control": C5_0Control(label="a: b")}
    harmless, (x, y) = C5_0(*three_levels(name="NAME"), **options), three_levels(name=name)
    model = C5_0(x, y, **options)
    assert model.output == harmless.output.replace("NAME", name)
    assert predict(model, x).tolist() == predict(model, x.to_numpy()).tolist() == list(y)
    for metric in ("usage", "splits"):
        assert C5imp(model, metric)["Overall"].to_dict() == {name: 100, "other": 0}


# Errors in place of an empty model


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda x, y: {"y": y[:15]}, "y has 15 values but x has 30 rows"),
        (lambda x, y: {"weights": [1, 2]}, "weights has 2 values"),
        (lambda x, y: {"minCases": 40}, r"control=C5_0Control\(minCases=40\)"),
        (lambda x, y: {"y": pd.Categorical([None] * 30, ["u", "v"])}, "missing in every row"),
        (lambda x, y: {"y": ["u"] * 30}, "at least two classes, but has 'u'"),
        (lambda x, y: {"control": {"sample": 0.001}}, "sample=0.001 leaves none"),
        (lambda x, y: {"control": {"bands": -2}}, "bands must be between"),
        (lambda x, y: {"costs": cost_matrix([0, np.inf, 1, 0], "uv")}, "costs must be finite.*inf"),
        (lambda x, y: {"costs": cost_matrix([0, np.nan, 1, 0], "uv")}, "costs must be finite.*nan"),
        (lambda x, y: {"costs": cost_matrix([0, -1, 1, 0], "uv")}, "predicting 'v' for 'u' costs -1"),
        (lambda x, y: {"costs": cost_matrix([0, 2, 1, 0])}, "labelled 'bad', 'good', but the classes are 'u', 'v'"),
        (lambda x, y: {"x": x.set_axis(["f", "f"], axis=1)}, "more than one column named 'f'"),
        (lambda x, y: {"x": x.assign(z=1j)}, "'z' holds complex"),
        (lambda x, y: {"x": x.assign(z=[[1]] * 30)}, "'z' holds list"),
        (lambda x, y: {"x": x.assign(z=-np.inf)}, "'z' holds -inf"),
        (lambda x, y: {"x": x.assign(z=4e38)}, r"'z' holds 4e\+38"),
        (lambda x, y: {"weights": [np.inf] * 30}, "weights holds inf"),
        (lambda x, y: {"x": x[[]]}, "no predictors"),
        (lambda x, y: {"x": x.iloc[:0], "y": y[:0]}, "x has 0 rows"),
    ],
)
def test_errors_name_their_cause(change, message):
    x, y = three_levels()
    with pytest.raises((ValueError, TypeError), match=message):
        C5_0(**{"x": x, "y": y} | change(x, y))


@pytest.mark.parametrize(
    ("formula", "message"), [("Species ~ 1", "no predictors"), ("Species ~ . + offset(Petal.Width)", "offset")]
)
def test_formulas_with_nothing_to_fit(iris, formula, message):
    with pytest.raises(ValueError, match=message):
        C5_0(formula, iris)


@pytest.mark.parametrize("rules", [False, True])
def test_constant_columns_are_never_used(iris, rules):
    idle = {"one": pd.Categorical(["a"] * 150), "text": "a", "blank": None, "none": pd.Categorical([None] * 150, [])}
    model, plain = C5_0("Species ~ .", iris.assign(**idle), rules=rules), C5_0("Species ~ .", iris, rules=rules)
    assert (model.tree, model.rules) == (plain.tree, plain.rules)
    assert predict(model, iris.assign(**idle)).equals(predict(plain, iris))


# Predicting


def test_only_the_columns_that_are_tested_are_needed_or_checked():
    x, y = three_levels()
    model, new = C5_0(x.assign(idle=["a", "b"] * 15), y), x.iloc[:2].assign(idle=["a", "z"])
    assert predict(model, new).tolist() == predict(model, x.iloc[:2]).tolist() == ["u", "v"]
    unused = pd.Categorical(["a", "b"], ["z", "b", "a"])
    assert predict(model, new.assign(idle=unused, extra=1).iloc[:, ::-1]).tolist() == ["u", "v"]


def test_absent_columns_infinite_values_and_no_rows(iris, iris_tree):
    with pytest.raises(ValueError, match=r"no columns 'Petal.Length', 'Petal.Width'"):
        predict(iris_tree, iris.iloc[:, :2])
    with pytest.raises(ValueError, match=r"'Petal.Width' holds inf"):
        predict(iris_tree, iris.assign(**{"Petal.Width": np.inf}))
    assert predict(iris_tree, iris.iloc[:0]).dtype == iris["Species"].dtype
    assert predict(iris_tree, iris.iloc[:0], type="prob").shape == (0, 3)


def test_a_prediction_does_not_depend_on_its_batch():
    model = C5_0(np.repeat([0.50000006, 0.6], 5)[:, None], list("aaaaabbbbb"))
    halfway = 0.5 + 3 * 2.0**-25
    assert [predict(model, np.array([[halfway], [other]])).iloc[0] for other in (0.9, 1 / 3000)] == ["b", "b"]


# Sizes, importance, and oddities that are kept


def test_a_single_leaf_and_abandoned_boosting(iris):
    leaf = C5_0("Species ~ .", iris, control=C5_0Control(minCases=100))
    assert C5imp(leaf)["Overall"].tolist() == C5imp(leaf, "splits")["Overall"].tolist() == [0] * 4
    abandoned = C5_0("Species ~ .", iris, trials=2)
    assert (abandoned.size, abandoned.boostResults) == (4, None)


def test_text_with_a_gap_declares_the_level_na(credit):
    as_text = credit.astype(dict.fromkeys(["Home", "Marital", "Records", "Job"], object))
    factors, texts = C5_0("Status ~ .", credit), C5_0("Status ~ .", as_text)
    assert (factors.size, texts.size) == (80, 84)
    assert re.search(r"\t +78 +\d+\(", factors.output)
    assert predict(texts, credit).equals(predict(factors, credit))


def test_no_matching_rule_gives_equal_probabilities(iris):
    model, blank = C5_0("Species ~ .", iris, rules=True), iris.iloc[:1, :4] * np.nan
    assert predict(model, blank, type="prob").iloc[0].tolist() == [1 / 3] * 3
    assert predict(model, blank).iloc[0] == "setosa"


@pytest.mark.parametrize(
    "options", [{}, {"rules": True}, {"trials": 5, "control": {"winnow": True, "fuzzyThreshold": True}}]
)
@pytest.mark.parametrize("rows", [1, 2])
def test_one_or_two_rows_of_one_class(rows, options):
    x = pd.DataFrame({"a": range(rows), "same": 1.0, "gone": np.nan})
    model = C5_0(x, pd.Categorical(["v"] * rows, ["u", "v"]), **options)
    assert predict(model, x).tolist() == ["v"] * rows


def test_many_classes_and_extreme_magnitudes():
    y = np.arange(300).repeat(30)
    x = (10.0 ** np.linspace(-40, 31, 300)).repeat(30)[:, None]
    assert (predict(C5_0(x, y), x * 0.99) == y).all()
