"""The cells of a workbook's sheets, with their types. openpyxl reads `.xlsx`, and xlrd `.xls`; `.ods` is plain XML."""

import datetime as dt
import io
import re
import warnings
import zipfile
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple
from xml.etree import ElementTree

import pandas as pd

from pyc50._columns.numerals import Percentage
from pyc50._read.opening import OpenFile
from pyc50._support.checks import optional

_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^]]*\]', re.IGNORECASE)  # Literal text in a number's format.
_CELL_BYTES = 200


class Span(NamedTuple):
    """Cells that are merged. Rows and columns count from 0."""

    rows: range
    columns: range


@dataclass
class Sheet:
    rows: dict[int, dict[int, Any]] = field(
        default_factory=dict
    )  # Only the cells that hold anything, by row and column.
    merged: list[Span] = field(default_factory=list)

    def put(self, row: int, column: int, value: Any) -> None:
        if value is not None and not (isinstance(value, str) and not value.strip()):
            self.rows.setdefault(row, {})[column] = value


class Workbook(ABC):
    names: list[str]
    hidden: set[str]

    @abstractmethod
    def sheet(self, name: str) -> Sheet: ...


def open_workbook(file: OpenFile) -> Workbook:
    content = file.content(10)
    if not content.startswith(b"PK"):
        return _Xls(content)
    archive = zipfile.ZipFile(io.BytesIO(content))
    file.require_room(3 * sum(member.file_size for member in archive.infolist()))
    if "content.xml" in archive.namelist():
        return _Ods(archive, file)
    return _Xlsx(content, archive)


def _as_shown(number: float, format: str) -> Any:
    """A `%` in a format multiplies the number by 100, unless it is in quotes. One of only zeros pads a code."""
    if format.startswith("00") and not format.strip("0") and number >= 0 and number % 1 == 0:
        return f"{number:0{len(format)}.0f}"
    if "%" not in format:
        return number
    return Percentage(float(f"{number * 100:.15g}") if "%" in _fields_of(format) else number)


@cache
def _fields_of(format: str) -> str:
    return _LITERAL.sub("", format.partition(";")[0]).lower()


def _of_days(days: float, format: str, epoch: dt.datetime) -> Any:
    """A cell whose format is that of a date, a time of day or a duration. Excel keeps milliseconds."""
    elapsed = dt.timedelta(milliseconds=round(days * 86_400_000))
    fields = _fields_of(format)
    if re.match("d+:h", fields):
        return elapsed
    if "d" in fields or "y" in fields or ("h" not in fields and "s" not in fields):
        return epoch + elapsed
    if "[" in fields or elapsed.days < 0 or elapsed.days in range(1, 1000):
        return elapsed
    if elapsed.days:
        return epoch + elapsed
    return (dt.datetime.min + elapsed).time()


class _Xlsx(Workbook):
    def __init__(self, content: bytes, archive: zipfile.ZipFile) -> None:
        self.archive = archive
        self.utils = optional("openpyxl.utils", "excel")
        with warnings.catch_warnings(action="ignore"):  # openpyxl warns of what it would lose in saving again.
            self.book = optional("openpyxl", "excel").load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        self.names = [sheet.title for sheet in self.book.worksheets]
        self.hidden = {sheet.title for sheet in self.book.worksheets if sheet.sheet_state != "visible"}

    def sheet(self, name: str) -> Sheet:
        source = self.book[name]
        sheet = Sheet()
        source.reset_dimensions()  # Otherwise openpyxl pads each row to the sheet's declared width.
        with warnings.catch_warnings(action="ignore"):
            for row, cells in enumerate(source.iter_rows()):
                for column, cell in enumerate(cells):
                    if cell.value is not None:
                        sheet.put(row, column, self._value(cell))
        # openpyxl tells of merged cells only if it holds the whole workbook in memory.
        xml = self.archive.read(source._worksheet_path)
        for reference in re.findall(rb"mergeCell\s+ref=[\"']([A-Z]+\d+:[A-Z]+\d+)", xml):
            left, top, right, bottom = (int(edge or 0) for edge in self.utils.range_boundaries(reference.decode()))
            sheet.merged.append(Span(range(top - 1, bottom), range(left - 1, right)))
        return sheet

    def _value(self, cell: Any) -> Any:
        value = cell.value
        if cell.data_type == "n":
            return _as_shown(value, cell.number_format)
        if isinstance(value, dt.datetime) and value.year < self.book.epoch.year + 4:  # It may be a time past 24:00.
            shown = _of_days(self.utils.datetime.to_excel(value, self.book.epoch), cell.number_format, self.book.epoch)
            return shown if isinstance(shown, dt.timedelta) else value
        if isinstance(value, str) and "_x" in value:
            return self.utils.escape.unescape(value)
        return value


