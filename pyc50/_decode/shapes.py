"""Cells that differ only in their digits have one shape, as `$1,250.00` and `$7,315.25` do.

A grammar in Python need only read one cell of each shape. The digits of all the others are then in the same places,
from which NumPy takes them at once. So a long column is quick to read, and no parser has rules of its own.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyc50._support.types import Positions

_ZERO = ord("0")
_NINE = ord("9")
_AS_NINES = bytes.maketrans(b"012345678", b"999999999")


def bytes_of(texts: Any) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
    """The UTF-8 of an array of Arrow's large strings, and where each starts and the last one ends."""
    _, offsets, data = texts.buffers()
    starts = np.frombuffer(offsets, np.int64)[texts.offset : texts.offset + len(texts) + 1]
    return np.frombuffer(data or b"", np.uint8), starts


def strings_of(data: NDArray[np.uint8], starts: NDArray[np.int64]) -> Any:
    import pyarrow

    return pyarrow.LargeStringArray.from_buffers(len(starts) - 1, pyarrow.py_buffer(starts), pyarrow.py_buffer(data))


@dataclass(frozen=True, eq=False)
class Shape:
    text: str  # The shape has a 9 for each digit that may differ.
    places: Positions  # Where the texts of this shape are.
    _data: NDArray[np.uint8]
    _starts: NDArray[np.int64]

    def _offset(self, position: int) -> int:
        return len(self.text[:position].encode())

    def _bytes_at(self, offset: int) -> NDArray[np.uint8]:
        return self._data[offset:].take(self._starts)

    def integers(self, start: int, end: int) -> NDArray[np.int64]:
        """The number that each text has between these characters, which are at most 18 digits."""
        values = np.zeros(len(self.places), np.int64)
        for offset in range(self._offset(start), self._offset(end)):
            values *= 10
            values += self._bytes_at(offset) - _ZERO
        return values

    def doubles(self, start: int, end: int, mark: str) -> NDArray[np.float64]:
        """The same for a numeral with this decimal mark, whose other marks set off thousands."""
        numeral = self.text[start:end].encode()
        kept = [place for place, byte in enumerate(numeral) if byte < 128 and chr(byte) not in ".,' ".replace(mark, "")]
        matrix = self._data.take(self._starts[:, None] + (self._offset(start) + np.array(kept)))
        if mark == "," and b"," in numeral:
            matrix[:, kept.index(numeral.index(b","))] = ord(".")
        numerals = strings_of(matrix, np.arange(len(matrix) + 1, dtype=np.int64) * len(kept))
        return np.asarray(numerals.cast("float64"))


def shapes_of(texts: Any, places: Positions, *, of_amounts: bool = False) -> Iterator[Shape]:
    """Those of the texts at these places, in the order in which they first appear.

    An amount's shape keeps the digits that its grammar depends on: a 0 that begins a run of them, and a digit after a
    letter, as in the unit `m2`.
    """
    if not len(places):
        return
    if len(places) < len(texts):
        texts = texts.take(places)
    data, starts = bytes_of(texts)
    data = data[starts[0] : starts[-1]]
    starts = starts - starts[0]
    masked = np.frombuffer(bytearray(data).translate(_AS_NINES), np.uint8)
    if of_amounts:
        before = np.roll(masked, 1)
        before[starts[:-1][starts[:-1] < len(data)]] = 0
        np.copyto(masked, data, where=(before >= ord("A")) | ((data == _ZERO) & (before != _NINE)))
    encoded = strings_of(masked, starts).dictionary_encode()
    codes = encoded.indices.to_numpy()
    order = np.argsort(codes.astype(np.min_scalar_type(len(encoded.dictionary))), kind="stable")
    ends = np.cumsum(np.bincount(codes)).tolist()
    for text, first, end in zip(encoded.dictionary.to_pylist(), [0, *ends], ends, strict=False):
        members = order[first:end]
        yield Shape(text, places[members], data, starts[members])
