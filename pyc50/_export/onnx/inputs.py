"""The graph's inputs, one for each column that is tested, and the rows that it refuses."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from onnx import ValueInfoProto, helper

from pyc50._columns.labels import Label, spelling, text_of
from pyc50._columns.numbers import TEMPORAL
from pyc50._columns.source import IN_MEMORY
from pyc50._decode.levels import MISSING, LevelDecoder
from pyc50._decode.numbers import NumberDecoder
from pyc50._engine.core.structures import MISSING_CODE
from pyc50._export.onnx.graph import DOUBLE, PREFIX, TEXT, Graph, Tensor
from pyc50._formula.expressions import Call, Column, Expression, parts, texts_of
from pyc50._frame.schema import Predictor, Schema
from pyc50._support.caller import silenced

OUTPUTS = ("prediction", "probabilities")
UNKNOWN = np.inf  # The cell of a value that the graph does not know, whether a level or a number.
_TRUTHS = {"TRUE": True, "FALSE": False, "True": True, "False": False, "true": True, "false": False}
_SECONDS = {"date": "seconds since 1970-01-01 in UTC", "time": "seconds since midnight", "duration": "seconds"}


@dataclass(frozen=True, eq=False)
class Number:
    doubles: Tensor
    is_date: bool = False  # Its doubles are then days.


@dataclass(frozen=True, eq=False)
class Choice:
    """One of a few values, such as levels or truths. What a function makes of each can be worked out beforehand."""

    places: Tensor
    values: "pd.Series[Any]"


class Inputs:
    def __init__(self, graph: Graph, schema: Schema, *, as_missing: bool) -> None:
        self.graph = graph
        self.schema = schema
        self.as_missing = as_missing
        self.described: dict[str, dict[str, Any]] = {}  # For the metadata.
        self.refusals: list[Tensor] = []
        self._operands: dict[str, Choice] = {}

    def declarations(self) -> list[ValueInfoProto]:
        return [
            helper.make_tensor_value_info(name, TEXT if "levels" in self.described[name] else DOUBLE, ["rows"])
            for name in self.schema.inputs
            if name in self.described
        ]

    def refuse(self, flags: Tensor, *, always: bool = False) -> None:
        if always or not self.as_missing:
            self.refusals.append(flags)

    def _declared(self, name: str, kind: str, unit: str | None = None, levels: list[str] | None = None) -> Tensor:
        if not name or name in OUTPUTS or name.startswith(PREFIX):
            raise ValueError(f"the graph cannot have an input named {name!r}; rename that column")
        described = self.described.setdefault(name, {"kind": kind, "unit": unit})
        if described["kind"] != kind:
            raise ValueError(f"it takes {name!r} both as a {described['kind']} and as a {kind}")
        if levels is not None:
            described["levels"] = list(dict.fromkeys([*described.get("levels", ()), *levels]))
            described["missing"] = "?" if "" in described["levels"] else ""
        return Tensor(name)

    def column(self, name: str) -> Number | Choice:
        """As an expression takes it."""
        kind = self.schema.kinds[name]
        if kind in TEMPORAL:
            return self.moment(name, kind)
        if kind in ("numeric", None):
            return self.number(name)
        if name not in self._operands:
            self._operands[name] = self._operand(name)
        return self._operands[name]

    def number(self, name: str) -> Number:
        decoder = self.schema.decoder_of[name]
        if not isinstance(decoder, NumberDecoder):
            decoder = NumberDecoder(name)
        x = self._declared(name, "number", decoder.unit or None)
        for mark in decoder.marked:
            x = self.graph("Where", self.graph("Equal", x, float(mark)), np.nan, x)
        return Number(x)

    def moment(self, name: str, kind: str) -> Number:
        microseconds = self.graph("Round", self.graph("Mul", self._declared(name, kind, _SECONDS[kind]), 1e6))
        return Number(self.graph("Div", microseconds, 864e8), kind == "date")

    def level_cells(self, predictor: Predictor, decoder: LevelDecoder) -> Tensor:
        """Those of a predictor that is just a column of levels."""
        levels = [level for level in predictor.levels if level is not None]
        is_bool = decoder.kind == "logical"
        x = self._declared(decoder.name, "bool" if is_bool else "category", levels=list(map(text_of, levels)))
        cells = {"": float(MISSING_CODE)}
        for text in _spellings(decoder, levels):
            if (cell := cell_of(text, predictor, decoder)) != UNKNOWN and (text or "" in levels):
                cells[text] = cell
        return self.graph(
            "LabelEncoder", x, keys_strings=list(cells), values_floats=list(cells.values()), default_float=UNKNOWN
        )

    def _operand(self, name: str) -> Choice:
        """Its last value stands for any text that the graph does not know."""
        decoder = self.schema.decoder_of[name]
        is_bool = decoder.kind == "logical"
        fitted = next((each for each in self.schema.decoders if each.name == name), None)
        levels = [False, True] if is_bool else list(getattr(fitted, "levels", ()))
        are_all_known = bool(levels)
        takes_others = isinstance(decoder, LevelDecoder) and not (is_bool or decoder.closed or decoder.ordered)
        for predictor in self.schema.predictors:
            if name not in predictor.inputs:
                continue
            if not are_all_known:
                levels += [*texts_of(predictor.expression), *(x for x in predictor.levels if x is not None)]
            elif takes_others:
                levels += _compared_with(name, predictor.expression)
        x = self._declared(name, "bool" if is_bool else "category", levels=list(map(text_of, levels)))
        texts = _spellings(decoder, levels) if isinstance(decoder, LevelDecoder) else list(map(text_of, levels))
        texts = list(dict.fromkeys([*texts, ""]))
        given = [None if text == "" and "" not in levels else text for text in texts]
        with silenced(UserWarning):
            values = decoder.decode(
                pd.Series([*given, f"another {name}\0"], dtype=object, name=name), IN_MEMORY, "missing"
            )
        places = self.graph(
            "LabelEncoder", x, keys_strings=texts, values_int64s=range(len(texts)), default_int64=len(texts)
        )
        if are_all_known:
            self.refuse(self.graph("Equal", places, len(texts)))
        return Choice(places, values)


def _compared_with(name: str, expression: Expression) -> Iterator[str]:
    """The texts that a formula compares a column with, which the training rows may lack."""
    for part in parts(expression):
        if isinstance(part, Call) and part.function in ("==", "!=", "%in%") and Column(name) in part.arguments:
            yield from filter(None, texts_of(part))


def _spellings(decoder: LevelDecoder, levels: list[Label]) -> list[str]:
    """Those of the levels, and of a missing value, that the fit met."""
    texts = [*map(text_of, levels), *map(spelling, levels), *(text for text, _ in decoder.merged)]
    if decoder.kind == "logical":
        texts += _TRUTHS
    if "" in levels:
        texts.append("?")
    return list(dict.fromkeys([*texts, *decoder.missing]))


def cell_of(value: Label, predictor: Predictor, decoder: LevelDecoder) -> float:
    place: int | None = MISSING if pd.isna(value) else decoder.place_of(value, predictor.index, IN_MEMORY)
    return UNKNOWN if place is None else float(max(place, MISSING_CODE))
