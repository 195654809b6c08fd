"""The training cases as the kernels see them: sorted columns, and a weight per case that lasts the fit."""

import cython
import numpy as np
from cython.cimports.libcpp.algorithm import rotate, upper_bound
from cython.cimports.pyc50._engine.core.arithmetic import sums_are_exact
from cython.cimports.pyc50._engine.core.cases import FEW_VALUES, Case, Column, place_among
from cython.cimports.pyc50._engine.core.pointers import doubles, floats, ints, octets, words
from cython.cimports.pyc50._engine.core.sorting import (
    Listed,
    SortingRoom,
    is_first,
    is_missing,
    list_by_value,
    listed_row,
)
from cython.cimports.pyc50._engine.core.thread_pool import ThreadPool
from cython.cimports.pyc50._engine.core.vector import vector

from pyc50._engine.core.structures import Cells, Domain, Doubles, Ints, Mask, Sample, Shortcuts

_MOST_KEPT = 12_000_000  # With more numbers than this, a column of few values is sorted only if rules need that.


@cython.final
@cython.cclass
class Cases:
    """`multipliers` are those of two-class costs, or None. Weights are 1 until `set_weights`."""

    def __init__(
        self,
        sample: Sample,
        domain: Domain,
        pool: ThreadPool,
        costs: Doubles | None,
        multipliers: Doubles | None,
        shortcuts: Shortcuts | None = None,
    ) -> None:
        self.sample, self.domain, self.pool, self.cost_matrix = sample, domain, pool, costs
        self.shortcuts = shortcuts or Shortcuts()
        self.subtracts = self.shortcuts.subtraction
        self.n_predictors, self.size = sample.cells.shape
        self.n_classes = domain.n_classes
        self.costs = doubles(costs)
        self.cost_weighted = multipliers is not None
        self.multiplier = vector[cython.double]()
        for multiplier in [1.0, 1.0] if multipliers is None else multipliers:
            self.multiplier.push_back(multiplier)

        labels = ints(sample.labels)
        self.records = np.empty(self.size, np.uint64)  # NumPy asks for huge pages, which suit reads all over it.
        self.case = cython.cast(cython.pointer[Case], words(self.records))
        for row in range(self.size):
            self.case[row] = Case(1.0, labels[row])

        numbers = np.count_nonzero(domain.arity == 0) * self.size
        self.keeps_every_order = numbers <= _MOST_KEPT and self.shortcuts.kept_orders
        self.orders = np.empty(numbers, np.int32)  # What is never written to takes no memory.
        order = cython.cast(cython.pointer[Listed], ints(self.orders))
        self.columns = vector[Column](self.n_predictors)
        self.incomplete = np.zeros(self.size, np.bool_)
        incomplete = octets(self.incomplete)
        for p in range(self.n_predictors):
            pool.check(self.size)
            column = cython.address(self.columns[p])
            column.values = floats(sample.cells) + p * self.size
            column.arity = domain.arity[p]
            column.ordered = domain.ordered[p]
            column.has_missing = domain.has_missing[p]
            column.has_not_applicable = domain.has_not_applicable[p]
            column.in_play = domain.usable[p]
            if column.has_missing:
                for row in range(self.size):
                    value = column.values[row]
                    incomplete[row] |= value == 0 if column.arity else value != value
            if column.arity == 0:
                column.order = order
                order += self.size
        self.any_missing, self.large = domain.has_missing.any(), self.size > 50_000
        work: cython.double = 0.1 * numbers
        self.rooms, self.few_values = vector[SortingRoom](pool.size), vector[vector[cython.float]](self.n_predictors)
        with cython.nogil:
            pool.run(_survey, cython.cast(cython.p_void, self), self.n_predictors, work)
        self.rooms.clear()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def survey(self, column: cython.pointer[Column], thread: cython.int) -> cython.int:
        """Count a numeric column's known and its distinct values. Sort it, unless they are few and the table large."""
        few, values, order = self.few_values.data() + (column - self.columns.data()), column.values, column.order
        if not self.keeps_every_order and self.list_few_values(column, few):
            column.order = cython.NULL
            return 0
        list_by_value(values, cython.NULL, self.size, order, self.rooms.data() + thread, self.pool)
        known: cython.Py_ssize_t = self.size
        while known > 0 and is_missing(order[known - 1]):
            known -= 1
        distinct: cython.Py_ssize_t = 0
        for i in range(known):
            distinct += is_first(order[i])
        column.known, column.distinct = known, distinct
        few.clear()
        for i in range(known if distinct <= FEW_VALUES else 0):
            if is_first(order[i]):
                few.push_back(values[listed_row(order[i])])
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def list_few_values(self, column: cython.pointer[Column], few: cython.pointer[vector[cython.float]]) -> cython.int:
        """Return 0 as soon as there are too many."""
        self.pool.check(self.size)
        known: cython.Py_ssize_t = 0
        for value in column.values[: self.size]:
            if value != value:
                continue
            known += 1
            if few.empty() or few.data()[place_among(few, value)] != value:
                if few.size() == FEW_VALUES:
                    return 0
                few.push_back(value)
                rotate(upper_bound(few.begin(), few.end() - 1, value), few.end() - 1, few.end())
        column.known, column.distinct = known, few.size()
        return 1

    def order_matters(self, growing_rows: Ints, spread: float = 1) -> bool:
        """Whether a total of the present weights can depend on the order of its cases, or fall as one is added.

        Dividing a case between branches does not change that, since its weight shrinks as their totals do. Where
        weights are multiplied before they are added, `spread` is the ratio of the greatest factor to the least.
        """
        if not self.shortcuts.stable_order:
            return True
        lightest, total, growing = 1.0, 0.0, ints(growing_rows)
        weightless: cython.Py_ssize_t = 0
        for row in range(self.size):
            weight: cython.double = self.case[row].weight
            if not weight >= lightest and weight != 0:
                lightest = weight
            total += weight
        count: cython.Py_ssize_t = len(growing_rows)
        for row in growing[:count]:
            weightless += self.case[row].weight == 0
        drift = max(self.multiplier[0], self.multiplier[1]) / min(self.multiplier[0], self.multiplier[1])
        return weightless > 0 or not sums_are_exact(lightest, total * drift * spread)

    def has_tied_numbers(self) -> bool:
        for p in range(self.n_predictors):
            if self.columns[p].distinct < self.columns[p].known:
                return True
        return False

    def weights(self) -> Cells:
        return self.records.view(np.float32)[::2].copy()

    def set_weights(self, weights: Cells) -> None:
        values = floats(weights)
        for row in range(self.size):
            self.case[row].weight = values[row]

    def set_in_play(self, in_play: Mask) -> None:
        flags = octets(in_play)
        for p in range(self.n_predictors):
            self.columns[p].in_play = flags[p]


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _survey(cases: cython.p_void, predictor: cython.int, thread: cython.int) -> cython.int:
    column = cython.cast(Cases, cases).columns.data() + predictor
    return 0 if column.arity else cython.cast(Cases, cases).survey(column, thread)
