"""A sheet of Excel's or OpenDocument's, as the CSV that it would be saved as."""

import csv
import io
import re
import zipfile

from pyc50._checks import listing, optional
from pyc50._read.opening import OpenFile

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]+)(\d+)"[^>]*(?<!/)>')
_CELL_BYTES = 50  # The library holds a sheet as a whole rectangle.


def sheet_as_csv(file: OpenFile, sheet: str | int | None) -> io.StringIO:
    """By default, the first that is shown and holds anything. A number counts from 1."""
    calamine, content = optional("python_calamine", "excel"), file.content(10)
    try:
        _require_room(file, content)
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = [each.name for each in book.sheets_metadata if each.visible == calamine.SheetVisibleEnum.Visible]
        if sheet is not None:
            numbered = {str(number): name for number, name in enumerate(book.sheet_names, 1)}
            names = [sheet] if sheet in book.sheet_names else [numbered[str(sheet)]] if str(sheet) in numbered else []
        if not names:
            raise ValueError(f"{file.name} has no sheet {sheet!r}; its sheets are {listing(book.sheet_names)}")
        chosen = next((each for each in map(book.get_sheet_by_name, names) if each.start), None)
    except (calamine.CalamineError, zipfile.BadZipFile) as error:
        raise ValueError(f"cannot read {file.name} as a workbook: {error}") from error
    text = io.StringIO(newline="")
    text.name = file.name
    if chosen:
        text.write("\n" * chosen.start[0])  # So that a line is a row of the sheet.
        csv.writer(text).writerows(map(_text, row) for row in chosen.to_python())
    text.seek(0)
    return text


def _text(cell: object) -> str:
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _require_room(file: OpenFile, content: bytes) -> None:
    """The library would end the process if a value far from the others made its rectangle too large."""
    if not content.startswith(b"PK"):
        return
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        file.require_room(3 * sum(member.file_size for member in archive.infolist()))
        for name in (name for name in archive.namelist() if name.startswith("xl/worksheets/")):
            cells = _FILLED_CELL.findall(archive.read(name)) or [(b"A", b"0")]
            letters = max({column for column, _ in cells}, key=lambda column: (len(column), column))
            width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
            file.require_room(_CELL_BYTES * width * int(cells[-1][1]))
