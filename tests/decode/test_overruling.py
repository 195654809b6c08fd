"""Every guess can be seen and overruled, and the advice in each error works."""

import ast
import io
import re
import shlex

import pandas as pd
import pytest

from pyc50 import C5_0, RCompatWarning, load, read_data
from pyc50._cli import main

NUMBERS = [f"{i},{'ab'[i > 9]}" for i in range(1, 21)]
DAYS = [f"24-01-{i:02},a" for i in range(1, 21)]
ANSWERS = [f"{700 + i},{['No', 'Yes'][i % 2]},{['Yes', 'No'][i % 3 > 0]}" for i in range(20)]

# A file's lines, the argument that its error must offer, and the first cell once that is given.
TROUBLES = {
    "a stray word": (["x,y", "-none-,a", *NUMBERS], "na_values", None),
    "a stray level": (["x,y", "many,a", *NUMBERS], "types", "many"),
    "another unit": (["x,y", "5 lb,a", *(f"{i} kg,a" for i in range(20))], "types", "5 lb"),
    "a doubtful comma": (["x;y", "1,234;a"], "dec", 1.234),
    "day or month": (["x,y", "01/02/2024,a"], "dayfirst", pd.Timestamp("2024-02-01")),
    "a century": (["x,y", "31/01/55,a"], "latest_year", pd.Timestamp("1955-01-31")),
    "year or day": (["x,y", *DAYS], "types", pd.Timestamp("2024-01-01")),
    "units": (["x,y", "kg,class", *NUMBERS], "header_rows", 1),
    "names below codes": (["X1,X2", "x,y", *NUMBERS], "skip", 1),
    "types and roles": (["x,y", "continuous,discrete", ",class", *NUMBERS], "header_rows", 1),
    "a survey's questions": (["x,Do you cycle?,Do you drive?", ",Response,Response", *ANSWERS], "header_rows", 700),
    "questions over words": (["x,y", "Cycle?,Drive?", *(line[4:] for line in ANSWERS)], "header_rows", "No"),
}


def read(lines, **options):
    return read_data(io.StringIO("\n".join(lines)), **options)


@pytest.mark.parametrize("trouble", TROUBLES)
def test_the_advice_in_an_error_works(trouble):
    lines, argument, first = TROUBLES[trouble]
    with pytest.raises(ValueError, match=f"{argument}=") as caught:
        read(lines)
    value = re.search(rf"{argument}=(\{{.*?\}}|\[.*?\]|'.'|\w+)", str(caught.value))[1]
    found = read(lines, **{argument: ast.literal_eval(value)})["x"].iloc[0]
    assert pd.isna(found) if first is None else found == first


@pytest.mark.parametrize("trouble", TROUBLES)
def test_the_advice_of_the_command_works(trouble, tmp_path, capsys):
    lines, argument, _ = TROUBLES[trouble]
    (path := tmp_path / "table.csv").write_text("\n".join(lines))
    assert main(["columns", str(path)]) == 1
    flag = "--type" if argument == "types" else "--" + argument.replace("_", "-")
    advice = re.search(rf"{flag}(=\S+(?=;)| ,| \d+| x=[^\s,]+)?", capsys.readouterr().err)[0]
    assert main(["columns", str(path), *shlex.split(advice)]) == 0
    assert capsys.readouterr().out.splitlines()[1].startswith("x ")


def test_types():
    lines = ["a,b,c,d,e,f,y", "007,1,20240131,1.2.2024,3:05,x,p", "12,NA,20240201,3.2.2024,14:59,y,q", "N/A,,,,,z,p"]
    types = {"a": "number", "b": "category", "c": "date", "d": "%d.%m.%Y", "e": "%M:%S", "f": "ignore"}
    table = read([line.replace("3:05", "03:05") for line in lines], types=types)
    assert list(table) == ["a", "b", "c", "d", "e", "y"]
    assert (table["a"].tolist()[:2], table["b"].cat.categories.tolist()) == ([7, 12], ["1", "NA"])
    assert table.loc[1, ["c", "d", "e"]].map(str).tolist() == ["2024-01-31 00:00:00", "2024-02-01 00:00:00", "00:03:05"]
    assert table.loc[3].isna().tolist() == [True] * 5 + [False]


def test_types_and_marks_apply_to_a_typed_file(tmp_path):
    table = pd.DataFrame({"code": [1, 2], "day": ["01/02/2024", "03/04/2024"], "n": [-999, 5], "list": [[1], [2]]})
    table.to_parquet(path := tmp_path / "table.parquet")
    found = read_data(path, types={"code": "category"}, dayfirst=True, na_values=-999)
    assert (found["code"].tolist(), found["day"].dt.month.tolist()) == (["1", "2"], [2, 4])
    assert (found["n"].isna().tolist(), len(found["list"][1])) == ([True, False], 1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"types": {"X": "number"}}, "names 'X', which the file lacks; did you mean 'x'"),
        ({"types": {"x": "float"}}, "the type of 'x' must be 'number'"),
        ({"types": {"x": "%d/%m"}}, "a date with its year"),
        ({"types": {"x": "%Y-%U"}}, "has %U, but may have only"),
        ({"types": {"y": "number"}}, "line 2: 'a', line 11: 'b' in column 'y'"),
        ({"types": ["x"]}, "types must map"),
        ({"header_rows": 0}, "header_rows must be between"),
        ({"header_rows": 2, "header": False}, "header_rows counts"),
        ({"latest_year": 24}, "latest_year must be between"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        read(["x,y", *NUMBERS], **options)


def test_the_columns_of_a_model(tmp_path, capsys):
    colours = ["red", "RED", "red", "blue"] * 15
    rows = [
        f'{i},"{i * 50:,}.5 kg",{i % 28 + 1}/01/2024,{colour},{i % 3 or "n/a"},2,{"ab"[i > 29]}'
        for i, colour in enumerate(colours)
    ]
    (path := tmp_path / "table.csv").write_text("\n".join(["id,mass,day,colour,n,w,y", *rows]))
    with pytest.warns(RCompatWarning):
        C5_0("y ~ .", read_data(path), weights="w").save(saved := tmp_path / "model.json")
    columns = load(saved).columns
    assert columns.to_dict("list") == {
        "kind": ["number", "number", "date", "category", "number", "number"],
        "unit": [None, "kg", None, None, None, None],
        "format": [None, "1,234.5", "%d/%m/%Y", None, None, None],
        "missing": [(), (), (), ("", "NA", "?"), ("n/a",), ()],
        "merged": [{}, {}, {}, {"RED": "red"}, {}, {}],
        "left_out": ["identifier", None, None, None, None, "weights"],
    }
    assert list(columns.index) == ["id", "mass", "day", "colour", "n", "w"]

    assert main(["columns", str(saved)]) == main(["columns", str(path), "--type", "w=ignore"]) == 0
    of_model, of_file = (lines.splitlines() for lines in capsys.readouterr().out.split("column ")[1:])
    assert [line.split() for line in of_model[:6]] == [line.split() for line in of_file[:6]]
    assert of_file[6].split() == ["w", "category", "ignored"]
