import pickle
import re
from math import log  # noqa: F401  (an imported `log` must not hide the formula's own)

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyc50 import C5_0, RCompatWarning, data, predict


@pytest.mark.parametrize(
    ("formula", "predictors"),
    [
        ("Species ~ Petal.Width + .", ["Petal.Width", "Sepal.Length", "Sepal.Width", "Petal.Length"]),
        ("iris$Species ~ iris$Petal.Width + Species - 1", ["iris$Petal.Width"]),
        ("iris[, 5] ~ iris[['Petal.Width']] + Petal.Width", ["iris[['Petal.Width']]"]),
        ("iris['Species'] ~ `Petal.Width` + (Sepal.Width + 0)", ["Petal.Width", "Sepal.Width"]),
        ("as.factor(Species) ~ I(Petal.Width^2)+np.log(Sepal.Width)", ["I(Petal.Width^2)", "np.log(Sepal.Width)"]),
        ("Petal.Width > 1 ~\n log(Sepal.Width,base=2) + Species", ["log(Sepal.Width, base = 2)", "Species"]),
    ],
)
def test_predictors_are_variables_in_order_of_mention(iris, formula, predictors):
    model = C5_0(formula, iris)
    assert model.predictors == predictors
    assert len(predict(model, iris.iloc[:3])) == 3


