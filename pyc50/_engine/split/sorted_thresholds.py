"""The best threshold on a numeric predictor with many values, from the node's cases in sorted order."""

import cython
from cython.cimports.pyc50._engine.core.cases import AHEAD, prefetch
from cython.cimports.pyc50._engine.core.sorting import Entry, is_unknown, key_of, row_of, value_of
from cython.cimports.pyc50._engine.split.cut_search import BATCH, Gap, begin_search, finish_search, score_cut, screen
from cython.cimports.pyc50._engine.split.node import NodeCases, Split
from cython.cimports.pyc50._engine.split.segments import Segment, find_promising
from cython.cimports.pyc50._engine.split.sorted_thresholds import SortedScan


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def best_threshold(
    scan: cython.pointer[SortedScan],
    node: cython.pointer[cython.const[NodeCases]],
    entries: cython.pointer[cython.const[Entry]],
    split: cython.pointer[Split],
) -> cython.int:
    """Fill in `split` if some cut has a gain. `entries` are the node's cases, sorted, the missing ones last."""
    search = cython.address(scan.search)
    scan.low.assign(2 * node.n_present + 8, 0.0)
    size: cython.Py_ssize_t = node.size
    while size > 0 and is_unknown(entries[size - 1]):
        size -= 1
        case = node.case + row_of(entries[size])
        scan.low[node.place[case.label]] += case.weight
    if size < 2 or key_of(entries[0]) == key_of(entries[size - 1]):
        return 0
    if not begin_search(search, node, scan.low.data() if size < node.size else cython.NULL, 1, split):
        return 0

    find_end(scan, entries, size)
    tries = _scan_two_classes(scan) if node.n_present == 2 and node.segment_bounds else _scan(scan)
    conclude(scan, size, tries)
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def find_end(
    scan: cython.pointer[SortedScan], entries: cython.pointer[cython.const[Entry]], size: cython.Py_ssize_t
) -> cython.void:
    """Take up these cases, which all have a value, and leave enough weight above the last cut."""
    cases = scan.search.node.case
    scan.entries, scan.end = entries, size - 1
    high: cython.double = cases[row_of(entries[scan.end])].weight
    while scan.end > 0 and high < scan.search.side:
        scan.end -= 1
        high += cases[row_of(entries[scan.end])].weight


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def conclude(scan: cython.pointer[SortedScan], size: cython.Py_ssize_t, tries: cython.Py_ssize_t) -> cython.void:
    if scan.search.best_position >= 0:
        entries, best = scan.entries, scan.entries + scan.search.best_position
        gap = Gap(value_of(entries[0]), value_of(best[0]), value_of(best[1]), value_of(entries[size - 1]))
        finish_search(cython.address(scan.search), gap, tries)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _scan(scan: cython.pointer[SortedScan]) -> cython.Py_ssize_t:
    """Examine the cuts that leave enough weight on each side, and count them."""
    node, entries = scan.search.node, scan.entries
    cases, place, large = node.case, node.place, node.large
    classes: cython.Py_ssize_t = node.n_present
    counts, below, end, least = scan.low.data(), scan.search.below.data(), scan.end, scan.search.side - 1e-5
    for c in range(2 * classes):
        counts[c] = 0.0
    i: cython.Py_ssize_t = 0
    noted: cython.Py_ssize_t = 0
    tries: cython.Py_ssize_t = 0
    while i < end:
        key = key_of(entries[i])
        while True:
            if large:
                prefetch(cases + row_of(entries[i + AHEAD]))
            case = cases + row_of(entries[i])
            # Alternate cases go to separate sums, so that a run of one class need not wait for each addition.
            counts[2 * place[case.label] + (i & 1)] += case.weight
            i += 1
            if key_of(entries[i]) != key or i == end:
                break
        low = 0.0
        for c in range(classes):
            below[c * BATCH + noted] = count = counts[2 * c] + counts[2 * c + 1]
            low += count
        scan.positions[noted] = i - 1
        noted += (key_of(entries[i]) != key) & (low >= least)
        if noted == BATCH or (noted and i == end):
            scan.first = scan.first if tries else scan.positions[0]
            examine(scan, noted)
            tries, noted = tries + noted, 0
    return tries


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _scan_two_classes(scan: cython.pointer[SortedScan]) -> cython.Py_ssize_t:
    """The same for two classes, but only in the segments where the best cut may be."""
    cases, is_second, entries = scan.search.node.case, scan.search.node.is_second, scan.entries
    whole: Segment = _admissible(scan)
    scan.first = whole.start
    find_promising(cython.address(scan.bounds), cython.address(scan.search), entries, whole)
    below = scan.search.below.data()
    noted: cython.Py_ssize_t = 0
    for segment in scan.bounds.promising:
        first, second = segment.first, segment.second
        for i in range(segment.start, segment.end):
            case = cases + row_of(entries[i])
            part = case.weight * is_second[case.label]
            first, second = first + (case.weight - part), second + part
            below[noted], below[BATCH + noted], scan.positions[noted] = first, second, i
            noted += key_of(entries[i]) != key_of(entries[i + 1])
            if noted == BATCH:
                examine(scan, noted)
                noted = 0
    if noted:
        examine(scan, noted)
    tries: cython.uint = 0
    for i in range(whole.start, whole.end):
        tries += key_of(entries[i]) != key_of(entries[i + 1])
    return tries


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _admissible(scan: cython.pointer[SortedScan]) -> Segment:
    """The cases from the one just below the first admissible cut to the one just below the last."""
    cases, is_second, entries = scan.search.node.case, scan.search.node.is_second, scan.entries
    end, least = scan.end, scan.search.side - 1e-5
    while end > 0 and key_of(entries[end - 1]) == key_of(entries[end]):
        end -= 1
    both = second = 0.0
    i: cython.Py_ssize_t = 0
    while i < end:
        case = cases + row_of(entries[i])
        if both + case.weight >= least and key_of(entries[i]) != key_of(entries[i + 1]):
            break
        both, second, i = both + case.weight, second + case.weight * is_second[case.label], i + 1
    return Segment(i, end, both - second, second)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def examine(scan: cython.pointer[SortedScan], noted: cython.Py_ssize_t) -> cython.int:
    search = cython.address(scan.search)
    for i in range(screen(search, noted)):
        cut = search.shortlist[i]
        if not _is_skipped(scan, scan.positions[cut]):
            score_cut(search, cut, scan.positions[cut])
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_skipped(scan: cython.pointer[SortedScan], position: cython.Py_ssize_t) -> cython.bint:
    """C5.0 passes over a cut between two runs of values that are all of one class, unless it is the last."""
    cases, entries = scan.search.node.case, scan.entries
    label = cases[row_of(entries[position])].label
    i = position + 1
    while key_of(entries[i]) == key_of(entries[position + 1]):
        if i + 1 >= scan.end or cases[row_of(entries[i])].label != label:
            return False
        i += 1
    i = position - 1
    while i >= 0 and (position == scan.first or key_of(entries[i]) == key_of(entries[position])):
        if cases[row_of(entries[i])].label != label:
            return False
        i -= 1
    return True
