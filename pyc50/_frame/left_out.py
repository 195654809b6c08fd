"""The columns and rows of a table that a fit must not learn from."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from pyc50._columns.factors import codes_and_labels
from pyc50._columns.numbers import as_doubles, is_plain_text, kind_of, plain_singles
from pyc50._columns.tables import WEIGHTS_KEY, Table
from pyc50._decode.identifiers import IDENTIFIER, ROW_LABELS, is_identifying_text, is_pandas_index
from pyc50._decode.text import Unreadable
from pyc50._decode.totals import Sum, says_total
from pyc50._formula.named_columns import NamedColumns
from pyc50._formula.terms import Formula
from pyc50._support.caller import warn_departure
from pyc50._support.checks import listing
from pyc50._support.types import Positions

_CLOSING_ROWS = 4  # A total, and the notes that may be under it.
_FEWEST_TELLING = 20
_Rows = Positions | slice


def row_labels(formula: Formula, table: Table) -> dict[str, str]:
    """Like the next two, this gives the reason for each column that `.` and `x` leave out."""
    names = [name for name in formula.implied if is_pandas_index(name) or (name == "" and table.source.file)]
    return dict.fromkeys(names, ROW_LABELS)


def twins(formula: Formula, columns: NamedColumns, vectors: Mapping[str, Any], rows: _Rows) -> dict[str, str]:
    """The columns that are the outcome, the weights or the groups, in these rows."""
    found = {}
    for role, vector in vectors.items():
        if vector is None or vector.name is None or (name := str(vector.name)) not in formula.implied:
            continue
        if role == "weights":
            is_twin = _same_numbers(vector.iloc[rows], columns[name].iloc[rows])
        elif role == "outcome":
            is_twin = _same_labels(vector.iloc[rows], columns.classes(columns.as_written[name]).iloc[rows])
        else:
            is_twin = _same_labels(vector.iloc[rows], columns.as_written[name].iloc[rows])
        if not is_twin:
            continue
        found[name] = role
        if role != "groups" and name != columns.table.attrs.get(WEIGHTS_KEY):
            warn_departure(f"The column {name!r} is the {role}, so it is no predictor here, unlike in R's C50.")
    return found


def column_of_numbers(numbers: "pd.Series[Any]", columns: NamedColumns) -> str | None:
    """The name of the table's column that these are, if they are one."""
    if numbers.name is None or (name := str(numbers.name)) not in columns.table:
        return None
    columns.include([name])
    with suppress(TypeError, Unreadable):
        return name if _same_numbers(numbers, columns[name]) else None
    return None


def refuse_the_outcome(outcome: "pd.Series[Any]", table: Table, names: list[str], rows: Positions) -> None:
    """An outcome with no name may be one of the columns. In a few rows, a column may equal it by chance."""
    rows = rows[outcome.notna().to_numpy()[rows]]
    if len(rows) < _FEWEST_TELLING:
        return
    first = dict(zip(rows[:_FEWEST_TELLING].tolist(), outcome.iloc[rows[:_FEWEST_TELLING]].tolist(), strict=True))
    for name in names:
        values = table.array(name)
        if all(pd.notna(values[row]) is True and values[row] == label for row, label in first.items()) and _same_labels(
            outcome.iloc[rows], pd.Series(values[rows])
        ):
            raise ValueError(
                f"column {name!r} equals y in every row, so the model would only copy it. If it is the outcome, drop "
                f"it, as with x.drop(columns={name!r}). To keep it, give y another name, as with "
                "pandas.Series(y, x.index, name='outcome')"
            )


def identifiers(formula: Formula, columns: NamedColumns) -> dict[str, str]:
    """The columns that identify rows: text by its values, and numbers only if the file's reader said so."""
    names = []
    for name in (name for name in formula.predictors if name in formula.implied):
        column = columns[name]
        decoder = columns.decoders.get(name)
        if decoder and (decoder.left_out or (is_plain_text(column) and is_identifying_text(column))):
            names.append(name)
    if names:
        how_many = "No" if all(columns[name].dropna().is_unique for name in names) else "Almost no"
        warn_departure(
            f"{how_many} value of {listing(names)} is there twice, so it is no predictor here, unlike in R's C50."
        )
    return dict.fromkeys(names, IDENTIFIER)


def refuse_a_total(table: Table, rows: Positions) -> None:
    """Among these rows. A file's reader passes over such a row, but a DataFrame is the user's own."""
    first = max(len(table) - _CLOSING_ROWS, 2)
    texts = [values for name in table.names if (values := table.array(name)).dtype.kind in "OU"]
    for values in (table.index, *texts):
        for row, cell in enumerate(values[first:].tolist(), first):
            if says_total(cell) and row in rows and (name := _column_summed_in(table, row)) is not None:
                raise ValueError(
                    f"row {row + 1} of {table.argument} says {cell!r}, and has the sum of {name!r}, so it is no case "
                    f"to learn from; fit to the rows above it, as with {table.argument}[:{row}]"
                )


def _column_summed_in(table: Table, row: int) -> str | None:
    for name, column in table.frame.items():
        if (column.dtype.kind in "iuf" or is_plain_text(column)) and Sum.of(column.iloc[:row]).is_stated_by(
            column.iloc[row]
        ):
            return str(name)
    return None


def _same_numbers(numbers: "pd.Series[Any]", column: "pd.Series[Any]") -> bool:
    """In single precision, as a table that was not in memory holds them."""
    if kind_of(column, str(column.name)) != "numeric":
        return False
    return np.array_equal(plain_singles(as_doubles(numbers)), plain_singles(as_doubles(column)), equal_nan=True)


def _same_labels(labels: "pd.Series[Any]", column: "pd.Series[Any]") -> bool:
    """However they are spelled, so that a column and its factor are the same."""
    first, second = (pd.factorize(codes_and_labels(each)[0])[0] for each in (labels, column))
    return np.array_equal(first, second)