@pytest.mark.parametrize(
    ("term", "values"),
    [
        ("I(-x^2 + 2 * x)", lambda x: -(x**2) + 2 * x),
        ("I(x %% 2 + x %/% 3L)", lambda x: x % 2 + x // 3),
        ("I(x > 2 & !x >= 5 | x == 6)", lambda x: ((x > 2) & (x < 5)) | (x == 6)),
        ("ifelse(x < pi, 'low', 'high')", lambda x: np.where(x < np.pi, "low", "high")),
        ("I(round(x) %in% c(1, 4))", lambda x: x.round().isin([1, 4])),
        ("I((x - mean(x)) / sd(x))", lambda x: (x - x.mean()) / x.std()),
        ("as.numeric(factor(x))", lambda x: x.rank(method="dense")),
        ("pmax(np.sqrt(x), 2)", lambda x: np.maximum(x**0.5, 2)),
        ("np.arctan(x)", np.arctan),
        ("I(factor(floor(x)) == '4')", lambda x: x // 1 == 4),
        ("I(as.character(floor(x)) %in% 4:5)", lambda x: (x // 1).isin([4, 5])),
        ("pmin(x, 5, NA, na.rm = TRUE)", lambda x: np.minimum(x, 5)),
        ("factor(floor(x / 3), labels = c('a', 'b', 'a'))", lambda x: pd.Categorical(np.where(x // 3 == 1, "b", "a"))),
        ("factor(x > 2, labels = c('no', 'yes'))", lambda x: pd.Categorical(np.where(x > 2, "yes", "no"))),
    ],
)
def test_a_term_is_its_values_at_fit_and_at_predict(iris, term, values):
    table = pd.DataFrame({"x": iris["Petal.Length"], "y": iris["Species"]})
    model = C5_0(f"y ~ {term}", table)
    computed = pd.DataFrame({model.predictors[0]: values(table["x"])}, table.index)
    direct = C5_0(computed, table["y"])
    assert model.tree == direct.tree
    assert predict(model, table.iloc[-5:], type="prob").equals(predict(direct, computed.iloc[-5:], type="prob"))


def test_a_column_is_one_variable_however_it_is_named(iris):
    as_text = iris.astype({"Species": str})
    assert C5_0("iris$Species ~ .", as_text).predictors == list(iris)[:4]
    with pytest.warns(RCompatWarning, match="drops 'Sepal.Length'"):
        assert C5_0("Species ~ . - iris$Sepal.Length", iris).predictors == list(iris)[1:4]


def test_subsets_by_date_and_by_the_callers_levels(iris):
    table, keep = iris.assign(day=pd.date_range("2020-01-01", periods=150)), iris["Species"].unique()[1:]
    assert C5_0("Species ~ .", table, subset="day > as.Date('10/01/2020', '%d/%m/%Y')").dims[0] == 140
    assert C5_0("Species ~ .", table, subset="Species %in% keep").dims[0] == 50 * len(keep)


def test_awkward_names(iris):
    iris.columns = ["lambda", "in", "größe (cm)", "TRUE", "class"]
    assert C5_0("class ~ lambda + in + `größe (cm)` + TRUE", iris).predictors == list(iris)[:4]


def doubled(x):
    return 2 * x


def test_the_callers_variables_and_functions(iris, tmp_path):
    shift, extra = 10, iris["Petal.Width"].to_numpy()
    model = C5_0("Species ~ doubled(Petal.Length + shift) + extra", iris)
    assert f"<= {2 * (1.9 + shift)}" in model.output
    with pytest.raises(ValueError, match="no column 'extra'"):
        predict(model, iris)
    new = iris.assign(extra=extra)
    assert predict(pickle.loads(pickle.dumps(model)), new).equals(predict(model, new))
    with pytest.raises(ValueError, match="calls 'doubled'"):
        model.save(tmp_path / "model.json")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("subset", ["Species != 'setosa'", np.arange(150) >= 50, np.arange(51, 151), -np.arange(1, 51)])
def test_subset_keeps_unused_levels(iris, subset):
    model = C5_0("Species ~ .", iris, subset=subset)
    assert (model.dims, model.tree) == ((100, 4), C5_0("Species ~ .", iris.iloc[50:]).tree)
    assert 'freq="0,50,50"' in model.tree


def test_na_fail_names_the_columns(credit):
    with pytest.raises(ValueError, match="missing in 'Income'"):
        C5_0("Status ~ Age + Income", credit, na_action="na.fail")


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("Species", "must have the form"),
        ("~ .", "must have the form"),
        ("Species ~ . ~ .", "more than one '~'"),
        ("Species ~ Petal.Width +", "cannot read the formula"),
        ("Species ~ (Petal.Width", "cannot read the formula"),
        ("Species ~ Petal Width", "backticks"),
        ("Species ~ a @ b", "from '@ b' on"),
        ("Specie ~ .", "no column 'Specie'; did you mean 'Species'"),
        ("Species ~ . - Petal.Wdth", "no column 'Petal.Wdth'"),
        ("Species ~ logg(Petal.Width)", "no function 'logg'; did you mean 'log'"),
        ("Petal.Width > 1 ~ log(Species)", "'Species' is not numeric"),
        ("Species ~ log(Petal.Width - 0.1)", r"'log\(Petal.Width - 0.1\)' holds -inf"),
        ("Species ~ mean(Petal.Width)", "one value for each of the 150 rows"),
        ("Petal.Width ~ .", "'Petal.Width' has fractional values"),
        ("Species ~ " + "log(" * 101 + "x" + ")" * 101, "nested more than 100 deep"),
        ("Species ~ I(" + " + ".join(["Petal.Width"] * 200) + ")", "nested more than 100 deep"),
    ],
    ids=lambda value: value[:40],
)
def test_wrong_formulas_are_explained(iris, formula, message):
    with pytest.raises(ValueError, match=message):
        C5_0(formula, iris)


@pytest.mark.parametrize(
    ("formula", "marks"),
    [
        ("Specie ~ .", "^^^^^^"),
        ("Species ~ . + log(Petal.Wdth + 1)", "                  ^^^^^^^^^^"),
        ("Species ~ ifelse(Species == 'é', logg(2), 1)", "                                 ^^^^^^^"),
        ("Sepal.Width > 3 ~ log(Species)", "                  ^^^^^^^^^^^^"),
        ("Species ~ a @ b", "            ^"),
        ("Species ~ . ~ .", "            ^"),
        ("Species ~ (Petal.Width", "          ^"),
    ],
)
def test_an_error_points_at_its_place(iris, formula, marks):
    with pytest.raises(ValueError, match=r"\^$") as raised:
        C5_0(formula, iris)
    assert str(raised.value).splitlines()[1:] == [f"    {formula}", f"    {marks}"]


def test_only_the_part_of_a_long_formula_near_the_error_is_shown(iris):
    with pytest.raises(ValueError, match="no column 'slip'") as raised:
        C5_0("Species ~ " + "Petal.Width + " * 50 + "slip" + " + Petal.Width" * 50, iris)
    _, shown, marks = str(raised.value).splitlines()
    assert (len(shown) < 90, shown.index("slip")) == (True, marks.index("^^^^"))


def test_a_sum_of_thousands_of_names():
    table = pd.DataFrame(np.eye(4, 3000)).add_prefix("x").assign(y=list("aabb"))
    assert len(C5_0("y ~ " + " + ".join(table.columns[:-1]), table).predictors) == 3000


WORDS = [
    "Petal.Width",
    "Species",
    ".",
    "log(",
    "factor(",
    "poly(",
    "I(",
    "scale(",
    "c(",
    "ifelse(",
    "1",
    "2.5",
    "'a'",
    "NA",
    "TRUE",
]


@pytest.mark.filterwarnings("ignore::UserWarning")
@settings(max_examples=400)
@given(st.lists(st.sampled_from([*WORDS, *"+-*/:^~()),=<&!$[]`", "%in%"]), max_size=8))
def test_any_text_fits_or_is_refused_plainly(words):
    text = " ".join(words)
    try:
        outcome = C5_0(f"Species ~ {text}{')' * (text.count('(') - text.count(')'))}", data("iris")).dims[0]
    except (ValueError, TypeError) as error:
        outcome = str(error)
    assert outcome == 150 or re.search(r"Species ~ |formula|predictor|column|cannot compute", outcome)


_NUMBERS = st.recursive(
    st.sampled_from(["Sepal.Length", "Petal.Width"]).map(lambda name: (name, data("iris")[name].to_numpy())),
    lambda inner: st.one_of(
        inner.map(lambda x: (f"sqrt(abs({x[0]}))", np.sqrt(abs(x[1])))),
        inner.map(lambda x: (f"(-{x[0]}^2)", -(x[1] ** 2))),
        st.tuples(inner, inner).map(lambda p: (f"({p[0][0]} - 2.5 * {p[1][0]})", p[0][1] - 2.5 * p[1][1])),
        st.tuples(inner, inner).map(
            lambda p: (f"ifelse({p[0][0]} > 2, {p[1][0]}, 1)", np.where(p[0][1] > 2, p[1][1], 1))
        ),
    ),
    max_leaves=4,
).filter(lambda x: abs(x[1]).max() < 1e6)


@settings(max_examples=100)
@given(_NUMBERS)
def test_any_expression_gives_the_model_of_its_values(term):
    (text, values), iris = term, data("iris")
    options = {"control": {"bug_compatible": True}}  # So that values that agree to 7 digits call for no remark.
    written, computed = (
        C5_0(f"Species ~ I({text})", iris, **options),
        C5_0({"x": values}, iris["Species"].array, **options),
    )
    assert (
        written.predict(iris, type="prob").to_numpy().tolist()
        == computed.predict({"x": values}, type="prob").to_numpy().tolist()
    )
