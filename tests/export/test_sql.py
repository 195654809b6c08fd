"""The SQL is run in each database, and must agree with `predict`."""

import datetime as dt
import os
import sqlite3
from contextlib import closing

import duckdb
import numpy as np
import pandas as pd
import psycopg
import pytest

from pyc50 import C5_0, predict
from tests.r_reference.trials import random_problem
from tests.samples import KINDS, model_of

NAME = 'the "rows"; --'
TYPES = {"f": "DOUBLE PRECISION", "i": "BIGINT", "b": "BOOLEAN", "M": "TIMESTAMP"}


@pytest.fixture(params=["duckdb", "sqlite", "postgresql"])
def check(request):
    dialect = request.param
    if dialect == "postgresql" and "PYC50_POSTGRES" not in os.environ:
        (pytest.fail if os.environ.get("PYC50_NO_SKIPS") else pytest.skip)(
            "set PYC50_POSTGRES to a server's connection string"
        )
    connect = {
        "duckdb": duckdb.connect,
        "sqlite": lambda: sqlite3.connect(":memory:"),
        "postgresql": lambda: psycopg.connect(os.environ["PYC50_POSTGRES"]),
    }

    def quoted(name):
        return '"' + name.replace('"', '""') + '"'

    def literal(value):
        if pd.isna(value):
            return "NULL"
        if isinstance(value, str | dt.date):
            return "'" + str(value).replace("'", "''") + "'"
        return f"{value:.17e}" if isinstance(value, float) else str(value)

    def agrees(model, table):
        columns = ", ".join(f"{quoted(name)} {TYPES.get(dtype.kind, 'TEXT')}" for name, dtype in table.dtypes.items())
        rows = ", ".join(f"({', '.join(map(literal, row))})" for row in table.astype(object).to_numpy())
        with closing(connect[dialect]()) as database:
            database.execute(f"CREATE TEMPORARY TABLE {quoted(NAME)} ({columns})")
            database.execute(f"INSERT INTO {quoted(NAME)} VALUES {rows}")
            cursor = database.execute(model.to_sql(NAME, dialect))
            result = pd.DataFrame(cursor.fetchall(), columns=[column[0] for column in cursor.description])
        shares = (
            []
            if model.cost
            else [f"prob_{str(label).upper() if isinstance(label, bool) else label}" for label in model.levels]
        )
        assert list(result) == [*table, "prediction", *shares]
        assert result["prediction"].tolist() == predict(model, table, unseen="missing").tolist()
        if shares:
            np.testing.assert_allclose(
                result[shares], predict(model, table, type="prob", unseen="missing"), rtol=0, atol=1e-6
            )

    return agrees


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_model(check, kind):
    check(*model_of(kind))


@pytest.mark.parametrize("seed", range(20))
def test_random_models(check, seed):
    problem = random_problem(seed, (50, 300))
    check(problem.fit(), pd.concat([problem.new, problem.x.iloc[:40]]))


@pytest.mark.parametrize("rules", [False, True])
@pytest.mark.parametrize("cut", [1.9, -0.1, 16777218, 16777220, 1e-30, 0])
def test_cuts_are_exact(check, cut, rules):
    single = np.float32(cut)
    halfway = (float(single) + float(np.nextafter(single, np.float32(np.inf)))) / 2
    model = C5_0(pd.DataFrame({"x": [float(single), 2.0**30] * 5}), [1, 2] * 5, rules=rules)
    near = [halfway * (1 - 1e-15), halfway, halfway * (1 + 1e-15)] if cut else [-1e-40, 1e-40]
    check(model, pd.DataFrame({"x": [cut, *near, None]}))


def test_names_and_levels_stay_text(check):
    levels = ["it's", "'); DROP TABLE t; --", "back\\slash'", "@source {0} %s", " é ", "", "N/A"]
    table = pd.DataFrame({'a"b @x {0}': levels * 6, "select": [True, False] * 21})
    y = [f"c'{i % 7}\"" if i % 7 else str(i % 2) for i in range(42)]
    model = C5_0(table, y)
    assert len(set(predict(model, table))) == 8
    check(model, pd.concat([table, table.assign(**{'a"b @x {0}': "unseen"})]))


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
            "as.numeric(day)",
        ),
    ],
)
def test_formula_functions(check, iris, term):
    table = pd.DataFrame({"x": iris["Petal.Length"].mask(iris.index % 9 == 0), "y": iris["Species"]})
    table = table.assign(f=table["y"].cat.rename_categories(list("cab")), day=pd.date_range("2024-01-01", periods=150))
    model = C5_0(f"y ~ {term}", table)
    assert model.size > 1
    check(model, table)


def test_levels_that_are_computed_numbers(check):
    table = pd.DataFrame({"x": [0.1, 0.2, 0.1 * 3] * 9, "y": list("aab") * 9})
    check(C5_0("y ~ factor(x)", table), pd.concat([table, table.assign(x=0.3)]))


def test_text_that_is_no_number_is_missing_in_sqlite(iris, iris_tree):
    with closing(sqlite3.connect(":memory:")) as database:
        iris.loc[[130] * 4].assign(**{"Petal.Length": ["4,5", "?", None, "5.8"]}).to_sql("t", database)
        rows = database.execute(iris_tree.to_sql("t", "sqlite")).fetchall()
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
