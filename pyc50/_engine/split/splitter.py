"""Finding each predictor's best test at a node, by whichever search suits it."""

from functools import partial

import cython
import numpy as np
from cython.cimports.pyc50._engine.core.arithmetic import (
    double_sum,
    single,
    single_sum,
    sums_are_exact,
    xlg,
)
from cython.cimports.pyc50._engine.core.cases import FEW_VALUES, Cases
from cython.cimports.pyc50._engine.core.sorting import Listed
from cython.cimports.pyc50._engine.core.vector import vector
from cython.cimports.pyc50._engine.split.binned_thresholds import BinScan, best_binned_threshold
from cython.cimports.pyc50._engine.split.categories import Crosstab, best_multiway, best_ordered, tabulate
from cython.cimports.pyc50._engine.split.choice import Chooser
from cython.cimports.pyc50._engine.split.groups import Groupings, GroupSearch
from cython.cimports.pyc50._engine.split.histograms import Histogram, Histograms, histogram_of
from cython.cimports.pyc50._engine.split.node import NodeCases, Split
from cython.cimports.pyc50._engine.split.resorted_thresholds import best_resorted_threshold
from cython.cimports.pyc50._engine.split.sorted_thresholds import SortedScan, best_threshold
from cython.cimports.pyc50._engine.split.subtraction import HistogramStack


