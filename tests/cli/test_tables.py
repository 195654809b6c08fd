"""A file to predict is read as the file of the fit was."""

from pathlib import Path

import pytest

from pyc50 import C5_0, RCompatWarning, load, read_data


@pytest.fixture
def predictions(run):
    def call(header, rows, formula, new, *options):
        Path("fit.csv").write_text(header + "\n" * bool(header) + f"{rows}\n" * 6)
        Path("new.csv").write_text(new)
        assert run("fit", "fit.csv", formula, "-o", "model.json", *options)[::2] == (0, "")
        status, output, errors = run("predict", "model.json", "new.csv", *options)
        assert (status, errors) == (0, "")
        return output.splitlines()[1:]

    return call


@pytest.mark.parametrize(
    ("header", "rows", "formula", "new", "expected"),
    [
        ("sex,y", "F,a\nM,b\nM,b", "y ~ I(sex == 'F')", "sex\nF\nF\n", "aa"),
        ("code,y", "01,a\nx,b\nx,b", "y ~ I(code == '01')", "code\n01\n1\n", "ab"),
        ("code,y", "01,a\n02,b\n02,b", "y ~ I(code == '01')", "code\n01\n02\n", "ab"),
        ("a b,a-b,y", "1,5,a\n9,5,b", "y ~ .", "a-b,a b\n9,1\n1,9\n", "ab"),
        ("x;y", "1,5;a\n9,5;b", "y ~ x", "x\n1,5\n9,5\n", "ab"),
        ("x;y", "1,5;a\n9,5;b", "y ~ x", "x\n1,500\n", "a"),
        ("x;y", "1,5;a\n9,5;b", "y ~ x", "x,z\n1.5,1\n9.5,2\n", "ab"),
        ("flag,y", "TRUE,a\nFALSE,b\nFALSE,b", "y ~ flag", "flag\n1\nfalse\ntrue\n", "aba"),
        ("x y", "1 a\n9 b", "y ~ x", "x\n1\n9\n", "ab"),
        ("a,a,y", "5,1,a\n5,9,b", "y ~ .", "a,a\n5,1\n5,9\n", "ab"),
    ],
)
def test_new_rows(predictions, header, rows, formula, new, expected):
    assert predictions(header, rows, formula, new) == list(expected)


@pytest.mark.parametrize("classes", [["001", "002"], ["1.1", "1.10"], ["+", "-"], ["T", "F"], ["100000", "7"]])
def test_classes_come_out_as_written(predictions, classes):
    assert predictions("x,y", "1,{}\n9,{}".format(*classes), "y ~ x", "x\n1\n9\n") == classes


@pytest.mark.filterwarnings("always")
@pytest.mark.parametrize(
    ("new", "status", "message"),
    [
        (b"x,z\n9,caf\xe9\n", 0, "if its accents look wrong, pass --encoding\n"),
        (b"x,z\n9,1\n9,1\n9\n", 1, "line 4: the table has 2 fields, but this row 1"),
    ],
)
def test_what_is_doubtful_in_new_rows_is_named(run, new, status, message):
    Path("fit.csv").write_text("x,y\n" + "1000,a\n9000,b\n" * 6)
    Path("new.csv").write_bytes(new)
    run("fit", "fit.csv", "y ~ x", "-o", "model.json")
    ended, _, errors = run("predict", "model.json", "new.csv")
    assert ended == status
    assert message in errors


def test_dates_in_another_order_need_their_format(run):
    Path("fit.csv").write_text("day,y\n" + "31/01/20,a\n31/01/24,b\n" * 6)
    assert run("fit", "fit.csv", "y ~ as.Date(day)", "-o", "model.json")[2].endswith("format = '%d/%m/%y'\n")
    assert run("fit", "fit.csv", "y ~ as.Date(day, format = '%d/%m/%y')", "-o", "model.json")[0] == 0


def test_a_file_with_no_header(predictions):
    assert predictions("", "1,u,a\n9,u,b", "V3 ~ .", "1,u\n9,u\n", "--no-header") == ["a", "b"]


def test_delimited_text_keeps_its_names_and_new_rows_may_have_rs(predictions):
    predictions("fixed acidity,kind,y", "1,red,b\n9,Pink,a", "y ~ .", "fixed.acidity,kind\n1,red\n")
    model = load("model.json")
    assert (model.predictors, model.xlevels, model.levels) == (
        ["fixed acidity", "kind"],
        {"kind": ["Pink", "red"]},
        ["a", "b"],
    )


