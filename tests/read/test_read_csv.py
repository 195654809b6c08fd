import gzip
import io

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyc50 import r

CLEAN = "size,count,city\n1.5,1200,Zürich\n2.25,3,None\n,7,\n"
EXPECTED = pd.DataFrame(
    {"size": [1.5, 2.25, None], "count": [1200, 3, 7], "city": ["Zürich", "None", ""]}, pd.RangeIndex(1, 4)
)
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
VARIANTS = {
    "clean": CLEAN.encode(),
    "semicolons and decimal commas": GERMAN.encode(),
    "grouped thousands": GERMAN.replace("1200", "1.200").encode(),
    "quoted thousands": CLEAN.replace("1200", '"1,200"').encode(),
    "tabs in UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "bars": CLEAN.replace(",", "|").encode(),
    "byte-order mark and CRLF": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "CR": CLEAN.replace("\n", "\r").encode(),
    "separator hint": f"sep=;\n{GERMAN}".encode(),
    "title": f"Survey of cities\n\n{CLEAN}".encode(),
    "title with a comma": f"Survey, by city\n{CLEAN}".encode(),
    "padded title": f"Survey,,\n,,\n{CLEAN}".encode(),
    "empty rows": CLEAN.replace("\n", "\n\n,,\n").encode(),
    "trailing separators": CLEAN.replace("\n", ",\n").encode(),
    "question mark": CLEAN.replace(",7", "?,7").encode(),
    "gzip": gzip.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_files_as_people_save_them(variant, tmp_path):
    (tmp_path / "table.csv").write_bytes(VARIANTS[variant])
    pd.testing.assert_frame_equal(r.read_csv(tmp_path / "table.csv"), EXPECTED)


def test_a_windows_encoding_is_a_guess_that_is_reported():
    with pytest.warns(UserWarning, match="Windows-1252"):
        pd.testing.assert_frame_equal(r.read_csv(io.BytesIO(CLEAN.encode("cp1252"))), EXPECTED)
    pd.testing.assert_frame_equal(r.read_csv(io.BytesIO(CLEAN.encode("mac-roman")), fileEncoding="mac-roman"), EXPECTED)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"a;b\n1,234;x\n", "line 2: '1,234' in column 'a' of the file could have a decimal comma or a thousands"),
        (b"a,b;c\nx,y;z\n", "separator.*could be any of ',', ';'"),
        (b"a,b\n1,2\n3,4\n5,6,7\n", "line 4: the table has 2 fields, but this row 3"),
        (b"a,b\n1,2\n3,4\nTotal\n", "line 4.*fill=True"),
        (b'a,b\n1,"2\n3,4\n', "line 2.*check the quotes"),
        (b"\n\n", "is empty"),
        (b"PK\x03\x04", "spreadsheet"),
        ("a,b\n".encode("utf-16-le"), "fileEncoding"),
    ],
)
def test_what_is_ambiguous_or_broken_is_named(content, message):
    with pytest.raises(ValueError, match=message):
        r.read_csv(io.BytesIO(content))


def test_a_stray_word_in_numbers_is_reported():
    with pytest.warns(UserWarning, match="line 8: 'n/a' in column 'a'"):
        assert r.read_csv(io.StringIO("a\n1\n2\n3\n4\n5\n6\nn/a\n"))["a"].tolist()[0] == "1"


def test_rs_options():
    def read(text, **options):
        return r.read_csv(io.StringIO(text), **options)

    assert read("x\nb\nA\na\n", stringsAsFactors=True)["x"].cat.categories.tolist() == ["a", "A", "b"]
    assert read("1 a\n2\tb\n", header=False, sep="").to_dict("list") == {"V1": [1, 2], "V2": ["a", "b"]}
    assert read("a,b\n01,\n", colClasses={"a": "character"}, na_strings="").iloc[0].isna().tolist() == [False, True]
    assert (
        read("a,b\np,1,2\nq,3,4\n").index.tolist() == read('"",a\np,1\nq,2\n', row_names=1).index.tolist() == ["p", "q"]
    )
    assert list(read('"",a b\n1,2\n')) == ["X", "a.b"]
    assert read("junk,junk\na b,c\n x,1\ny\n", skip=1, check_names=False, strip_white=True, fill=True)[
        "a b"
    ].tolist() == ["x", "y"]
    assert read("a;b\n1,234;x\n", dec=",")["a"].tolist() == [1.234]
    assert read("a,b\n").shape == (0, 2)


