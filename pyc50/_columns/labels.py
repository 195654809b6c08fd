"""The labels of levels and classes: how R spells them, and how it sorts them in an English locale."""

import datetime as dt
import math
import re
import unicodedata
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyc50._checks import listing

# A label keeps its type if it is one of these, and is otherwise taken as text. None is R's level `NA`.
Label = Any
_KEPT = (str, bool, int, float, pd.Interval, dt.date)

_BLANKS = re.compile(r"[ \t]+")
_SIGNS = "\t\n\v\f\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"
_LIGATURES = str.maketrans({"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "đ": "d", "ł": "l"})
_ACCENTS = "\u0301\u0300\u0306\u0302\u030c\u030a\u0308\u030b\u0303\u0307"


def as_label(value: Any) -> Label:
    if isinstance(value, np.datetime64):
        return pd.Timestamp(value)
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, bytes):
        return text_of(value)
    return value if isinstance(value, _KEPT) else str(value)


def number_text(x: float, digits: int = 15) -> str:
    """A number as R converts it to text: the fewest digits, and scientific only if that is shorter."""
    if not math.isfinite(x):
        return "NaN" if math.isnan(x) else "Inf" if x > 0 else "-Inf"
    mantissa, exponent = f"{x:.{digits - 1}e}".split("e")
    mantissa = mantissa.rstrip("0").rstrip(".")
    fixed = f"{x + 0.0:.{max(len(mantissa.partition('.')[2]) - int(exponent), 0)}f}"
    return fixed if len(fixed) <= len(mantissa) + len(exponent) + 1 else f"{mantissa}e{exponent}"


def text_of(label: Label) -> str:
    """A label as text. A whole number is written out, whether pandas holds it as an integer or not."""
    if isinstance(label, str):
        return label
    if label is None:
        return "NA"
    if isinstance(label, bytes):
        return label.decode(errors="backslashreplace")
    if isinstance(label, bool | np.bool_):
        return "TRUE" if label else "FALSE"
    if isinstance(label, float | np.floating):
        x = float(label)
        return str(int(x)) if x.is_integer() and abs(x) < 1e15 else number_text(x)
    return str(label)


def r_text(label: Label) -> str:
    """A label as R writes it. That differs only for a round number: 100000 is `1e+05`."""
    text = text_of(label)
    return number_text(float(text)) if text.endswith("0000") and _is_number(label) and len(text) < 16 else text


def _is_number(label: Label) -> bool:
    return isinstance(label, int | float | np.number)


def squeezed(text: str) -> str:
    """Text as C5.0 reads it: trimmed, with inner blanks run together. Text of nothing but blanks stays."""
    trimmed = text.strip(" \t\n\r\f\v")
    return (_BLANKS.sub(" ", trimmed) if "  " in trimmed or "\t" in trimmed else trimmed) or text


def spelling(label: Label) -> str:
    """What a label is matched by, and shown as in the report."""
    return squeezed(r_text(label))


def collation_key(text: str) -> tuple[Any, ...]:
    """Signs, then digits, then letters; accents break ties, and then lower case comes first."""
    letters: list[tuple[int, int]] = []
    accents: list[int] = []
    for char in unicodedata.normalize("NFKD", text.lower()):
        if unicodedata.combining(char) and accents:
            accents[-1] = _ACCENTS.find(char) + 1 or ord(char)
            continue
        for base in char.translate(_LIGATURES):
            letters.append((0, _SIGNS.index(base)) if base in _SIGNS else (1 + base.isalnum(), ord(base)))
            accents.append(0 if base == char else len(_ACCENTS) + 1)
    return letters, accents, [char.isupper() for char in text], text


def in_r_order(labels: Iterable[Label]) -> list[Label]:
    """Distinct labels as R's `factor` orders them: by value, or by text if any is text."""
    labels = list(labels)
    if not any(isinstance(label, str) for label in labels):
        try:
            return sorted(labels)
        except TypeError:
            pass
    return sorted(labels, key=lambda label: collation_key(text_of(label)))


def without_views(kind: Any) -> Any:
    """An Arrow type that pandas can work with, in place of `string_view` and its kin."""
    import pyarrow

    if hasattr(kind, "index_type"):
        return pyarrow.dictionary(pyarrow.int32(), without_views(kind.value_type), kind.ordered)
    return {"string_view": pyarrow.large_string(), "binary_view": pyarrow.large_binary()}.get(str(kind), kind)


def from_arrow(values: Any) -> "pd.Series[Any]":
    return pd.Series(values.cast(without_views(values.type)).to_pandas())


def codes_and_labels(column: "pd.Series[Any]") -> tuple[NDArray[Any], Any]:
    """A code for each row, -1 where missing, and what the codes stand for: the categories, or values as they appear."""
    values = column.array
    if isinstance(values, pd.Categorical):
        return values.codes, values.categories
    if isinstance(column.dtype, pd.ArrowDtype) and re.match(r"dictionary|\w+_view", column.dtype.name):
        return codes_and_labels(from_arrow(values.__arrow_array__()))
    try:
        return pd.factorize(
            column.to_numpy() if column.dtype.kind != "M" and isinstance(column.dtype, np.dtype) else values
        )
    except (TypeError, NotImplementedError) as error:
        raise TypeError(f"column {column.name!r} holds lists or other values that cannot be levels") from error


def as_factor(column: "pd.Series[Any]", levels: Iterable[Label] | None = None) -> pd.Categorical:
    """R's `factor`: the levels that occur, sorted unless they already have an order. Values not in `levels` go."""
    codes, labels = codes_and_labels(column)
    found = list(labels)
    if levels is not None:
        levels = list(levels)
    elif isinstance(column.dtype, pd.CategoricalDtype):
        levels = [found[code] for code in np.unique(codes[codes >= 0])]
    else:
        levels = in_r_order(found)
    # Like R, match by spelling: 1 is 1.0 and "1", and numbers that agree to 15 digits are one level.
    first: dict[str, Label] = {}
    for level in levels:
        first.setdefault(text_of(level), level)
    place = {text: i for i, text in enumerate(first)}
    recoded = np.array([*(place.get(text_of(label), -1) for label in found), -1])[codes]
    return pd.Categorical.from_codes(recoded, pd.Index(list(first.values()), tupleize_cols=False), is_ordered(column))


def relabelled(factor: pd.Categorical, labels: Iterable[Label]) -> pd.Categorical:
    """Rename a factor's levels, merging those given the same name."""
    merged, distinct = pd.factorize(pd.Series(list(labels)))
    if len(merged) != len(factor.categories):
        raise ValueError(f"labels has {len(merged)} values, but the levels are {listing(factor.categories)}")
    return pd.Categorical.from_codes(np.append(merged, -1)[factor.codes], distinct, factor.ordered)


def is_ordered(column: "pd.Series[Any]") -> bool:
    return bool(getattr(getattr(column.dtype, "pyarrow_dtype", column.dtype), "ordered", False))
