"""The command line's tables: reading a file to fit or to predict, and writing classes as CSV."""

import argparse
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from pyc50._api.model import Model
from pyc50._checks import listing
from pyc50._columns.labels import Label, as_factor, in_r_order, text_of
from pyc50._columns.levels import TRUTHS
from pyc50._columns.numerals import NO_NUMBER, NUMERALS, plain_numeral
from pyc50._formula.tokens import split_name, tokenize
from pyc50._frame.matching import names_for
from pyc50._frame.mistakes import is_amount
from pyc50._frame.schema import Schema
from pyc50._read.data import MISSING, read_file
from pyc50._read.delimited import Options
from pyc50._read.names import make_name, make_names

_FORMULA_START = re.compile(r"\s*[=+\-@]|[\t\r\n]")
_HARMLESS = re.compile(r"[-+]?[0-9.]+([eE][-+]?[0-9]+)?|[-+/]+")  # A spreadsheet shows these as they are.


def _options(given: argparse.Namespace, **more: Any) -> Options:
    sep = given.sep and given.sep.replace("\\t", "\t")
    return Options(sep, given.dec, given.encoding, header=not given.no_header, **more)


class TrainingFile:
    """A file's `table` as the formula sees it: with R's names, and text as factors."""

    def __init__(self, given: argparse.Namespace) -> None:
        self._given = given
        self._outcome, compared = _columns_wanted_as_written(given.formula)

        def as_text(headers: Sequence[str]) -> list[bool]:
            return [name == self._outcome or name in compared for name in self._names(headers)]

        self._file = read_file(given.data, _options(given, missing=MISSING), as_text)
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
            name for token in tokenize(given.formula, ()) if token.kind == "name" for name in split_name(token.text)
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


def new_rows(given: argparse.Namespace, schema: Schema) -> Any:
    """A file to predict. What the model knows as text or levels stays text, to be matched as `predict` does."""

    def as_text(headers: Sequence[str]) -> list[bool]:
        return [schema.kinds.get(name, "text") not in ("numeric", None) for name in _model_names(schema, headers)]

    usual_mark = next((fitted.decimal for fitted in schema.fitted_inputs if fitted.decimal), None)
    file = read_file(given.data, _options(given, missing=(), keep_blank=True), as_text, usual_mark)
    table = file.table.set_axis(_model_names(schema, list(map(str, file.table.columns))), axis=1)
    if file.mark is not None:
        for place, (name, column) in enumerate(table.items()):
            if name in schema.kinds and column.dtype.kind == "O":
                levels = [level for p in schema.predictors if p.name == name for level in p.levels]
                table.isetitem(place, column.mask(column.str.strip().isin(("", "NA")) & ~column.isin(levels)).array)
    if given.no_header and not set(schema.inputs) <= set(table.columns):
        return table.to_numpy(object)  # To be matched by position.
    return table


def _model_names(schema: Schema, headers: Sequence[str]) -> list[str]:
    """A header is the column that had it at the fit, or the one of that name, or else the one of its R name."""
    names = names_for(schema, headers)
    wanted = set(schema.inputs) - set(names)
    for place, name in enumerate(make_names(headers)):
        if name in wanted and names[place] not in schema.inputs:
            alike = {header for header in headers if make_name(header) == make_name(headers[place])} - {*schema.inputs}
            if len(alike) > 1:
                raise ValueError(f"the model's column {name!r} could be any of {listing(sorted(alike))}; rename them")
            names[place] = name
    return names


def inert(label: Label) -> str:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    text = text_of(label)
    return f"'{text}" if _FORMULA_START.match(text) and not _HARMLESS.fullmatch(text) else text
