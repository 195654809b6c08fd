"""The population stability index: how far the rows' shares of some bins have moved from those of a reference."""

from typing import NamedTuple

import numpy as np

from pyc50._engine.core.structures import Doubles, Mask
from pyc50._metrics.means import Codes

MISSING = -1  # Every column has these two bins, before those of its values.
UNSEEN = -2


class Stability(NamedTuple):
    psi: float
    missing: float  # Shares of the new rows.
    unseen: float


def stability(reference: Codes, new: Codes, bins: int) -> Stability:
    """From each row's bin. Half a row is added to every bin, so that an empty one has a logarithm."""
    old_counts, new_counts = (np.bincount(rows - UNSEEN, minlength=bins - UNSEEN) + 0.5 for rows in (reference, new))
    old_shares = old_counts / old_counts.sum()
    new_shares = new_counts / new_counts.sum()
    psi = ((new_shares - old_shares) * np.log(new_shares / old_shares)).sum()
    return Stability(float(psi), float(np.mean(new == MISSING)), float(np.mean(new == UNSEEN)))


class Amounts(NamedTuple):
    values: Doubles  # NaN where there is none.
    is_unread: Mask  # Whether it had one that could not be read.


def by_deciles(reference: Amounts, new: Amounts) -> Stability:
    """A value at a decile is in the bin below it. Deciles that are equal count once."""
    known = reference.values[~np.isnan(reference.values)]
    deciles = np.unique(np.quantile(known, np.arange(1, 10) / 10)) if len(known) else known
    if len(deciles) == 1 and (np.append(known, new.values) < deciles[0]).any():
        # One value is every decile. Unless the values below it get a bin, a fall from it goes unseen.
        deciles = np.append(np.nextafter(deciles[0], -np.inf), deciles)

    def bins(amounts: Amounts) -> Codes:
        bins = np.searchsorted(deciles, amounts.values)
        bins[np.isnan(amounts.values)] = MISSING
        bins[amounts.is_unread] = UNSEEN
        return bins

    return stability(bins(reference), bins(new), len(deciles) + 1)
