"""The measures by which ID3 and C4.5 choose a test: information gain, and split information."""

from typing import Any

import cython
from cython.cimports.pyc50._engine.classic.fractional_cases import CasesAtNode, FractionalCase, all_at_root
from cython.cimports.pyc50._engine.classic.gain import Gain
from cython.cimports.pyc50._engine.core.arithmetic import double_sum, lg, xlg
from cython.cimports.pyc50._engine.core.cases import Cases
from cython.cimports.pyc50._engine.core.sorting import Entry, entry_of, row_of, sort_entries
from cython.cimports.pyc50._engine.core.vector import vector


@cython.final
@cython.cclass
class GainCalculator:
    """Measures tests with at least `min_cases` in two branches. With 0, it measures every test there is."""

    def __init__(self, cases: Cases, min_cases: cython.double) -> None:
        self.cases, self.min_cases = cases, min_cases
        self.table = self.sizes = vector[cython.double]()
        self.entries = self.spare = vector[Entry]()

    def at_root(self) -> list[dict[str, Any]]:
        reaching = cython.declare(CasesAtNode)
        all_at_root(self.cases, cython.address(reaching))
        gain, gains = cython.declare(Gain), []
        for p in range(self.cases.n_predictors):
            self.measure(cython.address(reaching.shares), p, cython.address(gain))
            gains.append(gain)
        return gains

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def measure(
        self,
        shares: cython.pointer[cython.const[vector[FractionalCase]]],
        predictor: cython.int,
        result: cython.pointer[Gain],
    ) -> cython.int:
        self.cases.pool.check(shares.size() + self.cases.columns[predictor].arity * self.cases.n_classes)
        result[0] = Gain(False, 0.0, 0.0, 0.0, 0.0)
        total = 0.0
        for i in range(shares.size()):
            total += shares.const_data()[i].weight
        if self.cases.columns[predictor].arity:
            return self.by_level(shares, predictor, total, result)
        return self.by_threshold(shares, predictor, total, result)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def by_level(
        self,
        shares: cython.pointer[cython.const[vector[FractionalCase]]],
        predictor: cython.int,
        total: cython.double,
        result: cython.pointer[Gain],
    ) -> cython.int:
        column = self.cases.columns.data() + predictor
        classes: cython.Py_ssize_t = self.cases.n_classes
        self.table.assign((column.arity + 2) * classes, 0.0)  # A row per value, and one for all the known ones.
        self.sizes.assign(column.arity + 1, 0.0)
        known = self.table.data() + (column.arity + 1) * classes
        for i in range(shares.size()):
            share = shares.const_data() + i
            value = cython.cast(cython.int, column.values[share.row])
            self.table[value * classes + share.label] += share.weight
            self.sizes[value] += share.weight
            known[share.label] += share.weight if value else 0.0
        bits = _bits(known, classes)
        large: cython.int = 0
        for value in range(1, column.arity + 1):
            if self.sizes[value] > 0:
                bits -= _bits(self.table.data() + value * classes, classes)
                large += self.sizes[value] > self.min_cases - 1e-6
        result.possible, result.gain = large >= 2, bits / total if bits > 1e-9 else 0.0
        result.information = _bits(self.sizes.data(), column.arity + 1) / total
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def by_threshold(
        self,
        shares: cython.pointer[cython.const[vector[FractionalCase]]],
        predictor: cython.int,
        total: cython.double,
        result: cython.pointer[Gain],
    ) -> cython.int:
        values, members = self.cases.columns[predictor].values, shares.const_data()
        classes: cython.Py_ssize_t = self.cases.n_classes
        self.table.assign(2 * classes, 0.0)
        low, high = self.table.data(), self.table.data() + classes
        self.entries.clear()
        for i in range(shares.size()):
            if values[members[i].row] == values[members[i].row]:
                self.entries.push_back(entry_of(values[members[i].row], i))
                high[members[i].label] += members[i].weight
        sort_entries(self.entries.data(), self.entries.size(), cython.address(self.spare), self.cases.pool)
        known, before = double_sum(high, classes), _bits(high, classes)
        side = max(self.min_cases, min(25.0, 0.1 * known / classes)) if self.min_cases else 0.0
        apart = 1e-5 if self.min_cases else 0.0  # C4.5 takes values that are closer than this as equal.

        tries: cython.Py_ssize_t = 0
        below = best_below = 0.0
        for i in range(1, self.entries.size()):
            share = members + row_of(self.entries[i - 1])
            low[share.label] += share.weight
            high[share.label] -= share.weight
            below += share.weight
            value: cython.double = values[share.row]
            following: cython.double = values[members[row_of(self.entries[i])].row]
            if value + apart < following and min(below, known - below) > side - 1e-6:
                self.cases.pool.check(classes)
                tries += 1
                gain = (before - _bits(low, classes) - _bits(high, classes)) / total
                if gain > result.gain + 1e-6 or (tries == 1 and self.min_cases == 0):
                    result.gain, result.cut, best_below = max(gain, 0.0), (value + following) / 2, below
        result.penalty = lg(tries) / total
        result.possible = result.gain > result.penalty + 1e-6 if self.min_cases else tries > 0
        result.information = (xlg(total) - xlg(best_below) - xlg(known - best_below) - xlg(total - known)) / total
        return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _bits(counts: cython.p_const_double, size: cython.Py_ssize_t) -> cython.double:
    bits = xlg(double_sum(counts, size))
    for i in range(size):
        bits -= xlg(counts[i])
    return bits
