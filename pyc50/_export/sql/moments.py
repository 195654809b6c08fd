"""Text that is a date, a time of day or a duration, as days in SQL.

The databases' own parsers differ in their formats, their centuries and their errors, and SQLite has none. So the text
is taken apart field by field, by the format that its column's decoder gives.
"""

from collections.abc import Sequence
from string import ascii_letters, digits

from pyc50._decode.dates import LATEST_BY_EXCEL, LATEST_BY_POSIX, DateDecoder
from pyc50._decode.formats import DIGITS, MINUTES, MONTHS, WEEKDAYS, order_of, tokens_of
from pyc50._export.sql.levels import case_sql
from pyc50._export.sql.stages import Chain, Stages


class _Scanner:
    """It moves along a text. What is left becomes NULL once the text does not have what is expected."""

    def __init__(self, stages: Stages, name: str, text: str) -> None:
        self.stages = stages
        self.dialect = stages.dialect
        self.name = name
        self.rest = text
        self._found = list[str]()  # The columns that later ones may use.

    def define(self, name: str, sql: str, *needs: str) -> str:
        """An expression of the rest and of what has been found."""
        return self.stages.define("text", f"{name}_{self.name}", sql, [self.rest, *self._found, *needs])

    def keep(self, **columns: str) -> list[str]:
        """The same for several, which later ones may use."""
        kept = [self.define(name, sql) for name, sql in columns.items()]
        self._found += kept
        return kept

    def _move(self, rest: str, *needs: str) -> None:
        self.rest = self.define("rest", rest, *needs)

    def starts_with(self, literals: Sequence[str]) -> str:
        """For literals of one length."""
        return self.dialect.among(f"SUBSTR({self.rest}, 1, {len(literals[0])})", literals)

    def expect(self, literal: str) -> None:
        self._move(case_sql([(self.starts_with([literal]), f"SUBSTR({self.rest}, {len(literal) + 1})")]))

    def accept(self, *literals: str) -> str:
        """Pass over the first of these that comes next, if any does. It gives the one that did, or ''."""
        whens = [(self.starts_with([literal]), self.dialect.string(literal)) for literal in literals]
        (found,) = self.keep(mark=case_sql(whens, "''"))
        self._move(f"SUBSTR({self.rest}, LENGTH({found}) + 1)")
        return found

    def run(self, characters: str, least: int, most: int, *, only_if: str | None = None) -> str:
        """Take as many of these characters as come next, up to the most. Where `only_if` fails, none are expected."""
        length = f"LENGTH({self.rest}) - LENGTH({self.dialect.left_trimmed(self.rest, characters)})"
        whens = [(f"NOT ({only_if})", "0")] if only_if else []
        whens += [(f"{length} >= {most}", str(most)), (f"{length} >= {least}", length)]
        width = self.define("width", f"CAST({case_sql(whens)} AS INTEGER)")
        taken = self.define("field", f"SUBSTR({self.rest}, 1, {width})", width)
        self._move(f"SUBSTR({self.rest}, {width} + 1)", width)
        self._found.append(taken)
        return taken

    def number(self, least: int, most: int, *, only_if: str | None = None) -> str:
        """A run of digits, which is 0 if there are none."""
        return self.dialect.double(f"'0' || {self.run(digits, least, most, only_if=only_if)}")

    def word(self, words: Sequence[str]) -> str:
        return f"LOWER({self.run(ascii_letters, min(map(len, words)), max(map(len, words)))})"

    def minutes_and_seconds(self, only_if: str | None = None) -> dict[str, str]:
        """After the colon that follows an hour."""
        minutes = self.number(2, 2, only_if=only_if)
        seconds = self.number(2, 2, only_if=f"{self.accept(':')} <> ''")
        return {"%M": minutes, "%S": seconds, "%f": self.microseconds(f"{self.accept('.')} <> ''")}

    def microseconds(self, only_if: str | None = None) -> str:
        return self.dialect.double(f"SUBSTR({self.run(digits, 1, 9, only_if=only_if)} || '000000', 1, 6)")

    def zone_minutes(self) -> str:
        self.accept("Z", "UTC", "GMT")
        sign = self.accept("+", "-")
        hours = self.number(1, 2, only_if=f"{sign} <> ''")
        self.accept(":")
        return f"(CASE WHEN {sign} = '-' THEN -1 ELSE 1 END * ({hours} * 60 + {self.number(0, 2)}))"


def _fields(scanner: _Scanner, format: str) -> dict[str, str]:
    """Each as a number, under its code. A month's name gives `%m`, and `%p` is 12 for the afternoon."""
    dialect = scanner.dialect
    fields: dict[str, str] = {}
    for token in tokens_of(format):
        if token == MINUTES:
            scanner.expect(":")
            fields |= scanner.minutes_and_seconds()
        elif token == "%f":
            fields[token] = scanner.microseconds()
        elif token in DIGITS:
            fields[token] = scanner.number(*DIGITS[token])
        elif token in ("%b", "%B"):
            whens = " ".join(f"WHEN '{name}' THEN {number}" for name, number in MONTHS.items())
            fields["%m"] = f"CASE {scanner.word(list(MONTHS))} {whens} END"
        elif token in ("%a", "%A"):
            fields["%a"] = case_sql([(dialect.among(scanner.word(WEEKDAYS), WEEKDAYS), "0")])
        elif token == "%p":
            fields[token] = f"CASE {scanner.word(['am'])} WHEN 'am' THEN 0 WHEN 'pm' THEN 12 END"
        elif token in ("%z", "%Z"):
            fields["%z"] = scanner.zone_minutes()
        elif token == " ":
            scanner.run(" \u00a0\u202f", 1, 9)
        else:
            scanner.expect(token[-1])
    parts = scanner.keep(**{f"part_{number}": sql for number, sql in enumerate(fields.values(), 1)})
    return dict(zip(fields, parts, strict=True))


