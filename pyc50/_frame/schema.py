"""What a model remembers of its table: the classes, and each predictor's type, levels and expression."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from pyc50._columns.collation import in_r_order
from pyc50._columns.labels import Label, spelling, squeezed
from pyc50._columns.levels import LevelIndex
from pyc50._columns.numbers import ColumnKind
from pyc50._columns.source import IN_MEMORY
from pyc50._decode.decoder import Decoder
from pyc50._decode.learning import decoder_of_kind
from pyc50._decode.levels import LevelDecoder
from pyc50._decode.numbers import NumberDecoder
from pyc50._decode.untold import UntoldDecoder
from pyc50._engine.core.structures import FIRST_LEVEL_CODE, MISSING_CODE, NOT_APPLICABLE_CODE, Cells, Ints
from pyc50._formula.expressions import Call, Column, Constant, Expression, columns_of, parts, substituted, texts_of
from pyc50._formula.functions import several

PredictorKind = Literal["numeric", "date", "time", "duration", "categorical"]


@dataclass(frozen=True)
class Predictor:
    name: str
    expression: Expression
    kind: PredictorKind
    levels: tuple[Label, ...] = ()
    ordered: bool = False
    from_text: bool = False  # Whether the levels are just the values of a text column, as they first appeared.
    origin: float = 0.0  # What is taken from a number, or from a date's or a time's days, before it is made a single.
    cuts: tuple[float, ...] = ()  # The numbers or days at which the model cuts, where a single has too few digits.

    @cached_property
    def arity(self) -> int:
        return len(self.levels) + 1 if self.kind == "categorical" else 0

    @cached_property
    def cut_at(self) -> dict[float, float]:
        """Each of `cuts` in full, keyed by the single that the engine has for it."""
        return {float(np.float32(cut - self.origin)): cut for cut in sorted(self.cuts)}

    @property
    def has_order(self) -> bool:
        """An ordered factor of two levels is treated as a plain one."""
        return self.ordered and len(self.levels) > 2

    @cached_property
    def inputs(self) -> list[str]:
        return columns_of(self.expression)

    @property
    def player(self) -> str:
        return self.inputs[0] if len(set(self.inputs)) == 1 else self.name

    @cached_property
    def coded_factors(self) -> dict[Expression, LevelIndex]:
        """The computed factors that become dummy columns, in which a new level would otherwise pass as missing."""
        calls = (part for part in parts(self.expression) if isinstance(part, Call))
        coded = {call.arguments[:2] for call in calls if call.function == "contrast" and call.own is None}
        return {
            x: LevelIndex(levels.value) for x, levels in coded if isinstance(x, Call) and isinstance(levels, Constant)
        }

    def declared_levels(self) -> list[Label]:
        """As R's `xlevels`: a factor's own, or a text column's sorted."""
        levels = [level for level in self.levels if level is not None]
        return in_r_order(levels) if self.from_text else levels

    @cached_property
    def index(self) -> LevelIndex:
        """It finds the engine's value for a label. `?` and `N/A` are reserved, even when they are levels."""
        index = LevelIndex(self.levels, FIRST_LEVEL_CODE)
        index.spelled |= {"?": MISSING_CODE, "N/A": NOT_APPLICABLE_CODE}
        return index

    @cached_property
    def codes(self) -> dict[str, int]:
        """The engine's value for each spelling."""
        return self.index.spelled

    @cached_property
    def level_codes(self) -> list[int]:
        """The engine's values for the levels that a row can have, in their order."""
        return sorted({code for code in self.codes.values() if code >= FIRST_LEVEL_CODE})

    @cached_property
    def spellings(self) -> tuple[str, ...]:
        """The text of each of the engine's values."""
        return ("?", "N/A", *map(spelling, self.levels))

    @cached_property
    def not_applicable_twin(self) -> int:
        """The value of a level that the model text cannot tell from N/A, or else that of N/A itself."""
        levels = self.spellings[FIRST_LEVEL_CODE:]
        if "N/A" in levels:
            return FIRST_LEVEL_CODE + levels.index("N/A")
        return NOT_APPLICABLE_CODE


