"""What a fit makes of each column: an operand, a predictor with its cells, or the classes."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyc50._columns.factors import as_factor, codes_and_labels, is_ordered
from pyc50._columns.labels import Label, as_label, spelling
from pyc50._columns.levels import first_places
from pyc50._columns.names import is_code_name, quoted_name
from pyc50._columns.numbers import as_days, as_doubles, kind_of, plain_singles, training_singles
from pyc50._columns.numerals import amount_of
from pyc50._columns.origins import loses_distinctions, origin_for
from pyc50._decode.decoder import Decoder
from pyc50._decode.levels import LevelDecoder
from pyc50._engine.core.structures import MISSING_CODE, Cells, Ints
from pyc50._formula.expressions import Expression
from pyc50._frame.schema import Predictor
from pyc50._support.caller import warn, warn_departure
from pyc50._support.checks import listing
from pyc50._support.limits import MAX_CLASSES, MAX_LEVELS

_MOST_CLASSES = 20  # An outcome with more different numbers is probably an amount.


def declare_predictor(
    name: str, expression: Expression, column: "pd.Series[Any]", *, as_r: bool
) -> tuple[Predictor, Cells]:
    kind = kind_of(column, name)
    if column.dtype == np.int8:  # Small integers, such as dummies, need no rounding.
        return Predictor(name, expression, "numeric"), column.to_numpy(np.float32)
    if kind == "numeric" or kind == "date" or kind == "time" or kind == "duration":
        values = as_doubles(column) if kind == "numeric" else as_days(column)
        singles = training_singles(values, f"column {name!r}")
        if as_r and kind == "numeric":
            origin = 0.0
        else:
            origin = _origin(name, values, is_rs=kind == "numeric")
        return Predictor(name, expression, kind, origin=origin), plain_singles(values - origin) if origin else singles

    codes, labels = codes_and_labels(column)
    refuse_many_levels(name, len(labels))
    found = levels = list(map(as_label, labels))
    _warn_if_merged(levels, f"levels of {name!r}")
    if kind == "logical":
        levels = [False, True]
    elif kind == "text" and (codes < 0).any():
        # R declares a level `NA` where a text column's first missing value is. It is unused, but shapes the tree.
        place = codes[: np.argmax(codes < 0)].max(initial=-1) + 1
        levels = [*found[:place], None, *found[place:]]
    predictor = Predictor(name, expression, "categorical", tuple(levels), is_ordered(column), kind == "text")
    places = np.array([*(predictor.codes[spelling(label)] for label in found), MISSING_CODE], np.float32)
    return predictor, places.take(codes)


def refuse_many_levels(name: str, count: int) -> None:
    if count > MAX_LEVELS:
        raise ValueError(
            f"column {name!r} has {count:,} distinct values, and the limit for a categorical predictor is "
            f"{MAX_LEVELS:,}. If it is an identifier, leave it out; otherwise group its rare values"
        )


def _origin(name: str, values: Any, *, is_rs: bool) -> float:
    if not loses_distinctions(values):
        return 0.0
    if not (origin := origin_for(values)):
        warn(
            f"{name!r} spans so wide a range that some of its values, which differ only after about 7 digits, "
            "count as equal. If such differences matter, give them a column of their own"
        )
    elif is_rs:
        warn_departure(f"Values of {name!r} that differ only after 7 digits are kept apart; R's C50 merges them.")
    return origin


def declare_operand(decoder: Decoder, column: "pd.Series[Any]") -> Decoder:
    """The decoder of a column that an expression uses, which must then know the levels itself."""
    if not isinstance(decoder, LevelDecoder) or decoder.kind == "logical":
        return decoder
    labels = codes_and_labels(column)[1]
    if len(labels) > MAX_LEVELS and not decoder.is_factor:
        return decoder
    return replace(decoder, levels=tuple(map(as_label, labels)), ordered=len(labels) > 0 and is_ordered(column))


def declare_classes(outcome: "pd.Series[Any]", name: str) -> tuple[tuple[Label, ...], Ints]:
    """The classes, and each row's place among them, or -1 if it has none."""
    kind = kind_of(outcome, name)
    codes, labels = codes_and_labels(outcome)
    if kind in ("numeric", "text"):
        _refuse_an_amount(name, list(map(float if kind == "numeric" else as_label, labels[: MAX_CLASSES + 1])))
    if len(labels) > MAX_CLASSES:
        raise ValueError(f"the outcome {name!r} has {len(labels):,} classes, and the limit is {MAX_CLASSES:,}")
    if kind != "factor":
        codes, labels = codes_and_labels(pd.Series(as_factor(outcome)))
    classes = tuple(map(as_label, labels))
    places = first_places(classes)
    if len(places) < 2:
        raise ValueError(f"the outcome {name!r} needs at least two classes, but has {listing(classes) or 'none'}")
    _warn_if_merged(classes, f"classes of {name!r}")
    if "?" in places:
        warn(f"the class '?' of {name!r} means missing to C5.0, so its rows are left out")
        places["?"] = -1
    return classes, np.array([*(places[spelling(label)] for label in classes), -1], np.int32)[codes]


def _refuse_an_amount(name: str, values: Sequence[Label]) -> None:
    """For the distinct values of an outcome that was not made a factor. Class numbers run on from 0 or 1."""
    is_fractional = any(isinstance(value, float) and not value.is_integer() for value in values)
    texts = (value for value in values if isinstance(value, str) and not re.fullmatch(r"0\d+", value))
    numbers = [value for value in values if isinstance(value, float)]
    if not numbers:
        numbers = [amount.value() for amount in map(amount_of, texts) if amount]
    is_amount = len(numbers) > max(_MOST_CLASSES, 0.9 * len(values)) and not is_code_name(name)
    if is_amount and min(numbers) in (0, 1) and max(numbers) < 1.1 * len(numbers) + 1:
        is_amount = any(x % 1 for x in numbers)
    if is_fractional or is_amount:
        raise ValueError(
            f"the outcome {name!r} {'has fractional values' if is_fractional else 'looks like an amount'}, such as "
            f"{listing(values, 3)}, but C5.0 predicts classes. Cut it into a few ranges; or if each value really is a "
            f"class, write factor({quoted_name(name)}) in a formula, or pass r.factor(y)"
        )


def _warn_if_merged(labels: Sequence[Label], what: str) -> None:
    places = first_places(labels)
    if len(places) < len(labels):
        later = next(label for i, label in enumerate(labels) if places[spelling(label)] != i)
        warn(f"the {what} {labels[places[spelling(later)]]!r} and {later!r} read alike to C5.0, and are merged")
