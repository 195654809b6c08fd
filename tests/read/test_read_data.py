import bz2
import gzip
import io
import lzma

import numpy as np
import pandas as pd
import pytest

from pyc50 import C5_0, r, read_data

ARFF = r"""% Made up.
@RELATION 'parcels sent'
@attribute 'net weight' REAL
@attribute	size {small, 'very large', "it's, odd"}
@attribute note string
@attribute sent date "yyyy/MM/dd"
@attribute late {TRUE,FALSE}
@DATA
1.5, 'very large', 'a \'b\'', 2024/01/31, TRUE
% A comment among the rows.
?,"it's, odd",?,?,FALSE
{0 3, 2 x, 3 2024/02/01}
"""
NAMES = r"""| Made up.
result.

id:      label.
net  weight: continuous.
size:    [ordered] small, 5\.5, very large.
depot:   discrete 5
sent:    date.
clerk:   ignore.
result:  Don't send, send.
spare:   continuous.
attributes excluded: spare.
"""
CASES = "p1, 1.5, 5\\.5, north, 2024/01/31, Al, send, 1.\np2, ?, N/A,\n south, ?, Bo, Don't send, 2 | Late.\n"


def cells(table):
    return table.astype(object).where(table.notna(), None).to_numpy().tolist()


def test_arff():
    table = read_data(io.StringIO(ARFF))
    assert (list(table), table.attrs["outcome"]) == (["net weight", "size", "note", "sent", "late"], "late")
    assert table["late"].cat.categories.tolist() == ["TRUE", "FALSE"]
    assert cells(table) == [
        [1.5, "very large", "a 'b'", pd.Timestamp("2024-01-31"), "TRUE"],
        [None, "it's, odd", None, None, "FALSE"],
        [3, "small", "x", pd.Timestamp("2024-02-01"), "TRUE"],
    ]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1.5, 'very large'", "1.5, huge", "line 9.*'huge'"),
        ("REAL", "relational", "relational"),
        ("1.5, ", "", "line 9"),
    ],
)
def test_a_fault_in_arff_is_named(old, new, message):
    with pytest.raises(ValueError, match=message):
        read_data(io.StringIO(ARFF.replace(old, new)))


def c45(folder, names=NAMES, cases=CASES):
    (folder / "parcels.names").write_text(names)
    (folder / "parcels.data").write_text(cases)
    return read_data(folder / "parcels.data")


def test_names_and_data(tmp_path):
    table = c45(tmp_path)
    assert (list(table), table.index.tolist()) == (["net weight", "size", "depot", "sent", "result"], ["p1", "p2"])
    assert (table.attrs["outcome"], table["size"].cat.ordered) == ("result", True)
    assert cells(table)[0] == [1.5, "5.5", "north", pd.Timestamp("2024-01-31"), "send"]
    assert cells(table)[1] == [None, "N/A", "south", None, "Don't send"]


def test_the_classes_of_c45_are_a_last_column(tmp_path):
    table = c45(tmp_path, "yes, no\nx: continuous\n", "1, no\n9, yes\n" * 5)
    assert C5_0(f"{table.attrs['outcome']} ~ .", table).levels == ["yes", "no"]


def test_a_computed_attribute_is_refused_by_name(tmp_path):
    with pytest.raises(ValueError, match=r"double.*:=") as caught:
        c45(tmp_path, NAMES.replace("attributes ex", "double := spare * 2.\nattributes ex"))
    assert "header=False" not in str(caught.value)


def test_a_names_file_of_prose_is_passed_over_on_request(tmp_path):
    with pytest.raises(ValueError, match="header=False"):
        c45(tmp_path, "1. Title: parcels\n\nThese were sent in January\n", "1,a\n2,b\n")
    assert cells(read_data(tmp_path / "parcels.data", header=False)) == [[1, "a"], [2, "b"]]


def test_parquet(iris, tmp_path):
    iris.to_parquet(tmp_path / "iris.parquet")
    pd.testing.assert_frame_equal(read_data(tmp_path / "iris.parquet"), iris)


@pytest.mark.parametrize("compress", [bytes, gzip.compress, bz2.compress, lzma.compress])
@pytest.mark.parametrize("reader", [read_data, r.read_csv])
def test_a_long_table_whether_compressed_or_not(credit, compress, reader, tmp_path):
    (tmp_path / "credit").write_bytes(compress(credit.to_csv(index=False, na_rep="NA").encode()))
    assert cells(reader(tmp_path / "credit")) == cells(credit)


@pytest.mark.parametrize(
    ("row", "expected"),
    [("7.5,x", [7.5, "x"]), ("?,NA", [None, None]), ('7,"x\ny"', [7, "x\ny"]), ("\n,\n7,x", [7, "x"])],
)
def test_a_surprise_far_down_a_file(row, expected, tmp_path):
    (tmp_path / "table.csv").write_text("a,b\n" + "1,u\n" * 900 + f"{row}\n2,v\n")
    assert cells(read_data(tmp_path / "table.csv"))[899:] == [[1, "u"], expected, [2, "v"]]


