"""Finding the table in delimited text, from its first rows: the separator, the header and the decimal mark."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from pyc50._caller import argument
from pyc50._checks import flag, listing, one_of, whole
from pyc50._columns.numerals import amount_of, likeliest_marks
from pyc50._columns.text import NO_VALUE, Conventions
from pyc50._read.records import Grammar, Record, misplaced_quote

_SEPARATORS = ",;\t|"
_HINT = re.compile(rb'"?sep=(.)"?\r?\n')  # Excel's way of naming the separator.
_MOST_ROWS, _MOST_CELLS = 200, 20_000  # That are looked at.


@dataclass(frozen=True)
class ReadOptions:
    sep: str | None = None
    dec: str | None = None
    encoding: str | None = None
    header: bool | None = True  # With None, there is one if it is a field short, as in R's `read.table`.
    skip: int | None = None
    sheet: str | int | None = None
    missing: tuple[str, ...] = ()
    dayfirst: bool | None = None
    comment: str = ""
    single_quotes: bool = False

    def __post_init__(self) -> None:
        if self.sep is not None and not (isinstance(self.sep, str) and re.fullmatch(r'[^"\r\n]?', self.sep)):
            raise ValueError(f"sep must be one character, or '' for any run of spaces, not {self.sep!r}")
        one_of("dec", self.dec or ".", (".", ","))
        for name in ("header", "dayfirst"):
            flag(name, getattr(self, name) or False)
        if self.skip is not None:
            object.__setattr__(self, "skip", whole("skip", self.skip, 0))


@dataclass(frozen=True)
class TableLayout:
    grammar: Grammar
    header: list[str]  # Empty if there is none.
    width: int
    above: int  # The lines before the first row.
    sample: list[Record]  # The first rows that hold anything.
    has_labels: bool = False  # Whether the rows begin with labels that the header has no field for.

    @cached_property
    def names(self) -> list[str]:
        return [name.strip(" \t") for name in self.header] or [f"V{place + 1}" for place in range(self.width)]

    def column(self, place: int, start: int = 0) -> list[str]:
        """Its values in the sample."""
        cells = (row.fields[place].strip() for row in self.sample[start:] if place < len(row.fields))
        return [cell for cell in dict.fromkeys(cells) if cell not in NO_VALUE]

    @cached_property
    def numeric(self) -> list[int]:
        return self.numeric_from(0)

    def numeric_from(self, start: int) -> list[int]:
        """The columns, among the first few, that are numbers from this row on but perhaps for one cell in ten."""
        columns = {place: self.column(place, start) for place in range(min(self.width, _MOST_ROWS))}
        return [place for place, cells in columns.items() if 10 * sum(map(_is_number, cells)) > 9 * len(cells)]


def find_layout(top: bytes, name: str, options: ReadOptions) -> TableLayout:
    separator, has_header = options.sep, options.header
    if hint := _HINT.match(top):
        separator = separator or hint[1].decode(errors="replace")
    skipped = max(options.skip or 0, bool(hint))
    top = b"".join(top.splitlines(keepends=True)[skipped : skipped + 5 * _MOST_ROWS])
    grammar = _grammar(top, _separator(top, name, options) if separator is None else separator, options)
    records = _records(top, grammar, skipped, name)
    if not records:
        raise ValueError(f"{name} is empty")
    if has_header is None:
        has_header = len(records) > 1 and len(records[0].fields) == len(records[1].fields) - 1
    elif options.skip is None:
        records = records[_titles(records, has_header) :]
    if not has_header:
        above = skipped if records[0].line == skipped + 1 or options.skip is not None else records[0].line - 1
        return TableLayout(grammar, [], max(record.used for record in records), above, records)

    names, *rows = records
    header, is_short = names.fields[: names.used], False
    if rows and all(len(row.fields) > len(header) for row in rows) and max(row.used for row in rows) > len(header):
        is_short = len(names.fields) == len(header)  # As R's `write.table` saves row labels.
        header = ["", *header] if is_short else names.fields[: max(row.used for row in rows)]
    if separator is None and len(header) == 1:
        _refuse_rows_in_quotes(records, name)
    above = names.line + sum(cell.count("\n") for cell in names.fields)
    return TableLayout(grammar, header, len(header), above, rows, is_short)


def _grammar(top: bytes, separator: str, options: ReadOptions) -> Grammar:
    quoted_field = rf'(?m)(?:^|(?<={re.escape(separator)}))"(?:[^"]|"")*+"'.encode()
    sign = f'{separator} "'.encode()
    spaced = bool(separator) and sign in top and sign in re.sub(quoted_field, b"", top)
    return Grammar(separator, spaced, options.comment, options.single_quotes and not separator)


def _records(top: bytes, grammar: Grammar, skipped: int = 0, name: str | None = None) -> list[Record]:
    """The first that hold anything. Without the file's `name`, a misplaced quote only ends them."""
    records, cells = list[Record](), 0
    for line, text, _ in grammar.spans(grammar.plain(top), skipped + 1):
        if text is None and name and not records:
            raise misplaced_quote(name, line)
        if text and text.strip(f" \t{grammar.delimiter}".encode()):
            records.append(Record(line, grammar.fields(text.decode(errors="replace"))))
            cells += len(records[-1].fields)
        if len(records) == _MOST_ROWS or (cells > _MOST_CELLS and len(records) > 9):
            break
    return records


