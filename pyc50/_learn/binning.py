"""The bins in which a scorecard's rules are sought: round cuts for numbers and dates, and the commonest levels."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pyc50._columns.numbers import TEMPORAL, plain_singles
from pyc50._engine.core.structures import FIRST_LEVEL_CODE, MISSING_CODE, Cells, Doubles, Ints, Relation
from pyc50._engine.scorecard.bins import FIRST_BIN, MISSING_BIN, MOST_BINS, RARE_BIN, Condition
from pyc50._fitted.layout import Test
from pyc50._frame.schema import Predictor

_MOST_CUTS = 32
_ROUND_SECONDS = (86_400, 3600, 900, 300, 60, 1, 0.1, 0.01, 0.001)


@dataclass(frozen=True, eq=False)
class Cuts:
    """Those of a number or a date, as singles; or those of an ordered factor, as the last value of each bin."""

    predictor: Predictor
    cuts: Cells

    def bins(self, cells: Cells) -> NDArray[np.uint8]:
        bins = np.searchsorted(self.cuts, cells).astype(np.uint8) + np.uint8(FIRST_BIN)
        if self.predictor.arity:
            bins[cells < FIRST_LEVEL_CODE] = RARE_BIN
        bins[cells == MISSING_CODE if self.predictor.arity else np.isnan(cells)] = MISSING_BIN
        return bins

    def test(self, condition: Condition) -> Test:
        cut = float(self.cuts[condition.bins[0] - FIRST_BIN])
        if not self.predictor.arity:
            return Test(condition.predictor, condition.relation, cut)
        is_lower = condition.relation == Relation.AT_MOST
        return Test.among(
            condition.predictor, (code for code in self.predictor.level_codes if (code <= cut) == is_lower)
        )


@dataclass(frozen=True, eq=False)
class Levels:
    predictor: Predictor
    values: Ints  # That of each bin.

    def bins(self, cells: Cells) -> NDArray[np.uint8]:
        bin_of = np.full(self.predictor.arity + 1, RARE_BIN, np.uint8)
        bin_of[MISSING_CODE] = MISSING_BIN
        bin_of[self.values] = np.arange(len(self.values)) + FIRST_BIN
        return np.asarray(bin_of[cells.astype(np.intp)])

    def test(self, condition: Condition) -> Test:
        return Test.among(condition.predictor, self.values[np.subtract(condition.bins, FIRST_BIN)].tolist())


def binning_of(predictor: Predictor, cells: Cells, weights: Doubles) -> Cuts | Levels:
    if predictor.arity and not predictor.ordered:
        sizes = np.bincount(cells.astype(np.intp), weights)
        sizes[MISSING_CODE] = 0
        commonest = np.argsort(-sizes.round(9), kind="stable")[: min(MOST_BINS, np.count_nonzero(sizes))]
        return Levels(predictor, np.sort(commonest).astype(np.int32))
    is_known = cells >= FIRST_LEVEL_CODE if predictor.arity else ~np.isnan(cells)
    values, places = np.unique(cells[is_known], return_inverse=True)
    ends = values[_quantiles(np.bincount(places, weights[is_known]).astype(np.float64))]
    if predictor.arity:
        return Cuts(predictor, ends[:-1])
    return Cuts(predictor, _roundest(ends[:-1], ends[1:], predictor))


def _quantiles(sizes: Doubles) -> NDArray[np.intp]:
    """The places of some of the distinct values, which have these weights. The first and the last are among them."""
    if len(sizes) <= _MOST_CUTS + 1:
        return np.arange(len(sizes))
    shares = (sizes.cumsum() / sizes.sum()).round(9)
    places = np.searchsorted(shares, np.linspace(0, 1, _MOST_CUTS + 1))
    return np.unique(np.append(places, len(sizes) - 1))


def _roundest(lows: Cells, highs: Cells, predictor: Predictor) -> Cells:
    """For each pair, the single of the roundest number or time that is at least the one and less than the other."""
    cuts = lows.copy()
    left = np.arange(len(lows))
    middles = (lows.astype(np.float64) + highs) / 2 + predictor.origin
    if not len(middles):
        return cuts
    for step, per in _steps(predictor, middles, float((highs.astype(np.float64) - lows).min())):
        for rounding in (np.floor, np.ceil):
            singles = plain_singles(rounding(middles[left] * per / step) * step / per - predictor.origin)
            fits = (lows[left] <= singles) & (singles < highs[left])
            cuts[left[fits]] = singles[fits]
            left = left[~fits]
        if not len(left):
            break
    return cuts


def _steps(predictor: Predictor, middles: Doubles, narrowest: float) -> list[tuple[float, float]]:
    """From the roundest. Each is a fraction, since a tenth has no exact double."""
    if predictor.kind in TEMPORAL:
        return [(seconds, 86_400) for seconds in _ROUND_SECONDS]
    greatest = int(np.ceil(np.log10(max(abs(middles).max(), narrowest)))) + 1
    powers = range(greatest, int(np.floor(np.log10(narrowest))) - 1, -1)
    return [(digit * 10.0 ** max(power, 0), 10.0 ** max(-power, 0)) for power in powers for digit in (5, 1)]
