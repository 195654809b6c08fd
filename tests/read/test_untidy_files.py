"""One table, saved as people save it, gives the clean table."""

import gzip
import io
import subprocess
import sys
import zipfile

import pandas as pd
import pytest

from pyc50 import read_data
from pyc50._read.formats import read_batches
from pyc50._read.options import ReadOptions

HEADER, ROWS = "shop,units,price,late", [f"{'pq'[i % 2]},{i},{i}.5,{['no', 'yes'][i > 5]}" for i in range(12)]
UNTIDY = {
    "titles": ["Sales", "Printed today,,,", "", HEADER, *ROWS],
    "a repeated header": [HEADER, *ROWS[:6], HEADER, *ROWS[6:]],
    "a repeated title": ["North", HEADER, *ROWS[:6], "", "South", HEADER, *ROWS[6:]],
    "a total": [HEADER, *ROWS, "Total,66,72,"],
    "a short total": [HEADER, *ROWS, "", "Grand total,66"],
    "a total and a footnote": [HEADER, *ROWS, "Total,66,72,", "", "Source: the till, in euros"],
    "a total in the class": [HEADER, *ROWS, ",66,,Total", "Source: the till,,,"],
    "closing separators": [HEADER, *ROWS, ",,,", ",,,"],
    "empty columns": [line + "," * 16_000 for line in (HEADER, *ROWS)],
    "padding": [line.replace(",", " , ") for line in (HEADER, *ROWS)],
}


def read(lines, **options):
    return read_data(io.StringIO("\n".join(lines)), **options)


@pytest.fixture
def clean():
    return read([HEADER, *ROWS])


@pytest.mark.parametrize("kind", UNTIDY)
def test_what_is_not_data_is_passed_over(kind, clean):
    pd.testing.assert_frame_equal(read(UNTIDY[kind]), clean)


def test_a_level_named_total_is_data():
    assert len(read([HEADER, "Total,1,1,no", *ROWS, "Total,99,99,yes"])) == 14


def test_a_firm_named_total_is_data_even_with_a_gap():
    assert read([HEADER, *ROWS, "Total,99,,yes"])["shop"].iloc[-1] == "Total"


def test_a_total_is_found_below_many_batches(monkeypatch):
    monkeypatch.setattr("pyc50._read.delimited._BLOCK", 10_000)
    rows = ["shop;n", *(f"p;{i}.000,5" for i in range(1, 1000))] + ["q;0,5"] * 80_000
    for total, size in (("539.999,5", 0), ("499.540.499,5", -1)):
        file = io.BytesIO("\n".join([*rows, f"Total;{total}"]).encode())
        batches = [len(table.cells) for table, _ in read_batches(file, ReadOptions())]
        assert (len(batches) > 2, sum(batches)) == (True, len(rows) + size)


def test_a_header_with_a_gap_is_no_title():
    table = read(["name,,city,y", "Ann,tall,Rome,a", "Bo,short,Oslo,b", "Cy,180,Rome,a"])
    assert (list(table), len(table)) == (["name", "X", "city", "y"], 3)


@pytest.mark.parametrize("row", [1, 900])
def test_a_note_in_the_margin_is_a_column_wherever_it_is(row):
    lines = ["x,y,", *(f"{i},a,{'checked' * (i == row)}" for i in range(1000))]
    assert read(lines).count().to_dict() == {"x": 1000, "y": 1000, "X": 1}


def test_an_unnamed_first_column_labels_the_rows(clean):
    pd.testing.assert_frame_equal(read([clean.set_axis(range(100, 112)).to_csv()]), clean.set_axis(range(100, 112)))


def test_a_second_header_is_named(clean):
    with pytest.raises(ValueError, match=r"line 2: this looks like a second header.*skip=1"):
        read(["X1,X2,X3,Y", HEADER, *ROWS])
    pd.testing.assert_frame_equal(read(["X1,X2,X3,Y", HEADER, *ROWS], skip=1), clean)


def test_workbooks(clean, tmp_path):
    path, dated = tmp_path / "book.xlsx", clean.assign(day=pd.date_range("2024-01-01", periods=12))
    with pd.ExcelWriter(path) as book:
        pd.DataFrame(["Sales by shop"]).to_excel(book, sheet_name="Sales", header=False, index=False)
        dated.to_excel(book, sheet_name="Sales", startrow=2, index=False)
        pd.DataFrame({"zip": ["007", "010"], "x": [1 / 3, 2]}).to_excel(book, sheet_name="Codes", index=False)
    assert read_data(path).to_dict("records") == dated.to_dict("records")
    for sheet in ("Codes", 2):
        assert read_data(path, sheet=sheet).to_dict("list") == {"zip": ["007", "010"], "x": [1 / 3, 2]}
    with pytest.raises(ValueError, match="no sheet 'Rates'; its sheets are 'Sales', 'Codes'"):
        read_data(path, sheet="Rates")


def test_opendocument(clean, tmp_path):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'.format
    rows = "".join(
        f"<table:table-row>{''.join(map(cell, line.split(',')))}</table:table-row>" for line in UNTIDY["titles"]
    )
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
    )
    sheet = f'<office:spreadsheet><table:table table:name="Sales">{rows}</table:table></office:spreadsheet>'
    with zipfile.ZipFile(tmp_path / "book.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body>{sheet}</office:body></office:document-content>",
        )
    pd.testing.assert_frame_equal(read_data(tmp_path / "book.ods"), clean)


def test_a_damaged_workbook_is_named():
    with pytest.raises(ValueError, match="cannot read the file as a workbook"):
        read_data(io.BytesIO(b"PK\x03\x04 and no more"))


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")
@pytest.mark.parametrize(
    ("piece", "message"),
    [
        (b"1,2\n", "big.csv.gz is too large to read whole"),
        (b"1234", "big.csv.gz, line 2: a row is longer than the limit"),
    ],
)
def test_a_file_that_expands_past_the_memory_is_refused(piece, message, tmp_path):
    (tmp_path / "big.csv.gz").write_bytes(gzip.compress(b"a,b\n") + gzip.compress(piece * 2**22) * 200)
    script = """
import re, resource, pyarrow.csv, pyc50
held = int(re.findall(r"VmSize:\\s*(\\d+)", open("/proc/self/status").read())[0]) * 1024
resource.setrlimit(resource.RLIMIT_AS, (held + 2**31, held + 2**31))
pyc50.read_data("big.csv.gz")
"""
    errors = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert f"ValueError: {message}" in errors.stderr


def test_importing_and_calling_change_no_global_state():
    script = """
import csv, io, warnings, pandas, pyarrow.csv, scipy.special, joblib
before = csv.field_size_limit(), list(warnings.filters)
import pyc50
pyc50.read_data(io.StringIO("a,b\\n1,x"))
pyc50.cross_validate("Species ~ .", pyc50.data("iris"), n_jobs=2)
assert before == (csv.field_size_limit(), warnings.filters)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
