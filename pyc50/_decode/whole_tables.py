"""Reading a file's columns, with whole numbers as integers and levels as text."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from pyc50._columns.levels import TRUTHS
from pyc50._columns.names import is_postcode_name
from pyc50._columns.numbers import is_plain_text
from pyc50._columns.numerals import amount_of
from pyc50._columns.source import Overrides, Source
from pyc50._columns.tables import FileTable
from pyc50._decode.bare_numbers import BareColumn, bare_columns
from pyc50._decode.decoder import Decoder, Learnt
from pyc50._decode.formats import formats_of
from pyc50._decode.identifiers import IDENTIFIER, ROW_LABELS, is_identifying_text, is_pandas_index, is_serial_number
from pyc50._decode.learning import as_typed, learn
from pyc50._decode.levels import LevelDecoder, blanks_of, free_text, learn_levels
from pyc50._decode.numbers import NumberDecoder, with_overrides
from pyc50._decode.text import NO_VALUE, TextColumn, arrow_chunks, end_to_end, marks_met
from pyc50._support.limits import MAX_LEVELS
from pyc50._support.threads import in_threads, thread_count

_T = TypeVar("_T")
_R = TypeVar("_R")
_CELLS_TOGETHER = 100_000


def read_columns(table: FileTable) -> tuple[dict[str, Any], list[Decoder]]:
    """The values of each column that is not to be ignored, and the decoders of those that C5.0 can use."""
    source = table.source
    if table.is_text:
        columns = dict(zip(table.cells.column_names, table.cells.columns, strict=True))
        names = [name for name in columns if source.overrides.types.get(name) != "ignore"]
        named = [(name, columns[name]) for name in names]
        read = in_blocks(lambda block: learn_texts(dict(block), source), named, len(table.cells))
        return {decoder.name: values for decoder, values in read}, [decoder for decoder, _ in read]

    values = {}
    decoders = []
    for label, column in table.frame.items():
        name = str(label)
        is_left_to_the_fit = not source.policy.untyped and source.overrides == Overrides() and is_plain_text(column)
        try:
            if is_left_to_the_fit:
                decoder, own = as_typed(name, column, source)
            else:
                decoder, own = learn_column(name, column, source)
        except TypeError:  # A column of lists, say, is refused only by a fit that uses it.
            values[name] = column.array
            continue
        values[name] = own.array if isinstance(own, pd.Series) else own
        decoders.append(decoder)
    return values, decoders


def in_blocks(read: Callable[[list[_T]], Sequence[_R]], columns: list[_T], size: int) -> list[_R]:
    """Read columns of this size: many at a time if they are short, and on several threads if they are long."""
    width = max(1, _CELLS_TOGETHER // max(size, 1))
    blocks = (columns[start : start + width] for start in range(0, len(columns), width))
    return [each for block in in_threads(read, blocks, thread_count(None, size)) for each in block]


def file_decoders(table: FileTable) -> list[Decoder]:
    """Those of all the columns, as a fit to every one of them would have them."""
    values, read = read_columns(table)
    decoders = {decoder.name: decoder for decoder in read}
    for name in table.names:
        if table.source.overrides.types.get(name) == "ignore":
            decoders[name] = LevelDecoder(name, left_out="ignored")
        elif name in decoders:
            column = pd.Series(values[name])
            decoder = decoders[name]
            if is_plain_text(column) and not table.source.policy.untyped:
                decoder, own = learn(name, column, table.source)
                column = pd.Series(own)
            if name == "" or is_pandas_index(name):
                decoder = replace(decoder, left_out=ROW_LABELS)
            elif is_plain_text(column) and is_identifying_text(column):
                decoder = replace(decoder, left_out=IDENTIFIER)
            decoders[name] = decoder
    return [decoders[name] for name in table.names if name in decoders]


def learn_column(name: str, column: "pd.Series[Any]", source: Source) -> Learnt:
    """Any one column of a file."""
    if source.policy.untyped and (texts := arrow_chunks(column)) is not None:
        return learn_texts({name: texts}, source)[0]
    return _finished(learn(name, column, source), source)


def learn_texts(columns: dict[str, Any], source: Source) -> Sequence[Learnt]:
    """For columns of Arrow's text. The shortcuts give just what `learn` would."""
    undeclared = {name: cells for name, cells in columns.items() if name not in source.overrides.types}
    bare = bare_columns(list(undeclared.values()), NO_VALUE.union(source.overrides.missing))
    learnt = {
        name: _of_bare_numbers(name, numbers, source)
        for name, numbers in zip(undeclared, bare, strict=True)
        if numbers is not None and not is_postcode_name(name)
    }
    learnt |= _of_tidy_words({name: cells for name, cells in undeclared.items() if name not in learnt}, source)
    for name, cells in columns.items():
        if name in learnt:
            continue
        if name in undeclared and _starts_as_free_text(name, cells, source):
            missing = blanks_of(source)
            learnt[name] = Learnt(LevelDecoder(name, missing), free_text(cells, missing).to_pandas().array)
        else:
            decoder, values = learn(name, cells, source)
            learnt[name] = Learnt(decoder, cells.to_pandas().array if values is cells else values)
    return [_finished(learnt[name], source) for name in columns]


