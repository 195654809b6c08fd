"""What each threshold on one class's probability would make of some rows."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pyc50._engine.core.structures import Doubles
from pyc50._fitted.decision import likeliest_other
from pyc50._metrics.by_threshold import ThresholdCounts
from pyc50._metrics.performance import Performance
from pyc50._support.checks import listing

_MARGIN = 1e-6  # SQL's probabilities agree with ours only so far, so no threshold is closer to one than this.


def threshold_table(performance: Performance, chosen: Sequence[float] | None = None) -> pd.DataFrame:
    """Unless some are `chosen`, each that gives another result, from that which flags fewest rows down to 0."""
    label = performance.positive
    probabilities = performance.probabilities
    truth = performance.truth
    assert probabilities is not None
    if label is None:
        classes = listing(performance.classes.categories)
        raise ValueError(f"thresholds are for one class; give evaluate positive= with one of {classes}")
    counts = ThresholdCounts.of(probabilities[:, label], truth == label, performance.weights)
    scores = counts.scores
    table = pd.DataFrame({"threshold": np.append(_roundest(scores + _MARGIN, np.append(1, scores[:-1] - _MARGIN)), 0)})
    for name in ("flagged", "true_positives", "false_positives", "false_negatives", "true_negatives"):
        table[name] = getattr(counts, name).astype(performance.counts.matrix.dtype)
    table["precision"] = counts.precision
    table["recall"] = counts.recall
    if performance.costs is None:
        costs = 1 - np.eye(probabilities.shape[1])
    else:
        costs = performance.costs
    unflagged = costs[likeliest_other(probabilities, label), truth]
    table["cost"] = (counts.summed(unflagged)[-1] + counts.summed(costs[label, truth] - unflagged)) / counts.flagged[-1]
    if chosen is not None:
        table = table.iloc[np.searchsorted(-scores, np.negative(chosen), "right")].assign(threshold=np.array(chosen))
    return table.dropna(subset="threshold").reset_index(drop=True)


def _roundest(low: Doubles, high: Doubles) -> Doubles:
    """The number of fewest digits in each interval, or NaN if it is empty."""
    found = np.full(len(low), np.nan)
    for digits in range(7, 0, -1):
        middle = ((low + high) / 2).round(digits)
        found = np.where((low <= middle) & (middle <= high), middle, found)
    return found
