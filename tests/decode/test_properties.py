"""The rules of reading, on random tables that are written in the ways that people write them."""

import datetime as dt
import io
import sqlite3
from contextlib import closing

import duckdb
import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyc50 import C5_0, load, predict, read_data
from pyc50._cli import main
from pyc50._columns.source import FILE_POLICY, Overrides, Source
from pyc50._decode import whole_tables

pytestmark = pytest.mark.filterwarnings("ignore::pyc50.RCompatWarning")
ROWS = 60
EUROPEAN = str.maketrans(",.", ".,")
AMOUNTS = [
    "{:.2f}".format,
    "${:,.2f}".format,
    "{:.2f}%".format,
    "{:,.2f} kg".format,
    lambda x: f"{x:.2f}".translate(EUROPEAN),
    lambda x: f"{x:,.2f} €".translate(EUROPEAN),
    lambda x: f"{x:,.2f}".replace(",", "'"),
    lambda x: f"({-x:,.2f})" if x < 0 else f"{x:,.2f}",
]
DAYS = [
    "%Y-%m-%d",
    "%d/%m/%Y",
    "%m/%d/%Y",
    "%d.%m.%y",
    "%d%b%Y",
    "%d-%b-%y",
    "%B %d, %Y",
    "%a %d %b %Y",
    "%Y年%m月%d日",
]
CLOCKS = ["%H:%M", "%H:%M:%S", "%I:%M %p"]
WORDS = [
    ["red", "dark blue", "Grün", "it's, odd"],
    ["AABB", "aabb", "Aabb", "AaBb"],
    ["007", "07", "7", "7.0"],
    ["90210000000000000001", "90210000000000000002", "1"],
    ["10E1", "1E2", "2E3"],
    ["1.2.3", "1.2.30", "3-4", "x"],
]


def _amounts(random):
    values = random.randint(-500_000, 500_000, ROWS) / 100
    return values.tolist(), AMOUNTS[random.randint(len(AMOUNTS))]


def _dates(random):
    spelling = random.choice(DAYS) + random.choice(["", *(f" {clock}" for clock in CLOCKS)])
    minutes = random.randint(0, 900, ROWS) * 1440 + random.randint(0, 1440, ROWS) * (":" in spelling)
    return [dt.datetime(2022, 1, 1) + dt.timedelta(minutes=int(each)) for each in minutes], f"{{:{spelling}}}".format


def _times(random):
    return [
        dt.time(*divmod(int(each), 60)) for each in random.randint(0, 1440, ROWS)
    ], f"{{:{random.choice(CLOCKS)}}}".format


def _durations(random):
    values = [dt.timedelta(minutes=int(each)) for each in random.randint(0, 5000, ROWS)]
    return values, random.choice(
        [str, lambda span: "{:.0f}:{:02.0f}:00".format(*divmod(span.total_seconds() / 60, 60))]
    )


def _words(random):
    return random.choice(WORDS[random.randint(len(WORDS))], ROWS).tolist(), str


def _truths(random):
    return (random.rand(ROWS) < 0.5).tolist(), random.choice([str, lambda truth: str(truth).upper()])


def random_table(seed):
    """Its values, with None for a gap; their text; and the user's mark of a gap."""
    random = np.random.RandomState(seed)
    values, texts, mark = {}, {}, random.choice(["", "NA", "?", "N/A", "-999", "unknown"])
    for kind in (_amounts, _amounts, _dates, _times, _durations, _words, _words, _truths):
        name = f"{kind.__name__[1:]}{len(values)}"
        own, spelled = kind(random)
        values[name] = [None if random.rand() < 0.08 else value for value in own]
        texts[name] = [mark if value is None else spelled(value) for value in values[name]]
    values["y"] = texts["y"] = random.choice(["p", "q", "r"], ROWS).tolist()
    return values, pd.DataFrame(texts, dtype=object), [] if mark in ("", "NA", "?") else [mark]


def cells(table):
    return {name: [None if pd.isna(value) else value for value in column] for name, column in table.items()}


def as_workbook(values):
    book = openpyxl.Workbook()
    for row in (["A title"], [], list(values), *zip(*values.values(), strict=True)):
        book.active.append(row)
    book.save(file := io.BytesIO())
    return io.BytesIO(file.getvalue())


@pytest.mark.parametrize("seed", range(40))
def test_a_table_reads_back_as_it_was(seed):
    values, texts, marks = random_table(seed)
    written = texts.to_csv(index=False, sep=",;\t|"[seed % 4], lineterminator=["\n", "\r\n"][seed % 3 > 0])
    encoded = io.BytesIO(written.encode(["utf-8", "utf-8-sig", "utf-16"][seed % 3]))
    assert cells(read_data(encoded, na_values=marks)) == values
    assert cells(read_data(as_workbook(values))) == values
    for name in list(values)[seed % 4 :: 4]:  # A column is read by its own cells.
        assert (
            cells(read_data(io.StringIO(texts[[name, "y"]].to_csv(index=False)), na_values=marks))[name] == values[name]
        )


