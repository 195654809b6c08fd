"""Each predictor's cells in ONNX.

A function of numbers is arithmetic in the graph. A function of levels or truths is a table, which the formula's own
function fills in here, so the graph never has to join or compare text.
"""

import datetime as dt
import math
import re
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from pyc50._columns.labels import text_of
from pyc50._columns.numbers import as_days, kind_of
from pyc50._columns.source import IN_MEMORY
from pyc50._decode.levels import LevelDecoder
from pyc50._engine.core.structures import MISSING_CODE, Doubles
from pyc50._export.onnx.arithmetic import function_named, order_of, rank_among
from pyc50._export.onnx.graph import SINGLE, Tensor
from pyc50._export.onnx.inputs import Choice, Inputs, Number, cell_of
from pyc50._formula.expressions import Call, Column, Constant, Expression, evaluate, named_arguments, parts
from pyc50._formula.functions import numbers, several
from pyc50._frame.schema import Predictor

Value = Number | Choice | Constant

_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_OF_TRUTHS = ("&", "|", "!", "is.na", "ifelse")  # Of a number, they need only know whether it is 0 or missing.
_MOST_CHOICES = 2_000_000
_NO_LEVEL = 1.2345678e-300  # A number, and a date, that stand for any that is no level.
_NO_DAY = pd.Timestamp("1700-01-01 01:02:03")
_NUMERAL = re.compile(r"(?<!\d)(?=(-?\d+)(\.\d+)?(e[-+]\d+)?)")


def cells_of(inputs: Inputs, places: Sequence[int]) -> Tensor:
    """Singles, with a row for each row, and a column for each of these predictors. The numeric ones come first."""
    graph = inputs.graph
    predictors = [inputs.schema.predictors[place] for place in places]
    doubles = [_Terms(inputs, place).predictor() for place in places if not inputs.schema.arity[place]]
    singles = [_Terms(inputs, place).predictor() for place in places if inputs.schema.arity[place]]
    if doubles:
        singles.insert(0, graph.cast(graph("Concat", *doubles, axis=0), SINGLE))
    cells = graph("Transpose", graph("Reshape", graph("Concat", *singles, axis=0), [len(places), -1]))
    is_unknown = graph("IsInf", cells)
    inputs.refuse(graph.any(is_unknown, 1))
    missing = np.array([MISSING_CODE if predictor.arity else np.nan for predictor in predictors], np.float32)
    return graph("Where", is_unknown, missing, cells)


