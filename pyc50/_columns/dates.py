"""Dates and times as people write them."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.tseries.api import guess_datetime_format

ISO = "ISO8601"
_ISO = re.compile(r"\d{4}-(0[1-9]|1[0-2])(-\d\d([ T]\d\d:\d\d[-+:.\dZ ]*)?)?")
_CLOCK = re.compile(r"(^|,? +|T)\d\d?:\d\d(:\d\d(\.\d+)?)?( ?[AaPp][Mm])?( ?(?:Z|[-+]\d\d:?\d\d))?$")
_DIGITS = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)|\d{4}([-/.])\d\d?\5\d\d?")


def formats_of(text: str) -> list[str]:
    """The spellings that a date or a time may be in. Where day and month could be swapped, the day first."""
    if _ISO.fullmatch(text):
        return [ISO]
    time = ""
    if clock := _CLOCK.search(text[:60]):
        gap, *optional = clock.groups("")
        coded = zip(optional, (":%S", ".%f", "%p", "%z"), strict=True)
        parts = (" " * part.startswith(" ") + code for part, code in coded if part)
        text, time = text[: clock.start()], f"{gap}{'%I' if optional[2] else '%H'}:%M{''.join(parts)}"
    return [day + time for day in _day_formats(text)] if text or time else []


def _day_formats(text: str) -> list[str]:
    if not (match := _DIGITS.fullmatch(text)):
        return _with_month_names(text) if text else [""]
    first, mark, second, year, after_year = match.groups()
    if after_year:
        return [after_year.join(["%Y", "%m", "%d"])]
    if mark == "." and len(first + second + year) < 6:  # A version's number.
        return []
    return [mark.join([*order, "%Y" if len(year) == 4 else "%y"]) for order in (("%d", "%m"), ("%m", "%d"))]


def _with_month_names(text: str) -> list[str]:
    if len(text) > 40 or not re.search(r"(?i)\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)", text):
        return []
    in_full = text if re.search(r"\d{4}", text) else re.sub(r"\d\d$", r"20\g<0>", text)
    guess = guess_datetime_format(in_full) or ""
    if "%Y" not in guess or "%d" not in guess:
        return []
    guess = guess if in_full == text else guess.replace("%Y", "%y")
    return [guess.replace("%B", "%b"), guess.replace("%b", "%B")]  # May is both.


def is_day_first(format: str) -> bool | None:
    """None for a spelling in which day and month cannot be swapped."""
    return format.startswith("%d") if {format[:2], format[3:5]} == {"%d", "%m"} else None


def moments_of(texts: Sequence[str], format: str) -> NDArray[np.datetime64]:
    """In UTC, and NaT for a text that is spelled otherwise. A time of day is on the first day of 1970."""
    if format.startswith(("%H", "%I")):
        texts, format = [f"1970 {text}" for text in texts], f"%Y {format}"
    texts = [text if any(map(str.isdecimal, text)) and not text.isdecimal() else "" for text in texts]  # Not `now`.
    moments = pd.to_datetime(pd.Series(texts, dtype=object), format=format, utc=True, errors="coerce")
    return moments.dt.tz_localize(None).to_numpy("datetime64[us]", copy=True)
