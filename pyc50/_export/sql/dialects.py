"""What differs between the databases. A column's type is not known here, so each way to read one must suit any."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence

_BLANKS = " \t\r\n\u00a0\u202f\u3000"
_REAL_DAY = (
    "....-((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)"
    "|(..(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)-02-29"
)
# The databases would take 24:00 as a time.
_ISO = "^ *[0-9]{4}-[0-9]{2}-[0-9]{2}($|.$|.[^2]|.2[^4])"
_ZONE = ":[0-9.]+ ?(Z|[-+][0-9:]+) *$"
_GROUP = 50  # A longer sum or list of arguments is taken in groups, since databases limit both.


def real(x: float, digits: int = 17) -> str:
    """With an exponent, so that it is a double and not a decimal."""
    if not math.isfinite(x):
        return "NULL" if math.isnan(x) else real(math.copysign(1e300, x))
    text = repr(float(f"{x:.{digits}g}"))
    return text if "e" in text else f"{text.removesuffix('.0')}e0"


def joined(sign: str, terms: Sequence[str]) -> str:
    while len(terms) > _GROUP:
        terms = [f"({joined(sign, terms[i : i + _GROUP])})" for i in range(0, len(terms), _GROUP)]
    return f" {sign} ".join(terms)


class Dialect(ABC):
    name: str
    alias = "pyc50_t"  # Of the user's table. It must be the name of no column, wherever it stands for a whole row.
    whole_row: str | None  # A row of the table as one value, if the database has such values.
    row_columns = "pyc50_row.*"
    fence = ""  # It ends a stage, so that the database does not copy the stage's expressions into each use.
    last_fence = ""  # The same for the last stage alone, against a query that the user puts around ours.
    most_columns = 10_000
    most_nesting = 20  # Of a tree's tests within one expression.
    most_trials = 10  # Whose votes one stage adds up.
    greatest_function = "GREATEST"
    boolean_type: str
    number_types: tuple[str, ...]

    def quote(self, name: str) -> str:
        if "\0" in name:
            raise ValueError(f"{self.name} cannot have a column or table named {name!r:.100}")
        return self._quoted(name)

    def column(self, name: str) -> str:
        return f"{self.alias}.{self.quote(name)}"

    def string(self, text: str) -> str:
        if "\0" in text:
            raise ValueError(f"{self.name} cannot hold the text {text!r:.100}")
        return self._string(text)

    def _quoted(self, name: str) -> str:
        return '"' + name.replace('"', '""') + '"'

    def _string(self, text: str) -> str:
        return "'" + text.replace("'", "''") + "'"

    def among(self, x: str, texts: Sequence[str]) -> str:
        listed = list(map(self.string, texts))
        if len(listed) == 1:
            return f"{x} = {listed[0]}"
        return f"{x} IN ({', '.join(listed)})"

    def greatest(self, terms: Sequence[str]) -> str:
        if len(terms) > _GROUP:
            return self.greatest([self.greatest(terms[i : i + _GROUP]) for i in range(0, len(terms), _GROUP)])
        if len(terms) > 1:
            return f"{self.greatest_function}({', '.join(terms)})"
        return terms[0]

    def double(self, x: str) -> str:
        return f"CAST({x} AS DOUBLE)"

    def sum_of_literals(self, x: str) -> str:
        return x

    def single(self, x: str) -> str:
        """A double, rounded to single precision."""
        return self.double(f"CAST({x} AS REAL)")

    def floor(self, x: str) -> str:
        return f"FLOOR({x})"

    def number(self, x: str) -> str:
        """Any value as a double. Infinity, NaN and text that is no number are NULL."""
        return f"CASE WHEN ABS(TRY_CAST({x} AS DOUBLE)) < 1e308 THEN TRY_CAST({x} AS DOUBLE) END"

    def written_number(self, x: str) -> str:
        """The same, except that 0.1 in a column of singles is the double 0.1."""
        return self.number(f"CASE WHEN {self.is_boolean(x)} THEN {self.text(self.number(x))} ELSE {self.text(x)} END")

    def squeezed(self, text: str) -> str:
        """As `labels.squeezed`."""
        return f"REGEXP_REPLACE(REGEXP_REPLACE({text}, '^\\s+|\\s+$', '', 'g'), '[ \\t]+', ' ', 'g')"

    def trimmed(self, text: str, characters: str = _BLANKS) -> str:
        return f"TRIM(BOTH {self.string(characters)} FROM {text})"

    def left_trimmed(self, text: str, characters: str) -> str:
        return f"TRIM(LEADING {self.string(characters)} FROM {text})"

    def contains(self, text: str, patterns: Sequence[str]) -> str:
        """Whether any part of it matches any of these, which may have sets in brackets, and `*` for anything."""
        return self._matches(text, self.string("|".join(patterns).replace("*", ".*")))

    def _matches(self, text: str, expression: str) -> str:
        return f"REGEXP_MATCHES({text}, {expression})"

    def elapsed_text(self, x: str) -> str:
        """A time or an interval as text, in one of the spellings that Python has for a duration."""
        return self.text(x)

    def type_of(self, x: str) -> str:
        return f"SPLIT_PART(TYPEOF({x}), '(', 1)"

    def is_boolean(self, x: str) -> str:
        return f"{self.type_of(x)} = '{self.boolean_type}'"

    def is_number(self, x: str) -> str:
        return self.among(self.type_of(x), self.number_types)

    @abstractmethod
    def pick(self, place: str, values: Sequence[str]) -> str:
        """The value at a place, counting from 1."""

    @abstractmethod
    def text(self, x: str) -> str:
        """Any value as text that compares letter for letter, whatever the column's collation."""

    @abstractmethod
    def days(self, x: str) -> str:
        """A date, a time or ISO text, as days since 1970. Any other value is NULL."""