class _Terms:
    def __init__(self, inputs: Inputs, place: int) -> None:
        self.inputs = inputs
        self.graph = inputs.graph
        self.own: Predictor = inputs.schema.predictors[place]
        self.decoder = inputs.schema.predictor_decoders[place]

    def predictor(self) -> Tensor:
        """Doubles from its origin, or the singles of its levels."""
        try:
            return self._predictor()
        except (ValueError, TypeError) as error:
            raise ValueError(f"cannot write {self.own.name!r} in ONNX: {error}") from error

    def _predictor(self) -> Tensor:
        own = self.own
        for factor, index in own.coded_factors.items():
            choice = self._choice(self._value(factor))
            reader = LevelDecoder(own.name)
            is_new = [not pd.isna(x) and reader.place_of(x, index, IN_MEMORY) is None for x in choice.values]
            self.inputs.refuse(self.graph("Gather", is_new, choice.places))
        if not isinstance(self.decoder, LevelDecoder):
            doubles = self._doubles(self._value(own.expression))
            return self.graph("Sub", doubles, own.origin) if own.origin else Tensor(doubles)
        if isinstance(own.expression, Column):
            return self.inputs.level_cells(own, self.decoder)
        choice = self._choice(self._value(own.expression))
        cells = [cell_of(value, own, self.decoder) for value in choice.values]
        return self.graph("Gather", np.array(cells, np.float32), choice.places)

    def _value(self, expression: Expression) -> Value:
        if isinstance(expression, Constant):
            return expression
        if isinstance(expression, Column):
            return self.inputs.column(expression.name)
        if expression.own is not None:
            raise ValueError(f"{expression.function}() has no ONNX form")
        if not any(isinstance(part, Column) for part in parts(expression)):
            return Constant(evaluate(expression, {}))
        if expression.function == "as.Date":
            return self._date(named_arguments(expression, "x")["x"])
        arguments = [self._value(argument) for argument in expression.arguments]
        options = {name: self._value(value) for name, value in expression.options}
        if any(isinstance(each, Number) for each in (*arguments, *options.values())):
            return self._of_numbers(expression.function, arguments, options)
        return self._tabulated(expression.function, arguments, options)

    def _date(self, expression: Expression) -> Number:
        if not isinstance(expression, Column):
            raise ValueError("as.Date() has an ONNX form only for a column")
        return self.inputs.moment(expression.name, "date")

    def _of_numbers(self, function: str, arguments: list[Value], options: dict[str, Value]) -> Value:
        if function == "ifelse":
            given = dict(zip(("test", "yes", "no"), arguments, strict=False)) | options
            arguments = [given.pop(name) for name in ("test", "yes", "no")]
            options = given
        has_text = any(map(_is_text, arguments))
        if (arithmetic := function_named(function)) and not has_text:
            named = {name: self._doubles(value) for name, value in options.items()}
            result = arithmetic(self.graph, *map(self._doubles, arguments), **named)
            return Number(result, function == "ifelse" and any(map(_is_date, arguments[1:])))
        if function in _COMPARISONS and (not has_text or any(map(_is_date, arguments))):
            return self._tabulated(function, [self._order(*arguments), Constant(0)], {})
        first, *others = arguments
        if function in _OF_TRUTHS and isinstance(first, Number):
            first = self._order(first, Constant(0))
        if function in ("&", "|") and isinstance(others[0], Number):
            others = [self._order(others[0], Constant(0))]
        if function == "cut" and isinstance(first, Number) and isinstance(breaks := others[0], Constant):
            first = self._intervals(first, np.array(sorted(breaks.value), np.float64))
        choices = [self._choice(each) if isinstance(each, Number) else each for each in (first, *others)]
        return self._tabulated(function, choices, options)

    def _doubles(self, value: Value) -> Any:
        """A tensor; or a constant as a double, unless it is a vector."""
        if isinstance(value, Number):
            return value.doubles
        if isinstance(value, Choice):
            return self.graph("Gather", numbers(value.values), value.places)
        if isinstance(value.value, str):
            return float(as_days(pd.Series([value.value]))[0])
        return value.value if isinstance(value.value, tuple) else float(numbers(value.value))

    def _order(self, x: Value, y: Value) -> Choice:
        """The sign of their difference."""
        return Choice(order_of(self.graph, self._doubles(x), self._doubles(y)), pd.Series([-1, 0, 1, np.nan]))

    def _intervals(self, x: Number, breaks: Doubles) -> Choice:
        """A value for each break, and for what lies beside it on either side."""
        below = np.nextafter(breaks, -np.inf)
        edges = np.column_stack([below, breaks]).ravel()
        return Choice(
            rank_among(self.graph, x.doubles, edges), pd.Series([*edges, np.nextafter(edges[-1], np.inf), np.nan])
        )

    def _choice(self, value: Value) -> Choice:
        """A number is one of those that the predictor names, to 15 digits as in R; or another; or missing."""
        if isinstance(value, Choice):
            return value
        if isinstance(value, Constant):
            raise ValueError("a constant has no levels")
        values: list[Any]
        if value.is_date:
            moments = pd.to_datetime(pd.Series(list(self._texts())), format="ISO8601", errors="coerce", utc=True)
            values = sorted(set(moments.dropna().dt.tz_localize(None)))
            named = as_days(pd.Series(values, dtype="datetime64[us]"))
            values += [_NO_DAY, pd.NaT]
        else:
            texts = set(self._texts())
            if any(map(_may_run_together, parts(self.own.expression))):
                texts = {piece for text in texts for piece in _pieces_of_numerals(text)}
            named = np.array(sorted({x for text in texts for x in _numbers_in(text)}))
            values = [*named, _NO_LEVEL, np.nan]
        margin = np.maximum(5e-15 * abs(named), 5e-324)
        edges = np.maximum.accumulate(np.column_stack([named - margin, named + margin]).ravel())
        places = np.full(len(edges) + 2, len(named))
        places[1:-1:2] = range(len(named))
        places[-1] += 1
        return Choice(self.graph("Gather", places, rank_among(self.graph, value.doubles, edges)), pd.Series(values))

    def _texts(self) -> Iterator[str]:
        """The predictor's levels, and the constants of its expression."""
        constants = [part.value for part in parts(self.own.expression) if isinstance(part, Constant)]
        return map(text_of, (*self.own.levels, *(x for constant in constants for x in several(constant))))

    def _tabulated(self, function: str, arguments: Sequence[Value], options: dict[str, Value]) -> Choice:
        """The function's result for each combination of its arguments' values."""
        choices = list(dict.fromkeys(each for each in (*arguments, *options.values()) if isinstance(each, Choice)))
        if any(isinstance(each, Number) for each in options.values()):
            raise ValueError(f"a named argument of {function}() that varies by row has no ONNX form")
        sizes = [len(choice.values) for choice in choices]
        if math.prod(sizes) > _MOST_CHOICES:
            raise ValueError(f"the arguments of {function}() have over {_MOST_CHOICES:,} combinations of values")
        crossed = np.indices(sizes).reshape(len(sizes), -1)
        columns = {
            str(number): choice.values.take(own).reset_index(drop=True)
            for number, (choice, own) in enumerate(zip(choices, crossed, strict=True))
        }

        def term(value: Value) -> Expression:
            return value if isinstance(value, Constant) else Column(str(choices.index(value)))  # type: ignore[arg-type]

        call = Call(function, tuple(map(term, arguments)), tuple((name, term(x)) for name, x in options.items()))
        results = evaluate(call, columns)
        places = choices[0].places
        for choice in choices[1:]:
            places = self.graph("Add", self.graph("Mul", places, len(choice.values)), choice.places)
        if function in _COMPARISONS and all(map(_is_text, choices)):
            # Text that the graph does not know has no place in an order, and may or may not equal other such text.
            are_unknown = np.array([each.astype(object).map(text_of).str.endswith("\0") for each in columns.values()])
            if function not in ("==", "!="):
                self.inputs.refuse(self.graph("Gather", are_unknown.any(axis=0), places), always=True)
            elif len(choices) == 2:
                self.inputs.refuse(self.graph("Gather", are_unknown.all(axis=0), places), always=True)
        codes, _ = pd.factorize(results, use_na_sentinel=False)
        firsts = np.unique(codes, return_index=True)[1]
        return Choice(self.graph("Gather", codes.astype(np.int64), places), results.take(firsts))


def _is_text(value: Value) -> bool:
    if isinstance(value, Choice):
        return kind_of(value.values, "a value") in ("text", "factor") and bool(value.values.notna().any())
    return isinstance(value, Constant) and isinstance(value.value, str)


def _is_date(value: Value) -> bool:
    if isinstance(value, Constant):
        return isinstance(value.value, dt.date)
    return isinstance(value, Number) and value.is_date


def _may_run_together(part: Expression) -> bool:
    """Whether it may join numbers with nothing between them, as `paste0(2022, 1)` does."""
    return isinstance(part, Call) and (part.function == "paste0" or "sep" in dict(part.options))


def _pieces_of_numerals(text: str) -> Iterator[str]:
    for run in re.findall(r"[-+.e\d]+", text):
        yield from (run[start:end] for start, end in combinations(range(len(run) + 1), 2))


def _numbers_in(text: str) -> Iterator[float]:
    """Any that `paste` or `interaction` may have put into it."""
    for whole, fraction, exponent in _NUMERAL.findall(text):
        yield from map(float, (whole, whole + fraction, whole + fraction + exponent))