def test_arff_and_parquet(run, iris):
    iris.to_parquet("iris.parquet")
    Path("new.arff").write_text("@relation r\n@attribute Petal.Width real\n@data\n0.2\n2\n")
    run("fit", "iris.parquet", "Species ~ Petal.Width", "-o", "model.json")
    assert run("predict", "model.json", "new.arff")[1].split() == ["prediction", "setosa", "virginica"]


@pytest.mark.filterwarnings("default")
def test_fit_gives_the_model_of_read_data(run):
    rows = [
        f'K{i:03},{i % 28 + 1}/{i % 12 + 1}/2024,"${i * 137:,}",{" RED" if i % 9 else "red"},{"ab"[i > 40]}'
        for i in range(99)
    ]
    Path("fit.csv").write_text("\n".join(["key,the day,price,colour,y", *rows]))
    assert run("fit", "fit.csv", "y ~ .", "-o", "model.json")[0] == 0
    with pytest.warns(RCompatWarning, match="No value of 'key' is there twice"):
        expected = C5_0("y ~ .", read_data("fit.csv"))
    assert (load("model.json").tree, load("model.json").names) == (expected.tree, expected.names)


def test_a_message_keeps_the_users_text(run):
    Path("fit.csv").write_text("k,y\n" + "u,a\nv,b\n" * 6)
    Path("new.csv").write_text("k\nname=bob\n")
    run("fit", "fit.csv", "y ~ k", "-o", "model.json")
    errors = run("predict", "model.json", "new.csv")[2]
    assert "fitted with: 'name=bob'. It knows 'u', 'v'; pass --unseen missing" in errors


@pytest.mark.parametrize("beside", ["", "900.5,z\n"])
def test_a_decimal_comma_model_reads_a_file_with_commas_alike_in_any_company(predictions, beside):
    assert predictions("x;y", "950,5;a\n2000,5;b", "y ~ x", f"x,k\n900.125,z\n{beside}")[0] == "a"


def test_a_point_among_whole_numbers_is_asked_about_in_a_file_with_semicolons(run):
    Path("fit.csv").write_text("x,y\n" + "1000,a\n9000,b\n" * 6)
    Path("new.csv").write_text("x;k\n733;u\n9.675;u\n")
    run("fit", "fit.csv", "y ~ x", "-o", "model.json")
    assert "could have a decimal point or a thousands separator" in run("predict", "model.json", "new.csv")[2]
    assert run("predict", "model.json", "new.csv", "--dec", ",")[1].split() == ["prediction", "a", "b"]


def test_each_column_keeps_its_own_decimal_mark(predictions):
    rows = "36.1;1,25;a\n39.2;1,25;b\n36.1;9,50;c"
    assert predictions("temp;minutes;y", rows, "y ~ .", f"temp;minutes;y\n{rows}\n") == ["a", "b", "c"]


def test_a_quoted_na_is_a_level_where_a_bare_one_is_missing(predictions):
    rows = '"NA","NA"\n"EU",b\n"EU",b\nNA,b'
    assert predictions("k,y", rows, "y ~ k", 'k,z\n"NA",1\nNA,1\n') == ["NA", "b"]


def test_the_options_of_reading_serve_every_command(run):
    rows = "".join(f"{i:03},{i + 40}0131,{i},{'ab'[i > 9]}\n" for i in range(20))
    Path("fit.csv").write_text(f"key,born,leak,y\nKey,Born on,Leak,Class\n{rows}")
    options = ["--header-rows", "2", "--latest-year", "2000", "--type", "born=%y%m%d", "--type", "leak=ignore"]
    assert run("fit", "fit.csv", "y ~ born", "-o", "model.json", *options)[0] == 0
    assert load("model.json").to_frame()["conditions"][0] == "born <= 1949-01-31"
    output = run("predict", "model.json", "fit.csv", "--type", "prob", "--keep", "key", "leak", *options)[1]
    assert [line.split(",")[:2] for line in output.splitlines()[:2]] == [["key", "leak"], ["000", "0"]]
    assert "1.000" in run("evaluate", "model.json", "fit.csv", *options)[1]


def test_the_model_knows_what_a_doubtful_number_is(predictions):
    assert predictions("amt;k", "733,5;a\n2.675,5;b", "k ~ amt", "amt;z\n733;x\n2.675;x\n") == ["a", "b"]