def _of_tidy_words(columns: dict[str, Any], source: Source) -> dict[str, Learnt]:
    """Many short columns, such as genotypes, are read as one if none of their cells needs any thought."""
    names = [name for name, cells in columns.items() if cells.null_count < len(cells)]
    if len(names) < 10:
        return {}
    together = TextColumn("", end_to_end([columns[name] for name in names]), source)
    if (
        together.may_hold_values
        or not together.is_known.all()
        or any(x.strip().lower() in TRUTHS for x in together.texts)
    ):
        return {}
    decoder, values = learn_levels(together)
    if values is not together.cells or decoder != LevelDecoder("", blanks_of(source)):
        return {}
    values = values.to_pandas().array
    size = len(columns[names[0]])
    return {
        name: Learnt(LevelDecoder(name, decoder.missing), values[place * size : (place + 1) * size])
        for place, name in enumerate(names)
    }


def _of_bare_numbers(name: str, column: BareColumn, source: Source) -> Learnt:
    decoder = NumberDecoder(name, marks_met(column.missing, source), decimal=column.decimal)
    return with_overrides(decoder, column.values, source)


def _starts_as_free_text(name: str, cells: Any, source: Source) -> bool:
    """Whether its first rows alone have too many different words for it to be numbers, dates, times or levels."""
    if len(cells) <= 2 * MAX_LEVELS:
        return False
    head = TextColumn(name, cells[: 2 * MAX_LEVELS], source)
    if len(head) <= MAX_LEVELS:
        return False
    words = 0
    for shape in head.shapes(of_amounts=True):
        may_be_a_time = ":" in shape.text or "day" in shape.text
        if not (may_be_a_time or amount_of(shape.text) or formats_of(shape.text.replace("0", "9"))):
            words += len(shape.places)
    return words > MAX_LEVELS


def _finished(learnt: Learnt, source: Source) -> Learnt:
    """Only a file's whole numbers can be an identifier, and not if the user calls them numbers."""
    decoder, values = learnt
    if not isinstance(decoder, NumberDecoder):
        return learnt
    if isinstance(values, np.ndarray):
        values = as_integers(values)
    if is_serial_number(decoder.name, values) and decoder.name not in source.overrides.types:
        decoder = replace(decoder, left_out=IDENTIFIER)
    return Learnt(decoder, values)


def as_integers(values: Any, integer: type = np.int64) -> Any:
    """Doubles as integers, if that type of integer can hold them all. Any others, as they are."""
    if values.dtype != np.float64 or not len(values) or not (math.isnan(values[0]) or values[0].is_integer()):
        return values
    with np.errstate(invalid="ignore"):
        whole = values.astype(integer)
    changed = np.count_nonzero(whole != values)
    if not changed:
        return whole.astype(np.int64, copy=False)
    missing = np.isnan(values)
    if changed == len(values) or changed > np.count_nonzero(missing):
        return values
    return pd.arrays.IntegerArray(whole.astype(np.int64, copy=False), missing)


def frame_of(columns: Sequence[Any], size: int) -> pd.DataFrame:
    """With its columns numbered. pandas is slow to take each of many arrays, so those of one type go as a matrix."""
    if len(columns) <= max(size, 100):
        return pd.DataFrame(dict(enumerate(columns)), pd.RangeIndex(size), copy=False)
    alike: dict[Any, dict[int, Any]] = {}
    for place, values in enumerate(columns):
        is_numeric = isinstance(values, np.ndarray) and values.dtype.kind in "if"
        alike.setdefault(values.dtype if is_numeric else "others", {})[place] = values
    parts = [pd.DataFrame(alike.pop("others", {}), pd.RangeIndex(size), copy=False)]
    parts += [pd.DataFrame(np.array(list(each.values())).T, columns=list(each)) for each in alike.values()]
    return pd.concat(parts, axis=1).sort_index(axis=1)
