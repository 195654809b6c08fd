"""How new rows differ from a reference, in the columns that a model tests and in its predictions.

`predict` stops at a value that it cannot read. Here such a value is what is sought, so it is counted instead.
"""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from pyc50._columns.factors import codes_and_labels
from pyc50._columns.labels import normalized, text_of
from pyc50._columns.levels import TRUTH_LEVELS, LevelIndex
from pyc50._columns.numbers import TEMPORAL, as_days, as_doubles
from pyc50._columns.source import IN_MEMORY
from pyc50._columns.tables import Table
from pyc50._decode import levels
from pyc50._decode.levels import LevelDecoder
from pyc50._decode.text import RefusedCells
from pyc50._engine.core.structures import FIRST_LEVEL_CODE, MISSING_CODE
from pyc50._fitted.fit import Fit
from pyc50._fitted.predict import Predictions, predict_rows
from pyc50._formula.expressions import Column, evaluate_column
from pyc50._frame.matching import table_for
from pyc50._frame.other_readings import has_another_unit
from pyc50._frame.schema import Schema
from pyc50._metrics.stability import MISSING, UNSEEN, Amounts, Stability, by_deciles, stability
from pyc50._support.caller import silenced

_GREATEST = float(np.finfo(np.float32).max)


def drift_table(fit: Fit, reference: Any, newdata: Any) -> pd.DataFrame:
    schema = fit.schema
    names = list(dict.fromkeys(name for place in fit.tested_predictors for name in schema.predictors[place].inputs))
    old = _Rows(fit, table_for(schema, reference, "reference"), names)
    new = _Rows(fit, table_for(schema, newdata), names, may_lack_some=True)
    rows = {}
    for name in names:
        title = "`prediction`" if name == "prediction" else name
        if name in old.amounts:
            rows[title] = by_deciles(old.amounts[name], new.amounts[name])
        else:
            rows[title] = _by_levels(old.levels[name], new.levels[name])
    rows["prediction"] = _of_predictions(old.predictions(), new.predictions())
    table = pd.DataFrame(list(rows.values()), list(rows))
    return table.sort_values("psi", ascending=False, kind="stable")


class _Rows:
    """A table's tested columns, with each value that the model cannot read set apart."""

    def __init__(self, fit: Fit, table: Table, names: list[str], *, may_lack_some: bool = False) -> None:
        self.fit = fit
        self.table = table
        if not len(table):
            raise ValueError(f"{table.argument} has no rows")
        present = [name for name in names if name in table]
        columns = table.columns(present if present and may_lack_some else names)
        self.amounts: dict[str, Amounts] = {}
        self.levels: dict[str, tuple[Any, list[Hashable | None]]] = {}  # Each row's label, and what each label is.
        self.readable: dict[str, pd.Series[Any]] = {}
        for name in names:
            column = columns.get(name, pd.Series([None] * len(table), dtype=object)).reset_index(drop=True)
            if fit.schema.kinds[name] in ("numeric", None, *TEMPORAL):
                self._read_amounts(name, column)
            else:
                self._read_levels(name, column)

    def _read_amounts(self, name: str, column: "pd.Series[Any]") -> None:
        decoder = self.fit.schema.decoder_of[name]
        is_unread = np.zeros(len(column), bool)
        try:
            decoded = decoder.decode(column, self.table.source)
        except RefusedCells as refusal:
            is_unread |= refusal.rows
            decoded = decoder.decode(column.astype(object).mask(is_unread), self.table.source)
        values = as_days(decoded) if decoder.kind in TEMPORAL else as_doubles(decoded)
        is_unread |= abs(values) > _GREATEST
        if name in self.table and has_another_unit(self.table, decoder):
            is_unread |= ~np.isnan(values)
        self.amounts[name] = Amounts(np.where(is_unread, np.nan, values), is_unread)
        self.readable[name] = decoded.mask(is_unread)

    def _read_levels(self, name: str, column: "pd.Series[Any]") -> None:
        """A label is the model's level that it matches, or else its own text; or None, if it is missing."""
        decoder, index, first = _levels_of(self.fit.schema, name)
        source = self.table.source
        codes, labels = codes_and_labels(column.fillna("") if source.policy.untyped else column)
        meanings: list[Hashable | None] = []
        values = []
        for label in labels.tolist():
            place = decoder.place_of(label, index, source)
            if place is None:
                meanings.append(normalized(text_of(label)))
                values.append(label)
            elif place == levels.MISSING or (first and place == MISSING_CODE):
                meanings.append(None)
                values.append(None)
            else:
                meanings.append(place)
                values.append(index.levels[place - first] if place >= first else label)
        self.levels[name] = codes, [*meanings, None]
        self.readable[name] = pd.Series([*values, None], dtype=object).take(codes).reset_index(drop=True)

    def predictions(self) -> Predictions:
        """A term that comes to infinity, as a ratio may, makes its columns missing in that row."""
        schema = self.fit.schema
        table = pd.DataFrame(self.readable, pd.RangeIndex(len(self.table)))
        with silenced(UserWarning):
            for predictor in (schema.predictors[place] for place in self.fit.tested_predictors):
                if predictor.kind == "numeric" and not isinstance(predictor.expression, Column):
                    operands = {
                        x: schema.decoder_of[x].decode(table[x], IN_MEMORY, "missing") for x in predictor.inputs
                    }
                    values = as_doubles(evaluate_column(predictor.name, predictor.expression, operands, len(table)))
                    for name in predictor.inputs:
                        table[name] = table[name].mask(abs(values - predictor.origin) > _GREATEST)
            return predict_rows(self.fit, Table(table, self.table.argument), unseen="missing")


def _levels_of(schema: Schema, name: str) -> tuple[LevelDecoder, LevelIndex, int]:
    """What matches a column's values, with the model's levels of it, and the place of the first of those."""
    for predictor, decoder in zip(schema.predictors, schema.predictor_decoders, strict=True):
        if predictor.expression == Column(name) and isinstance(decoder, LevelDecoder):
            return decoder, predictor.index, FIRST_LEVEL_CODE
    decoder = schema.decoder_of[name]
    if not isinstance(decoder, LevelDecoder):
        decoder = LevelDecoder(name, verbatim=True)
    return decoder, TRUTH_LEVELS if decoder.kind == "logical" else decoder.index, 0


def _by_levels(reference: tuple[Any, list[Any]], new: tuple[Any, list[Any]]) -> Stability:
    """The bins are the levels that the reference has rows of."""
    codes, meanings = reference
    present = dict.fromkeys(meanings[code] for code in np.unique(codes).tolist())
    bins = {level: number for number, level in enumerate(each for each in present if each is not None)}

    def binned(codes: Any, meanings: list[Any]) -> Any:
        return np.array([MISSING if each is None else bins.get(each, UNSEEN) for each in meanings])[codes]

    return stability(binned(*reference), binned(*new), len(bins))


def _of_predictions(reference: Predictions, new: Predictions) -> Stability:
    fit = reference.fit
    positive = fit.positive_class(None, "positive")
    if positive is None or not fit.has_probabilities:
        return stability(reference.labels(), new.labels(), len(fit.schema.classes))
    # Rounding keeps equal probabilities on one side of a decile that is worked out from them.
    shares = (made.probabilities()[:, positive].round(12) for made in (reference, new))
    return by_deciles(*(Amounts(values, np.zeros(len(values), bool)) for values in shares))
