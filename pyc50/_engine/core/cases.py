"""The training cases as the kernels see them: columns sorted once, and a weight per case that lasts the fit."""

import cython
import numpy as np
from cython.cimports.pyc50._engine.core.arithmetic import sums_are_exact
from cython.cimports.pyc50._engine.core.cases import Case, Column
from cython.cimports.pyc50._engine.core.pointers import doubles, floats, ints, octets, words
from cython.cimports.pyc50._engine.core.sorting import Entry, entry_of, is_unknown, key_of, row_of, sort_entries
from cython.cimports.pyc50._engine.core.thread_pool import ThreadPool
from cython.cimports.pyc50._engine.core.vector import vector

from pyc50._engine.core.structures import Cells, Domain, Doubles, Ints, Mask, Sample, Shortcuts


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

        self.orders = np.empty((np.count_nonzero(domain.arity == 0), self.size), np.int32)
        order = ints(self.orders)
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
        self.sorting_room = vector[vector[Entry]](2 * pool.size)
        work: cython.double = 0.1 * self.orders.size
        with cython.nogil:
            pool.run(_sort_column, cython.cast(cython.p_void, self), self.n_predictors, work)
        self.sorting_room.clear()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def sort_rows(self, column: cython.pointer[Column], thread: cython.int) -> cython.int:
        """Fill in a numeric column's `order`, and count its known and its distinct values."""
        size, room = self.size, self.sorting_room.data() + 2 * thread
        room.resize(size)
        entries = room.data()
        for row in range(size):
            entries[row] = entry_of(column.values[row], row)
        sort_entries(entries, size, room + 1, self.pool)
        known: cython.Py_ssize_t = size
        while known > 0 and is_unknown(entries[known - 1]):
            known -= 1
        distinct: cython.Py_ssize_t = known > 0
        for i in range(1, known):
            distinct += key_of(entries[i]) != key_of(entries[i - 1])
        for i in range(size):
            column.order[i] = row_of(entries[i])
        column.known, column.distinct = known, distinct
        return 0

    def order_matters(self, growing_rows: Ints) -> bool:
        """Whether a total of the present weights can depend on the order of its cases, or fall as one is added.

        Dividing a case between branches does not change that, since its weight shrinks as their totals do.
        """
        if not self.shortcuts.stable_order:
            return True
        weights = self.weights()
        lightest, total = weights.min(where=weights != 0, initial=1), weights.sum(dtype=np.float64)
        drift = max(self.multiplier[0], self.multiplier[1]) / min(self.multiplier[0], self.multiplier[1])
        return not (sums_are_exact(lightest, total * drift) and (weights.all() or weights[growing_rows].all()))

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
def _sort_column(cases: cython.p_void, predictor: cython.int, thread: cython.int) -> cython.int:
    column = cython.cast(Cases, cases).columns.data() + predictor
    return 0 if column.arity else cython.cast(Cases, cases).sort_rows(column, thread)