@pytest.mark.parametrize("row", ["7", "7,x,y"])
def test_a_fault_far_down_a_file(row, tmp_path):
    (tmp_path / "table.csv").write_text("a,b\n" + "1,u\n" * 900 + f"{row}\n2,v\n")
    with pytest.raises(ValueError, match="line 902"):
        read_data(tmp_path / "table.csv")


@pytest.mark.parametrize("note", ["", '"late, twice"'])
def test_a_quoted_separator_does_not_make_up_for_a_missing_one(note, tmp_path):
    rows = "a,b,note\n" + f"1,u,{note}\n" * 900 + '2,"v, w",\n'
    (tmp_path / "whole.csv").write_text(rows)
    (tmp_path / "short.csv").write_text(rows + "3,x\n")
    assert len(read_data(tmp_path / "whole.csv")) == 901
    with pytest.raises(ValueError, match="line 903"):
        read_data(tmp_path / "short.csv")


def test_every_digit_is_kept():
    values = np.random.RandomState(0).normal(size=1000)
    text = "x,y\n" + "".join(f"{value!r},a\n" for value in values.tolist())
    np.testing.assert_array_equal(read_data(io.StringIO(text))["x"], values)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("block", range(4, 41, 4))
def test_no_character_is_cut_when_the_encoding_is_found(monkeypatch, encoding, block):
    for size in ("opening._START", "delimited._TOP", "delimited._BLOCK"):
        monkeypatch.setattr(f"pyc50._read.{size}", block)
    words = ["é", "😀😀", "a😀", "東京", "ab😀", "ܐܒ", "aé"]
    assert read_data(io.BytesIO("\n".join(["x", *words]).encode(encoding)))["x"].tolist() == words


def test_an_accent_far_into_a_file_decides_its_encoding():
    with pytest.warns(UserWarning, match="Windows-1252"):
        table = read_data(io.BytesIO(("x,y\n" + "1,plain\n" * 300_000 + "2,café\n").encode("cp1252")))
    assert table["y"].iloc[-1] == "café"


@pytest.mark.parametrize("place", [65_535, 327_678, 327_679, 327_680, 2_424_831])
@pytest.mark.parametrize("accent", ["é", "東"])
def test_a_first_accent_may_lie_across_any_byte(place, accent):
    lines = "x,y\n" + "1,plain\n" * (place // 8 - 2) + "2,"
    word = "z" * (place - len(lines)) + accent
    assert read_data(io.BytesIO(f"{lines}{word}\n".encode()))["y"].iloc[-1] == word


def test_the_files_of_other_programs_are_refused_as_what_they_are(iris, tmp_path):
    table = iris.rename(columns=lambda name: name.replace(".", "_"))
    for version in (114, 118):
        table.to_stata(tmp_path / "iris.dta", version=version)
        with pytest.raises(ValueError, match=r"is a Stata file.*pandas\.read_stata"):
            read_data(tmp_path / "iris.dta")
    for reader in (read_data, r.read_csv):
        with pytest.raises(ValueError, match="is an SPSS file"):
            reader(io.BytesIO(b"$FL2@(#) IBM SPSS STATISTICS\x02\0\0\0\xff"))


def test_blanks_as_separators():
    assert read_data(io.StringIO("a b y\n1 2 u\n")).to_dict("list") == {"a": [1], "b": [2], "y": ["u"]}


def test_a_short_row_among_blanks_is_named():
    with pytest.raises(ValueError, match="line 3: the table has 3 fields"):
        read_data(io.StringIO("a b y\n1 2 u\n3 4\n"))


def test_a_title_as_wide_as_the_table_is_named():
    with pytest.raises(ValueError, match=r"line 3: this looks like a second header.*skip=2"):
        read_data(io.StringIO("Report, 2024\n\na,y\n1,u\n3,v\n"))


def test_the_weight_of_an_attribute_is_no_level():
    table = read_data(io.StringIO("@relation r\n@attribute a {x,y} {0.5}\n@attribute b real {2}\n@data\nx,1\n"))
    assert (table["a"].cat.categories.tolist(), cells(table)) == (["x", "y"], [["x", 1]])


def test_a_timestamp_is_rounded_to_the_minute_as_c50_does(tmp_path):
    table = c45(tmp_path, "a, b\nat: timestamp\n", "2024-01-31 10:00:29, a\n2024-01-31 23:59:30, b\n")
    assert table["at"].tolist() == [pd.Timestamp("2024-01-31 10:00"), pd.Timestamp("2024-02-01")]


def test_the_case_weights_of_a_names_file_are_weights(tmp_path):
    table = c45(tmp_path, "a, b\nx: continuous\ncase weight: continuous\n", "1, 9, a\n" * 4 + "1, 1, b\n" * 6)
    model = C5_0("class ~ .", table)
    assert (model.predictors, model.predict(table).iloc[0]) == (["x"], "a")


def test_rows_wholly_in_quotes_are_named():
    with pytest.raises(ValueError, match="wholly in quotes"):
        read_data(io.StringIO('"a,b,y"\n"1,2,u"\n'))


def test_a_blank_after_each_separator_does_not_hide_a_missing_value():
    table = read_data(io.StringIO("x, job, y\n1, cook, a\n2, , b\n3, NA, b\n"))
    assert table["job"].isna().tolist() == [False, True, True]