@pytest.mark.parametrize("seed", range(12))
def test_a_raw_row_gets_one_answer_by_every_route(seed, tmp_path):
    _, raw, marks = random_table(seed)
    fit, new, out = (str(tmp_path / name) for name in ("fit.csv", "new.csv", "out.csv"))
    raw.to_csv(fit, index=False, sep=",;"[seed % 2])
    raw.to_csv(new, index=False, sep=",;\t"[seed % 3])
    table = read_data(fit, na_values=marks)
    formula = "y ~ ." if seed % 3 else "y ~ . - words5 - amounts0 + factor(words5) + abs(amounts0) + I(!truths7)"
    weights = np.random.RandomState(seed).gamma(2, size=ROWS)  # So that no two scores tie.
    options = {"trials": 4, "rules": seed % 4 == 0, "control": {"earlyStopping": False}}
    C5_0(formula, table, weights=weights, **options).save(tmp_path / "model.json")
    model = load(tmp_path / "model.json")
    expected = predict(model, table, type="prob").to_numpy()

    for size in (1, 16, 17, ROWS):
        batches = [
            predict(model, raw[start : start + size], type="prob") for start in range(0, min(ROWS, 20 * size), size)
        ]
        np.testing.assert_array_equal(found := pd.concat(batches), expected[: len(found)])
    records = [predict(model, record, type="prob") for record in raw[:20].to_dict("records")]
    np.testing.assert_array_equal(pd.concat(records), expected[:20])

    assert main(["predict", str(tmp_path / "model.json"), new, "--type", "prob", "-o", out]) == 0
    np.testing.assert_allclose(pd.read_csv(out), expected, rtol=1e-12)
    with closing(sqlite3.connect(":memory:")) as database:
        raw.to_sql("raw", database)
        np.testing.assert_allclose(
            pd.read_sql(model.to_sql("raw", "sqlite"), database).iloc[:, -3:], expected, atol=1e-6
        )
    np.testing.assert_allclose(duckdb.sql(model.to_sql("raw")).df().iloc[:, -3:], expected, atol=1e-6)


def _outcome(columns, source):
    try:
        learnt = whole_tables.learn_texts(columns, source)
    except ValueError as error:
        return str(error)
    return [(decoder, str(values.dtype), ["" if pd.isna(x) else str(x) for x in values]) for decoder, values in learnt]


_CELLS = [
    "0",
    "7",
    "-3",
    "+4",
    "00",
    "-05",
    "0.5",
    ".5",
    "5.",
    "1.234",
    "1,234",
    "2,5",
    "12.50",
    "1E2",
    "10E1",
    "1e-05",
]
_CELLS += [
    "9007199254740993",
    "1e+20",
    "inf",
    "nan",
    "NAN",
    "NA",
    "None",
    ".",
    "-",
    "",
    None,
    " 1",
    "x",
    "-999",
    "0.123",
]


@settings(max_examples=400)
@given(
    st.lists(st.lists(st.sampled_from(_CELLS), min_size=3, max_size=3), min_size=1, max_size=3),
    st.sampled_from(",;"),
    st.sampled_from([Overrides(), Overrides(decimal=","), Overrides(missing=("-999", "x"))]),
)
def test_the_shortcut_for_bare_numerals_decides_nothing(columns, separator, overrides):
    source = Source(FILE_POLICY, overrides, "the file", separator=separator)
    arrays = {f"x{i}": pa.chunked_array([each[:1], each[1:]], pa.string()) for i, each in enumerate(columns)}
    quick = _outcome(arrays, source)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(whole_tables, "bare_columns", lambda columns, missing: [None] * len(columns))
        assert quick == _outcome(arrays, source)


@settings(max_examples=100)
@given(
    st.lists(
        st.sampled_from(["AA", "AG", "Aa", "red", "RED", " red", "T", "F", "NA", "-", None, "A1"]),
        min_size=3,
        max_size=3,
    )
)
def test_the_shortcut_for_tidy_words_decides_nothing(cells):
    columns = {f"x{i}": pa.chunked_array([[cells[i % 3], cells[i // 4]]], pa.string()) for i in range(12)}
    source = Source(FILE_POLICY, file="the file", separator=",")
    alone = [_outcome({name: each}, source)[0] for name, each in columns.items()]
    assert _outcome(columns, source) == alone


def test_the_shortcut_for_free_text_decides_nothing(monkeypatch):
    texts = [f" key {i}" for i in range(25_000)] + ["KEY 1", "NA", "\ufdd0NA", "", None, "7"]
    columns, source = {"x": pa.chunked_array([texts])}, Source(FILE_POLICY, file="the file", separator=",")
    quick = _outcome(columns, source)
    monkeypatch.setattr(whole_tables, "_starts_as_free_text", lambda *_: False)
    assert quick == _outcome(columns, source)
