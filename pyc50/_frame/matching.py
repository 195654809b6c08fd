"""Reading new data by what the model was fitted with: which column is which, and what each value in it means."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyc50._caller import warn
from pyc50._checks import listing
from pyc50._columns.factors import codes_and_labels
from pyc50._columns.labels import Label, as_label, spelling, text_of
from pyc50._columns.levels import LevelIndex, reading_of, truth_of
from pyc50._columns.numbers import as_days, as_doubles, kind_of
from pyc50._columns.numerals import NO_NUMBER, NUMERALS, plain_numeral
from pyc50._columns.tables import Table
from pyc50._frame.schema import Input, Schema


class UnseenLevels(ValueError):
    def __init__(self, message: str, column: str = "") -> None:
        super().__init__(message)
        self.column = column


def table_for(schema: Schema, newdata: Any) -> Table:
    """New data, with its columns under the model's names."""
    if isinstance(newdata, pd.Series) and _is_one_row(schema, newdata):
        newdata = pd.DataFrame([newdata.tolist()], [newdata.name or 0], newdata.index)
    table = Table(newdata, "newdata")
    if not table.is_named or (not schema.named and not all(name in table for name in schema.inputs)):
        if len(table.names) != len(schema.inputs):
            raise ValueError(
                f"newdata has {len(table.names)} columns, to be matched by position with the model's "
                f"{len(schema.inputs)}: {listing(schema.inputs)}"
            )
        table.rename(schema.inputs)
    elif schema.by_header:
        table.rename(names_for(schema, table.names))
    return table


def _is_one_row(schema: Schema, values: "pd.Series[Any]") -> bool:
    is_the_column = schema.inputs == [str(values.name)] or (values.name is None and len(schema.inputs) == 1)
    if not schema.named and len(schema.inputs) > 1:
        return len(values) == len(schema.inputs)
    labels = names_for(schema, list(map(str, values.index[:100_000])))
    return not set(labels).isdisjoint(schema.inputs) and (not is_the_column or len(values) == 1)


def names_for(schema: Schema, headers: Sequence[str]) -> list[str]:
    """A column that had another header in the file that the model was fitted to is found by that header first."""
    counts = Counter(headers)
    found = {header: name for header, name in schema.by_header.items() if counts[header] == 1}
    taken = set(found.values())
    return [found.get(header, f"{header} (not used)" if header in taken else header) for header in headers]


def match_levels(
    name: str, index: LevelIndex, codes: NDArray[np.intp], labels: Any, unseen: str
) -> tuple[NDArray[np.int32], list[Label]]:
    """For each label, and lastly for a missing value, the place of its level or -1; and the labels that have none.

    Only labels that occur need to be known.
    """
    places = np.full(len(labels) + 1, -1, np.int32)
    few_rows = len(codes) < len(labels)
    used = [(code, labels[code]) for code in set(codes.tolist()) - {-1}] if few_rows else enumerate(labels.tolist())
    unknown = {}
    for code, label in used:
        if (place := index.find(label)) is None:
            unknown[code] = label
        else:
            places[code] = place
    if not unknown:
        return places, []
    occurs = np.bincount(codes[codes >= 0], minlength=len(places)) > 0
    strangers = [label for code, label in unknown.items() if occurs[code]]
    known = listing(text for text in index.spelled if text not in ("?", "N/A"))
    if strangers and unseen == "error":
        raise UnseenLevels(
            f"column {name!r} has levels that the model was not fitted with: {listing(strangers)}. "
            f'It knows {known}; pass unseen="missing" to treat others as missing',
            name,
        )
    if strangers and unseen == "missing" and not (occurs & (places >= 0)).any():
        warn(
            f"no value of column {name!r} is a level that the model was fitted with, so all count as missing: "
            f"it has {listing(strangers)}, and the model knows {known}"
        )
    return places, strangers