@pytest.mark.filterwarnings("ignore::UserWarning")
@settings(max_examples=300)
@given(
    st.sampled_from(list(VARIANTS.values())),
    st.integers(0, 60),
    st.integers(0, 9),
    st.lists(st.sampled_from(b'",;\n\r.1 \0\xff')),
)
def test_fuzzed_files_are_read_or_refused_plainly(content, start, length, inserted):
    try:
        table = r.read_csv(io.BytesIO(content[:start] + bytes(inserted) + content[start + length :]))
    except ValueError as error:
        assert "the file" in str(error) or "line " in str(error)  # noqa: PT017
    else:
        assert table.columns.is_unique


def test_a_column_with_a_decimal_point_anywhere_is_double():
    table = r.read_csv(io.StringIO("a,b\n" + "1,None\n" * 900 + "99.0,2\n"), na_strings="None")
    assert table.dtypes.tolist() == [float, "Int64"]


def test_a_columns_own_cells_come_before_anothers_mark():
    table = r.read_csv(io.StringIO("a;b;c\n1.234;3,50;36.1\n1.125;4,25;37\n"))
    assert table.to_dict("list") == {"a": [1.234, 1.125], "b": [3.5, 4.25], "c": [36.1, 37]}


def test_rs_other_readers():
    assert r.read_csv2(io.StringIO("a;b\n1,234;x\n")).iloc[0].tolist() == [1.234, "x"]
    assert r.read_delim(io.StringIO("a\tb\n1,2\tx\n"), dec=",").iloc[0].tolist() == [1.2, "x"]
    assert r.read_table(io.StringIO('# Note\n1  "x y" # Why\n2\tz\n')).to_dict("list") == {
        "V1": [1, 2],
        "V2": ["x y", "z"],
    }


def test_names_in_any_script_are_cleaned_as_in_r():
    assert list(r.read_csv(io.StringIO("อายุ,m²,1st,if\n1,2,3,4\n"))) == ["อายุ", "m.", "X1st", "if."]


def test_a_long_field():
    assert len(r.read_csv(io.StringIO(f"a,b\n{'x' * 200_000},1\n")).loc[1, "a"]) == 200_000


def test_nrows_does_not_read_to_the_end():
    content = gzip.compress(b"a,b\n" + b"1,2\n" * 1_000_000)[:-50]
    assert r.read_csv(io.BytesIO(content), nrows=5).shape == (5, 2)


def test_arff_is_not_taken_for_csv():
    with pytest.raises(ValueError, match=r"ARFF.*read_data"):
        r.read_csv(io.StringIO("% Note\n@relation r\n@attribute a real\n@data\n1\n"))


@pytest.mark.parametrize("header", ["x", "xx", "xxx"])
def test_the_first_rows_are_not_cut_within_a_character(header):
    content = (f"{header}\n" + "😀\n" * 200_000).encode("utf-16")
    assert r.read_csv(io.BytesIO(content), nrows=2)[header].tolist() == ["😀", "😀"]


def test_only_the_text_of_na_strings_is_missing():
    assert r.read_csv(io.StringIO("a\n99\n99.0\n1\n"), na_strings="99")["a"].fillna(-1).tolist() == [-1, 99, 1]


def test_a_byte_that_windows_has_no_letter_for():
    with pytest.warns(UserWarning, match="Windows-1252"):
        table = r.read_csv(io.BytesIO(b"a,b\n1,caf\xe9 au lait\n2,x\x8dy\n"))
    assert table["b"].tolist() == ["café au lait", "x\\x8dy"]


def test_a_file_is_what_it_holds_whatever_its_name_or_first_letters(tmp_path):
    (tmp_path / "plain.csv.gz").write_text("PAR1,b\n1,2\n")
    assert r.read_csv(tmp_path / "plain.csv.gz").to_dict("list") == {"PAR1": [1], "b": [2]}