@dataclass(frozen=True)
class Schema:
    classes: tuple[Label, ...]
    predictors: tuple[Predictor, ...]
    ordered: bool = False  # Whether the outcome was an ordered factor, which the fit ignores.
    named: bool = True  # False if the columns came without names, and so are matched by position.
    outcome: str | None = None  # The left side of the formula, if there was one.
    response: Expression | None = None  # How to get the outcome from a table, if that is known.
    decoders: tuple[Decoder, ...] = ()  # Of the columns that were offered. A model from format version 1 has none.
    weights: Expression | None = None  # How to get the case weights from a table, if that is known.

    def with_columns(self, source: Callable[[str], Expression], decoders: Iterable[Decoder]) -> "Schema":
        """The schema of a model that takes other rows, from which `source` makes each column that it now takes."""
        predictors = tuple(replace(p, expression=substituted(p.expression, source)) for p in self.predictors)
        needed = {name for predictor in predictors for name in columns_of(predictor.expression)}
        return replace(self, predictors=predictors, decoders=tuple(each for each in decoders if each.name in needed))

    def with_cuts(self, cuts: Mapping[int, Iterable[float]]) -> "Schema":
        """With more of them for some predictors."""
        predictors = list(self.predictors)
        for place, more in cuts.items():
            predictors[place] = replace(predictors[place], cuts=tuple(sorted({*predictors[place].cuts, *more})))
        return replace(self, predictors=tuple(predictors)) if cuts else self

    @cached_property
    def inputs(self) -> list[str]:
        """The columns that the predictors are made from."""
        return list(dict.fromkeys(name for predictor in self.predictors for name in predictor.inputs))

    @cached_property
    def kinds(self) -> dict[str, ColumnKind | None]:
        """What each input was. A model that was not told can only go by how it uses the column."""
        kinds: dict[str, ColumnKind | None] = dict.fromkeys(self.inputs)
        for predictor in self.predictors:
            if isinstance(predictor.expression, Column):
                kinds[predictor.expression.name] = "factor" if predictor.kind == "categorical" else predictor.kind
            for call in (part for part in parts(predictor.expression) if isinstance(part, Call)):
                constants = [part.value for part in call.arguments if isinstance(part, Constant)]
                values = [*constants, *(predictor.levels if call.function in ("factor", "as.factor") else ())]
                if call.function != "ifelse" and any(isinstance(v, str) for value in values for v in several(value)):
                    kinds |= {part.name: "text" for part in call.arguments if isinstance(part, Column)}
        return kinds | {decoder.name: decoder.kind for decoder in self.decoders}

    @cached_property
    def decoder_of(self) -> dict[str, Decoder]:
        """By which each input is read for an expression."""
        decoders = {decoder.name: decoder for decoder in self.decoders}
        for name, kind in self.kinds.items():
            if name not in decoders and kind in ("numeric", "date"):
                decoders[name] = decoder_of_kind(name, kind, verbatim=True)
            elif name not in decoders:
                decoders[name] = UntoldDecoder(name, verbatim=True, is_text=kind is not None)
        mentioned: dict[str, list[str]] = {}
        for predictor in self.predictors:
            for name in predictor.inputs:
                mentioned.setdefault(name, []).extend(texts_of(predictor.expression))
        for name, texts in mentioned.items():
            decoder = decoders[name]
            if texts and isinstance(decoder, LevelDecoder) and decoder.kind == "text" and not decoder.levels:
                decoders[name] = replace(
                    decoder, levels=tuple(dict.fromkeys(texts))
                )  # The fit kept none of its levels.
        return decoders

    @cached_property
    def predictor_decoders(self) -> list[Decoder]:
        """By which each predictor's values are read: its column's decoder, or a plain one for what is computed."""
        found: list[Decoder] = []
        for predictor in self.predictors:
            name = predictor.name
            own = None
            if isinstance(predictor.expression, Column):
                name = predictor.expression.name
                own = self.decoder_of[name]
            if predictor.kind == "categorical":
                found.append(own if isinstance(own, LevelDecoder) else LevelDecoder(name, verbatim=True))
            elif own is None or isinstance(own, LevelDecoder | UntoldDecoder):
                found.append(decoder_of_kind(name, predictor.kind, verbatim=True))
            else:
                found.append(own)
        return found

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(predictor.name for predictor in self.predictors)

    @cached_property
    def players(self) -> list[str]:
        """What can be given credit: the predictors, except that all those made from one column count as that column."""
        return list(dict.fromkeys(predictor.player for predictor in self.predictors))

    @cached_property
    def player_of(self) -> Ints:
        places = {name: place for place, name in enumerate(self.players)}
        return np.array([places[predictor.player] for predictor in self.predictors], np.int32)

    @cached_property
    def copied_columns(self) -> list[str | None]:
        """For each predictor, the column whose numbers are its cells or whose levels are in `known_cells`, or None."""
        names: list[str | None] = []
        for predictor, decoder in zip(self.predictors, self.predictor_decoders, strict=True):
            are_plain_numbers = isinstance(decoder, NumberDecoder) and not (decoder.marked or predictor.origin)
            is_copied = isinstance(predictor.expression, Column) and (predictor.arity > 0 or are_plain_numbers)
            names.append(decoder.name if is_copied else None)
        return names

    @cached_property
    def known_cells(self) -> list[dict[str, int]]:
        """For each predictor, what its decoder makes of each level and each mark, in a table in memory."""
        tables = []
        for predictor, decoder in zip(self.predictors, self.predictor_decoders, strict=True):
            cells = {}
            if isinstance(decoder, LevelDecoder):
                cells = dict(predictor.codes)
                for mark in decoder.marks(IN_MEMORY):
                    cells[mark] = max(decoder.place_of(mark, predictor.index, IN_MEMORY) or 0, MISSING_CODE)
            tables.append(cells)
        return tables

    @cached_property
    def is_plain(self) -> bool:
        """Whether each predictor is just the column of its name."""
        return all(predictor.expression == Column(predictor.name) for predictor in self.predictors)

    @cached_property
    def arity(self) -> Ints:
        return np.array([predictor.arity for predictor in self.predictors], np.int32)

    @cached_property
    def missing_cells(self) -> Cells:
        """One case that has no values."""
        return np.where(self.arity > 0, MISSING_CODE, np.nan).astype(np.float32)[:, None]

    @cached_property
    def class_dtype(self) -> pd.CategoricalDtype:
        return pd.CategoricalDtype(
            pd.Index(list(self.classes)), self.ordered
        )  # Predictions then compare with the outcome.

    @cached_property
    def class_spellings(self) -> tuple[str, ...]:
        return tuple(map(spelling, self.classes))

    @cached_property
    def name_spellings(self) -> tuple[str, ...]:
        """The predictors' names as the report shows them: squeezed, unless two would then be the same."""
        counts = Counter(squeezed(predictor.name) for predictor in self.predictors)
        return tuple(squeezed(p.name) if counts[squeezed(p.name)] == 1 else p.name for p in self.predictors)