class _Xls(Workbook):
    def __init__(self, content: bytes) -> None:
        self.xlrd = optional("xlrd", "excel")
        self.book = self.xlrd.open_workbook(
            file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
        self.names = self.book.sheet_names()
        self.hidden = {sheet.name for sheet in self.book.sheets() if sheet.visibility}

    def sheet(self, name: str) -> Sheet:
        source = self.book.sheet_by_name(name)
        sheet = Sheet()
        for row, cells in enumerate(source.get_rows()):
            for column, cell in enumerate(cells):
                sheet.put(row, column, self._value(cell))
        sheet.merged = [
            Span(range(top, bottom), range(left, right)) for top, bottom, left, right in source.merged_cells
        ]
        return sheet

    def _value(self, cell: Any) -> Any:
        if cell.ctype == self.xlrd.XL_CELL_BOOLEAN:
            return bool(cell.value)
        if cell.ctype == self.xlrd.XL_CELL_ERROR:
            return self.xlrd.error_text_from_code[cell.value]
        if cell.ctype not in (self.xlrd.XL_CELL_NUMBER, self.xlrd.XL_CELL_DATE):
            return cell.value
        format = self.book.format_map[self.book.xf_list[cell.xf_index].format_key].format_str or "d"
        if cell.ctype == self.xlrd.XL_CELL_NUMBER and not re.search(r"\[[hms]", _fields_of(format)):
            return _as_shown(cell.value, format)
        return _of_days(
            cell.value, format, dt.datetime(1904, 1, 1) if self.book.datemode else dt.datetime(1899, 12, 30)
        )


def _tag(space: str, name: str) -> str:
    return f"{{urn:oasis:names:tc:opendocument:xmlns:{space}:1.0}}{name}"


class _Ods(Workbook):
    """Each cell says what type it has, so no format need be read."""

    def __init__(self, archive: zipfile.ZipFile, file: OpenFile) -> None:
        self.file = file
        root = ElementTree.fromstring(archive.read("content.xml"))
        self.tables = {table.get(_tag("table", "name"), ""): table for table in root.iter(_tag("table", "table"))}
        unshown = {
            style.get(_tag("style", "name"))
            for style in root.iter(_tag("style", "style"))
            if any(properties.get(_tag("table", "display")) == "false" for properties in style)
        }
        self.names = list(self.tables)
        self.hidden = {name for name, table in self.tables.items() if table.get(_tag("table", "style-name")) in unshown}

    def sheet(self, name: str) -> Sheet:
        sheet = Sheet()
        filled = 0
        for rows, row in _repeated(self.tables[name].iter(_tag("table", "table-row")), "rows"):
            for columns, cell in _repeated(iter(row), "columns"):
                height, width = (
                    int(cell.get(_tag("table", f"number-{way}-spanned"), 1)) for way in ("rows", "columns")
                )
                if height * width > 1:
                    sheet.merged.append(Span(range(rows[0], rows[0] + height), range(columns[0], columns[0] + width)))
                if (value := self._value(cell)) != "":
                    filled += len(rows) * len(columns)
                    self.file.require_room(_CELL_BYTES * filled)
                    for place in rows:
                        for column in columns:
                            sheet.put(place, column, value)
        return sheet

    def _value(self, cell: ElementTree.Element) -> Any:
        kind = cell.get(_tag("office", "value-type"))
        if kind in ("float", "currency", "percentage"):
            return _as_shown(float(cell.attrib[_tag("office", "value")]), "%" if kind == "percentage" else "")
        if kind == "date":
            return dt.datetime.fromisoformat(cell.attrib[_tag("office", "date-value")])
        if kind == "time":
            elapsed = pd.Timedelta(cell.attrib[_tag("office", "time-value")]).round("us").to_pytimedelta()
            return elapsed if elapsed.days else (dt.datetime.min + elapsed).time()
        if kind == "boolean":
            return cell.get(_tag("office", "boolean-value")) == "true"
        for blanks in cell.iter(_tag("text", "s")):
            blanks.text = " " * min(int(blanks.get(_tag("text", "c"), 1)), 1000)
        return "\n".join("".join(paragraph.itertext()) for paragraph in cell.findall(_tag("text", "p")))


def _repeated(elements: Iterator[ElementTree.Element], way: str) -> Iterator[tuple[range, ElementTree.Element]]:
    """Each row or cell, with the places that it stands for."""
    start = 0
    for element in elements:
        count = int(element.get(_tag("table", f"number-{way}-repeated"), 1))
        yield range(start, start + count), element
        start += count
