"""A sheet's cells keep their types, in each format."""

import datetime as dt
import io
import tracemalloc
import warnings
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
import xlwt

from pyc50 import C5_0, load, predict, read_data
from pyc50._cli import main

NAMES = ["share", "ratio", "price", "wait", "at", "day", "done", "shop"]
FORMATS = ["0.0%", "0.000", "@", "[h]:mm", "h:mm", "yyyy-mm-dd", "General", "General"]
ROWS = [
    [0.089, 1.234, "3,50", 1.125, 0.75, 45306, True, "North"],
    [0.5, 1.125, "4,25", 0.25, 0.25, 45307, False, None],  # The shop is merged with the one above.
]
EXPECTED = [
    [8.9, 1.234, 3.5, pd.Timedelta(hours=27), dt.time(18), pd.Timestamp("2024-01-15"), True, "North"],
    [50, 1.125, 4.25, pd.Timedelta(hours=6), dt.time(6), pd.Timestamp("2024-01-16"), False, "North"],
]


def saved(book):
    book.save(file := io.BytesIO())
    return io.BytesIO(file.getvalue())


def book_of(rows, formats=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells, format in zip(book.active.iter_cols(min_row=2), formats, strict=False):
        for cell in cells:
            cell.number_format = format
    return book


def xlsx():
    book = book_of([NAMES, *ROWS], FORMATS)
    book.active.merge_cells("H2:H3")
    return saved(book)


def xls():
    book = xlwt.Workbook()
    sheet = book.add_sheet("Sales")
    for row, cells in enumerate([NAMES, *ROWS]):
        for column, cell in enumerate(cells[: 7 if row else 8]):
            sheet.write(row, column, cell, xlwt.easyxf(num_format_str=FORMATS[column]))
    sheet.write_merge(1, 2, 7, 7, "North")
    return saved(book)


def ods():
    text = '<table:table-cell office:value-type="string" {1}><text:p>{0}</text:p></table:table-cell>'.format
    typed = '<table:table-cell office:value-type="{0}" office:{1}value="{2}"/>'.format
    rows = ["".join(text(name, "") for name in NAMES)]
    for share, ratio, price, wait, at, day, done, shop in ROWS:
        rows.append(
            typed("percentage", "", share)
            + typed("float", "", ratio)
            + text(price, "")
            + "".join(typed("time", "time-", f"PT{24 * days:02.0f}H00M00S") for days in (wait, at))
            + typed("date", "date-", f"2024-01-{day - 45291}")
            + typed("boolean", "boolean-", str(done).lower())
            + (text(shop, 'table:number-rows-spanned="2"') if shop else "<table:covered-table-cell/>")
        )
    blank = '<table:table-row table:number-rows-repeated="1048000"><table:table-cell/></table:table-row>'
    table = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows) + blank
    spaces = " ".join(f'xmlns:{x}="urn:oasis:names:tc:opendocument:xmlns:{x}:1.0"' for x in ("office", "table", "text"))
    with zipfile.ZipFile(file := io.BytesIO(), "w") as book:
        sheet = f'<table:table table:name="Sales">{table}</table:table>'
        book.writestr("content.xml", f"<office:document-content {spaces}>{sheet}</office:document-content>")
    return io.BytesIO(file.getvalue())


@pytest.mark.parametrize("written", [xlsx, xls, ods])
def test_what_has_a_type_keeps_it(written):
    file = written()
    with warnings.catch_warnings(action="error"):
        table = read_data(file)
    assert (list(table), table.astype(object).to_numpy().tolist()) == (NAMES, EXPECTED)
    assert table["done"].dtype == bool


def test_codes_keep_the_zeros_of_their_format_and_durations_their_total():
    rows = [[501 + 9000 * (i % 3), 0.5 + i, 0.5 + i, "ab"[i % 2]] for i in range(4)]
    book = book_of([["zone", "wait", "age", "y"], *rows, [None, 8, None, "Total"]], ["00000", "[h]:mm", "dd:hh:mm"])
    table = read_data(saved(book))
    assert table["zone"].tolist() == ["00501", "09501", "18501", "00501"]
    assert table["wait"].tolist() == table["age"].tolist() == [pd.Timedelta(days=0.5 + i) for i in range(4)]


def test_a_percentage_is_the_same_in_a_sheet_and_in_its_csv(tmp_path, capsys):
    rows = [[i / 1000, "ab"[i > 89]] for i in range(80, 100)]
    book_of([["rate", "y"], *rows], ["0.0%"]).save(book := str(tmp_path / "book.xlsx"))
    text = read_data(io.StringIO("rate,y\n" + "".join(f"{rate:.1%},{y}\n" for rate, y in rows)))
    assert read_data(book).equals(text)
    assert predict(C5_0("y ~ .", read_data(book)), {"rate": ["8.9%", "9%"]}).tolist() == ["a", "b"]
    C5_0("y ~ .", text).save(model := str(tmp_path / "model.json"))
    assert main(["predict", model, book, "--keep", "rate"]) == 0
    assert capsys.readouterr().out.split()[10:12] == ["8.9%,a", "9%,b"]

    older = str(Path(__file__).parents[1] / "saved" / "version-3" / "since-changed" / "rate_as_fraction.json")
    assert predict(load(older), {"rate": [0.089, 0.09]}).tolist() == ["a", "b"]
    with pytest.raises(ValueError, match="may have been fractions"):
        predict(load(older), read_data(book))
    assert main(["predict", older, book]) == 1


def test_a_percent_sign_in_quotes_multiplies_nothing():
    assert read_data(saved(book_of([["x"], [8.9]], ['0.0"%"'])))["x"].tolist() == [8.9]


def test_a_time_past_midnight_makes_its_column_durations():
    assert read_data(saved(book_of([["x"], [0.5], [1.5]], ["h:mm"])))["x"].dt.total_seconds().tolist() == [
        43_200,
        129_600,
    ]


def test_numbers_among_text_are_not_guessed_again():
    cells = [1.234, "N/A", *(f"{i},5" for i in range(12))]
    assert read_data(saved(book_of([["x"], *([cell] for cell in cells)])))["x"].tolist()[::2][:2] == [1.234, 0.5]


def test_a_merged_title_and_footnote_are_no_data():
    book = book_of([["Sales"], ["shop", "n", "y"], ["p", 1, "a"], ["q", 2, "b"], ["Total", 3], ["Source: the till"]])
    for cells in ("A1:C1", "A6:C6"):
        book.active.merge_cells(cells)
    assert read_data(saved(book)).to_dict("list") == {"shop": ["p", "q"], "n": [1, 2], "y": ["a", "b"]}


@pytest.mark.parametrize(("place", "cell", "names"), [("D301", "checked", 3), ("XFD2000", " ", 2), ("XFD2000", "x", 2)])
def test_a_stray_cell_changes_no_row_and_takes_no_memory(place, cell, names):
    book = book_of([["x", "y"], *([i, "a"] for i in range(400))])
    book.active[place] = cell
    file = saved(book)
    tracemalloc.start()
    table = read_data(file)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (table.shape, table["x"].tolist()) == ((400, names), list(range(400)))
    assert peak < 50e6


def test_a_missing_column_names_the_other_sheets():
    book = book_of([["Field", "Meaning"], ["y", "the class"]])
    book.create_sheet("Rows").append(["x", "y"])
    with pytest.raises(
        ValueError, match=r"no column 'y'.*sheet 'Sheet', and the workbook also has 'Rows'.*sheet='Rows'"
    ):
        C5_0("y ~ .", read_data(saved(book)))
