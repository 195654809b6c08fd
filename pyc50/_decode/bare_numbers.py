"""A shortcut for columns that hold nothing but bare numerals, such as `-12.5`, which Arrow parses at once.

It decides nothing. Wherever `numbers` might find a code or a doubt, it gives up, and leaves the column to that.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyc50._columns.numerals import NUMERALS
from pyc50._decode.shapes import bytes_of
from pyc50._decode.text import end_to_end

LEAST_INEXACT = 2.0**53  # From here on, a double cannot hold every whole number.
_TRIED_FIRST = 100
_ZERO = ord("0")


class BareColumn(NamedTuple):
    values: NDArray[np.float64]
    decimal: str | None  # The decimal mark, if any cell has it.
    missing: Collection[str]  # The marks of a missing value that it has.


def bare_numbers(texts: Any, mark: str, missing: Collection[str]) -> NDArray[np.float64] | None:
    """The numbers in an array of Arrow's large strings, or None unless every cell is a bare numeral or missing."""
    parsed = _parsed(texts, mark, missing)
    return None if parsed is None else parsed[0]


def bare_columns(columns: Sequence[Any], missing: Collection[str]) -> list[BareColumn | None]:
    """For columns of Arrow's text that have one length. Short ones are parsed together, as if they were one."""
    found: list[BareColumn | None] = [None] * len(columns)
    if not columns or not len(columns[0]):
        return found
    firsts = [column[0].as_py() for column in columns]
    for mark in ".,":
        likely = [
            place
            for place, first in enumerate(firsts)
            if found[place] is None and (first is None or first in missing or NUMERALS[mark].fullmatch(first))
        ]
        for place, column in zip(likely, _together([columns[place] for place in likely], mark, missing), strict=True):
            found[place] = column
    return found


def _together(columns: Sequence[Any], mark: str, missing: Collection[str]) -> Iterator[BareColumn | None]:
    if not columns:
        return
    size = len(columns[0])
    texts = end_to_end(columns)
    if (parsed := _parsed(texts, mark, missing)) is None:
        if len(columns) == 1:
            yield None
        else:
            yield from _together(columns[: len(columns) // 2], mark, missing)
            yield from _together(columns[len(columns) // 2 :], mark, missing)
        return
    values, numerals, is_marked = parsed
    has_mark, is_sure = _surveyed(numerals, values, mark, size)
    met: dict[int, list[str]] = {}
    if is_marked is not None:
        for place in np.flatnonzero(is_marked.reshape(-1, size).any(axis=1)).tolist():
            rows = slice(place * size, (place + 1) * size)
            met[place] = texts[rows].filter(is_marked[rows]).unique().to_pylist()
    surveys = zip(values.reshape(-1, size), has_mark.tolist(), is_sure.tolist(), strict=True)
    for place, (column, shows_mark, is_bare) in enumerate(surveys):
        yield BareColumn(column, mark if shows_mark else None, met.get(place, ())) if is_bare else None


def _surveyed(numerals: Any, values: NDArray[np.float64], mark: str, size: int) -> tuple[Any, Any]:
    """For each column of so many cells: whether it has the decimal mark, and whether it is surely these numbers."""
    data, offsets = bytes_of(numerals)
    data = data[: offsets[-1]]
    bounds = offsets[::size]
    if len(data) < 3:
        nothing = np.zeros(len(bounds) - 1, bool)
        return nothing, nothing
    matrix = values.reshape(-1, size)
    is_sure = np.maximum(np.fmax.reduce(matrix, axis=1), -np.fmin.reduce(matrix, axis=1)) < LEAST_INEXACT
    is_sure &= ~_in_each(_leading_zeros(data, offsets), bounds)

    has_mark = is_shown = np.zeros(1, bool)
    if len(matrix) == 1:  # One cell is enough to show the mark, and is most often near the top.
        has_mark, is_shown = _marks(data, offsets[: _TRIED_FIRST + 1], matrix[:, :_TRIED_FIRST], mark)
    if not is_shown[0]:
        has_mark, is_shown = _marks(data, offsets, matrix, mark)
    is_sure &= is_shown | ~has_mark

    if data.max() > ord("9"):  # The only letter allowed is that of `1e-05`, among other numbers with decimals.
        letters = np.flatnonzero(data[bounds[0] :] > ord("9")) + bounds[0]
        unsigned = letters[data.take(letters + 1, mode="clip") >= _ZERO]
        is_sure &= ~_in_each(unsigned, bounds) & (has_mark | ~_in_each(letters, bounds))
    return has_mark, is_sure


def _in_each(places: NDArray[np.int64], bounds: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Whether each column has any of these places, which are in order."""
    return np.asarray(np.diff(np.searchsorted(places, bounds)) > 0)


def _leading_zeros(data: NDArray[np.uint8], offsets: NDArray[np.int64]) -> NDArray[np.int64]:
    """Where the cells start that have a 0 and then a digit, after any sign."""
    first, second, third = (data[place:].take(offsets[:-1], mode="clip") for place in range(3))
    is_signed = first < ord(".")
    is_padded = ((first == _ZERO) & (second >= _ZERO)) | (is_signed & (second == _ZERO) & (third >= _ZERO))
    if is_padded.any():  # After a lone 0, that digit is the next cell's.
        is_padded &= np.diff(offsets) > is_signed + np.uint8(1)
    return offsets[np.flatnonzero(is_padded)]


def _marks(data: NDArray[np.uint8], offsets: NDArray[np.int64], matrix: Any, mark: str) -> tuple[Any, Any]:
    """For each column: whether it has the mark, and whether that is somewhere where it cannot set off thousands."""
    is_mark = data[: offsets[-1]] == ord(mark)
    if not is_mark.any():
        nowhere = np.zeros(len(matrix), bool)
        return nowhere, nowhere
    bounds = pairwise(offsets[:: matrix.shape[1]].tolist())
    marks = np.array([np.count_nonzero(is_mark[start:end]) for start, end in bounds])
    has_three_decimals = is_mark.take(offsets[1:] - 4, mode="clip").reshape(matrix.shape)
    may_be_thousands = has_three_decimals & (abs(matrix) >= 1) & (abs(matrix) < 1000)
    return marks > 0, np.count_nonzero(may_be_thousands, axis=1) < marks


def _parsed(texts: Any, mark: str, missing: Collection[str]) -> tuple[NDArray[np.float64], Any, Any] | None:
    """The numbers; their numerals; and which cells were marks of a missing value, if any were."""
    import pyarrow
    import pyarrow.compute

    numerals = texts
    is_marked = None
    values = _cast(numerals, mark)
    if values is None:
        marked = pyarrow.compute.is_in(texts, pyarrow.array(list(missing), texts.type))
        if not marked.true_count:
            return None
        is_marked = np.asarray(marked)
        numerals = texts.take(pyarrow.array(np.arange(len(texts)), mask=is_marked))  # This drops the marks' bytes.
        values = _cast(numerals, mark)
    return None if values is None else (values, numerals, is_marked)


def _cast(texts: Any, mark: str) -> NDArray[np.float64] | None:
    import pyarrow
    import pyarrow.compute

    if mark == ",":
        if (bytes_of(texts)[0] == ord(".")).any():
            return None
        texts = pyarrow.compute.replace_substring(texts, ",", ".")
    try:
        if len(texts) > 10 * _TRIED_FIRST:  # Arrow is slow to fail on many cells.
            texts[:_TRIED_FIRST].cast("float64")
        return np.array(texts.cast("float64"), np.float64)
    except pyarrow.ArrowInvalid:
        return None
