"""The table's own columns in SQL, read as `predict` reads them, and the conditions on which it would refuse a row."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from pyc50._columns.labels import text_of
from pyc50._columns.levels import TRUTH_LEVELS, LevelIndex
from pyc50._columns.source import IN_MEMORY
from pyc50._decode.dates import DateDecoder
from pyc50._decode.decoder import Decoder
from pyc50._decode.formats import ISO
from pyc50._decode.levels import LevelDecoder, TruthDecoder
from pyc50._decode.numbers import NumberDecoder
from pyc50._decode.times import TimeDecoder
from pyc50._export.sql.amounts import amount_sql
from pyc50._export.sql.dialects import joined, real
from pyc50._export.sql.levels import Text, case_sql, is_date_text, level_sql, marks_among, number_in
from pyc50._export.sql.moments import date_sql, duration_sql, time_sql
from pyc50._export.sql.stages import Stages
from pyc50._frame.schema import Schema

_DIGIT = "[0-9\uff10-\uff19]"


class Inputs:
    def __init__(self, stages: Stages, schema: Schema, *, as_missing: bool) -> None:
        self.stages = stages
        self.dialect = stages.dialect
        self.schema = schema
        self.as_missing = as_missing
        self._refusals: dict[str, Sequence[str]] = {}

    def refuse(self, condition: str, needs: Sequence[str], *, always: bool = False) -> None:
        """`always` is for a value that `predict` may well read, and that so must not count as missing."""
        if always or not self.as_missing:
            self._refusals[condition] = needs

    def refused(self) -> str | None:
        """The column that says whether a row is refused, if any can be."""
        if not self._refusals:
            return None
        conditions = [f"({condition})" for condition in self._refusals]
        needs = [column for columns in self._refusals.values() for column in columns]
        return self.stages.define("checks", "refused", joined("OR", conditions), needs)

    def _checked(self, decoder: Decoder, value: str) -> str:
        """A number or a date, which may be NULL only where its column is missing.

        `predict` reads more spellings than a query does, so text with a digit never counts as missing.
        """
        dialect = self.dialect
        name = decoder.name
        given = self.stages.read(f"given_{name}", dialect.column(name))
        text = dialect.text(given)
        is_refused = f"NOT {dialect.among(f'TRIM({text})', sorted(decoder.marks(IN_MEMORY)))}"
        if self.as_missing:
            is_refused += f" AND {dialect.contains(text, [_DIGIT])}"
        self.refuse(case_sql([(f"{value} IS NULL", is_refused)]), [value, given], always=True)
        return value

    def _unread(self, name: str, value: str) -> str:
        """A column's text, in the rows in which it does not have this value."""
        text = self.dialect.trimmed(self.dialect.text(self.dialect.column(name)))
        return self.stages.read(f"unread_{name}", case_sql([(f"({value}) IS NULL", text)]))

    def _first_of(self, name: str, values: list[str]) -> str:
        if len(values) == 1:
            return values[0]
        return self.stages.define("values", f"x_{name}", f"COALESCE({', '.join(values)})", values)

    def number(self, name: str, *, as_written: bool = False) -> str:
        """With `as_written`, 0.1 in a column of singles is the double 0.1."""
        dialect = self.dialect
        x = self.dialect.column(name)
        decoder = self.schema.decoder_of[name]
        if not isinstance(decoder, NumberDecoder):
            decoder = NumberDecoder(name)
        plain = dialect.written_number(x) if as_written else dialect.number(x)
        if decoder.decimal == ",":
            plain = case_sql([(f"{dialect.is_number(x)} OR {dialect.is_boolean(x)}", plain)])
        if decoder.unit or decoder.signs or decoder.decimal == ",":
            amount = amount_sql(self.stages, decoder, self._unread(name, plain))
            value = self._first_of(name, [self.stages.read(f"number_{name}", plain), amount])
        else:
            value = self.stages.read(f"x_{name}", plain)
        self._checked(decoder, value)
        for mark in decoder.marked:
            value = self.stages.define("values", f"x_{name}", f"NULLIF({value}, {real(mark)})", [value])
        return value

    def days(self, name: str) -> str:
        """Those of a date, a time of day or a duration."""
        decoder = self.schema.decoder_of[name]
        if isinstance(decoder, TimeDecoder):
            return self._checked(decoder, self._elapsed(decoder))
        if not isinstance(decoder, DateDecoder):
            decoder = DateDecoder(name, decoder.missing)
        formats = [format for format in decoder.formats if format != ISO]
        if swapped := [format for format in formats if format.startswith("%Y-%d")]:
            raise ValueError(f"a database would take a date like {swapped[0]} to have its month first")
        typed = self.dialect.days(self.dialect.column(name))
        values = [self.stages.read(f"date_{name}" if formats else f"x_{name}", typed)]
        values += [date_sql(self.stages, decoder, self._unread(name, typed), format) for format in formats]
        return self._checked(decoder, self._first_of(name, values))

    def _elapsed(self, decoder: TimeDecoder) -> str:
        stages = self.stages
        name = decoder.name
        text = stages.read(f"text_{name}", self.dialect.trimmed(self.dialect.elapsed_text(self.dialect.column(name))))
        formats = [format for format in decoder.formats if format not in ("%H:%M", "%H:%M:%S", "%H:%M:%S.%f")]
        values = [time_sql(stages, name, text, format) for format in formats]
        values.append(
            duration_sql(stages, name, text) if decoder.is_duration else time_sql(stages, name, text, "%H:%M")
        )
        return self._first_of(name, values)

    def truth(self, name: str) -> str:
        """`'TRUE'` or `'FALSE'`."""
        decoder = TruthDecoder(name, self.schema.decoder_of[name].missing)
        return self.level(decoder, self.stored(name), TRUTH_LEVELS, {0: "FALSE", 1: "TRUE"})

    def level(self, decoder: LevelDecoder, value: Text, index: LevelIndex, names: Mapping[int, str]) -> str:
        """Any other value is refused, unless it is missing."""
        sql = level_sql(self.dialect, value, decoder, index, names)
        level = self.stages.define("values", f"x_{decoder.name}", sql, value.needs)
        is_mark = self.dialect.among(self.dialect.trimmed(value.sql), sorted({"?", *marks_among(decoder, index)}))
        self.refuse(case_sql([(f"{level} IS NULL", f"NOT {is_mark}")]), [level, value.sql])
        return level

    def stored(self, name: str, index: LevelIndex | None = None) -> Text:
        """A column of any type as text. If that is only to be matched with words, its type cannot matter."""
        dialect = self.dialect
        x = self.dialect.column(name)
        read = self.stages.read
        has_dates = index is not None and any(map(is_date_text, index.spelled))
        days = read(f"days_{name}", dialect.days(x)) if has_dates else None
        if index and not index.truths and not index.read_as and all(number_in(text) is None for text in index.spelled):
            return Text(read(f"text_{name}", dialect.text(x)), days=days)
        text = dialect.text(x)
        is_number = dialect.is_number(x)
        is_boolean = dialect.is_boolean(x)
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
        """As `LevelDecoder.decode`: a value of a factor or of text is the level that it means, and otherwise itself."""
        decoder = self.schema.decoder_of[name]
        dialect = self.dialect
        if not isinstance(decoder, LevelDecoder):
            return self.stored(name)
        names = dict(enumerate(map(text_of, decoder.levels)))
        is_matched = bool(names) and (decoder.is_factor or not decoder.verbatim)
        stored = self.stored(name, decoder.index if is_matched else None)
        if is_matched and (decoder.closed or decoder.ordered):
            return Text(self.level(decoder, stored, decoder.index, names))
        if decoder.is_factor or decoder.verbatim:
            itself = stored.sql
        else:
            itself = dialect.trimmed(stored.sql)
        if marks := marks_among(decoder, decoder.index):
            itself = case_sql([(f"NOT {dialect.among(dialect.trimmed(stored.sql), marks)}", itself)])
        if not is_matched:
            return replace(stored, sql=self.stages.define("values", f"x_{name}", itself, stored.needs))
        level = level_sql(dialect, stored, decoder, decoder.index, names)
        return Text(self.stages.define("values", f"x_{name}", f"COALESCE({level}, {itself})", stored.needs))
