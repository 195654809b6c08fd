"""Case weights: how much each row counts."""

from typing import Any

import numpy as np
import pandas as pd

from pyc50._columns.numbers import as_doubles, kind_of, training_singles
from pyc50._engine.core.structures import Cells, Doubles, Ints, Sample
from pyc50._engine.weighting import Weighting
from pyc50._support.caller import warn_departure
from pyc50._support.checks import listing


def weights_of(column: "pd.Series[Any]") -> Doubles:
    if kind_of(column, "weights") != "numeric":
        raise TypeError(f"weights must be numbers, not {column.dtype}")
    return as_doubles(column)


def refuse_invalid(weights: Doubles) -> None:
    if len(invalid := weights[~(weights >= 0) | np.isinf(weights)]):
        raise ValueError(
            f"weights holds {listing(np.unique(invalid))} in {len(invalid):,} rows, but a weight must be finite, and "
            "neither negative nor missing. A weight of 0 leaves its row out"
        )


def with_class_weights(weights: Cells | Doubles | None, by_class: Doubles | None, labels: Ints) -> Cells | None:
    """As the engine takes them."""
    singles = None if weights is None else weights.astype(np.float32)
    if by_class is None:
        return singles
    return np.asarray(by_class[labels] * (1 if singles is None else singles), np.float32)


def relative_weights(given: Cells | None, labels: Ints) -> Doubles:
    """As the engine counts by them: scaled to a mean of 1."""
    return Weighting.of(labels, given, None).initial().astype(np.float64)


def are_counts(weights: Doubles) -> bool:
    """Whole weights stand for so many rows."""
    return bool(not (weights % 1).any() and weights.sum() < 2**53)


def is_a_table_of_counts(rows: Sample, weights: Doubles) -> bool:
    """No two of its rows are alike, but most differ from another only in their class."""
    if not are_counts(weights):
        return False
    patterns = pd.factorize(pd.util.hash_pandas_object(pd.DataFrame(rows.cells.T), index=False))[0]
    is_aggregated = pd.MultiIndex.from_arrays([patterns, rows.labels]).is_unique
    return bool(is_aggregated and weights[np.bincount(patterns)[patterns] > 1].sum() > weights.sum() / 2)


def training_weights(weights: Doubles, *, as_r: bool) -> Cells:
    """In single precision. As in R, the engine gives the average weight to any row whose own is not positive."""
    if as_r:
        return training_singles(weights, "weights")
    refuse_invalid(weights)
    singles = training_singles(weights, "weights")
    if singles.all():
        return singles
    warn_departure("Some weights are too small for single precision. R's C50 gives their rows the average weight.")
    return np.asarray(np.maximum(weights / weights.max(), np.finfo(np.float32).tiny), np.float32)
