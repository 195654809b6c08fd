"""Finding the grammar of delimited text, above all its separator, from its first rows."""

import re
from collections import Counter

from pyc50._columns.numerals import amount_of
from pyc50._decode.text import NO_VALUE
from pyc50._read.headers import TableLayout, layout_of
from pyc50._read.options import ReadOptions
from pyc50._read.records import Grammar, Record, count_lines, misplaced_quote
from pyc50._support.caller import argument
from pyc50._support.checks import listing

_SEPARATORS = ",;\t|"
_HINT = re.compile(rb'"?sep=(.)"?\r?\n')  # Excel's way of naming the separator.
# The separator is chosen from only so much of a file.
_MOST_ROWS = 200
_MOST_CELLS = 20_000


def find_table(top: bytes, name: str, options: ReadOptions) -> tuple[Grammar, TableLayout]:
    separator = options.sep
    skipped = options.skip or 0
    if hint := _HINT.match(top):
        separator = separator or hint[1].decode(errors="replace")
        skipped = max(skipped, 1)
    top = b"".join(top.splitlines(keepends=True)[skipped : skipped + 5 * _MOST_ROWS])
    grammar = _grammar(top, _separator(top, name, options) if separator is None else separator, options)
    records = _records(top, grammar, skipped, name, 10 + (options.header_rows or 0))
    if not records:
        raise ValueError(f"{name} is empty")
    layout = layout_of(records, options, skipped)
    if separator is None and len(layout.header) == 1:
        _refuse_rows_in_quotes(records[-len(layout.sample) - 1 :], name)
    return grammar, layout


def _grammar(top: bytes, separator: str, options: ReadOptions) -> Grammar:
    quoted_field = rf'(?m)(?:^|(?<={re.escape(separator)}))"(?:[^"]|"")*+"'.encode()
    sign = f'{separator} "'.encode()
    spaced = bool(separator) and sign in top and sign in re.sub(quoted_field, b"", top)
    return Grammar(separator, spaced, options.comment, options.single_quotes and not separator)


def _records(top: bytes, grammar: Grammar, skipped: int = 0, name: str | None = None, least: int = 10) -> list[Record]:
    """The first that hold anything. Without the file's `name`, a misplaced quote only ends them."""
    records = list[Record]()
    cells = 0
    for line, text, _ in grammar.spans(grammar.plain(top), skipped + 1):
        if text is None and name and not records:
            raise misplaced_quote(name, line)
        if text and text.strip(f" \t{grammar.delimiter}".encode()):
            records.append(Record(line, line + count_lines(text), grammar.fields(text.decode(errors="replace"))))
            cells += len(records[-1].fields)
        if len(records) == _MOST_ROWS or (cells > _MOST_CELLS and len(records) >= least):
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
        unsplit = widths.pop(1, 0)
        if widths and 2 * unsplit <= len(sample):
            stray_quotes = sum('"' in "".join(fields) for fields in sample)
            agreeing[separator] = (max(widths.values()) / len(sample), -stray_quotes)
    best = [separator for separator, merit in agreeing.items() if merit == max(agreeing.values())]
    if len(best) > 1:
        raise ValueError(f"the separator of {name} could be any of {listing(best)}; pass {argument('sep')}")
    if best:
        return best[0]
    if _is_spaced(_records(top, _grammar(top, "", options))):
        return ""
    return ","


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
