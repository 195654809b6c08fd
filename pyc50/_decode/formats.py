"""How a date or a time of day is spelled, as a format of `strptime`'s, and the fields that such a format has."""

import datetime as dt
import re
from contextlib import suppress
from functools import cache, lru_cache
from itertools import count
from typing import Any, Literal

import numpy as np
from dateutil import parser
from numpy.typing import NDArray

from pyc50._decode.shapes import Shape

Order = Literal["dmy", "mdy", "ymd"]
ORDERS: tuple[Order, ...] = ("dmy", "mdy", "ymd")
ISO = "ISO8601"
MINUTES = ":%M"  # Seconds, and their fraction, are optional after this token.
DIGITS = {"%Y": (4, 4), "%y": (2, 2), "%m": (1, 2), "%d": (1, 2), "%j": (1, 3), "%H": (1, 2), "%I": (1, 2)}
DIGITS |= {"%M": (2, 2), "%S": (2, 2), "%f": (1, 9)}  # The fewest and the most digits of each field.

MONTHS = {name.lower(): number for number, names in enumerate(parser.parserinfo.MONTHS, 1) for name in names}
WEEKDAYS = [name.lower() for names in parser.parserinfo.WEEKDAYS for name in names]

_ZONE = r"(?:UTC|GMT)?(?P<zone_sign>[-+])(?P<zone_hours>\d\d?)(?::?(?P<zone_minutes>\d\d))?|Z|UTC|GMT"
_PATTERNS = {
    **{field: rf"(?P<{field[1]}>\d{{{least},{most}}})" for field, (least, most) in DIGITS.items()},
    **dict.fromkeys(("%b", "%B"), f"(?P<month>(?i:{'|'.join(MONTHS)}))"),
    **dict.fromkeys(("%a", "%A"), f"(?i:{'|'.join(WEEKDAYS)})"),
    MINUTES: r":(?P<M>\d\d)(?::(?P<S>\d\d)(?:[.](?P<f>\d{1,9}))?)?",
    "%p": "(?P<p>[AaPp])[Mm]",
    **dict.fromkeys(("%z", "%Z"), f"(?:{_ZONE})"),
    "%%": "%",
    " ": r"\s+",
}
_TOKEN = re.compile(r":%M(?::%S(?:\.%f)?)?|%.?|\s+|[^%\s]")
_ISO = re.compile(
    rf"(?P<Y>\d{{4}})-(?P<m>\d\d)(?:-(?P<d>\d\d)(?:[ T](?P<H>\d\d){_PATTERNS[MINUTES]}(?: ?(?:{_ZONE}))?)?)?"
)
_CLOCK = re.compile(
    rf"(?<!\d)\d\d?:\d\d(?P<seconds>:\d\d(?P<fraction>\.\d+)?)?(?P<half>\s*[AaPp][Mm])?(?P<zone>\s*(?:{_ZONE}))?(?!\d)"
)
_FIELD = re.compile(r"\d+|[A-Za-z]+")
# The ways to write a day in numbers. Short fields between points, as in `1.2.10`, are taken for a version number.
_IN_DIGITS = re.compile(
    r"(?!\d\.\d\d?\.\d\d$|\d\d\.\d\.\d\d$)\d+([-/.]|\. )\d+\1\d+\.?|\d\d?/\d{4}|\d{4}[年년] ?\d+[月월]( ?\d+[日일])?"
)
_BETWEEN_FIELDS = re.compile(r"[-\s,./']*")
_YEAR = "2001"
_DAY = 86_400_000_000  # In microseconds.


def tokens_of(format: str) -> list[str]:
    """Its fields, and the characters between them."""
    tokens = _TOKEN.findall(format)
    return [MINUTES if token.startswith(MINUTES) else " " if token.isspace() else token for token in tokens]


