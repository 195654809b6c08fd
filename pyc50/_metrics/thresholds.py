"""What each threshold on one class's probability would make of some rows."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pyc50._checks import listing
from pyc50._engine.core.structures import Doubles
from pyc50._metrics.outcomes import Outcomes
from pyc50._model.decision import likeliest_other

_MARGIN = 1e-6  # SQL's probabilities agree with ours only so far, so no threshold is closer to one than this.


def threshold_table(outcomes: Outcomes, chosen: Sequence[float] | None = None) -> pd.DataFrame:
    """Unless some are `chosen`, each that gives another result, from that which flags fewest rows down to 0."""
    label, probabilities, truth, weights = (
        outcomes.positive,
        outcomes.probabilities,
        outcomes.truth,
        outcomes.row_weights,
    )
    assert probabilities is not None
    if label is None:
        raise ValueError(
            f"thresholds are for one class; give evaluate positive= with one of {listing(outcomes.classes.categories)}"
        )
    costs = 1 - np.eye(probabilities.shape[1]) if outcomes.costs is None else outcomes.costs
    unflagged = costs[likeliest_other(probabilities, label), truth] * weights
    scores, places = np.unique(-probabilities[:, label], return_inverse=True)

    def flagged(values: Doubles) -> Doubles:
        return np.append(0, np.bincount(places, values).cumsum())

    hits, alarms = flagged(weights * (truth == label)), flagged(weights * (truth != label))
    counts = {"flagged": hits + alarms, "true_positives": hits, "false_positives": alarms}
    counts |= {"false_negatives": hits[-1] - hits, "true_negatives": alarms[-1] - alarms}
    thresholds = np.append(_roundest(-scores + _MARGIN, np.append(1, -scores[:-1] - _MARGIN)), 0)
    table = pd.DataFrame({"threshold": thresholds} | {k: v.astype(outcomes.counts.dtype) for k, v in counts.items()})
    table["precision"], table["recall"] = hits / table["flagged"], table["true_positives"] / hits[-1]
    table["cost"] = (unflagged.sum() + flagged(costs[label, truth] * weights - unflagged)) / weights.sum()
    if chosen is not None:
        table = table.iloc[np.searchsorted(scores, np.negative(chosen), "right")].assign(threshold=np.array(chosen))
    return table.dropna(subset="threshold").reset_index(drop=True)


def _roundest(low: Doubles, high: Doubles) -> Doubles:
    """The number of fewest digits in each interval, or NaN if it is empty."""
    found = np.full(len(low), np.nan)
    for digits in range(7, 0, -1):
        middle = ((low + high) / 2).round(digits)
        found = np.where((low <= middle) & (middle <= high), middle, found)
    return found
