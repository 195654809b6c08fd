"""Reading new data by what the model was fitted with: which column is which, and what each value in it means."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyc50._caller import argument, warn
from pyc50._checks import listing
from pyc50._columns.factors import codes_and_labels
from pyc50._columns.labels import text_of
from pyc50._columns.levels import TRUTH_LEVELS, LevelIndex
from pyc50._columns.numbers import kind_of, plain_numeric
from pyc50._columns.numerals import plain_numbers
from pyc50._columns.readings import numbers_in, reread_dates, reread_numbers
from pyc50._columns.tables import Record, Table
from pyc50._columns.text import BLANKS, NO_VALUE, Conventions, TextColumn
from pyc50._frame.schema import Input, Schema


class _Rare(str):
    """A way with unseen levels that only the estimator offers."""


RARE = _Rare("rare")  # They are missing, unless they are so many that a level must have been renamed.


class UnseenLevels(ValueError):
    def __init__(self, message: str, column: str = "") -> None:
        super().__init__(message)
        self.column = column


def table_for(schema: Schema, newdata: Any) -> Table:
    """New data, with its columns under the model's names."""
    if isinstance(newdata, pd.Series) and _is_one_row(schema, newdata):
        newdata = pd.DataFrame([newdata.tolist()], [newdata.name or 0], newdata.index)
    table = (Record if Record.is_one(newdata) else Table)(newdata, "newdata")
    absent = [name for name in schema.inputs if name not in table]
    if (absent and not (table.is_named and schema.named)) or not (table.is_named or table.conventions.file):
        names = list(schema.input_named) if len(table.names) == len(schema.fitted_inputs) else schema.inputs
        if len(table.names) != len(names):
            raise ValueError(
                f"{table.argument} has {len(table.names)} columns, to be matched by position with the model's "
                f"{len(names)}: {listing(names)}"
            )
        table.rename(names)
    elif absent:
        headers = {fitted.header: fitted.name for fitted in schema.fitted_inputs if fitted.name in absent}
        table.rename([headers.get(name, name) for name in table.names])
        table.adopt(schema.inputs)
    return table


def _is_one_row(schema: Schema, values: "pd.Series[Any]") -> bool:
    is_the_column = schema.inputs == [str(values.name)] or (values.name is None and len(schema.inputs) == 1)
    if not schema.named and len(schema.inputs) > 1:
        return len(values) == len(schema.inputs)
    is_labelled_by_inputs = not set(map(str, values.index[:100_000])).isdisjoint(schema.inputs)
    return is_labelled_by_inputs and (not is_the_column or len(values) == 1)


def match_levels(
    name: str, index: LevelIndex, codes: NDArray[np.intp], labels: Any, unseen: str, missing: Collection[str] = ()
) -> tuple[NDArray[np.int32], list[int]]:
    """For each label, and lastly for a missing value, the place of its level or -1; and the labels that have none.

    Only labels that occur need to be known. Those among the `missing` are missing, unless they are levels.
    """
    places = np.full(len(labels) + 1, -1, np.int32)
    few_rows = len(codes) < len(labels)
    used = [(code, labels[code]) for code in set(codes.tolist()) - {-1}] if few_rows else enumerate(labels.tolist())
    unknown = []
    for code, label in used:
        if text_of(label).strip() in missing and label not in index.levels:
            continue
        if (place := index.find(label)) is None:
            unknown.append(code)
        else:
            places[code] = place
    if not unknown:
        return places, []
    occurs = np.bincount(codes[codes >= 0], minlength=len(places)) > 0
    strangers = [code for code in unknown if occurs[code]]
    new, known = listing(labels[code] for code in strangers), listing(t for t in index.spelled if t not in ("?", "N/A"))
    is_common = unseen is RARE and len(codes) >= 50 and len(index.levels) <= 20
    if strangers and (unseen == "error" or (is_common and 10 * np.isin(codes, strangers).sum() > len(codes))):
        raise UnseenLevels(
            f"column {name!r} has levels that the model was not fitted with: {new}. "
            f"It knows {known}; pass {argument('unseen', 'missing')} to treat others as missing",
            name,
        )
    if strangers and unseen == "missing" and not (occurs & (places >= 0)).any():
        warn(
            f"no value of column {name!r} is a level that the model was fitted with, so all count as missing: "
            f"it has {new}, and the model knows {known}"
        )
    return places, strangers


def marks_of_missing(fitted: Input, conventions: Conventions) -> tuple[str, ...]:
    """The texts that are no level of a column."""
    usual = BLANKS if conventions.file else () if fitted.reading.as_r else ("?",)
    return (*usual, *fitted.reading.missing, *conventions.missing)


def as_numbers(fitted: Input, column: "pd.Series[Any]", conventions: Conventions) -> "pd.Series[Any]":
    """A column that was numbers or dates, whatever it is now."""
    kind, reading = kind_of(column, fitted.name), fitted.reading
    if kind == fitted.kind or (kind, fitted.kind) == ("logical", "numeric"):
        column = column if kind == "date" else plain_numeric(column)
        return column.mask(column.isin(numbers_in(reading.missing))) if reading.missing else column
    values: Any = None
    if conventions.file and fitted.kind == "numeric" and not (reading.missing or conventions.missing):
        mark = conventions.decimal or reading.decimal or conventions.likely_mark
        values = plain_numbers(column.array.__arrow_array__(), mark, NO_VALUE)
    if values is None:
        column = column.cat.remove_unused_categories() if kind == "factor" and hasattr(column, "cat") else column
        reread = reread_numbers if fitted.kind == "numeric" else reread_dates
        values = reread(TextColumn(fitted.name, column, conventions), reading)
    return pd.Series(values, column.index, name=column.name)


def as_fitted(
    fitted: Input, column: "pd.Series[Any]", conventions: Conventions, unseen: str, texts: Sequence[str]
) -> "pd.Series[Any]":
    """A column for expressions that mention these `texts`, made the type that it had at the fit."""
    if fitted.kind in ("numeric", "date"):
        return as_numbers(fitted, column, conventions)
    if fitted.kind == "factor" and not fitted.levels:
        return column
    (codes, labels), missing = codes_and_labels(column), marks_of_missing(fitted, conventions)
    values: Any
    if fitted.kind == "logical":
        places, _ = match_levels(fitted.name, TRUTH_LEVELS, codes, labels, unseen, NO_VALUE)
        values = pd.array([False, True], "boolean").take(places[codes], allow_fill=True)
        return pd.Series(values, column.index, name=column.name)

    # Only some uses need every value to be a level. For the others, new values join the levels.
    is_closed, is_text = fitted.closed or fitted.ordered, fitted.kind == "text"
    levels = list(fitted.levels or dict.fromkeys(texts))
    index = fitted.index if fitted.levels else LevelIndex(levels)
    places, strangers = match_levels(fitted.name, index, codes, labels, unseen if is_closed else "keep", missing)
    if is_text and fitted.reading.as_r:  # R compares text just as it is.
        strangers += [code for code, label in enumerate(labels) if isinstance(label, str) and places[code] >= 0]
    for code in () if is_closed else strangers:
        places[code], label = len(levels), labels[code]
        levels.append(label if not is_text else text_of(label) if fitted.reading.as_r else text_of(label).strip())
    if is_text:
        return pd.Series(np.array([*levels, None], object)[places[codes]], column.index, object, column.name)
    values = pd.Categorical.from_codes(places[codes], pd.Index(levels, tupleize_cols=False), fitted.ordered)
    return pd.Series(values, column.index, name=column.name)