@cython.final
@cython.cclass
class Splitter:
    """For trees grown from `size` cases. Each predictor fills its own slot, so threads cannot change the choice."""

    def __init__(
        self,
        cases: Cases,
        size: int,
        *,
        subset: bool,
        min_cases: float,
        any_gain: bool,
        histograms: Histograms | None = None,
    ) -> None:
        self.cases, self.subset, self.min_cases = cases, subset, min_cases
        self.chooser = Chooser(cases, size, any_gain=any_gain)

        arity = cases.domain.arity
        # Without grouping, a predictor with nearly as many levels as cases would always win.
        all_many_valued = np.all(arity[cases.domain.usable] >= 0.3 * cases.size)
        barred = (arity > 0) & (arity >= 0.3 * size) & (not subset and not all_many_valued)
        in_play = np.array([cases.columns[p].in_play for p in range(cases.n_predictors)], bool) & ~barred
        distinct = np.array([cases.columns[p].distinct for p in range(cases.n_predictors)])
        # Each node pays for every bin of each class it holds, so a histogram must be far smaller than a sorted list.
        counted = distinct <= min(FEW_VALUES / np.sqrt(cases.n_classes), size / 4)
        if not cases.shortcuts.histograms:
            counted = arity > 0
        self.histograms = histograms or Histograms(cases, np.flatnonzero(in_play & counted))
        self.stack = HistogramStack(self.histograms)
        self.many_valued = np.flatnonzero(in_play & ~counted)
        self.numeric = vector[cython.int]()
        for p in [*self.many_valued, *np.flatnonzero(in_play & counted & (arity == 0))]:
            self.numeric.push_back(p)
        self.another = partial(
            Splitter, cases, size, subset=subset, min_cases=min_cases, any_gain=any_gain, histograms=self.histograms
        )
        self.uses = vector[cython.int](cases.n_predictors)
        self.splits = vector[Split](cases.n_predictors)
        self.routes = vector[vector[cython.int]](cases.n_predictors)
        self.sides = vector[cython.double](2 * cases.n_classes * self.numeric.size())
        for number in range(self.numeric.size()):
            self.splits[self.numeric[number]].threshold.sides = self.sides.data() + 2 * cases.n_classes * number
        for p in range(cases.n_predictors):
            self.routes[p].assign(cases.columns[p].arity + 1, -1)

        self.present = self.place = vector[cython.int](cases.n_classes)
        self.tally = self.terms = self.is_second = vector[cython.double](cases.n_classes)
        node = cython.declare(NodeCases)
        node.workers = cases.pool.workers.get()
        node.case, node.n_classes, node.min_cases = cases.case, cases.n_classes, min_cases
        node.present, node.place, node.tally = self.present.data(), self.place.data(), self.tally.data()
        node.terms, node.is_second, node.large = self.terms.data(), self.is_second.data(), cases.large
        node.rough_scores, node.segment_bounds = cases.shortcuts.rough_scores, cases.shortcuts.segment_bounds
        self.node = node

        groupings = Groupings(arity.max() if subset else 0)
        self.scans, self.bin_scans = vector[SortedScan](cases.pool.size), vector[BinScan](cases.pool.size)
        self.tables = vector[Crosstab](cases.pool.size)
        self.keep_alive = [GroupSearch(groupings) for _ in range(cases.pool.size)]
        self.group_searches = vector[cython.p_void]()
        for search in self.keep_alive:
            self.group_searches.push_back(cython.cast(cython.p_void, search))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def begin(
        self,
        tally: cython.p_const_double,
        rows: cython.p_const_int,
        size: cython.Py_ssize_t,
        leaf_budget: cython.double,
        in_r_order: cython.bint,
    ) -> cython.void:
        """Take up a node with these class totals. Absent classes add nothing to any sum, so are left out."""
        node = cython.address(self.node)
        lightest = 1.0
        if in_r_order:
            for row in rows[:size]:
                lightest = min(lightest, node.case[row].weight)
        node.odd_weights = not sums_are_exact(lightest, 0.0)
        node.inexact = in_r_order and not sums_are_exact(lightest, double_sum(tally, node.n_classes))
        node.n_present = 0
        for c in range(node.n_classes):
            self.place[c] = 0
            if tally[c] != 0 or node.odd_weights:
                self.place[c], self.tally[node.n_present] = node.n_present, tally[c]
                self.is_second[c], self.present[node.n_present] = node.n_present, c
                node.n_present += 1
        node.rows, node.size, node.leaf_budget = rows, size, leaf_budget
        node.total = double_sum(node.tally, node.n_present)
        node.cases = single_sum(node.tally, node.n_present)
        weight = 0.0
        for c in range(node.n_present):
            self.terms[c] = xlg(single(node.tally[c]))
            weight += single(node.tally[c])
        node.base = (xlg(weight) - double_sum(node.terms, node.n_present)) / node.cases

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def evaluate_sorted(
        self, predictor: cython.int, listed: cython.pointer[cython.const[Listed]], thread: cython.int
    ) -> cython.int:
        """Find the best test on a many-valued predictor, by which the cases are `listed`."""
        split = self.splits.data() + predictor
        split.gain = split.error = 0.0
        values = self.cases.columns[predictor].values
        return best_threshold(self.scans.data() + thread, cython.address(self.node), values, listed, split)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def evaluate_resorted(self, predictor: cython.int, thread: cython.int) -> cython.int:
        """The same for any numeric predictor, from cases that are in R's order."""
        split, column = self.splits.data() + predictor, self.cases.columns.data() + predictor
        split.gain = split.error = 0.0
        return best_resorted_threshold(self.scans.data() + thread, cython.address(self.node), column, split)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def evaluate_bundle(self, number: cython.int, thread: cython.int) -> cython.int:
        """Find the best test on each predictor of one bundle of histograms."""
        bundle, node = self.histograms.bundles.data() + number, cython.address(self.node)
        table: cython.p_double = cython.NULL
        self.stack.count(bundle, node, thread, cython.address(table))
        node.workers.check(bundle.n_bins * node.n_present)
        for m in range(bundle.first, bundle.first + bundle.width):
            member = self.histograms.members.data() + m
            histogram: Histogram = histogram_of(self.histograms, bundle, member, table)
            self.evaluate_counted(member.predictor, cython.address(histogram), thread)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def evaluate_counted(
        self, predictor: cython.int, histogram: cython.pointer[cython.const[Histogram]], thread: cython.int
    ) -> cython.int:
        column = self.cases.columns.data() + predictor
        node = cython.address(self.node)
        split = self.splits.data() + predictor
        route = self.routes[predictor].data()
        if node.inexact and column.arity == 0:
            return 0
        split.gain = split.error = 0.0
        if column.arity == 0:
            return best_binned_threshold(self.bin_scans.data() + thread, node, column, histogram, split)

        grouped: cython.bint = self.subset and column.arity > 3
        if self.uses[predictor] and not (grouped or column.ordered):
            return 0
        table = self.tables.data() + thread
        tabulate(table, node, histogram)
        if column.ordered:
            best_ordered(table, node, split, route)
        elif grouped:
            cython.cast(GroupSearch, self.group_searches[thread]).search(table, node, column, split, route)
        else:
            best_multiway(table, node, split, route)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def note_ancestor(self, predictor: cython.int, step: cython.int) -> cython.void:
        """Count a test above the nodes to come, or with a step of -1 forget it."""
        self.uses[predictor] += step
