"""The command line's tables: reading the files of a fit."""

import argparse
import re
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import pandas as pd

from pyc50._api.model import Model
from pyc50._columns.collation import in_r_order
from pyc50._columns.factors import as_factor
from pyc50._columns.labels import Label, text_of
from pyc50._columns.levels import TRUTHS
from pyc50._columns.names import make_names
from pyc50._columns.numerals import NO_NUMBER, NUMERALS, plain_numeral
from pyc50._formula.tokens import split_name, tokenize
from pyc50._frame.costs import ListedCosts
from pyc50._frame.mistakes import is_amount
from pyc50._read.c45 import read_listed_costs
from pyc50._read.data import MISSING, read_file
from pyc50._read.delimited import Options
from pyc50._read.text import read_text, rereadable


def options_of(given: argparse.Namespace, **more: Any) -> Options:
    sep = given.sep and given.sep.replace("\\t", "\t")
    return Options(sep, given.dec, given.encoding, header=not given.no_header, **more)


def source_of(given: argparse.Namespace) -> Path | IO[bytes]:
    return sys.stdin.buffer if given.data == "-" else Path(given.data)


class TrainingFile:
    """A file's `table` as the formula sees it: with R's names, and text as factors."""

    def __init__(self, given: argparse.Namespace) -> None:
        self._given = given
        self._outcome, compared = _columns_wanted_as_written(f"{given.formula} {given.rows or ''}")

        def as_text(headers: Sequence[str]) -> list[bool]:
            return [name == self._outcome or name in compared for name in self._names(headers)]

        self._file = read_file(source_of(given), options_of(given, missing=MISSING), as_text)
        self.weights = given.weights or self._file.table.attrs.get("weights")
        self._headers = list(map(str, self._file.table.columns))
        self.table = self._file.table.set_axis(self._names(self._headers, self._file.mark is None), axis=1)
        if self._file.mark is not None:
            for place, (name, column) in enumerate(self.table.items()):
                if name == self._outcome:
                    self.table.isetitem(place, _classes(str(name), column, self._file.mark))
                elif column.dtype.kind == "O":
                    self.table.isetitem(place, as_factor(column))
        if given.weights is None and self.weights is not None:  # C5.0's own column of weights is no predictor.
            self.weights = self.table.pop(self.weights)

    def _names(self, headers: Sequence[str], is_declared: bool = False) -> list[str]:
        """Delimited text has R's names, and any other format its own. The formula may use either."""
        given, tidy = self._given, make_names(headers)
        words = {
            name
            for token in tokenize(f"{given.formula} {given.rows or ''}", ())
            if token.kind == "name"
            for name in split_name(token.text)
        }
        words.add(given.weights)
        return [
            header if header and (header in words or (is_declared and name not in words)) else name
            for header, name in zip(headers, tidy, strict=True)
        ]

    def remembered_by(self, model: Model) -> Model:
        """The model, knowing each column's header and decimal mark, by which a later file is read."""
        counts, names = Counter(self._headers), self._names(self._headers, self._file.mark is None)
        headers = {name: header for name, header in zip(names, self._headers, strict=True) if counts[header] == 1}
        schema = model._fit.schema
        inputs = tuple(
            replace(
                fitted,
                header=None if headers.get(fitted.name) == fitted.name else headers.get(fitted.name),
                decimal=self._file.mark if fitted.kind == "numeric" else None,
            )
            for fitted in schema.fitted_inputs
        )
        return Model(replace(model._fit, schema=replace(schema, fitted_inputs=inputs)))


def _columns_wanted_as_written(formula: str) -> tuple[str | None, set[str]]:
    """The outcome, if it is just a column or its factor; and the columns that the formula compares with text."""
    tokens = tokenize(formula, ())
    shape = "".join({"name": "n", "string": "s"}.get(token.kind, token.text[0]) for token in tokens)
    outcome = None
    if shape.startswith("n~") or (shape.startswith("n(n)~") and tokens[0].text in ("factor", "as.factor")):
        outcome = split_name(tokens[0 if shape[1] == "~" else 2].text)[-1]
    compared = re.finditer(r"(n)(?=[=!]s|%(?:n\(|\[)?s)|(?<=s[=!])(n)", shape)
    # A keyword's `=` is not the comparison `==`.
    places = [m.start() for m in compared if tokens[m.start() + (1 if m[1] else -1)].text != "="]
    return outcome, {split_name(tokens[place].text)[-1] for place in places}


def _classes(name: str, column: "pd.Series[Any]", mark: str) -> Any:
    """Classes are as they were written. If they are all numbers or all truths, they are in that order."""
    texts = [text for text in column.dropna().unique() if text.strip() not in NO_NUMBER]
    values: dict[str, Label]
    if all(text.strip() in ("T", "F", "TRUE", "FALSE") for text in texts):
        values = {text: TRUTHS[text.strip().lower()] for text in texts}
    elif all(NUMERALS[mark].fullmatch(text.strip()) for text in texts):
        values = {text: float(plain_numeral(text.strip(), mark)) for text in texts}
        values = {text: int(value) if value.is_integer() else value for text, value in values.items()}
    else:
        return column if is_amount(name, texts) else as_factor(column)
    are_plain = all(text_of(value) == text.strip() and not isinstance(value, float) for text, value in values.items())
    if are_plain or is_amount(name, list(values.values())):
        return column.astype(object).map(values).convert_dtypes()
    return as_factor(column, sorted(in_r_order(values), key=values.__getitem__))


def read_cost_file(path: str) -> Any:
    """C5.0's `.costs`, or a matrix with the predicted classes down its side and the true ones along its top."""
    if ".costs" in path.lower():
        return ListedCosts(read_listed_costs(read_text(rereadable(path), None), path))
    table = read_file(path, Options(missing=()), lambda headers: [True] + [False] * (len(headers) - 1)).table
    if isinstance(table.index, pd.RangeIndex):
        table = table.iloc[:, 1:].set_axis(table.iloc[:, 0].tolist())
    if table.shape[0] != table.shape[1]:
        raise ValueError(f"{path} must have the true classes as its header, and begin each row with a predicted class")
    return table