def _within_the_hour(fields: dict[str, str], conditions: list[str]) -> str:
    """In microseconds."""
    conditions += [f"{fields[code]} < 60" for code in ("%M", "%S") if code in fields]
    return f"({fields.get('%M', '0')} * 60 + {fields.get('%S', '0')}) * 1e6 + {fields.get('%f', '0')}"


def _time_of_day(fields: dict[str, str], conditions: list[str]) -> str:
    """In microseconds since midnight in UTC."""
    hours = fields.get("%H", "0")
    if "%I" in fields:
        conditions.append(f"{fields['%I']} <= 12")
        hours = f"({fields['%I']} - CASE WHEN {fields['%I']} = 12 THEN 12 ELSE 0 END + {fields.get('%p', '0')})"
    conditions.append(f"{hours} < 24")
    return f"({hours} * 60 - {fields.get('%z', '0')}) * 6e7 + {_within_the_hour(fields, conditions)}"


def time_sql(stages: Stages, name: str, text: str, format: str) -> str:
    scanner = _Scanner(stages, name, text)
    fields = _fields(scanner, format)
    conditions = [f"{scanner.rest} = ''"]
    microseconds = _time_of_day(fields, conditions)
    return scanner.define("days", case_sql([(" AND ".join(conditions), f"({microseconds}) / 864e8")]))


def duration_sql(stages: Stages, name: str, text: str) -> str:
    """As in `26:15:00` or `-1 days +02:15:00`, which is also how a database writes an interval."""
    has_days = stages.define("text", f"has_days_{name}", stages.dialect.contains(text, ["day"]), [text])
    with_days = case_sql([(has_days, text)], f"'0 day ' || {text}")
    scanner = _Scanner(stages, name, stages.define("text", f"text_{name}", with_days, [has_days, text]))
    days_sign = scanner.accept("-")
    days = scanner.number(1, 6)
    scanner.expect(" day")
    gap = scanner.accept("s, ", "s ", ", ", " ", "s")
    has_hours = f"{gap} NOT IN ('', 's')"
    sign = scanner.accept("-", "+")
    hours = scanner.number(1, 7, only_if=has_hours)
    conditions = [f"({scanner.accept(':')} <> '') = ({has_hours})"]
    within = _within_the_hour(scanner.minutes_and_seconds(has_hours), conditions)
    conditions.append(f"{scanner.rest} = ''")
    signed = "CASE WHEN {} = '-' THEN -1 ELSE 1 END * ({})".format
    microseconds = f"{signed(days_sign, f'{days} * 864e8')} + {signed(sign, f'{hours} * 36e8 + {within}')}"
    return scanner.define("days", case_sql([(" AND ".join(conditions), f"({microseconds}) / 864e8")]))


def date_sql(stages: Stages, decoder: DateDecoder, text: str, format: str) -> str:
    scanner = _Scanner(stages, decoder.name, text)
    fields = _fields(scanner, format)
    conditions = [f"{scanner.rest} = ''"]
    year = fields.get("%Y")
    month = fields.get("%m", "1")
    day = fields.get("%d", fields.get("%j", "1"))
    if year is None:
        century, last = divmod(decoder.latest_year or LATEST_BY_POSIX, 100)
        hundreds = f"CASE WHEN {fields['%y']} <= {last} THEN {century * 100} ELSE {century * 100 - 100} END"
        (year,) = scanner.keep(year=f"{fields['%y']} + {hundreds}")
        if decoder.latest_year is None:
            conditions.append(f"{year} <= {LATEST_BY_EXCEL}")
    if decoder.order is None and order_of(format) is not None:
        conditions.append(f"{day} = {month}")
    if "%a" in fields:
        conditions.append(f"{fields['%a']} = 0")
    first = _first_day(scanner, year, month, [year, month])
    following = _first_day(scanner, year, f"{month} + {12 if '%j' in fields else 1}", [year, month])
    conditions += [f"{year} > 0", f"{month} BETWEEN 1 AND 12", f"{day} BETWEEN 1 AND {following} - {first}"]
    microseconds = f"({first} + {day} - 1) * 864e8 + ({_time_of_day(fields, conditions)})"
    return scanner.define("days", case_sql([(" AND ".join(conditions), f"({microseconds}) / 864e8")]), first, following)


def _first_day(scanner: _Scanner, year: str, month: str, needs: list[str]) -> str:
    """Of a month from 1 to 13, in days since 1970. Years are counted from March, so that a leap day comes last."""
    double = scanner.dialect.double
    chain = Chain(scanner.stages, "text", needs)
    years = chain.add(f"years_{scanner.name}", double(f"{year} - CASE WHEN {month} < 3 THEN 1 ELSE 0 END"))
    months = chain.step(f"months_{scanner.name}", double(f"{month} + CASE WHEN {month} < 3 THEN 9 ELSE -3 END"))
    leap_days = f"FLOOR({years} / 4) - FLOOR({years} / 100) + FLOOR({years} / 400)"
    days = f"365 * {years} + {leap_days} + FLOOR((153 * {months} + 2) / 5) - 719468"
    return chain.add(f"first_day_{scanner.name}", days)