@cache
def pattern_of(format: str) -> re.Pattern[str]:
    if format == ISO:
        return _ISO
    tokens = tokens_of(format)
    if unknown := [token for token in tokens if token.startswith("%") and token not in _PATTERNS]:
        known = " ".join(field for field in _PATTERNS if field.startswith("%"))
        raise ValueError(f"the format {format!r} has {unknown[0]}, but may have only {known}")
    if "%p" in tokens and "%I" not in tokens:
        raise ValueError(f"the format {format!r} has %p, for AM or PM, so its hour must be %I")
    try:
        return re.compile("".join(_PATTERNS.get(token) or re.escape(token) for token in tokens))
    except re.error:
        raise ValueError(f"the format {format!r} has a field twice") from None


def has_day(format: str) -> bool:
    return format == ISO or not {"%Y", "%y"}.isdisjoint(tokens_of(format))


def order_of(format: str) -> Order | None:
    """None for a spelling whose fields cannot be taken for each other."""
    fields = "".join(token[1] for token in tokens_of(format) if token in ("%Y", "%y", "%m", "%d"))
    return next((order for order in ORDERS if fields in (order, order[:2] + order[2].replace("y", "Y"))), None)


@lru_cache(4096)
def formats_of(shape: str) -> tuple[str, ...]:
    """Every spelling that texts of this shape may be in."""
    if len(shape) > 60 or "9" not in shape or "%" in shape:
        return ()
    if _ISO.fullmatch(shape):
        return (ISO,)
    clock = _CLOCK.search(shape)
    if clock is None:
        formats = _day_formats(shape, "", "")
    elif clock[0] == shape:
        formats = [] if clock["zone"] else [_time_format(clock)]
    else:
        before, gap = re.findall(r"(.*?)(,?\s+(?:at\s+|-\s+)?|[T:])?$", shape[: clock.start()])[0]
        formats = _day_formats(before, gap + _time_format(clock), shape[clock.end() :])
    return tuple(format for format in dict.fromkeys(formats) if pattern_of(format).fullmatch(shape))


def _time_format(clock: re.Match[str]) -> str:
    format = "%I:%M" if clock["half"] else "%H:%M"
    for part, field in (("seconds", ":%S"), ("fraction", ".%f"), ("half", "%p"), ("zone", "%z")):
        if clock[part]:
            format += f" {field}" if clock[part][0].isspace() else field
    return format


def _day_formats(before: str, time: str, after: str) -> list[str]:
    """For the text on either side of a time. dateutil is given a day of that shape, and says which field is which."""
    fields = _example_fields(before + after)
    # Any month's name is given as December, whose number is none of the others.
    telling = [
        field if field.isdecimal() else "Dec" for field in fields if field.isdecimal() or field.lower() in MONTHS
    ]
    if not telling:
        return []
    ways: list[dict[str, Any]] = [{}]
    if all(field.isdecimal() for field in telling) and telling[0] != _YEAR:
        ways = [{"dayfirst": True}, {}, {"yearfirst": True}]
    formats = []
    for way in ways:
        with suppress(ValueError):
            example = parser.parse(" ".join(telling), default=dt.datetime(1, 12, 1), **way)
            codes = [_code_of(field, example) for field in fields]
            format = _FIELD.sub("{}", before) + time + _FIELD.sub("{}", after)
            formats.append(format.format(*codes))
    return [format for format in formats if has_day(format) and len(set(re.findall("%.", format))) == format.count("%")]


def _example_fields(day: str) -> list[str]:
    """The words of a shape, and a different number for each of its numbers. There are none if it cannot be a day."""
    fields = _FIELD.findall(day)
    words = {field.lower() for field in fields if field.isalpha()}
    if not words <= {*MONTHS, *WEEKDAYS, "st", "nd", "rd", "th", "of"}:
        return []
    if words.isdisjoint(MONTHS):
        is_day = _IN_DIGITS.fullmatch(re.sub(r"^[A-Za-z]+,? ", "", day).strip())
    else:
        is_day = _BETWEEN_FIELDS.fullmatch(_FIELD.sub("", day))
    if not is_day:
        return []
    if re.fullmatch(r"[A-Za-z]+([-/']| ')\d\d", day):  # `Jan-15` is a month and its year, but `Jan 15` a day.
        return [fields[0], "77"]
    small = count(2)
    return [field if field.isalpha() else _YEAR if len(field) > 2 else str(next(small)) for field in fields]