class DuckDB(Dialect):
    name = "DuckDB"
    whole_row = "pyc50_t"
    last_fence = " OFFSET 0"
    boolean_type = "BOOLEAN"

    def number(self, x: str) -> str:
        """It would read `1_000` as a number."""
        has_underscore = f"TYPEOF({x}) = 'VARCHAR' AND CONTAINS({self.text(x)}, '_')"
        return super().number(x).replace("CASE", f"CASE WHEN {has_underscore} THEN NULL", 1)

    def is_number(self, x: str) -> str:
        return f"REGEXP_FULL_MATCH(TYPEOF({x}), 'DOUBLE|FLOAT|DECIMAL.*|[A-Z]*INT(EGER)?')"

    def among(self, x: str, texts: Sequence[str]) -> str:
        """It would make a join of each long IN, and do that for every row."""
        if len(texts) < 5:
            return super().among(x, texts)
        return f"{x} IN [{', '.join(map(self.string, texts))}]"

    def pick(self, place: str, values: Sequence[str]) -> str:
        return f"[{', '.join(values)}][{place}]"

    def text(self, x: str) -> str:
        return f"CAST({x} AS TEXT) COLLATE C"

    def days(self, x: str) -> str:
        moment, local = (f"EPOCH(TRY_CAST({x} AS {kind}))" for kind in ("TIMESTAMPTZ", "TIMESTAMP"))
        text = f"CASE WHEN TYPEOF({x}) = 'VARCHAR' THEN {self.text(x)} END"
        has_zone = f"TYPEOF({x}) = 'TIMESTAMP WITH TIME ZONE' OR REGEXP_MATCHES({text}, '{_ZONE}')"
        is_other = f"NOT REGEXP_MATCHES({text}, '{_ISO}')"
        seconds = f"CASE WHEN {is_other} THEN NULL WHEN {has_zone} THEN {moment} ELSE {local} END"
        return f"ROUND({seconds} * 1e6) / 864e8"


