"""Choosing the test at a node: each predictor's best, then the best gain ratio among those with enough gain."""

from functools import partial

import cython
import numpy as np
from cython.cimports.libc.math import fabs
from cython.cimports.pyc50._engine.core.arithmetic import (
    double_sum,
    lg,
    single,
    single_sum,
    sums_are_exact,
    xlg,
)
from cython.cimports.pyc50._engine.core.cases import Cases
from cython.cimports.pyc50._engine.core.constants import EPSILON, NEARLY_ALL
from cython.cimports.pyc50._engine.core.sorting import Entry
from cython.cimports.pyc50._engine.core.tree import THRESHOLD
from cython.cimports.pyc50._engine.core.vector import vector
from cython.cimports.pyc50._engine.split.binned_thresholds import BinScan, best_binned_threshold
from cython.cimports.pyc50._engine.split.categories import Crosstab, best_multiway, best_ordered, tabulate
from cython.cimports.pyc50._engine.split.cut_search import make_exact, split_information
from cython.cimports.pyc50._engine.split.groups import Groupings, GroupSearch
from cython.cimports.pyc50._engine.split.histograms import Histogram, Histograms, histogram_of
from cython.cimports.pyc50._engine.split.node import NodeCases, Split
from cython.cimports.pyc50._engine.split.resorted_thresholds import best_resorted_threshold
from cython.cimports.pyc50._engine.split.sorted_thresholds import SortedScan, best_threshold
from cython.cimports.pyc50._engine.split.splitter import Floor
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
        # The least gain moves from the mean gain, with 500 cases a class, to the bits of the choice, with 1,000.
        blend = single(min(max((size // cases.n_classes - 500) / 500.0, 0.0), 1.0))
        self.mean_share = 0.0 if any_gain else single(1 - blend)
        self.bits_share = 0.0 if any_gain else single(0.9 * blend)

        arity = cases.domain.arity
        # Without grouping, a predictor with nearly as many levels as cases would always win.
        all_many_valued = np.all(arity[cases.domain.usable] >= 0.3 * cases.size)
        barred = (arity > 0) & (arity >= 0.3 * size) & (not subset and not all_many_valued)
        in_play = np.array([cases.columns[p].in_play for p in range(cases.n_predictors)], bool) & ~barred
        distinct = np.array([cases.columns[p].distinct for p in range(cases.n_predictors)])
        # Each node pays for every bin of each class it holds, so a histogram must be far smaller than a sorted list.
        counted = distinct <= min(720 / np.sqrt(cases.n_classes), size / 4)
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
        self.uses = self.contenders = vector[cython.int](cases.n_predictors)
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
        self, predictor: cython.int, entries: cython.pointer[cython.const[Entry]], thread: cython.int
    ) -> cython.int:
        """Find the best test on a many-valued predictor, by which `entries` are sorted."""
        split = self.splits.data() + predictor
        split.gain = split.error = 0.0
        return best_threshold(self.scans.data() + thread, cython.address(self.node), entries, split)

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

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def choose(self) -> cython.int:
        """The predictor to test, or -1. Near-ties go to fewer branches, then to more gain.

        A rough gain is made exact only if its error could change the choice.
        """
        node, splits, contenders = cython.address(self.node), self.splits.data(), self.contenders.data()
        floor = self.least_gain()
        count: cython.int = 0
        for p in range(self.cases.n_predictors):
            contenders[count] = p
            count += (splits[p].gain >= EPSILON) & (splits[p].gain + splits[p].error >= floor.gain - floor.error)

        chosen: cython.int = -1
        best = 0.0
        for p in contenders[:count]:
            split = splits + p
            if split.kind == THRESHOLD:
                split.information = split_information(cython.address(split.threshold))
            if split.error and split.gain + split.error < NEARLY_ALL * best * split.information:
                continue
            make_exact(split, node)
            if floor.error and fabs(split.gain - floor.gain) <= floor.error:
                for other in range(self.cases.n_predictors):
                    make_exact(splits + other, node)
                floor = self.least_gain()
            if not (split.gain >= floor.gain and split.information > 0):
                continue
            ratio = single(split.gain / split.information)
            holder = splits + max(chosen, 0)
            simpler: cython.bint = split.forks < holder.forks or (
                split.forks == holder.forks and split.gain > holder.gain
            )
            if chosen < 0 or ratio > best or (ratio > NEARLY_ALL * best and simpler):
                chosen, best = p, ratio
        return chosen

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def least_gain(self) -> Floor:
        """It is a blend of the mean gain of the candidates, and the bits needed to choose among them."""
        candidates: cython.int = 0
        total = error = 0.0
        for p in range(self.cases.n_predictors):
            split = self.splits.data() + p
            if fabs(split.gain - EPSILON) < split.error:
                make_exact(split, cython.address(self.node))
            counts: cython.int = split.gain >= EPSILON
            candidates += counts
            total += split.gain if counts else 0.0
            error += split.error
        gain = (total / candidates) * self.mean_share + (lg(candidates) / self.node.cases) * self.bits_share
        return Floor(NEARLY_ALL * gain, error / candidates * self.mean_share)