def read_numbers(fitted: Input, column: "pd.Series[Any]") -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """A column that was numbers or dates, whatever it is now; and where it says `N/A`."""
    kind = kind_of(column, fitted.name)
    if kind == fitted.kind or (kind, fitted.kind) == ("logical", "numeric"):
        return as_days(column) if kind == "date" else as_doubles(column), np.zeros(len(column), bool)
    codes, labels = codes_and_labels(column)
    values, marked = np.full(len(labels) + 1, np.nan), np.zeros(len(labels) + 1, bool)
    for code in np.unique(codes[codes >= 0]):
        text = text_of(labels[code]).strip()
        marked[code] = text == "N/A"
        try:
            if text not in (*NO_NUMBER, "N/A"):
                values[code] = _number(text, fitted) if fitted.kind == "numeric" else as_days(pd.Series([text]))[0]
        except ValueError:
            wanted = "a number" if fitted.kind == "numeric" else "a date like 2024-01-31"
            raise ValueError(f"column {fitted.name!r} holds {text!r}, which is not {wanted}") from None
    return values[codes], marked[codes]


def _number(text: str, fitted: Input) -> float:
    is_numeral = fitted.decimal is not None and NUMERALS[fitted.decimal].fullmatch(text)
    return float(plain_numeral(text, fitted.decimal or ".") if is_numeral else text)


def as_fitted(fitted: Input | None, column: "pd.Series[Any]", unseen: str, texts: Sequence[str]) -> "pd.Series[Any]":
    """A column for expressions that mention these `texts`, made the type that it had at the fit."""
    if fitted is None:
        return column
    kind = kind_of(column, fitted.name)
    was_text = fitted.kind == "text" or (bool(fitted.levels) and all(isinstance(v, str) for v in fitted.levels))
    if was_text and kind in ("logical", "numeric") and not fitted.closed:
        column = _respelled(fitted, column, {*texts, *map(text_of, fitted.levels)}, as_truth=kind == "logical")
    if fitted.kind == "factor" and fitted.levels:
        return _as_factor(fitted, column, unseen)
    if kind == fitted.kind or fitted.kind == "factor":
        return column
    if fitted.kind == "date":
        return pd.Series(
            pd.to_datetime(read_numbers(fitted, column)[0], unit="D").round("ms"), column.index, name=column.name
        )

    def converted(label: Label) -> Label:
        if fitted.kind == "text":
            return text_of(label)
        if spelling(label).strip() in (*NO_NUMBER, "N/A"):
            return None
        if fitted.kind == "logical":
            if (truth := truth_of(label)) is None and unseen == "error":
                raise ValueError(f"column {fitted.name!r} holds {label!r}, which is neither true nor false")
            return truth
        try:
            return _number(label.strip(), fitted) if isinstance(label, str) else float(label)
        except (TypeError, ValueError):
            return label  # It may be an unseen level of `factor(x)`.

    codes, labels = codes_and_labels(column)
    values = np.array([*map(converted, map(as_label, labels)), None], object)[codes]
    return pd.Series(values, column.index, name=column.name).infer_objects()


def _respelled(fitted: Input, column: "pd.Series[Any]", texts: set[str], *, as_truth: bool) -> "pd.Series[Any]":
    """A reader makes `F` false, and `01` a number. Give each value back its spelling, if the model has just one."""
    spellings: dict[Label, list[str]] = {}
    for text in texts:
        spellings.setdefault(reading_of(text, as_truth=as_truth), []).append(text)
    codes, labels = codes_and_labels(column)
    values, unsure = list(map(as_label, labels)), []
    for place, value in enumerate(values):
        if text_of(value) in texts or fitted.index.find(value) is not None:
            continue
        if len(spellings.get(value, ())) == 1:
            values[place] = spellings[value][0]
        else:
            unsure.append(text_of(value))
    if unsure:
        warn(
            f"column {fitted.name!r} was text at the fit, but is not now, so its values are taken to be spelled "
            f"{listing(unsure, 3)}. If they were written otherwise, like F or 007, read the column as text"
        )
    return pd.Series(np.array([*values, None], object)[codes], column.index, object, column.name)


def _as_factor(fitted: Input, column: "pd.Series[Any]", unseen: str) -> "pd.Series[Any]":
    """Only some uses of a factor need every value to be one of its levels. For the others, new values join them."""
    codes, labels = codes_and_labels(column)
    is_closed = fitted.closed or fitted.ordered
    places, strangers = match_levels(fitted.name, fitted.index, codes, labels, unseen if is_closed else "keep")
    levels = list(fitted.levels)
    if strangers and not is_closed:
        for code in np.flatnonzero(places[:-1] < 0):
            places[code] = len(levels)
            levels.append(labels[code])
    factor = pd.Categorical.from_codes(places[codes], pd.Index(levels, tupleize_cols=False), fitted.ordered)
    return pd.Series(factor, column.index, name=column.name)
