"""Decoding a column for which a model has no decoder, as when it is from R's file or from format version 1."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from pyc50._columns.numbers import ColumnKind
from pyc50._columns.numerals import amount_of
from pyc50._columns.source import QUOTED_NA, Source
from pyc50._decode.decoder import Decoder, like
from pyc50._decode.text import TextColumn

_TRUTHS = {"TRUE": True, "True": True, "true": True, "FALSE": False, "False": False, "false": False}


@dataclass(frozen=True)
class UntoldDecoder(Decoder):
    """Values stay as they are. A file's text has no type, so each cell is a number, a truth or text by itself."""

    is_text: bool = False  # Whether the model compares the column with text.

    @property
    def kind(self) -> ColumnKind:
        return "text" if self.is_text else "numeric"

    def decode(self, column: "pd.Series[Any]", source: Source, unseen: str = "error") -> "pd.Series[Any]":
        if not source.policy.untyped:
            return column
        text = TextColumn(self.name, column, source)
        values = [text.typed.get(place, self._value_of(cell, source)) for place, cell in enumerate(text.texts)]
        return like(column, pd.Series([*values, None], dtype=object).to_numpy()[text.codes]).infer_objects()

    def _value_of(self, cell: str, source: Source) -> Any:
        if self.is_text:
            if cell in ("NA", *source.overrides.missing):
                return None
            return cell.replace(QUOTED_NA, "NA")
        if cell.strip() in (QUOTED_NA, *self.marks(source)):
            return None
        amount = amount_of(cell)
        if amount and not (amount.unit or amount.limit):
            return amount.value(source.overrides.decimal)
        return _TRUTHS.get(cell.strip(), cell)
