"""A long column of a file as the array that `read_data` gives. Arrow does at once what needs no thought."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyc50._columns.dates import formats_of
from pyc50._columns.levels import TRUTHS
from pyc50._columns.numerals import amount_of, plain_numbers, without
from pyc50._columns.readings import POSTCODE_NAME, Reading, interpret, level_key, numbers_in
from pyc50._columns.text import BLANKS, NO_VALUE, Conventions, TextColumn

_SAMPLE = 20_000


def typed_column(name: str, cells: Any, conventions: Conventions) -> tuple[Reading, Any]:
    """`interpret` for a column of Arrow's, with whole numbers as integers and levels as text."""
    import pyarrow.compute

    missing = conventions.missing
    values = plain_numbers(cells, conventions.likely_mark, NO_VALUE.union(missing) if missing else NO_VALUE)
    if values is not None and not POSTCODE_NAME.search(name):
        if missing:
            values[np.isin(values, numbers_in(missing))] = np.nan
        typed = as_integers(values)
        if typed is values or not _may_have_leading_zeros(cells, values):
            decimal = conventions.decimal or (None if typed is not values else conventions.likely_mark)
            return Reading(decimal, missing=missing), typed
    sample: Any = cells.slice(0, _SAMPLE).unique().drop_null() if len(cells) > _SAMPLE else []
    are_words = bool(len(sample)) and _are_words(sample[:100].to_pylist())
    if are_words and len(sample) > 0.9 * _SAMPLE:  # Too many to be levels, so their letter case cannot matter.
        cells = pyarrow.compute.utf8_trim_whitespace(cells)
    elif not (are_words and _are_tidy(cells.unique().drop_null().to_pylist())):
        reading, values = interpret(TextColumn(name, cells, conventions))
        return reading, as_text(values) if isinstance(values, pd.Categorical) else as_integers(values)
    return Reading(missing=missing), without(cells, (*BLANKS, *missing)).to_pandas().array


def as_integers(values: Any) -> Any:
    """Doubles as integers if they all are, within R's 32 bits. Any others, as they are."""
    if values.dtype != np.float64 or not len(values) or values[0] % 1 > 0:
        return values
    missing = np.isnan(values)
    with np.errstate(invalid="ignore"):
        whole = values.astype(np.int32)
    if not len(values) > np.count_nonzero(missing) == np.count_nonzero(whole != values):
        return values
    return pd.arrays.IntegerArray(whole.astype(np.int64), missing) if missing.any() else whole.astype(np.int64)


def as_text(levels: pd.Categorical) -> Any:
    """In pandas' own type for text."""
    return pd.Series([*levels.categories, None]).array.take(levels.codes)


def _may_have_leading_zeros(cells: Any, values: NDArray[np.float64]) -> bool:
    import pyarrow.compute

    zeros = sum(chunk.true_count for chunk in pyarrow.compute.starts_with(cells, "0").chunks)
    return bool(zeros > np.count_nonzero(values == 0))


def _are_words(texts: list[str]) -> bool:
    known = [text for text in map(str.strip, texts) if text not in NO_VALUE]
    return bool(known) and not any(amount_of(text) or formats_of(text) or text.lower() in TRUTHS for text in known)


def _are_tidy(texts: list[str]) -> bool:
    """Whether each is a level just as it is."""
    return _are_words(texts) and len({level_key(text) for text in texts if text == text.strip()}) == len(texts)
