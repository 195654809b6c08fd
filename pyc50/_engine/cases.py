"""The training cases as the kernels see them: columns sorted once, and a weight per case that lasts the fit."""

from functools import partial

import cython
import numpy as np
from cython.cimports.libcpp.vector import vector
from cython.cimports.pyc50._engine.cases import Case, Column, entry_of, is_unknown, key_of, row_of
from cython.cimports.pyc50._engine.crew import Crew
from cython.cimports.pyc50._engine.pointers import doubles, floats, ints, octets, words

from pyc50._engine.structures import Cells, Domain, Doubles, Mask, Records, Sample


@cython.final
@cython.cclass
class Cases:
    """`multipliers` are those of two-class costs, or None. Weights are 1 until `set_weights`."""

    def __init__(
        self, sample: Sample, domain: Domain, crew: Crew, costs: Doubles | None, multipliers: Doubles | None
    ) -> None:
        self.sample, self.domain, self.crew, self.cost_matrix = sample, domain, crew, costs
        self.n_predictors, self.size = sample.cells.shape
        self.n_classes = domain.n_classes
        self.costs = doubles(costs)
        self.reweighted = multipliers is not None
        self.multiplier = [1.0, 1.0] if multipliers is None else multipliers.tolist()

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
            column = cython.address(self.columns[p])
            column.values = floats(sample.cells) + p * self.size
            column.arity = domain.arity[p]
            column.ordered = domain.ordered[p]
            column.has_missing = domain.has_missing[p]
            column.has_not_applicable = domain.has_not_applicable[p]
            column.in_play = domain.usable[p]
            for row in range(self.size if column.has_missing else 0):
                value = column.values[row]
                incomplete[row] |= value == 0 if column.arity else value != value
            if column.arity == 0:
                column.order = order
                order += self.size
        self.any_missing, self.large = domain.has_missing.any(), self.size > 50_000
        scratch = np.empty((crew.size, self.size), np.uint64)
        crew.each(partial(self._sort, scratch), self.n_predictors, 0.1 * self.orders.size)

    def _sort(self, scratch: Records, predictor: cython.int, thread: int) -> None:
        self.crew.check()
        if self.columns[predictor].arity == 0:
            _sort_rows(self.columns.data() + predictor, scratch[thread])

    def set_weights(self, weights: Cells) -> None:
        values = floats(weights)
        for row in range(self.size):
            self.case[row].weight = values[row]

    def set_in_play(self, in_play: Mask) -> None:
        flags = octets(in_play)
        for p in range(self.n_predictors):
            self.columns[p].in_play = flags[p]


@cython.cfunc
def _sort_rows(column: cython.pointer[Column], scratch: Records) -> cython.void:
    """Fill in a numeric column's `order`, and count its known and its distinct values."""
    size: cython.Py_ssize_t = len(scratch)
    entries = words(scratch)
    with cython.nogil:
        for row in range(size):
            entries[row] = entry_of(column.values[row], row)
    scratch.sort()
    with cython.nogil:
        known: cython.Py_ssize_t = size
        while known > 0 and is_unknown(entries[known - 1]):
            known -= 1
        distinct: cython.Py_ssize_t = known > 0
        for i in range(1, known):
            distinct += key_of(entries[i]) != key_of(entries[i - 1])
        for i in range(size):
            column.order[i] = row_of(entries[i])
        column.known, column.distinct = known, distinct
