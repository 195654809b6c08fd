"""The class weights of each value of a predictor, at a node.

This serves the categorical predictors, and the numeric ones with few values, which then need no sorted list. A bundle
of predictors is counted in one pass: each case is fetched once, and additions to one bin are far enough apart not to
wait for each other. A bundle's *table* has a row of bins for the totals, and then one for each class at the node.
"""

import math

import cython
import numpy as np
from cython.cimports.libc.stdint import uint16_t
from cython.cimports.libc.string import memset
from cython.cimports.pyc50._engine.core.cases import LEAD, Cases, place_among, prefetch, prefetch_first
from cython.cimports.pyc50._engine.core.pointers import shorts
from cython.cimports.pyc50._engine.core.sorting import is_first, is_missing, listed_row
from cython.cimports.pyc50._engine.core.vector import vector
from cython.cimports.pyc50._engine.split.histograms import Bundle, Departure, Member, sum_rows
from cython.cimports.pyc50._engine.split.node import NodeCases

from pyc50._engine.core.structures import Ints

_WIDEST_BUNDLE = 16
_MOST_BINS = 4096  # In a bundle of several predictors, so that its counts stay in the cache.
_MANY_LEVELS = 32  # Grouping more is work enough for a thread, so such a predictor has a bundle to itself.


@cython.final
@cython.cclass
class Histograms:
    def __init__(self, cases: Cases, predictors: Ints) -> None:
        self.cases = cases
        self.bundles, self.members, self.values = vector[Bundle](), vector[Member](), vector[cython.float]()
        self.n_bins = 0
        # Narrow bundles are slower, and worth it only to give each thread a share of nodes that they all search.
        shares = cases.pool.size if cases.large or cases.any_missing else 1
        width = min(_WIDEST_BUNDLE, 4 * math.ceil(len(predictors) / (4.0 * shares)))
        n_values: cython.Py_ssize_t = 0
        is_full = True
        p: cython.int
        for p in predictors.tolist():
            column = cases.columns.data() + p
            size: cython.int = column.arity or column.distinct
            alone = column.arity > _MANY_LEVELS
            if alone or is_full or self.bundles.back().n_bins + size > _MOST_BINS:
                self.bundles.push_back(Bundle(self.members.size(), 0, 0, self.n_bins))
            bundle = cython.address(self.bundles.back())
            self.members.push_back(Member(p, bundle.n_bins, size, n_values))
            bundle.width, bundle.n_bins = bundle.width + 1, bundle.n_bins + 1 + size
            self.n_bins += 1 + size
            n_values, is_full = n_values + 1 + column.distinct, alone or bundle.width == width
        self.values.resize(n_values)
        self.store = np.empty(len(predictors) * cases.size, np.uint16)
        self.bins = shorts(self.store)
        work: cython.double = self.store.size
        with cython.nogil:
            cases.pool.run(_fill, cython.cast(cython.p_void, self), self.bundles.size(), work)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def fill(self, bundle: cython.pointer[cython.const[Bundle]]) -> cython.int:
        """Find each case's bins, and the values of the numeric members."""
        for m in range(bundle.width):
            self.cases.pool.check(self.cases.size)
            member = self.members.data() + bundle.first + m
            column = self.cases.columns.data() + member.predictor
            bins, values = self.bins + bundle.first * self.cases.size + m, self.values.data() + member.values
            if column.arity:
                for row in range(self.cases.size):
                    bins[row * bundle.width] = member.bin + cython.cast(cython.int, column.values[row])
                continue
            few = self.cases.few_values.data() + member.predictor
            missing, width = member.bin, bundle.width
            if column.order:
                rank: cython.int = 0
                for case in column.order[: self.cases.size]:
                    rank += is_first(case)
                    bins[listed_row(case) * width] = missing + (0 if is_missing(case) else rank)
            else:
                for value in column.values[: self.cases.size]:
                    bins[0] = missing + (1 + place_among(few, value)) * (value == value)
                    bins += width
            for place in range(few.size()):
                values[1 + place] = few.data()[place]
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def count(
        self,
        bundle: cython.pointer[cython.const[Bundle]],
        node: cython.pointer[cython.const[NodeCases]],
        table: cython.p_double,
    ) -> cython.void:
        """Count all the node's cases."""
        memset(table + bundle.n_bins, 0, max(node.n_present, 2) * bundle.n_bins * cython.sizeof(cython.double))
        self.add(bundle, node, node.size, table)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def add(
        self,
        bundle: cython.pointer[cython.const[Bundle]],
        node: cython.pointer[cython.const[NodeCases]],
        size: cython.Py_ssize_t,
        table: cython.p_double,
    ) -> cython.void:
        """Add the node's first `size` cases, and total the classes."""
        width, n_bins, bins = bundle.width, bundle.n_bins, self.bins + bundle.first * self.cases.size
        rows, cases, place, counts = node.rows, node.case, node.place, table + n_bins
        prefetch_first(bins, width * cython.sizeof(uint16_t), rows, size)
        for i in range(size):
            if i + LEAD < size:
                prefetch(bins + rows[i + LEAD] * width)
                prefetch(cases + rows[i + LEAD])
            case = cases + rows[i]
            _add(counts + place[case.label] * n_bins, bins + rows[i] * width, width, case.weight)
        sum_rows(counts, max(node.n_present, 2), n_bins, table)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def take_out(
        self,
        bundle: cython.pointer[cython.const[Bundle]],
        departed: cython.pointer[cython.const[Departure]],
        size: cython.Py_ssize_t,
        table: cython.p_double,
    ) -> cython.void:
        width, n_bins, bins = bundle.width, bundle.n_bins, self.bins + bundle.first * self.cases.size
        for i in range(size):
            if i + LEAD < size:
                prefetch(bins + departed[i + LEAD].row * width)
            case = departed + i
            _add(table + (1 + case.place) * n_bins, bins + case.row * width, width, -case.weight)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _add(
    counts: cython.p_double,
    bins: cython.pointer[cython.const[uint16_t]],
    width: cython.Py_ssize_t,
    weight: cython.double,
) -> cython.void:
    fours = bins + (width & ~3)
    while bins < fours:
        counts[bins[0]] += weight
        counts[bins[1]] += weight
        counts[bins[2]] += weight
        counts[bins[3]] += weight
        bins += 4
    for m in range(width & 3):
        counts[bins[m]] += weight


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _fill(histograms: cython.p_void, bundle: cython.int, thread: cython.int) -> cython.int:
    return cython.cast(Histograms, histograms).fill(cython.cast(Histograms, histograms).bundles.data() + bundle)
