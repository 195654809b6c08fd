"""Contributions as a table, and the strongest of them in words."""

import datetime as dt
from typing import Any

import numpy as np
import pandas as pd

from pyc50._columns.factors import codes_and_labels
from pyc50._columns.labels import as_label, text_of
from pyc50._columns.source import QUOTED_NA
from pyc50._fitted.contributions import contributions_of
from pyc50._fitted.cuts import elapsed_text, number_at
from pyc50._fitted.fit import Fit
from pyc50._fitted.predict import predict_rows
from pyc50._formula.expressions import Column
from pyc50._frame.matching import table_for
from pyc50._support.caller import argument
from pyc50._support.checks import listing, whole
from pyc50._support.types import Positions
from pyc50._views.kinds import view_of

_LEAST = 1e-9  # A smaller contribution is only rounding.


class Attribution:
    """The contributions to one class's probability, beside the rows that they are for."""

    def __init__(self, fit: Fit, newdata: Any, target: Any, unseen: str, n_jobs: int | None = None) -> None:
        fit.require_probabilities()
        if (place := fit.positive_class(target, "target")) is None:
            raise ValueError(
                f"say which class to explain: pass {argument('target')} with one of {listing(fit.schema.classes)}"
            )
        self.schema = fit.schema
        self.target = fit.schema.classes[place]
        self.table = table_for(fit.schema, newdata)
        self.made = predict_rows(fit, self.table, unseen=unseen, n_jobs=n_jobs)
        self._target = place
        found = contributions_of(self.made, place)
        self.values = found.values
        self.base = found.base

    def to_frame(self) -> pd.DataFrame:
        names = ["`base`" if name == "base" else name for name in self.schema.players]
        return pd.DataFrame(
            np.column_stack([self.values, self.base]), self.made.index.copy(), [*names, "base"], copy=False
        )

    def reasons(self, top: int) -> pd.DataFrame:
        top = whole("top", top, 1, 1000)
        order = np.argsort(-self.values, axis=1, kind="stable")[:, :top]
        sizes = np.full((len(order), top), np.nan)
        words = np.full((len(order), top), None)
        strongest = np.take_along_axis(self.values, order, axis=1)
        order[strongest < _LEAST] = -1
        sizes[:, : order.shape[1]] = np.where(order < 0, np.nan, strongest)
        for player in set(order.ravel().tolist()) - {-1}:
            rows, ranks = np.nonzero(order == player)
            words[rows, ranks] = self.in_words(player, rows)
        texts = pd.array(words.ravel(), "string")
        columns = {f"reason_{rank + 1}": texts[rank::top] for rank in range(top)}
        return pd.DataFrame(
            columns | {f"contribution_{rank + 1}": sizes[:, rank] for rank in range(top)},
            self.made.index.copy(),
            copy=False,
        )

    def in_words(self, player: int, rows: Positions) -> list[str]:
        """A column's values are as they were given, and those of a predictor made from several as it computed them."""
        name = self.schema.players[player]
        place = int(np.argmax(self.schema.player_of == player))
        predictor = self.schema.predictors[place]
        if name in predictor.inputs:
            given = self.table.array(name)[rows]
            codes, labels = codes_and_labels(pd.Series(given, dtype=given.dtype, copy=False))
            is_plain = isinstance(predictor.expression, Column)
            if is_plain:
                decoder = self.schema.predictor_decoders[place]
            else:
                decoder = self.schema.decoder_of[name]
            are_missing = decoder.are_missing(labels, self.table.source, predictor.index if is_plain else None)
            values = [
                "?" if is_missing else label for label, is_missing in zip(labels.tolist(), are_missing, strict=True)
            ]
        else:
            codes, cells = pd.factorize(self.made.cells[place, rows])
            if predictor.arity:
                values = [predictor.spellings[int(cell)] for cell in cells]
            else:
                values = [number_at(cell, predictor.origin) for cell in cells.tolist()]
        texts = [*map(_text, values), "?"]
        said = [f"{name} is missing" if text == "?" else f"{name} = {text or repr('')}" for text in texts]
        signs = np.sign(self.values[rows, player])
        limits = view_of(self.made.fit).limits(player, self.made.cells, rows, self._target, signs)
        if limits is None:
            return [said[code] for code in codes.tolist()]
        return [
            f"{said[code]} ({limit})" if limit and texts[code] != "?" else said[code]
            for code, limit in zip(codes.tolist(), limits, strict=True)
        ]


def _text(value: Any) -> str:
    if isinstance(value, float):
        value += 0.0  # That makes -0 into 0.
        if value % 1 and value == float(np.float32(value)):  # It may have been held as a single.
            return np.format_float_positional(np.float32(value), trim="-")
        return np.format_float_positional(value, 12, fractional=False, trim="-")
    if isinstance(value, dt.timedelta):
        return elapsed_text(value // dt.timedelta(microseconds=1))
    return text_of(as_label(value)).strip().removesuffix(" 00:00:00").replace(QUOTED_NA, "NA")
