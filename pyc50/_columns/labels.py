"""The labels of levels and classes, and how R spells them."""

import datetime as dt
import math
import re
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

# A label keeps its type if it is one of these, and is otherwise taken as text. None is R's level `NA`.
Label = Any
_KEPT = (str, bool, int, float, pd.Interval, dt.date)

_BLANKS = re.compile(r"[ \t]+")
_OTHER_WIDTHS = re.compile("[\u3000\uff01-\uffee]+")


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
        if math.isnan(x):
            return "NaN"
        return "Inf" if x > 0 else "-Inf"
    mantissa, exponent = f"{x:.{digits - 1}e}".split("e")
    mantissa = mantissa.rstrip("0").rstrip(".")
    fixed = f"{x + 0.0:.{max(len(mantissa.partition('.')[2]) - int(exponent), 0)}f}"
    if len(fixed) <= len(mantissa) + len(exponent) + 1:
        return fixed
    return f"{mantissa}e{exponent}"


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
        if x.is_integer() and abs(x) < 1e15:
            return str(int(x))
        return number_text(x)
    return str(label)


def r_text(label: Label) -> str:
    """A label as R writes it. That differs only for a round number: 100000 is `1e+05`."""
    is_round = (text := text_of(label)).endswith("0000") and isinstance(label, int | float | np.number)
    if is_round and len(text) < 16:
        return number_text(float(text))
    return text


def squeezed(text: str) -> str:
    """Text as C5.0 reads it: trimmed, with inner blanks run together. Text of nothing but blanks stays."""
    trimmed = text.strip(" \t\n\r\f\v")
    return (_BLANKS.sub(" ", trimmed) if "  " in trimmed or "\t" in trimmed else trimmed) or text


def narrowed(text: str) -> str:
    """With the ordinary letters, digits and signs in place of their full-width forms."""
    if text.isascii():
        return text
    return _OTHER_WIDTHS.sub(lambda match: normalize("NFKC", match[0]), text)


def normalized(text: str) -> str:
    """What is left when widths, outer blanks and the ways in which Unicode holds an accent do not count."""
    return squeezed(normalize("NFC", narrowed(text))).strip()


def spelling(label: Label) -> str:
    """What a label is matched by, and shown as in the report."""
    return squeezed(r_text(label))
