"""The SQL is run in each database, and must agree with `predict`. Many of these tests run ONNX too."""

import io
import sqlite3
from contextlib import closing
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from pyc50 import C5_0, predict, read_data, scorecard
from tests.export import runtime
from tests.export.databases import DATABASES, TABLE
from tests.r_reference.trials import random_problem
from tests.samples import KINDS, model_of, noisy

pytestmark = pytest.mark.filterwarnings("ignore:no value of column")


@pytest.fixture(params=["duckdb", "sqlite", "postgresql", pytest.param("spark", marks=pytest.mark.needs_servers)])
def check(request):
    return _checker(request.param)


def _checker(dialect):
    database = DATABASES[dialect]()

    def agrees(model, table, stored=None, *, refused=(), **types):
        """The query on the `stored` rows, in columns of these types, gives what `predict` gives on the table.

        The rows at the places `refused` get NULL, and there `predict` raises an error.
        """
        stored = (table if stored is None else stored).assign(place=range(len(table)))
        result = database.run(model.to_sql(TABLE, dialect, keep=["place"]), stored, types)
        names = [str(label).upper() if isinstance(label, bool) else label for label in model.levels]
        shares = [] if model.cost else [f"prob_{name}" for name in names]
        assert list(result) == ["place", "prediction", *shares]
        assert result["place"].tolist() == list(range(len(table)))
        scored = result["prediction"].notna().to_numpy()
        assert refused is None or np.flatnonzero(~scored).tolist() == list(refused)
        for place in np.flatnonzero(~scored)[:10]:
            assert result.loc[place, shares].isna().all()
            with pytest.raises(ValueError, match="column"):
                predict(model, table.iloc[[place]])
        assert result["prediction"][scored].tolist() == predict(model, table[scored]).tolist()
        if shares:
            expected = predict(model, table[scored], type="prob")
            np.testing.assert_allclose(result[shares][scored].astype(float), expected, rtol=0, atol=1e-6)

    agrees.run = lambda query, table, **types: database.run(query, table, types)
    agrees.dialect = dialect
    return agrees


@pytest.fixture(
    params=["duckdb", "sqlite", "postgresql", pytest.param("spark", marks=pytest.mark.needs_servers), "onnx"]
)
def any_export(request):
    """The same, for what does not depend on how a database holds a column."""
    if request.param == "onnx":
        return lambda model, table, *, refused=(), **_: runtime.agrees(model, table, refused=refused)
    return _checker(request.param)


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_model(any_export, kind):
    any_export(*model_of(kind))


@pytest.mark.parametrize("seed", range(20))
def test_random_models(any_export, seed):
    problem = random_problem(seed, (50, 300))
    any_export(problem.fit(), pd.concat([problem.new, problem.x.iloc[:40]]), refused=None)


@pytest.mark.parametrize("seed", range(6))
def test_random_scorecards(any_export, seed):
    problem = random_problem(seed, (300,))
    card = scorecard(problem.x, problem.y)
    any_export(card, pd.concat([problem.new, problem.x.iloc[:40]]), refused=None)


@pytest.mark.parametrize("rules", [False, True])
@pytest.mark.parametrize("cut", [1.9, -0.1, 16777218, 16777220, 1e-30, 0])
def test_cuts_are_exact(any_export, cut, rules):
    single = np.float32(cut)
    halfway = (float(single) + float(np.nextafter(single, np.float32(np.inf)))) / 2
    model = C5_0(pd.DataFrame({"x": [float(single), 2.0**30] * 5}), [1, 2] * 5, rules=rules)
    near = [halfway * (1 - 1e-15), halfway, halfway * (1 + 1e-15)] if cut else [-1e-40, 1e-40]
    any_export(model, pd.DataFrame({"x": [cut, *near, None]}))


