"""R's `cut` and `quantile`: dividing numbers into labelled intervals."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyc50._columns.labels import Label
from pyc50._formula.factors import relabelled
from pyc50._support.checks import whole


def quantiles(values: NDArray[np.float64], parts: int) -> NDArray[np.float64]:
    """The `parts + 1` values from the least to the greatest that divide the others evenly, with R's rounding."""
    ordered = np.sort(values)
    places = 1 + (len(values) - 1) * (np.arange(parts + 1) * (1 / parts))
    low = ordered[np.floor(places).astype(int) - 1]
    high = ordered[np.ceil(places).astype(int).clip(max=len(values)) - 1]
    return np.asarray(np.where(high == low, low, (1 - places % 1) * low + places % 1 * high))


def breaks_for(values: NDArray[np.float64], breaks: Any) -> list[float]:
    """The breaks in order. One number stands for that many equal intervals."""
    given = np.sort(np.ravel(np.asarray(breaks, np.float64)))
    if len(given) != 1:
        if len(given) == 0 or not (given[:-1] < given[1:]).all():
            raise ValueError(f"breaks must be different numbers, not {given.tolist()}")
        return list(given.tolist())
    count = whole("the number of breaks", given[0], 2, 1e6)
    known = values[~np.isnan(values)]
    if len(known) == 0 or np.isinf(known).any():
        raise ValueError("to cut into equal intervals, there must be some values, and all must be finite")
    least = known.min()
    most = known.max()
    margin = ((most - least) or abs(least) or 1) / 1000
    if least < most:
        edges = np.linspace(least, most, count + 1)
    else:
        edges = np.linspace(least - margin, most + margin, count + 1)
    return [float(least - margin), *edges[1:-1].tolist(), float(most + margin)]


def interval_labels(breaks: Sequence[float], *, right: bool, include_lowest: bool, digits: int = 3) -> list[str]:
    """Such as `(1,2.5]`, with the fewest digits that tell the breaks apart."""
    for precision in range(digits, max(digits, 12) + 1):
        texts = [f"{edge + 0.0:.{precision}g}".replace("inf", "Inf") for edge in breaks]
        if len(set(texts)) == len(texts):
            break
    else:
        return [f"Range_{number}" for number in range(1, len(breaks))]
    if texts[0] == "-Inf" and texts[-1] == "Inf":  # R pads the two infinities to one width.
        texts[-1] = " Inf"
    labels = [f"({low},{high}]" if right else f"[{low},{high})" for low, high in pairwise(texts)]
    if include_lowest and right:
        labels[0] = f"[{labels[0][1:]}"
    elif include_lowest:
        labels[-1] = f"{labels[-1][:-1]}]"
    return labels


def cut(
    values: NDArray[np.float64],
    breaks: Sequence[float],
    labels: Sequence[Label] | None = None,
    *,
    right: bool = True,
    include_lowest: bool = False,
) -> pd.Categorical:
    codes = np.searchsorted(breaks, values, "left" if right else "right") - 1
    if include_lowest:
        codes[values == breaks[0 if right else -1]] = 0 if right else len(breaks) - 2
    codes[codes > len(breaks) - 2] = -1
    factor: Any = pd.Categorical.from_codes(
        codes, pd.Index(interval_labels(breaks, right=right, include_lowest=include_lowest))
    )
    return factor if labels is None else relabelled(factor, labels)


def cut_at_quantiles(values: NDArray[np.float64], parts: int) -> pd.Categorical:
    """Intervals with about as many values in each. There are fewer where quantiles coincide."""
    breaks = np.unique(quantiles(values[~np.isnan(values)], parts)).tolist()
    return cut(values, breaks if len(breaks) > 1 else [*breaks, np.inf], include_lowest=True)
