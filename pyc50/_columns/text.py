"""A column of text as its distinct cells, beside what is known of how its table is written."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyc50._caller import argument
from pyc50._columns.factors import codes_and_labels
from pyc50._columns.labels import text_of
from pyc50._columns.numerals import Amount, likeliest_marks

BLANKS = ("", "NA", "?")  # What is missing in any column of a file.
_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?", "#NULL!")
NO_VALUE = frozenset((*BLANKS, *_ERRORS, "N/A", "n/a", "na", "NaN", "nan", "null", "NULL", "None", "-", ".", "\\N"))
_TOTAL = re.compile(r"(?i)\W*((grand|sub)\W*)?(totals?|totale|totaal|sum|summe|gesamt\w*|合計|合计|итого)\W*")


class Unreadable(ValueError):
    """A column is nearly numbers or dates, or could be either of two."""


@dataclass(frozen=True, eq=False)
class Conventions:
    """How a table's text is written, by what its file shows or the caller says. The default is for a DataFrame."""

    file: str | None = None
    lines: NDArray[np.intp] | None = None  # The line of each row.
    separator: str = ","
    decimal: str | None = None
    dayfirst: bool | None = None
    missing: tuple[str, ...] = ()

    @property
    def file_name(self) -> str | None:
        return PurePath(self.file).name if self.file and PurePath(self.file).suffix else None

    @property
    def likely_mark(self) -> str | None:
        """Where commas separate the columns, they are not in the numbers unless those show it."""
        return self.decimal or ("." if self.separator == "," else None)


class TextColumn:
    """`texts` are the distinct cells. `codes` has each row's place among them, or -1."""

    def __init__(self, name: str, cells: Any, conventions: Conventions) -> None:
        """The cells are a Series, or a column of Arrow's."""
        self.name, self.conventions = name, conventions
        if isinstance(cells, pd.Series):
            self.codes, labels = codes_and_labels(cells)
            self.texts = [repr(x) if type(x) is float else text_of(x) for x in labels.tolist()]
        else:
            encoded = cells.dictionary_encode().combine_chunks()
            self.codes, self.texts = encoded.indices.fill_null(-1).to_numpy(), encoded.dictionary.to_pylist()

    def by_row(self, values: Any, missing: Any) -> Any:
        """From a value for each text, one for each row."""
        return np.append(values, missing).take(self.codes)

    def truths(self, meanings: Sequence[bool | None]) -> Any:
        """From the meaning of each text."""
        truths = pd.array(list(meanings), "boolean").take(self.codes, allow_fill=True)
        return truths if truths.isna().any() else truths.to_numpy(bool)

    def known(self, reading_marks: Sequence[str] = ()) -> list[str]:
        """The texts that are no mark of a missing number or date."""
        marks = NO_VALUE.union(reading_marks, self.conventions.missing)
        return [text for text in self.texts if text.strip() not in marks]

    def where(self, texts: Sequence[str]) -> str:
        """For a message: a few of these cells, each with its line if it has one."""
        lines, shown = self.conventions.lines, []
        for text in texts[:5]:
            row = np.argmax(self.codes == self.texts.index(text))
            shown.append(f"{text.strip()!r:.60}" if lines is None else f"line {lines[row]}: {text.strip()!r:.60}")
        column = f"column {self.name!r}" + (f" of {self.conventions.file}" if self.conventions.file else "")
        return f"{', '.join(shown)}{', ...' * (len(texts) > 5)} in {column}"

    def decimal_mark(self, amounts: dict[str, Amount]) -> str | None:
        """The one that these cells show, or else their file. None if neither does, and it cannot matter."""
        if len(marks := likeliest_marks(amounts.values())) == 1:
            return marks
        doubtful = [text for text, amount in amounts.items() if amount.is_doubtful]
        if self.conventions.decimal or not doubtful:
            return self.conventions.decimal
        # As in R, 1.234 is what it seems, unless the file looks European or the column has whole numbers too.
        is_european = self.conventions.separator == ";" or amounts[doubtful[0]].unit == "€"
        is_plain = len(doubtful) == len(amounts) and not any("," in text for text in doubtful)
        if not is_european and (is_plain or self.conventions.likely_mark):
            return "."
        raise self.doubt_of(doubtful[0])

    def doubt_of(self, text: str) -> Unreadable:
        return Unreadable(
            f"{self.where([text])} could have a decimal {'comma' if ',' in text else 'point'} or a thousands "
            f"separator; {self.to_read(argument('dec', ',') + ' or ' + argument('dec', '.'))}"
        )

    def to_read(self, arguments: str) -> str:
        return f"pass {arguments}" if self.conventions.file else f"give read_data {arguments}"


def is_total(cell: str) -> bool:
    """Whether it is what a spreadsheet's closing row calls itself."""
    return _TOTAL.fullmatch(cell) is not None
