"""What is particular to ONNX. test_sql.py runs the tests that it shares with SQL."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import onnx
import pandas as pd
import pytest

from pyc50 import C5_0, calibrate, r, read_data, read_rds, scorecard
from tests.conftest import need
from tests.export.runtime import agrees, described, scored, session_of
from tests.r_reference.models import MODELS, table_for
from tests.samples import as_people_write, gappy_credit, model_of

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.filterwarnings("ignore:no value of column")


def test_iris(iris_tree):
    session = session_of(iris_tree)
    assert [(each.name, each.type, each.shape) for each in session.get_inputs()] == [
        ("Petal.Length", "tensor(double)", ["rows"]),
        ("Petal.Width", "tensor(double)", ["rows"]),
    ]
    classes, shares = session.run(None, {"Petal.Length": [5.8], "Petal.Width": [1.6]})
    assert (classes.tolist(), shares.round(3).tolist()) == (["virginica"], [[0.048, 0.333, 0.619]])
    assert described(session, "classes") == iris_tree.levels


def test_the_file_is_the_same_bytes_with_only_standard_operators(tmp_path):
    model = model_of("calibrated")[0]
    assert model.to_onnx(tmp_path / "model.onnx") == (tmp_path / "model.onnx").read_bytes() == model.to_onnx()
    assert {each.domain for each in onnx.load(tmp_path / "model.onnx").opset_import} == {"", "ai.onnx.ml"}


def test_the_metadata_says_what_each_input_is():
    table = pd.DataFrame({"rate": [f"{i}%" for i in range(40)], "flag": [True, False] * 20, "f": list("aabb") * 10})
    table["day"] = pd.date_range("2024-01-01", periods=40)
    rules = pd.DataFrame({"conditions": ["rate > 3 and flag = TRUE and f = a and day > 2024-01-05"], "class": "p"})
    with pytest.warns(UserWarning, match="rate"):
        model = C5_0(table, list("pq") * 20)
    assert described(session_of(model.with_rules(rules, table, list("pq") * 20)), "inputs") == {
        "rate": {"kind": "number", "unit": "%"},
        "flag": {"kind": "bool", "unit": None, "levels": ["FALSE", "TRUE"], "missing": ""},
        "f": {"kind": "category", "unit": None, "levels": ["a", "b"], "missing": ""},
        "day": {"kind": "date", "unit": "seconds since 1970-01-01 in UTC"},
    }


@pytest.mark.parametrize("kind", ["boosted", "rules", "scorecard", "factors", "trained"])
def test_a_new_level_is_refused_or_is_missing(kind):
    model, table = model_of(kind)
    table = table[:50].assign(Job=table["Job"][:50].astype(object).mask(np.arange(50) % 10 == 0, "astronaut"))
    agrees(model, table, refused=range(0, 50, 10))
    agrees(model, table, unseen="missing")


def test_text_is_matched_but_not_interpreted():
    table = pd.DataFrame({"x": ["red", "blue"] * 9, "y": list("ab") * 9})
    for formula in ("y ~ x", "y ~ I(x == 'red')"):
        result = scored(C5_0(formula, table), pd.DataFrame({"x": ["red", " RED", "blue"]}))
        assert result["prediction"].tolist() == ["a", "", "b"]


def test_two_unknown_texts_are_never_taken_to_differ():
    table = pd.DataFrame({"a": list("xyxy") * 4, "b": list("xxyy") * 4})
    model = C5_0("y ~ I(a == b)", table.assign(y=table["a"] == table["b"]))
    agrees(model, pd.DataFrame({"a": ["new", "new"], "b": ["x", "new"]}), unseen="missing", refused=[1])


def test_a_blank_level_is_apart_from_a_missing_value():
    table = pd.DataFrame({"x": pd.Categorical(["", "a", "b"] * 9), "y": list("pqq") * 9})
    model = C5_0("y ~ x", table)
    assert described(session_of(model), "inputs")["x"]["missing"] == "?"
    agrees(model, pd.DataFrame({"x": ["", None, "a"]}))


def test_a_number_that_marks_a_gap_is_missing(tmp_path, iris):
    iris.assign(**{"Petal.Length": iris["Petal.Length"].mask(iris.index % 7 == 0, -99)}).to_csv(tmp_path / "iris.csv")
    model = C5_0("Species ~ Petal.Length", read_data(tmp_path / "iris.csv", na_values=-99))
    _, shares = session_of(model).run(None, {"Petal.Length": [-99.0, np.nan]})
    assert shares[0] == pytest.approx(shares[1], abs=1e-12)


@pytest.mark.parametrize("name", MODELS)
def test_a_model_from_r(name):
    table = table_for(name)
    if name == "indexed":  # R's file does not say that the column of `as.numeric(Home)` is a factor.
        table = table.assign(Home=(table["Home"].cat.codes + 1).where(table["Home"].notna()))
    agrees(read_rds(ROOT / "tests" / "r_reference" / "rds" / f"{name}.rds"), table)


@pytest.mark.parametrize("fit", [lambda *a: C5_0(*a, trials=5), lambda *a: C5_0(*a, rules=True), scorecard])
def test_the_last_stage_with_several_classes(fit, credit):
    model = calibrate(fit("Job ~ .", credit[:900]), credit[900:2000])
    costs = pd.DataFrame(np.arange(1.0, 17).reshape(4, 4) ** 0.5 * (1 - np.eye(4)), model.levels, model.levels)
    for each in (model, model.with_decision(costs), model.with_decision(threshold={"partime": 0.15})):
        agrees(each, gappy_credit())


@pytest.mark.parametrize("kind", ["boosted", "boosted_rules", "scorecard"])
@pytest.mark.parametrize("rows", [0, 1, 64, 65])
def test_any_number_of_rows_in_any_blocks(monkeypatch, kind, rows):
    monkeypatch.setattr("pyc50._export.onnx.model._MOST_VALUES", 1 if rows == 64 else 5000)
    model, table = model_of(kind)
    agrees(model, table[:rows])


def test_a_row_with_no_values_at_all(credit):
    agrees(C5_0("Status ~ .", credit, trials=10, control={"subset": False}), credit[:3].mask(np.ones((3, 14), bool)))


@pytest.mark.parametrize("term", ["tan(x)", "tanh(x)", "cos(x)", "sin(x)", "sign(x - 4)", "cut(x, c(1, 3, 5, 7))"])
def test_more_functions(iris, term):
    table = pd.DataFrame({"x": iris["Petal.Length"].mask(iris.index % 9 == 0), "y": iris["Species"]})
    agrees(C5_0(f"y ~ {term}", table), table)


def test_dates_as_levels_and_times():
    table = pd.DataFrame({"x": pd.to_datetime(["2024-03-10", "2024-03-11", "2024-03-12"] * 6), "y": list("abc") * 6})
    agrees(C5_0("y ~ factor(x)", table), table.assign(x=table["x"].mask(table.index == 4, "2025-01-01")), refused=[4])
    text = table.assign(x=table["x"].dt.strftime("%Y-%m-%d"))
    classes, _ = session_of(C5_0("y ~ as.Date(x)", text)).run(None, {"x": [1710115200.0]})
    assert classes.tolist() == ["b"]
    agrees(*as_people_write())


def test_names_and_levels_stay_text():
    table = pd.DataFrame({'a"b é/0': ["it's", "two  words\n", " é ", "N/A"] * 9, "y": ["<p>", "é", "1", "q"] * 9})
    agrees(C5_0(table.iloc[:, :1].astype("category"), table["y"]), table)


def test_refusals_name_their_cause(iris):
    with pytest.raises(ValueError, match=r"'np.arctan\(Petal.Width\)' in ONNX: np.arctan\(\) has no ONNX form"):
        C5_0("Species ~ np.arctan(Petal.Width)", iris).to_onnx()
    with pytest.raises(ValueError, match="cannot have an input named 'prediction'"):
        C5_0("Species ~ .", iris.rename(columns={"Petal.Length": "prediction"})).to_onnx()
    with pytest.raises(ValueError, match="unseen must be one of"):
        C5_0("Species ~ .", iris).to_onnx(unseen="error")


def test_a_model_of_carets_with_dummies(credit):
    table = r.na_omit(credit)[:500]
    agrees(r.train("Status ~ .", table, "C5.0Rules", trControl=r.trainControl("none")).model, table)


@pytest.mark.needs_servers
def test_the_manuals_script_scores_in_node(tmp_path, monkeypatch):
    is_installed = shutil.which("node") and not subprocess.run(["node", "-r", "onnxruntime-node", "-e", ""]).returncode
    need(is_installed, "install Node, and onnxruntime-node in a folder on NODE_PATH")
    monkeypatch.chdir(tmp_path)
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs" / "onnx.md").read_text("utf-8"), re.DOTALL))
    variables = {}
    exec(blocks["python"], variables)
    classes, shares = json.loads(subprocess.run(["node", "-e", blocks["js"]], capture_output=True, check=True).stdout)
    rows = pd.DataFrame({"Income": [150, None], "Records": ["no", "yes"]})
    assert classes == [*variables["model"].predict(rows), ""]
    assert shares[:4] == pytest.approx(variables["model"].predict(rows, type="prob").to_numpy().ravel(), abs=1e-6)
    assert shares[4:] == [None, None]


def test_numbers_that_are_pasted_with_nothing_between_them():
    rows = pd.DataFrame({"year": [2021, 2022] * 100, "quarter": [1, 1, 2, 2] * 50})
    rows["y"] = np.where((rows["year"] + rows["quarter"]) % 2, "odd", "even")
    agrees(C5_0("y ~ paste0(year, quarter)", rows), rows)


def test_a_level_that_only_the_formula_names():
    rows = pd.DataFrame({"f": list("abc") * 50, "y": ["yes", "no", "no"] * 50})
    new = pd.DataFrame({"f": list("abz")})
    agrees(C5_0('y ~ I(f %in% c("a", "z"))', rows), new)
    agrees(C5_0('y ~ I(f < "b")', rows), new, refused=[2])
