"""The table's own columns in SQL, read as `predict` reads them, and the conditions on which it would refuse a row."""

from collections.abc import Collection, Mapping
from functools import partial

from pyc50._columns.dates import ISO
from pyc50._columns.labels import text_of
from pyc50._columns.levels import TRUTH_LEVELS, LevelIndex
from pyc50._columns.readings import Reading, numbers_in
from pyc50._columns.text import NO_VALUE
from pyc50._export.dialects import real
from pyc50._export.levels import Text, case_sql, is_date_text, level_sql, number_in
from pyc50._export.stages import Stages
from pyc50._frame.schema import Input, Schema


class Inputs:
    def __init__(self, stages: Stages, schema: Schema, *, as_missing: bool) -> None:
        self.stages, self.dialect, self.schema, self.as_missing = stages, stages.dialect, schema, as_missing
        self.refusals: dict[str, None] = {}

    def refuse(self, condition: str, *, always: bool = False) -> None:
        """`always` is for a value that `predict` may well read, and that so must not count as missing."""
        if always or not self.as_missing:
            self.refusals[condition] = None

    def _fitted(self, name: str) -> Input:
        return self.schema.input_named.get(name) or Input(name, "text")

    def _checked(self, name: str, value: str, *, always: bool = False) -> str:
        """A number or a date, which may be NULL only where its column is missing."""
        value = self.stages.read(f"x_{name}", value)
        if always or not self.as_missing:
            text = self.dialect.text(self.stages.read(f"given_{name}", self.dialect.column(name)))
            is_mark = self.dialect.among(f"TRIM({text})", sorted(NO_VALUE.union(self._fitted(name).reading.missing)))
            self.refuse(case_sql([(f"{value} IS NULL", f"NOT {is_mark}")]), always=True)
        return value

    def number(self, name: str, *, as_written: bool = False) -> str:
        """With `as_written`, 0.1 in a column of singles is the double 0.1."""
        dialect, x, reading = self.dialect, self.dialect.column(name), self._fitted(name).reading
        sql = dialect.written_number(x) if as_written else dialect.number(x)
        value = self._amount(name, sql, reading) if reading.unit or reading.decimal else self._checked(name, sql)
        for mark in numbers_in(reading.missing):
            value = self.stages.define("values", f"x_{name}", f"NULLIF({value}, {real(mark)})")
        return value

    def _amount(self, name: str, plain: str, reading: Reading) -> str:
        """A column that may be text with its unit, thousands marks and decimal mark, or brackets for a negative."""
        dialect, string, x = self.dialect, self.dialect.string, self.dialect.column(name)
        mark, grouping = (",", ".") if reading.decimal == "," else (".", ",")
        if mark == ",":
            plain = case_sql([(f"{dialect.is_number(x)} OR {dialect.is_boolean(x)}", plain)])
        number = self.stages.read(f"number_{name}", plain)
        text = unread = self.stages.read(f"unread_{name}", case_sql([(f"({plain}) IS NULL", dialect.text(x))]))
        step = partial(self.stages.define, "text", f"text_{name}")
        for unit in (f"{reading.unit}s", reading.unit) if reading.unit else ():
            text = f"REPLACE({text}, {string(unit)}, '')"
        text = dialect.trimmed(text)
        for other in " '\u00a0\u202f":
            text = f"REPLACE({text}, {string(other)}, '{grouping}')"
        text = step(text)
        text = step(case_sql([(f"{text} LIKE {string('(%)')}", f"'-' || SUBSTR({text}, 2, LENGTH({text}) - 2)")], text))
        is_whole = [f"{text} NOT LIKE {string(f'%{grouping}%')}"]
        is_whole += [f"{text} LIKE {string(f'%{grouping}___{end}')}" for end in ("", f"{mark}%")]
        text = step(case_sql([(" OR ".join(is_whole), f"REPLACE(REPLACE({text}, '{grouping}', ''), ',', '.')")]))
        value = self.stages.define("values", f"x_{name}", f"COALESCE({number}, {dialect.number(dialect.text(text))})")
        marks = sorted(NO_VALUE.union(reading.missing))
        self.refuse(f"{value} IS NULL AND NOT {dialect.among(f'TRIM({unread})', marks)}")
        return value

    def days(self, name: str) -> str:
        is_iso = self._fitted(name).reading.format in (None, ISO)
        return self._checked(name, self.dialect.days(self.dialect.column(name)), always=not is_iso)

    def truth(self, name: str) -> str:
        """`'TRUE'` or `'FALSE'`."""
        return self.level(name, self.stored(name), TRUTH_LEVELS, {0: "FALSE", 1: "TRUE"}, NO_VALUE)

    def level(
        self, name: str, value: Text, index: LevelIndex, names: Mapping[int, str], missing: Collection[str] = ()
    ) -> str:
        """Any other value is refused, unless it is missing."""
        level = self.stages.define("values", f"x_{name}", level_sql(self.dialect, value, index, names))
        is_mark = self.dialect.among(
            self.dialect.trimmed(value.sql), sorted({"?", *missing, *self._fitted(name).reading.missing})
        )
        self.refuse(case_sql([(f"{level} IS NULL", f"NOT {is_mark}")]))
        return level

    def stored(self, name: str, index: LevelIndex | None = None) -> Text:
        """A column of any type as text. If that is only to be matched with words, its type cannot matter."""
        dialect, x, read = self.dialect, self.dialect.column(name), self.stages.read
        has_dates = index is not None and any(map(is_date_text, index.spelled))
        days = read(f"days_{name}", dialect.days(x)) if has_dates else None
        if index and not index.truths and not index.read_as and all(number_in(text) is None for text in index.spelled):
            return Text(read(f"text_{name}", dialect.text(x)), days=days)
        text, is_number, is_boolean = dialect.text(x), dialect.is_number(x), dialect.is_boolean(x)
        whens = [(is_boolean, f"UPPER({text})"), (is_number, self.digits(dialect.number(text), text))]
        return Text(
            read(f"text_{name}", case_sql(whens, text)),
            read(f"is_number_{name}", f"({is_number} OR {is_boolean})"),
            days,
        )

    def digits(self, x: str, text: str) -> str:
        """A number as text, given the database's own."""
        whole = self.dialect.text(f"CAST({x} AS BIGINT)")
        return case_sql([(f"ABS({x}) < 1e15 AND {x} = FLOOR({x})", whole), (f"LOWER({text}) <> 'nan'", text)])

    def operand(self, name: str) -> Text:
        """As `matching.as_fitted`: a value of a factor or of text is the level that it means, and otherwise itself."""
        fitted, dialect = self._fitted(name), self.dialect
        if not fitted.levels or (fitted.kind == "text" and fitted.reading.as_r):
            return self.stored(name)
        stored, names = self.stored(name, fitted.index), dict(enumerate(map(text_of, fitted.levels)))
        if fitted.closed or fitted.ordered:
            return Text(self.level(name, stored, fitted.index, names))
        itself = dialect.trimmed(stored.sql) if fitted.kind == "text" else stored.sql
        for mark in () if fitted.reading.as_r else ("?", *fitted.reading.missing):
            itself = f"NULLIF({itself}, {dialect.string(mark)})"
        level = level_sql(dialect, stored, fitted.index, names)
        return Text(self.stages.define("values", f"x_{name}", f"COALESCE({level}, {itself})"))