def test_names_and_levels_stay_text(check):
    levels = ["it's", "'); DROP TABLE t; --", "back\\slash'", "@source {0} %s ${x}", "two  words\n", " é ", "", "N/A"]
    table = pd.DataFrame({'a"b @x {0} 5% ${y}`': levels * 6, "select": [True, False] * 24})
    y = [f"c'{i % 8}\"%${{z}}" if i % 8 else str(i // 8 % 2) for i in range(48)]
    model = C5_0(table, y)
    assert len(set(predict(model, table))) >= 8
    new = pd.concat([table, table.assign(**{'a"b @x {0} 5% ${y}`': "unseen"})])
    check(model, new, refused=range(48, 96))
    result = check.run(model.to_sql(TABLE, check.dialect, unseen="missing"), new)
    assert list(result)[:3] == [*table, "prediction"]
    assert result["prediction"].tolist() == predict(model, new, unseen="missing").tolist()


def test_a_prediction_of_the_tables_own_never_hides_ours(check, iris, iris_tree):
    table = iris.iloc[[0, 149]].assign(prediction="old")
    with pytest.raises(Exception, match=r"(?i)ambiguous"):
        check.run(f"SELECT prediction FROM ({iris_tree.to_sql(TABLE, check.dialect)}) AS q", table)
    query = iris_tree.to_sql(TABLE, check.dialect, keep=[])
    assert check.run(f"SELECT prediction FROM ({query}) AS q", table)["prediction"].tolist() == ["setosa", "virginica"]
    with pytest.raises(ValueError, match="keep names 'Prediction'"):
        iris_tree.to_sql(TABLE, keep=["Prediction"])


@pytest.mark.parametrize(
    ("term", "values"),
    [
        ("floor(log10(x))", [10.0**power for power in range(-5, 16)]),
        ("floor(log2(x))", [2.0**power for power in range(-31, 60, 4)]),
        ("I(x %/% 0.1)", np.arange(-10, 30) / 10),
        ("I(x %% -0.1)", np.arange(-10, 30) / 10),
        ("log1p(x)", 1e-12 * (1 + np.arange(20) * 1e-5)),
        ("expm1(x)", 1e-12 * (1 + np.arange(20) * 1e-5)),
        ("pmin(2^x, 1000)", [-5000.0, -1.0, 2.0, 5000.0]),
        ("round(x, 10)", 1e9 + 1000 * np.arange(9.0)),
        ("trunc(x) + ceiling(x)", [-1e30, -1.5, 0.5, 2.0, 1e30]),
    ],
)
@pytest.mark.filterwarnings("ignore::pyc50.RCompatWarning")
def test_arithmetic_is_exact_where_each_value_is_a_class(any_export, term, values):
    table = pd.DataFrame({"x": np.repeat(values, 4), "y": np.repeat([f"c{i}" for i in range(len(values))], 4)})
    model = C5_0(f"y ~ {term}", table, control={"CF": 0.99, "noGlobalPruning": True})
    assert model.size > 1
    any_export(model, table.iloc[::4])


def test_an_expression_of_a_single(check):
    table = pd.DataFrame({"x": np.arange(1, 41, dtype=np.float32) / 10, "y": [f"c{i // 2}" for i in range(40)]})
    check(C5_0("y ~ floor(x * 10)", pd.concat([table] * 3)), table, x="real")


@pytest.mark.parametrize("formula", ["y ~ x", "y ~ as.Date(x)", "y ~ factor(x)", "y ~ I(x > as.Date('2024-03-11'))"])
@pytest.mark.parametrize(
    ("kind", "spelling"),
    [
        ("text", "%Y-%m-%d"),
        ("date", "%Y-%m-%d"),
        ("text", "%Y-%m-%dT02:00:00+02:00"),
        ("timestamptz", "%Y-%m-%d 00:00:00+00:00"),
    ],
)
def test_dates_are_moments_however_they_are_held(check, formula, kind, spelling):
    table = pd.DataFrame({"x": pd.to_datetime(["2024-03-10", "2024-03-11", "2024-03-12"] * 6), "y": list("abc") * 6})
    check(C5_0(formula, table), table, table.assign(x=table["x"].dt.strftime(spelling)), x=kind)


def test_decimals_as_levels(check):
    table = pd.DataFrame({"x": [Decimal("1.50"), Decimal("2.00"), Decimal("0.25")] * 6, "y": list("abc") * 6})
    check(C5_0("y ~ factor(x)", table), table, x="decimal(6, 2)")


@pytest.mark.filterwarnings("ignore::pyc50.RCompatWarning")
@pytest.mark.parametrize(
    "spelled",
    ["${:,.2f}".format, "{:.1f}%".format, lambda x: f"{x:_.1f} €".translate({46: 44, 95: 46}), lambda x: f"({x:,})"],
)
def test_amounts_are_read_from_text_or_from_numbers(check, spelled):
    table = pd.DataFrame({"x": [spelled(50.5 * i) for i in range(1, 41)], "y": [f"c{i // 4}" for i in range(40)]})
    model = C5_0("y ~ x", table)
    check(model, pd.DataFrame({"x": [*table["x"], "N/A", None, "much"]}), refused=[42])
    check(model, pd.DataFrame({"x": [-1500.125, 1.125, 1500.125]}))


def test_a_database_reads_no_more_than_predict(check):
    days = pd.DataFrame({"x": pd.date_range("2024-01-01", periods=40), "y": [f"c{i // 4}" for i in range(40)]})
    texts = ["2024-01-05 23:00", "2024-01-05", "2024-02-30", "2023-02-29", "2024-01-05 24:00"]
    check(C5_0("y ~ x", days), pd.DataFrame({"x": texts}), refused=[2, 3, 4])
    check(C5_0("y ~ x", days.assign(x=range(40))), pd.DataFrame({"x": ["10", "1_0"]}), refused=[1])


@pytest.mark.parametrize("scale", [1e-8, 1e-9, 1e-10, 1e-11])
def test_soft_thresholds_among_tiny_numbers(any_export, iris, scale):
    table = iris.assign(**iris.iloc[:, :4] * scale)
    model = C5_0("Species ~ .", table, control={"fuzzyThreshold": True})
    any_export(model, pd.concat([table, table.assign(**table.iloc[:, :4] * 1.013)], ignore_index=True))


def _fitted_on(texts, **options):
    """A model with a class for each four of these texts, and the texts as a table."""
    table = pd.DataFrame({"x": texts, "y": [f"c{i // 4}" for i in range(len(texts))]})
    model = C5_0("y ~ x", read_data(io.StringIO(table.to_csv(index=False)), **options))
    assert model.size > 3
    return model, pd.DataFrame({"x": pd.Series(texts, dtype=object)})


@pytest.mark.parametrize(
    ("spelled", "others"),
    [
        ("{:,}m".format, ["1m50", "150ms", "1,2,345", "1234,567m", "0,123m", "1,23m", "m5", "5 mm", "1.5,000m", "<5m"]),
        ("{} months".format, ["5months", "5 monthss", "1,234 months"]),
        ("{} m2".format, ["52 m3", "5m2"]),
        (lambda x: f"<{x}" if x < 900 else f">{x}" if x > 12_000 else str(x), ["<<5", "5<"]),
        (lambda x: f"\u20b9{x // 200},{x % 100:02},000", ["\u20b9123,45,678", "\u20b91,234,56,789"]),
        (lambda x: f"{x - 5000:,}".replace(",", "\u00a0").replace("-", "\u2212") + ",5 EUR", ["12 34,5 EUR"]),
    ],
)
def test_only_what_predict_reads_as_an_amount_is_one(check, spelled, others):
    model, table = _fitted_on([spelled(320 * i + 2) for i in range(1, 41)])
    check(model, pd.concat([table, pd.DataFrame({"x": others})]), refused=range(40, 40 + len(others)))


@pytest.mark.parametrize("fitted", ["{}".format, "{},5".format])
def test_text_that_predict_reads_is_never_missing(check, fitted):
    model, _ = _fitted_on([fitted(100 * i) for i in range(40)])
    table = pd.DataFrame({"x": ["1,234.5", "1.234,5", "(5)", "1 234", "\uff15", "3,5", "3.5", "none"]})
    result = check.run(model.to_sql(TABLE, check.dialect, unseen="missing"), table)["prediction"]
    for text, scored in zip(table["x"], result, strict=True):
        assert pd.isna(scored) or scored == predict(model, {"x": None if text == "none" else text}).iloc[0]
    assert pd.notna(result.iloc[-1])


@pytest.mark.parametrize(
    ("spelling", "options", "others"),
    [
        ("%d/%m/%Y", {}, ["31/02/2024", "01/13/2024", "1/1/24x"]),
        ("%m/%d/%y %I:%M %p", {}, ["01/01/55 01:00 AM", "01/01/24 13:00 PM"]),
        ("%d.%m.%y", {"latest_year": 2030}, []),
        ("%a %d%b%Y:%H:%M:%S.%f", {}, ["Xyz 01Jan2024:00:00:00"]),
        ("%B %d, %Y %H:%M GMT-3", {}, ["Maybe 1, 2024 00:00 GMT-3"]),
        ("%Y\u5e74%m\u6708%d\u65e5", {}, []),
        ("%Y%m%d", {"types": {"x": "date"}}, ["20240230"]),
    ],
)
def test_dates_in_the_fits_own_spelling(check, spelling, options, others):
    moments = pd.date_range("2023-12-20 00:15", periods=40, freq="239h")
    model, table = _fitted_on(moments.strftime(spelling).tolist(), **options)
    check(model, pd.concat([table, pd.DataFrame({"x": [*others, "N/A"]})]), refused=range(40, 40 + len(others)))
    check(model, pd.DataFrame({"x": moments}))


@pytest.mark.parametrize("spelling", ["%H:%M", "%I:%M:%S %p"])
def test_times_of_day(check, spelling):
    moments = pd.date_range("2024-01-01", periods=40, freq="35min")
    model, table = _fitted_on(moments.strftime(spelling).tolist())
    check(model, pd.concat([table, pd.DataFrame({"x": ["25:00", "9:75"]})]), refused=[40, 41])
    kind = "text" if check.dialect == "spark" else "time"  # Spark has the type only if it is turned on.
    check(model, pd.DataFrame({"x": moments.time}), pd.DataFrame({"x": moments.strftime("%H:%M:%S")}), x=kind)


def test_durations(check):
    spans = pd.to_timedelta(np.arange(-8, 32) * 10_000, "s")
    model, table = _fitted_on([str(span) for span in spans])
    check(
        model,
        pd.concat([table, pd.DataFrame({"x": ["26:15", "-0:30:00", "2 days", "1 dayz", "1:5"]})]),
        refused=[43, 44],
    )
    if check.dialect == "spark":
        stored = [f"{'-' * (span.days < 0)}{str(abs(span)).replace(' days', '')}" for span in spans]
        kind = "INTERVAL DAY TO SECOND"
    else:
        stored, kind = [f"{span.total_seconds():.0f} seconds" for span in spans], "interval"
    if check.dialect != "sqlite":
        check(model, pd.DataFrame({"x": spans}), pd.DataFrame({"x": stored}), x=kind)


def test_what_databases_write_differently_is_refused():
    table = pd.DataFrame(
        {"x": [1e-5, 2e-5] * 6, "day": pd.to_datetime(["2024-01-01", "2024-01-02"] * 6), "y": list("ab") * 6}
    )
    for term, message in (
        ("paste(x, 'u')", "very small or very long numbers"),
        ("paste(day, 'u')", "a date has no SQL"),
    ):
        with pytest.raises(ValueError, match=message):
            C5_0(f"y ~ {term}", table).to_sql("t")


@pytest.mark.parametrize(
    "term",
    [
        *(
            "sqrt(x - 2)",
            "log(x, 3)",
            "log2(x)",
            "I((x - 3)^2)",
            "I(x %% 2)",
            "round(x * 5, -1)",
            "exp(-x)",
            "abs(x - 4)",
            "ceiling(x)",
        ),
        *(
            "pmin(x, 5)",
            "pmax(x, 2, 3, na.rm = TRUE)",
            "round(x / 2, 1)",
            "ifelse(x > 4, 'big', 'small')",
            "ifelse(is.na(x), 0, x)",
            "I(f %in% c('a', 'b') | !(x < 5))",
        ),
        *(
            "as.numeric(f)",
            "factor(round(x))",
            "factor(x > 3, labels = c('lo', 'hi'))",
            "I(day > '2024-02-19')",
            "I(day - as.Date('2024-01-01'))",
            "as.numeric(day)",
        ),
    ],
)
def test_formula_functions(any_export, iris, term):
    table = pd.DataFrame({"x": iris["Petal.Length"].mask(iris.index % 9 == 0), "y": iris["Species"]})
    table = table.assign(f=table["y"].cat.rename_categories(list("cab")), day=pd.date_range("2024-01-01", periods=150))
    model = C5_0(f"y ~ {term}", table)
    assert model.size > 1
    any_export(model, table)


def test_levels_that_are_computed_numbers(any_export):
    table = pd.DataFrame({"x": [0.1, 0.2, 0.1 * 3] * 9, "y": list("aab") * 9})
    any_export(C5_0("y ~ factor(x)", table), pd.concat([table, table.assign(x=0.3)]))


def test_text_that_is_no_number_is_missing_on_request_in_sqlite(iris, iris_tree):
    with closing(sqlite3.connect(":memory:")) as database:
        iris.loc[[130] * 4].assign(**{"Petal.Length": ["long", "?", None, "5.8"]}).to_sql("t", database)
        rows = database.execute(iris_tree.to_sql("t", "sqlite", unseen="missing")).fetchall()
    assert [round(row[-1], 3) for row in rows] == [0.068, 0.068, 0.068, 0.619]


def test_refusals_name_their_cause(iris):
    with pytest.raises(ValueError, match=r"np.arctan\(\) has no SQL form"):
        C5_0("Species ~ np.arctan(Petal.Width)", iris).to_sql("t")
    model = C5_0(iris.iloc[:, [2]].set_axis(["x" * 70], axis=1), iris["Species"])
    assert '"s"."t"' in model.to_sql(("s", "t"), "sqlite")
    with pytest.raises(ValueError, match="PostgreSQL cannot have a column or table named 'xxx"):
        model.to_sql("t", "postgresql")
    with pytest.raises(ValueError, match="dialect must be one of"):
        model.to_sql("t", "oracle")


@pytest.mark.parametrize("dialect", DATABASES)
def test_the_iris_query_can_be_read(iris_tree, dialect):
    query = iris_tree.to_sql("flowers", dialect)
    assert len(query) < 4500
    assert "RECURSIVE" not in query
    assert "WHEN x_petal_length <= 1.9000000357627866e0 THEN 'setosa'" in query


def _by_level(values, formula="y ~ x"):
    return C5_0(formula, pd.DataFrame({"x": values * 6, "y": list("abc"[: len(values)]) * 6}))


@pytest.mark.parametrize(
    ("fitted", "formula", "given", "kind"),
    [
        (["TRUE", "FALSE"], "y ~ x", [True, False, None], "boolean"),
        ([True, False], "y ~ x", ["t", " False", "1", "0.0", "2", "maybe"], "text"),
        ([True, False], "y ~ x", [1.0, 0.0, 2.0], "double"),
        ([True, False], "y ~ as.integer(x)", [True, False, None], "boolean"),
        ([1.0, 0.0], "y ~ x", [True, False, None], "boolean"),
        (["1", "2", "2.5"], "y ~ x", [1.0, 2.0, 2.5, 3.0], "double"),
        (["1", "2", "01"], "y ~ x", ["1", "01", "1.0", " 2 "], "text"),
        ([100000, 2, 3], "y ~ factor(x)", ["1e+05", "100000", "2.0", "x"], "text"),
        ([0.1, 0.2, 1e-5], "y ~ factor(x)", np.float32([0.1, 0.2, 1e-5, 0.4]), "real"),
        ([0.1, 0.2], "y ~ I(x == 0.1)", np.float32([0.1, 0.2]), "real"),
        (["a", "A", "b"], "y ~ x", ["a", "A", "b", "B"], "case-blind"),
        (["Red", "Été", "b"], "y ~ x", ["RED", "red\u00a0", "ÉTÉ", "été", "B", "rose"], "text"),
        (["red", "blue"], "y ~ I(x == 'red')", [" RED", "Blue", "rose", "?"], "text"),
        (["01", "02", "F"], "y ~ x", [1, 2, 3], "bigint"),
        (["a", "A"], "y ~ I(x == 'a')", ["a", "A"], "case-blind"),
        (["a b", "\u00e9", "c"], "y ~ x", [" a \t b", "e\u0301", "c\n", "?", ""], "text"),
        ([1.0, 2.0, 3.0], "y ~ x", ["1", " 2.0 ", "3e0", "", "NA", "?", "N/A", "two"], "text"),
        ([0.0, 1.0, 4.0], "y ~ I(1 / x > 0.5) + pmax(log(x), -1)", [0.0, 1.0, 4.0], "double"),
    ],
)
def test_a_value_is_read_as_predict_reads_it(check, fitted, formula, given, kind):
    model = _by_level(fitted, formula)
    assert model.size > 1
    table = pd.DataFrame({"x": pd.Series(given, dtype=object if isinstance(given, list) else None)})
    check(model, table, table.astype(str).astype(float) if kind == "real" else None, refused=None, x=kind)


def test_infinity_is_refused(any_export, iris, iris_tree):
    any_export(iris_tree, iris.loc[[1, 51, 130]].assign(**{"Petal.Length": [np.inf, -np.inf, 1e39]}), refused=range(3))


def test_two_columns_of_text_are_compared_as_text(any_export):
    table = pd.DataFrame({"a": list("xyzxyz") * 4, "b": list("xxzyyy") * 4})
    any_export(C5_0("y ~ I(a == b)", table.assign(y=table["a"] == table["b"])), table.mask(np.eye(24, 2) > 0))


def test_a_long_sum(any_export):
    x, y = noisy(100, 80)
    any_export(C5_0(f"y ~ I({' + '.join(x)})", x.assign(y=y)), x)


_TERMS = [
    *("x", "log(n)", "I(x / n)", "round(x, 1)", "poly(x, 2)", "cut(x, 3)", "pmin(x, n)", "factor(n)", "n", "flag"),
    *("f", "code", "as.integer(flag)", "I(f == g)", "I(code %in% c('1', '3'))", "paste(f, flag)", "interaction(f, g)"),
    *("ifelse(flag, x, n)", "I(flag & x > 0)", "as.numeric(code)", "is.na(f)", "I(n %% 3)", "day"),
    *("I(n %/% 0.2)", "floor(log10(10^n))", "factor(n / 4)", "paste(n / 4, g)", "as.Date(day)"),
]
_STORED = {
    "x": ["double", "text"],
    "n": ["bigint", "double", "real", "decimal(9, 2)", "text"],
    "flag": ["boolean", "text"],
    "code": ["text", "bigint", "double"],
    "f": ["text", "case-blind"],
    "day": ["timestamp", "date", "text"],
}


@pytest.mark.parametrize("seed", range(16))
def test_random_formulas_on_columns_of_random_types(any_export, seed):
    random, size = np.random.RandomState(seed), 150
    table = pd.DataFrame(
        {
            "x": random.normal(size=size),
            "n": random.randint(1, 7, size),
            "flag": random.rand(size) < 0.5,
            "code": random.choice(["1", "2", "3"], size),
            "f": random.choice(["a", "A", "b"], size),
            "g": random.choice(["a", "b"], size),
            "day": pd.to_datetime(random.randint(19_000, 19_100, size), unit="D"),
        }
    )
    table = table.astype({"n": "Int64", "flag": "boolean"}).mask(random.rand(*table.shape) < 0.08)
    formula = f"y ~ {' + '.join(random.choice(_TERMS, 5, replace=False))}"
    control = {"CF": 0.9, "noGlobalPruning": True, "fuzzyThreshold": seed % 4 == 0}
    classes = random.choice(list("pqr"), size)
    weights = random.gamma(2, size=size)  # So that no two scores tie.
    model = C5_0(
        formula,
        table.assign(y=classes),
        weights=weights,
        trials=1 + 2 * (seed % 2),
        rules=seed % 3 == 0,
        control=control,
    )
    any_export(model, table, refused=None, **{name: str(random.choice(kinds)) for name, kinds in _STORED.items()})


def _chain(depth):
    x = pd.DataFrame({"x": np.arange(30.0 * depth)})
    return x, (x["x"] // 30 % 2).astype(int)


@pytest.mark.parametrize(
    ("table", "options", "least"),
    [
        (lambda: noisy(40_000, 8), {"control": {"CF": 0.95, "noGlobalPruning": True, "minCases": 1}}, 1800),
        (lambda: noisy(25_000, 8), {"rules": True, "control": {"CF": 0.95, "noGlobalPruning": True}}, 250),
        (lambda: noisy(200, 4), {"trials": 100, "control": {"earlyStopping": False}}, 1000),
        (lambda: noisy(200, 4), {"trials": 100, "rules": True, "control": {"earlyStopping": False}}, 500),
        (lambda: _chain(150), {}, 150),
    ],
    ids=["leaves", "rules", "trials", "trials of rules", "depth"],
)
def test_a_large_model_is_within_the_limits(any_export, monkeypatch, table, options, least):
    monkeypatch.setattr("pyc50._export.sql.rules.MOST_RULES", 100)
    x, y = table()
    model = C5_0(x, y, **options)
    assert np.sum(model.size) >= least
    rows = x.iloc[:: len(x) // 30]
    any_export(model, rows.mask(np.random.RandomState(0).rand(*rows.shape) < 0.05))
