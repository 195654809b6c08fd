import io
import json
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from pyc50 import C5_0, evaluate, load, read_data


@pytest.mark.parametrize("model", ["model.json", "model.rds"])
def test_fit_predict_and_plot(run, model):
    status, report, _ = run("fit", "iris.csv", "Species ~ .", "--trials", "10", "-o", model)
    assert (status, "Trial 9" in report, "Trial 9" in run("summary", model)[1]) == (0, True, True)
    probabilities = pd.read_csv(io.StringIO(run("predict", model, "iris.csv", "--type", "prob", "--trials", "1")[1]))
    assert probabilities.loc[129, "virginica"] == pytest.approx(13 / 21)
    assert run("plot", model, "-o", "tree.png") == (0, "", "")
    assert Path("tree.png").read_bytes().startswith(b"\x89PNG")


def test_evaluate_and_report(run, iris, iris_tree):
    assert run("evaluate", "tree.json", "iris.csv") == (0, f"{evaluate(iris_tree, iris)}\n", "")
    assert run("report", "tree.json", "iris.csv", "--positive", "virginica", "-o", "page.html") == (0, "", "")
    assert Path("page.html").read_text() == iris_tree.to_html(newdata=read_data("iris.csv"), positive="virginica")
    assert run("report", "tree.json")[1] == iris_tree.to_html()


@pytest.mark.parametrize("formula", ["the.class ~ x", "factor(`the class`) ~ x", "I(x > 5) ~ x"])
def test_evaluate_reads_the_classes_as_the_fit_did(run, formula):
    Path("codes.csv").write_text("x,the class\n" + "1,001\n9,1.0\n" * 5 + "9,\n")
    run("fit", "codes.csv", formula, "-o", "codes.json")
    assert "Accuracy  1.0000" in run("evaluate", "codes.json", "codes.csv")[1]


def test_output_holds_no_spreadsheet_formula(run):
    classes = ["=1+1", "@SUM(A1)", "+x", "-2", "-2+3"]
    pd.DataFrame({"x": [i // 4 for i in range(20)], "y": [classes[i // 4] for i in range(20)]}).to_csv(
        "odd.csv", index=False
    )
    run("fit", "odd.csv", "y ~ x", "-o", "odd.json")
    safe = {"'=1+1", "'@SUM(A1)", "'+x", "-2", "'-2+3"}
    assert set(run("predict", "odd.json", "odd.csv")[1].split()[1:]) == safe
    assert set(run("predict", "odd.json", "odd.csv", "--type", "prob")[1].split()[0].split(",")) == safe


@pytest.mark.parametrize("content", ["Petal.Width\n0.2\n\n2\n", "Petal.Width,other\n0.2,a\n,\n\n2,b\n"])
def test_a_blank_row_gets_a_prediction_too(run, content):
    run("fit", "iris.csv", "Species ~ Petal.Width", "-o", "width.json")
    Path("new.csv").write_text(content)
    assert run("predict", "width.json", "new.csv")[1].split() == ["prediction", "setosa", "setosa", "virginica"]


def test_new_data_is_read_as_the_model_expects(run):
    table = pd.DataFrame({"zip code": ["007", "T", "x"] * 4, "flag": [True, False] * 6, "y": list("abc") * 4})
    C5_0("y ~ .", table).save("codes.json")
    Path("new.csv").write_text("zip code;flag\n007;True\n007;\n")
    assert run("predict", "codes.json", "new.csv", "-o", "out.csv") == (0, "", "")
    assert Path("out.csv").read_text() == "prediction\na\na\n"
    table.to_csv("table.csv", index=False)
    for formula in ("y ~ zip.code", "y ~ `zip code`"):
        run("fit", "table.csv", formula, "-o", "named.json")
        assert run("predict", "named.json", "new.csv")[1] == "prediction\na\na\n"
        assert load("named.json").predictors == [formula[4:].strip("`")]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["fit", "absent.csv", "y ~ ."], "absent.csv: No such file"),
        (["fit", "iris.csv", "Specie ~ ."], "no column 'Specie'"),
        (["fit", "iris.csv", "Species ~ .", "--trials", "many"], "--trials"),
        (["fit", "iris.csv", "Species ~ .", "-o", "iris.csv"], "would overwrite an input"),
        (["predict", "iris.csv", "iris.csv"], "not a pyc50 model"),
        (["plot", "tree.json", "-o", "tree.doc"], "'doc' is not supported"),
        (["plot", "tree.json", "-o", "nowhere/tree.png"], "nowhere/tree.png: No such file"),
        ([], "command"),
    ],
)
def test_an_error_is_one_line_and_a_status(run, arguments, message):
    status, output, errors = run(*arguments)
    assert (status > 0, output, errors.count("\n")) == (True, "", 1)
    assert errors.startswith("pyc50: error: ")
    assert message in errors


def test_it_runs_as_a_module():
    assert subprocess.check_output([sys.executable, "-m", "pyc50", "--version"], text=True).startswith("pyc50 ")


def test_export_writes_onnx_or_sql(run, iris_tree):
    assert run("export", "tree.json", "-o", "tree.onnx", "--unseen", "missing") == (0, "", "")
    assert Path("tree.onnx").read_bytes() == iris_tree.to_onnx(unseen="missing")
    assert run("export", "tree.json", "-o", "q.sql", "--table", "s", "t", "--dialect", "sqlite", "--keep", "id")[0] == 0
    assert Path("q.sql").read_text() == iris_tree.to_sql(("s", "t"), "sqlite", keep=["id"]) + "\n"
    for arguments, message in [
        (["-o", "q.sql"], "needs --table"),
        (["-o", "tree.onnx", "--table", "t"], "are for SQL"),
        (["-o", "tree.pmml"], "must end in .onnx or .sql"),
    ]:
        status, _, error = run("export", "tree.json", *arguments)
        assert (status, message in error) == (1, True)


def test_evaluate_and_report_take_costs_and_groups(run, iris, iris_tree):
    table = iris.assign(site=["north", "south"] * 75)
    table.to_csv("sites.csv", index=False)
    costs = pd.DataFrame([[0, 1, 1], [1, 0, 9], [1, 2, 0]], iris_tree.levels, iris_tree.levels)
    costs.to_csv("costs.csv")
    options = ["tree.json", "sites.csv", "--costs", "costs.csv", "--by", "site"]
    expected = evaluate(iris_tree, table, costs=costs, by="site")
    assert run("evaluate", *options)[1] == f"{expected}\n"
    contents = json.loads(re.search(r'id="contents"[^>]*>(.*)</script>', run("report", *options)[1])[1])
    assert contents["costs"] == costs.to_numpy().tolist()
    groups = contents["evaluation"]["groups"]
    shown = pd.DataFrame(groups["rows"], columns=groups["titles"])
    assert shown["Cost"].tolist() == pytest.approx(expected.by_group["cost"].tolist())
    assert "name a table" in run("report", "tree.json", "--by", "site")[2]