class SQLite(Dialect):
    name = "SQLite"
    alias = "t"
    whole_row = None
    fence = " LIMIT -1 OFFSET 0"
    greatest_function = "MAX"
    most_columns, most_nesting = 2000, 5  # Its parser has a stack of 100.
    boolean_type = "none"
    number_types = ("integer", "real")
    most_trials = 1  # Its `single` repeats its argument, so cannot be nested.

    def single(self, x: str) -> str:
        """Veltkamp's splitting, which rounds a double to 24 bits by arithmetic alone."""
        return f"(({x}) * 536870913 - (({x}) * 536870913 - ({x})))"

    def number(self, x: str) -> str:
        """A bare cast would read '4,5' as 4."""
        return f"CASE WHEN CAST({x} AS NUMERIC) = {x} THEN {x} + 0e0 * {x} END"  # 0 times infinity is NULL.

    def written_number(self, x: str) -> str:
        return self.number(x)

    def squeezed(self, text: str) -> str:
        """Each blank becomes a pair of marks, of which only the outermost in a run are left."""
        marked = f"REPLACE(REPLACE(TRIM({text}, CHAR(9, 10, 11, 12, 13, 32)), CHAR(9), ' '), ' ', CHAR(1, 2))"
        return f"REPLACE(REPLACE({marked}, CHAR(2, 1), ''), CHAR(1, 2), ' ')"

    def pick(self, place: str, values: Sequence[str]) -> str:
        """It has no arrays, so the search is in two steps."""
        whens = [f"WHEN {number} THEN {value}" for number, value in enumerate(values, 1)]
        groups = (
            f"WHEN {place} <= {i + _GROUP} THEN CASE {place} {' '.join(whens[i : i + _GROUP])} END"
            for i in range(0, len(whens), _GROUP)
        )
        return f"CASE {' '.join(groups)} END"

    def text(self, x: str) -> str:
        return f"CAST({x} AS TEXT) COLLATE BINARY"

    def days(self, x: str) -> str:
        """It would take 30 February as a day in March."""
        day = f"SUBSTR({x}, 1, 10)"
        is_valid = f"{x} LIKE '____-%' AND DATE({day}, '+0 days') = {day} AND SUBSTR({x}, 12, 2) <> '24'"
        return f"CASE WHEN {is_valid} THEN ROUND((JULIANDAY({x}) - 2440587.5) * 864e5) / 864e5 END"

    def trimmed(self, text: str, characters: str = _BLANKS) -> str:
        return f"TRIM({text}, {self.string(characters)})"

    def left_trimmed(self, text: str, characters: str) -> str:
        return f"LTRIM({text}, {self.string(characters)})"

    def contains(self, text: str, patterns: Sequence[str]) -> str:
        return "(" + " OR ".join(f"{text} GLOB {self.string(f'*{pattern}*')}" for pattern in patterns) + ")"

    def type_of(self, x: str) -> str:
        return f"TYPEOF({x})"


class PostgreSQL(Dialect):
    """A `%` is written by its code, since psycopg would take it for a parameter."""

    name = "PostgreSQL"
    whole_row = "pyc50_t"
    row_columns = "(pyc50_row).*"
    fence = " OFFSET 0"
    most_columns = 1600
    boolean_type = "boolean"
    number_types = ("double precision", "real", "numeric", "smallint", "integer", "bigint")

    def _quoted(self, name: str) -> str:
        if len(name.encode()) > 63:
            raise ValueError(f"{self.name} cannot have a column or table named {name!r:.100}")
        quoted = super()._quoted(name)
        if "%" in name:
            return "U&" + quoted.replace("\\", "\\\\").replace("%", "\\0025")
        return quoted

    def _string(self, text: str) -> str:
        """With E, a backslash means the same whatever the server's settings."""
        quoted = super()._string(text)
        if {"\\", "%"} & set(text):
            return "E" + quoted.replace("\\", "\\\\").replace("%", "\\045")
        return quoted

    def double(self, x: str) -> str:
        return f"CAST({x} AS FLOAT8)"

    def sum_of_literals(self, x: str) -> str:
        """Even with an exponent, a literal is a decimal."""
        return self.double(x)

    def number(self, x: str) -> str:
        """Only text can be had from every type, and a single's text has too few digits for a double."""
        single = self.single(f"NULLIF(CAST({x} AS TEXT), 'NaN')")
        return f"CASE WHEN {self.type_of(x)} = 'real' THEN {single} ELSE {self.written_number(x)} END"

    def written_number(self, x: str) -> str:
        text = f"REPLACE(REPLACE(CAST({x} AS TEXT) COLLATE \"C\", 'true', '1'), 'false', '0')"
        return self.double(f"SUBSTRING({text} FROM '^ *([-+]?(?:[0-9]+[.]?|[.][0-9])[0-9]*(?:[eE][-+]?[0-9]+)?) *$')")

    def squeezed(self, text: str) -> str:
        return super().squeezed("{}").replace("\\s", "[[:space:]]").replace("[ \\t]", "[[:blank:]]").format(text)

    def pick(self, place: str, values: Sequence[str]) -> str:
        return f"(ARRAY[{', '.join(values)}])[{place}]"

    def _matches(self, text: str, expression: str) -> str:
        return f"({text} ~ {expression})"

    def text(self, x: str) -> str:
        return f'CAST({x} AS TEXT) COLLATE "C"'

    def days(self, x: str) -> str:
        """JSON has a date in ISO's spelling, whatever the session's DateStyle."""
        text = f"(TO_JSON({x}) #>> '{{}}') COLLATE \"C\""
        moment, local = (f"EXTRACT(EPOCH FROM CAST({text} AS {kind}))" for kind in ("TIMESTAMPTZ", "TIMESTAMP"))
        is_other = f"{text} !~ '{_ISO}' OR {text} !~ '^ *({_REAL_DAY})'"  # It would stop at 30 February.
        seconds = f"CASE WHEN {is_other} THEN NULL WHEN {text} ~ '{_ZONE}' THEN {moment} ELSE {local} END"
        return f"ROUND({self.double(seconds)} * 1e6) / 864e8"

    def type_of(self, x: str) -> str:
        return f"CAST(PG_TYPEOF({x}) AS TEXT)"