def _separator(top: bytes, name: str, options: ReadOptions) -> str:
    """The one that splits most of the first lines into the same number of fields."""
    first, *rows = [line for line in top[:100_000].decode(errors="replace").splitlines() if line.strip()] or [""]
    may_be_one_column = options.header and not set(first) & set(_SEPARATORS) and "," in "".join(rows)
    if may_be_one_column and all(_is_number(row) or row.strip() in NO_VALUE for row in rows):
        return ";"  # One column of numbers. R would take what is before a decimal comma as the row's label.
    agreeing = {}
    for separator in (each for each in _SEPARATORS if each.encode() in top):
        sample = [record.fields for record in _records(top, _grammar(top, separator, options))]
        widths = Counter(map(len, sample))
        if sample and 2 * widths.pop(1, 0) <= len(sample) and widths:
            stray_quotes = sum('"' in "".join(fields) for fields in sample)
            agreeing[separator] = (max(widths.values()) / len(sample), -stray_quotes)
    best = [separator for separator, merit in agreeing.items() if merit == max(agreeing.values())]
    if len(best) > 1:
        raise ValueError(f"the separator of {name} could be any of {listing(best)}; pass {argument('sep')}")
    return best[0] if best else "" if _is_spaced(_records(top, _grammar(top, "", options))) else ","


def _is_spaced(records: list[Record]) -> bool:
    """Whether blanks divide most lines alike, and it is not just one column of names such as `Ann Lee`."""
    first, *rows = [record.fields for record in records] or [[]]
    even = [row for row in rows if len(row) - len(first) in (0, 1)]
    has_numbers = any(all(map(_is_number, column)) for column in zip(*even, strict=False))
    is_even = all(len(row) == len(first) != 2 for row in rows)
    return len(first) > 1 and 2 * len(even) >= len(rows) > 0 and (has_numbers or is_even)


def _is_number(cell: str) -> bool:
    return amount_of(cell) is not None


def _refuse_rows_in_quotes(records: list[Record], name: str) -> None:
    for separator in _SEPARATORS:
        counts = [record.fields[0].count(separator) for record in records]
        if len(counts) > 1 and all(counts) and Counter(counts).most_common(1)[0][0] == counts[0]:
            raise ValueError(
                f"each line of {name} is wholly in quotes, as when a spreadsheet has a whole row in one cell; "
                f"split it into columns there, or pass {argument('sep', separator)} if it really is one column"
            )


def _titles(records: list[Record], header: bool) -> int:
    """How many records come before the table: those much too narrow for it, and part-filled ones above a header."""
    width = Counter(len(record.fields) for record in reversed(records)).most_common(1)[0][0]
    filled_width = max(sum(bool(field.strip()) for field in record.fields) for record in records)
    for place, record in enumerate(records[:-1]):
        filled = sum(bool(field.strip()) for field in record.fields)
        is_lone = filled == 1 and filled_width > 2
        is_caption = filled < filled_width and _starts_with_header(records[place + 1 :])
        is_labelled = filled == filled_width - 1 > 1 and not record.fields[0].strip()
        if not (len(record.fields) < width - 1 or (header and (is_lone or (is_caption and not is_labelled)))):
            return place
    return len(records) - 1


def _starts_with_header(records: list[Record]) -> bool:
    """Whether the first record is all words, with numbers below it."""
    first, *rest = (record.fields[: record.used] for record in records)
    names = [field.strip() for field in first[next((i for i, field in enumerate(first) if field.strip()), 0) :]]
    words = not any(name in NO_VALUE or _is_number(name) for name in names)
    return words and any(_is_number(field) for row in rest for field in row)


def refuse_second_header(layout: TableLayout, name: str, missing: tuple[str, ...]) -> None:
    """A row of words over the numbers, such as their units, would make every column text."""
    if len(layout.sample) < 2 or not layout.header:
        return
    row, numeric = layout.sample[0], layout.numeric_from(1)
    cells = [row.fields[place].strip() for place in numeric if place < len(row.fields)]
    words = [cell for cell in cells if cell not in NO_VALUE and cell not in missing]
    below = {cell.strip() for other in layout.sample[1:] for cell in other.fields}
    is_alone = len(words) == sum(bool(cell.strip()) for cell in row.fields)
    is_new = below.isdisjoint(cell.strip() for cell in row.fields if cell.strip())
    is_telling = len(words) > 1 or is_alone or len(below) > 10 or row.line > layout.above + 1
    if words and not any(map(_is_number, words)) and is_new and is_telling:
        raise ValueError(
            f"{name}, line {row.line}: this looks like a second header, with {listing(words, 3)} above numbers. "
            f"To take its names, pass {argument('skip', row.line - 1)}; otherwise remove it"
        )


def conventions_of(layout: TableLayout, name: str, options: ReadOptions) -> Conventions:
    """With the decimal mark that the first rows show, if they do."""
    shown = {}
    for place in () if options.dec else layout.numeric:
        if len(marks := likeliest_marks(filter(None, map(amount_of, layout.column(place))))) == 1:
            shown[marks] = layout.names[place]
    if len(shown) == 2 and layout.grammar.separator != ",":
        raise ValueError(f"{name} has two decimal marks, in {listing(shown.values())}; pass {argument('dec')}")
    decimal = options.dec or ("." if "." in shown else "," if shown else None)
    return Conventions(name, None, layout.grammar.separator, decimal, options.dayfirst, options.missing)
