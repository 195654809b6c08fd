"""`pyc50 predict` a batch at a time, and the options of `fit`."""

import gzip
import io
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from pyc50 import C5_0, load

pytestmark = pytest.mark.filterwarnings("default::UserWarning")


@pytest.fixture(autouse=True)
def _small_batches(monkeypatch):
    for size in ("opening._START", "delimited._TOP", "delimited._BLOCK"):
        monkeypatch.setattr(f"pyc50._read.{size}", 500)
    monkeypatch.setattr("pyc50._read.delimited._BYTES_A_COLUMN", 1)
    monkeypatch.setattr("pyc50._read.formats._PARQUET_ROWS", 40)


@pytest.fixture
def keyed(iris):
    notes = ['two\nlines, "quoted"', "café", "", "NA", " 1.50"]
    return iris.assign(id=[f"{i:05}" for i in range(150)], note=notes * 30).reset_index(drop=True)


def as_text(source):
    return pd.read_csv(source, dtype=str, keep_default_na=False)


@pytest.mark.parametrize(
    "saved",
    [
        {},
        {"sep": ";", "decimal": ","},
        {"encoding": "utf-16", "sep": "\t"},
        {"encoding": "cp1252", "lineterminator": "\r\n"},
        {"compression": "gzip", "quoting": 2},
    ],
)
def test_batches_give_the_whole_files_result(run, keyed, iris_tree, saved):
    keyed.to_csv("new.csv", index=False, **saved)
    status, output, _ = run("predict", "tree.json", "new.csv", "--keep", "id", "note")
    assert status == 0
    expected = keyed[["id", "note"]].assign(prediction=iris_tree.predict(keyed).astype(str))
    assert as_text(io.StringIO(output)).to_dict("list") == expected.to_dict("list")


def test_a_predictor_is_kept_as_it_was_written_but_a_formula_is_guarded(run):
    Path("new.csv").write_text("Sepal.Length,Sepal.Width,Petal.Length,Petal.Width,id\n1,1,01.40,,=A1\n1,1,6e0,2,-5\n")
    output = run("predict", "tree.json", "new.csv", "--keep", "Petal.Length", "--keep", "id")[1]
    assert output == "Petal.Length,id,prediction\n01.40,'=A1,setosa\n6e0,-5,virginica\n"
    assert "did you mean 'id'" in run("predict", "tree.json", "new.csv", "--keep", "Id")[2]


def test_a_later_batch_is_never_taken_for_a_compressed_file(run):
    Path("new.csv").write_text("id,Sepal.Length,Sepal.Width,Petal.Length,Petal.Width\n" + "BZh9,1,1,1,1\n" * 100)
    assert run("predict", "tree.json", "new.csv") == (0, "prediction\n" + "setosa\n" * 100, "")


def test_the_output_follows_its_suffix(run, keyed, iris_tree):
    keyed = keyed.assign(long=pd.array([2**60 + 1, None] * 75, "Int64"))
    keyed.to_parquet("new.parquet")
    for name in ("out.parquet", "out.tsv", "out.csv.gz"):
        assert run("predict", "tree.json", "new.parquet", "--type", "prob", "--keep", "long", "-o", name) == (0, "", "")
    stored = pd.read_parquet("out.parquet", dtype_backend="numpy_nullable")
    assert stored["long"].equals(keyed["long"])
    assert stored.iloc[:, 1:].to_numpy().tolist() == iris_tree.predict(keyed, type="prob").to_numpy().tolist()
    assert gzip.decompress(Path("out.csv.gz").read_bytes()).decode() == Path("out.tsv").read_text().replace("\t", ",")
    assert Path("out.tsv").read_text().splitlines()[1].startswith(f"{2**60 + 1}\t0.98")
    run("predict", "tree.json", "iris.csv", "--keep", "Species", "-o", "classes.parquet")
    assert pd.read_parquet("classes.parquet")["prediction"].tolist() == iris_tree.predict(keyed).tolist()
    assert "cannot write .xlsx" in run("predict", "tree.json", "iris.csv", "-o", "out.xlsx")[2]


@pytest.mark.parametrize("name", ["out.csv", "out.parquet"])
@pytest.mark.parametrize(("last", "message"), [("1,1,tall,1,x\n", "'tall'"), ("1,1\n", "line 152")])
def test_a_failure_midway_leaves_no_output(run, name, last, message):
    Path("new.csv").write_text(Path("iris.csv").read_text() + last)
    before = sorted(Path().iterdir())
    status, _, errors = run("predict", "tree.json", "new.csv", "-o", name)
    assert (status, message in errors, sorted(Path().iterdir())) == (1, True, before)


def test_a_decimal_mark_that_shows_late_is_no_silent_change(run):
    run("fit", "iris.csv", "Species ~ Petal.Width", "-o", "width.json")
    Path("new.csv").write_text("Petal.Width;k\n" + "1.234;a\n" * 200 + "0,2;a\n")
    assert (
        "line 202: '0,2' in column 'Petal.Width' of new.csv is not a number with the decimal mark '.'; pass --dec"
        in run("predict", "width.json", "new.csv")[2]
    )


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_standard_input(run, iris, kind):
    content = iris.to_csv(index=False).encode() if kind == "csv" else iris.to_parquet()

    def piped(*arguments):
        return subprocess.run(
            [sys.executable, "-m", "pyc50", *arguments], input=content, stdout=subprocess.PIPE, check=True
        ).stdout

    assert piped("predict", "tree.json", "-").decode() == run("predict", "tree.json", "iris.csv")[1]
    assert b"Petal.Length <= 1.9" in piped("fit", "-", "Species ~ .")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("costs.csv", ",virginica,setosa,versicolor\nsetosa,1,0,1\nversicolor,9,1,0\nvirginica,0,1,1\n"),
        ("costs.csv", '"virginica" "setosa" "versicolor"\n"virginica" 0 1 1\n"setosa" 1 0 1\n"versicolor" 9 1 0\n'),
        ("iris.costs", "| predicted, true: cost\n\nversicolor, virginica: 9.\n"),
    ],
)
def test_costs_come_from_a_file(run, name, content):
    Path(name).write_text(content)
    assert run("fit", "iris.csv", "Species ~ .", "--costs", name, "-o", "m.json")[0] == 0
    assert load("m.json").cost.strip() == "versicolor, virginica: 9"


def test_bad_costs_are_named(run):
    for content, message in (("setosa: 2", "line 1"), ("rose, setosa: 2", "costs names 'rose'")):
        Path("x.costs").write_text(content)
        assert message in run("fit", "iris.csv", "Species ~ .", "--costs", "x.costs")[2]


def test_fit_has_every_option(run, iris):
    flags = "--rules --bands 3 --no-subset --no-global-pruning --no-early-stopping --sample 0.8 --seed 5"
    flags += " --label kind --max-depth 2 --bug-compatible --na-action omit --n-jobs 1"
    run("fit", "iris.csv", "Species ~ .", *flags.split(), "--subset", "Sepal.Length > 5", "-o", "m.json")
    control = {"bands": 3, "subset": False, "noGlobalPruning": True, "earlyStopping": False, "sample": 0.8, "seed": 5}
    control |= {"label": "kind", "maxDepth": 2, "bug_compatible": True}
    expected = C5_0("Species ~ .", iris, rules=True, subset="Sepal.Length > 5", control=control)
    assert (load("m.json").control, load("m.json").rules) == (expected.control, expected.rules)