class Spark(Dialect):
    """It replaces `${name}` anywhere in a query, even within quotes, so a `$` is written by its code."""

    name = "Spark"
    whole_row = "STRUCT(pyc50_t.*)"
    most_nesting = 10
    boolean_type = "boolean"
    number_types = ("double", "float", "decimal", "tinyint", "smallint", "int", "bigint")

    def column(self, name: str) -> str:
        return self.quote(name) if "${" in name else super().column(name)

    def _quoted(self, name: str) -> str:
        quoted = "`" + name.replace("`", "``") + "`"
        if "${" in name:
            return f"IDENTIFIER({self._string(quoted)})"
        return quoted

    def _string(self, text: str) -> str:
        return "'" + text.replace("\\", "\\\\").replace("'", "\\'").replace("${", "\\u0024{") + "'"

    def floor(self, x: str) -> str:
        """Its FLOOR is an integer, which may overflow. A double beyond 2^52 is whole already."""
        return f"CASE WHEN ABS({x}) < 5e15 THEN FLOOR({x}) ELSE {x} END"

    def squeezed(self, text: str) -> str:
        return f"REGEXP_REPLACE(REGEXP_REPLACE({text}, r'^\\s+|\\s+$', ''), r'[ \\t]+', ' ')"

    def pick(self, place: str, values: Sequence[str]) -> str:
        """Spark takes ELEMENT_AT to be never NULL, even at a NULL place, and so drops a COALESCE around it."""
        return f"TRY_ELEMENT_AT(ARRAY({', '.join(values)}), {place})"

    def text(self, x: str) -> str:
        return f"CAST({x} AS STRING)"

    def _matches(self, text: str, expression: str) -> str:
        return f"({text} RLIKE {expression})"

    def elapsed_text(self, x: str) -> str:
        """It writes `INTERVAL '-1 02:15:00' DAY TO SECOND`, with one sign for the whole."""
        interval = self.string("^INTERVAL '(-?)([0-9]+) ([0-9:.]+)' DAY TO (MINUTE|SECOND)$")
        return f"REGEXP_REPLACE({self.text(x)}, {interval}, '$1$2 days $1$3')"

    def days(self, x: str) -> str:
        """Only a TIMESTAMP, or text with a zone, is a moment. Any other must not pass through the session's zone."""
        text = self.text(x)
        moment = f"TRY_CAST({text} AS TIMESTAMP)"
        since = f"TIMESTAMPDIFF(MICROSECOND, TIMESTAMP_NTZ '1970-01-01', TRY_CAST({text} AS TIMESTAMP_NTZ))"
        return (
            f"CASE WHEN TYPEOF({x}) = 'timestamp' THEN UNIX_MICROS(TRY_CAST({x} AS TIMESTAMP)) "
            f"WHEN {text} NOT RLIKE '{_ISO}' THEN NULL WHEN {text} RLIKE '{_ZONE}' THEN UNIX_MICROS({moment}) "
            f"ELSE {since} END / 864e8"
        )


DIALECTS = {"duckdb": DuckDB(), "sqlite": SQLite(), "postgresql": PostgreSQL(), "spark": Spark()}