def _code_of(field: str, moment: dt.datetime) -> str:
    if field.lower() in MONTHS:
        return "%b" if len(field) <= 3 else "%B"
    if field.lower() in WEEKDAYS:
        return "%a" if len(field) <= 3 else "%A"
    if field.isalpha():
        return field
    codes = {moment.day: "%d", moment.month: "%m", moment.year % 100: "%y", int(_YEAR): "%Y"}
    if int(field) not in codes:
        raise ValueError(field)
    return codes[int(field)]


class Fields:
    """Those of each text of a shape, under one format."""

    def __init__(self, shape: Shape, match: re.Match[str]) -> None:
        self.shape = shape
        self.match = match
        self.found = {name: text for name, text in match.groupdict().items() if text is not None}

    def integers(self, name: str, default: int = 0) -> NDArray[np.int64]:
        if name not in self.found:
            return np.full(len(self.shape.places), default)
        return self.shape.integers(*self.match.span(name))

    def within_the_hour(self) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
        """The time in microseconds, and whether its minutes and seconds are under 60."""
        minutes = self.integers("M")
        seconds = self.integers("S")
        fraction = self.integers("f") * 10 ** (9 - len(self.found.get("f", ""))) // 1000
        return (minutes * 60 + seconds) * 1_000_000 + fraction, (minutes < 60) & (seconds < 60)

    def times(self) -> NDArray[np.timedelta64]:
        """Since midnight in UTC, or NaT for what is no time."""
        elapsed, is_valid = self.within_the_hour()
        hours = self.integers("H")
        if "I" in self.found:
            hours = self.integers("I")
            is_valid &= hours <= 12
            hours = hours % 12 + (12 if self.found.get("p") in ("p", "P") else 0)
        offset = self.integers("zone_hours") * 60 + self.integers("zone_minutes")
        if self.found.get("zone_sign") == "-":
            offset = -offset
        elapsed += (hours * 60 - offset) * 60_000_000
        return np.where(is_valid & (hours < 24), elapsed.view("timedelta64[us]"), np.timedelta64("NaT", "us"))

    def moments(self, latest_year: int) -> NDArray[np.datetime64]:
        """In UTC, or NaT for what is no date. A year of two digits is the last such, up to the latest."""
        years = self.integers("Y")
        if "y" in self.found:
            years = latest_year - (latest_year - self.integers("y")) % 100
        months = self.integers("m", MONTHS.get(self.found.get("month", "").lower(), 1))
        field, unit = ("j", "Y") if "j" in self.found else ("d", "M")
        days = self.integers(field, 1)
        counted = (years - 1970) * 12 + months - 1
        first = counted.min()
        periods = np.arange(first, counted.max() + 1).astype("datetime64[M]").astype(f"datetime64[{unit}]")
        following = periods + np.array(1, f"timedelta64[{unit}]")
        starts, ends = (
            each.astype("datetime64[D]").view(np.int64).take(counted - first) for each in (periods, following)
        )
        is_valid = (years > 0) & (months >= 1) & (months <= 12) & (days >= 1) & (starts + days <= ends)
        midnights = ((starts + days - 1) * _DAY).view("datetime64[us]")
        return np.where(is_valid, midnights + self.times(), np.datetime64("NaT", "us"))


def fields_of(shape: Shape, format: str) -> Fields | None:
    match = pattern_of(format).fullmatch(shape.text)
    return None if match is None else Fields(shape, match)
