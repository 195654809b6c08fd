"""The best threshold on a numeric predictor with few values, from its histogram."""

import cython
from cython.cimports.pyc50._engine.core.cases import Column
from cython.cimports.pyc50._engine.split.binned_thresholds import BinScan
from cython.cimports.pyc50._engine.split.cut_score import Gap
from cython.cimports.pyc50._engine.split.cut_search import (
    BATCH,
    begin_search,
    finish_search,
    score_cut,
    shortlist_cuts,
)
from cython.cimports.pyc50._engine.split.histograms import Histogram, is_held, list_held
from cython.cimports.pyc50._engine.split.node import NodeCases, Split


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def best_binned_threshold(
    scan: cython.pointer[BinScan],
    node: cython.pointer[cython.const[NodeCases]],
    column: cython.pointer[cython.const[Column]],
    histogram: cython.pointer[cython.const[Histogram]],
    split: cython.pointer[Split],
) -> cython.int:
    """Fill in `split` if some cut has a gain."""
    search = cython.address(scan.search)
    if scan.held.size() < cython.cast(cython.size_t, histogram.n_values):
        scan.held.resize(histogram.n_values + 16)
        scan.low.resize(node.n_classes + 8)
    held, totals = scan.held.data(), histogram.totals
    n_held = list_held(totals, histogram.n_values, held)
    missing = histogram.counts if totals[0] != 0 else cython.NULL
    if n_held < 2 or not begin_search(search, node, missing, histogram.stride, split):
        return 0

    scan.column, scan.histogram = column, histogram
    tries = _scan(scan, n_held)
    if search.best_position >= 0:
        values, best = histogram.values, held + search.best_position
        gap: Gap = Gap(
            lowest=values[held[0]], below=values[best[0]], above=values[best[1]], highest=values[held[n_held - 1]]
        )
        finish_search(search, cython.address(gap), tries)
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _scan(scan: cython.pointer[BinScan], n_held: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """Examine the cuts that leave enough weight on each side, and count them."""
    search = cython.address(scan.search)
    held, totals = scan.held.data(), scan.histogram.totals
    end, high = n_held - 1, totals[held[n_held - 1]]
    while end > 0 and high < search.side:
        end -= 1
        high += totals[held[end]]
    start: cython.Py_ssize_t = 0
    low, least = 0.0, search.side - 1e-5
    while start < end and low + totals[held[start]] < least:
        low += totals[held[start]]
        start += 1
    scan.first, scan.end, scan.high = start, end, high

    while start < end:
        noted: cython.Py_ssize_t = min(BATCH, end - start)
        _note_classes(scan, start, noted)
        for i in range(shortlist_cuts(search, noted)):
            cut = search.shortlist[i]
            if not _is_skipped(scan, start + cut):
                score_cut(search, cut, start + cut)
        start += noted
    return end - scan.first


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _note_classes(scan: cython.pointer[BinScan], start: cython.Py_ssize_t, noted: cython.Py_ssize_t) -> cython.void:
    """Note the class weights below a batch of cuts, two classes at a time."""
    last: cython.Py_ssize_t = scan.search.node.n_present - 1
    held, counts, stride, low = scan.held.data(), scan.histogram.counts, scan.histogram.stride, scan.low.data()
    below = scan.search.below.data()
    for c in range(0, last + 1, 2):
        d = min(c + 1, last)
        one, other = low[c], low[d]
        if start == scan.first:
            one = other = 0.0
            for j in range(start):
                one, other = one + counts[c * stride + held[j]], other + counts[d * stride + held[j]]
        for j in range(noted):
            one, other = one + counts[c * stride + held[start + j]], other + counts[d * stride + held[start + j]]
            below[c * BATCH + j], below[d * BATCH + j] = one, other
        low[c], low[d] = one, other


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_skipped(scan: cython.pointer[BinScan], position: cython.Py_ssize_t) -> cython.bint:
    """C5.0 passes over a cut between two runs of values that are all of one class, unless it is the last."""
    if position + 1 == scan.end:
        return False
    label: cython.int = -1
    lowest = 0 if position == scan.first else position  # At the first cut, the run below is all that lies below.
    for i in range(position + 1, lowest - 1, -1):
        for c in range(scan.search.node.n_present):
            if c != label and is_held(scan.histogram.counts + c * scan.histogram.stride + scan.held[i]):
                if label >= 0:
                    return False
                label = c
    if position + 2 < scan.end:
        return True
    # R also examines the last cut but one, if the last has enough weight above it only with the nearest case.
    node, nearest = scan.search.node, scan.histogram.values[scan.held[scan.end]]
    i = 0
    while scan.column.values[node.rows[i]] != nearest:
        i += 1
    return scan.high - node.case[node.rows[i]].weight >= scan.search.side
