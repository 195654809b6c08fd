"""The best threshold on a numeric predictor with many values, from the node's cases in sorted order."""

import cython
from cython.cimports.pyc50._engine.core.cases import AHEAD, prefetch
from cython.cimports.pyc50._engine.core.sorting import Listed, is_first, is_missing, listed_row
from cython.cimports.pyc50._engine.split.cut_score import Gap
from cython.cimports.pyc50._engine.split.cut_search import BATCH, begin_search, finish_search, score_cut, shortlist_cuts
from cython.cimports.pyc50._engine.split.node import NodeCases, Split
from cython.cimports.pyc50._engine.split.segments import Segment, count_firsts, find_promising, weigh_two_classes
from cython.cimports.pyc50._engine.split.sorted_thresholds import SortedScan


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def best_threshold(
    scan: cython.pointer[SortedScan],
    node: cython.pointer[cython.const[NodeCases]],
    values: cython.p_const_float,
    listed: cython.pointer[cython.const[Listed]],
    split: cython.pointer[Split],
) -> cython.int:
    """Fill in `split` if some cut has a gain. `listed` are the node's cases, sorted, the missing ones last."""
    search = cython.address(scan.search)
    scan.low.assign(2 * node.n_present + 8, 0.0)
    size = _set_aside_missing(node, listed, scan.low.data())
    if size < 2:
        return 0
    prefetch(values + listed_row(listed[0]))
    prefetch(values + listed_row(listed[size - 1]))
    if not begin_search(search, node, scan.low.data() if size < node.size else cython.NULL, 1, split):
        return 0

    find_end(scan, listed, size)
    tries = _scan_two_classes(scan) if node.n_present == 2 and node.segment_bounds else _scan(scan)
    conclude(scan, values, size, tries)
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _set_aside_missing(
    node: cython.pointer[cython.const[NodeCases]],
    listed: cython.pointer[cython.const[Listed]],
    weights: cython.p_double,
) -> cython.Py_ssize_t:
    """Return how many cases have a value, and total the classes of the others in `weights`."""
    known: cython.Py_ssize_t = node.size
    while known >= 16 and is_missing(listed[known - 16]):
        known -= 16
    while known > 0 and is_missing(listed[known - 1]):
        known -= 1
    if node.n_present == 2:
        weigh_two_classes(node.case, node.large, listed + known, node.size - known, node.present[1], weights)
        return known
    for i in range(known, node.size):
        case = node.case + listed_row(listed[i])
        weights[node.place[case.label]] += case.weight
    return known


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def find_end(
    scan: cython.pointer[SortedScan], listed: cython.pointer[cython.const[Listed]], size: cython.Py_ssize_t
) -> cython.void:
    """Take up these cases, which all have a value, and leave enough weight above the last cut."""
    cases = scan.search.node.case
    scan.listed, scan.end = listed, size - 1
    high: cython.double = cases[listed_row(listed[scan.end])].weight
    while scan.end > 0 and high < scan.search.side:
        scan.end -= 1
        high += cases[listed_row(listed[scan.end])].weight


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def conclude(
    scan: cython.pointer[SortedScan], values: cython.p_const_float, size: cython.Py_ssize_t, tries: cython.Py_ssize_t
) -> cython.void:
    if scan.search.best_position >= 0:
        listed, best = scan.listed, scan.listed + scan.search.best_position
        lowest, highest = values[listed_row(listed[0])], values[listed_row(listed[size - 1])]
        gap: Gap = Gap(lowest, values[listed_row(best[0])], values[listed_row(best[1])], highest)
        finish_search(cython.address(scan.search), cython.address(gap), tries)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _scan(scan: cython.pointer[SortedScan]) -> cython.Py_ssize_t:
    """Examine the cuts that leave enough weight on each side, and count them."""
    node, listed = scan.search.node, scan.listed
    cases, place, large = node.case, node.place, node.large
    classes: cython.Py_ssize_t = node.n_present
    counts, below, end, least = scan.low.data(), scan.search.below.data(), scan.end, scan.search.side - 1e-5
    for c in range(2 * classes):
        counts[c] = 0.0
    i: cython.Py_ssize_t = 0
    noted: cython.Py_ssize_t = 0
    tries: cython.Py_ssize_t = 0
    while i < end:
        while True:
            if large:
                prefetch(cases + listed_row(listed[i + AHEAD]))
            case = cases + listed_row(listed[i])
            # Alternate cases go to separate sums, so that a run of one class need not wait for each addition.
            counts[2 * place[case.label] + (i & 1)] += case.weight
            i += 1
            if is_first(listed[i]) or i == end:
                break
        low = 0.0
        for c in range(classes):
            below[c * BATCH + noted] = count = counts[2 * c] + counts[2 * c + 1]
            low += count
        scan.positions[noted] = i - 1
        noted += is_first(listed[i]) & (low >= least)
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
    cases, is_second, listed = scan.search.node.case, scan.search.node.is_second, scan.listed
    whole: Segment = _admissible(scan)
    scan.first = whole.start
    find_promising(cython.address(scan.bounds), cython.address(scan.search), listed, whole)
    below = scan.search.below.data()
    noted: cython.Py_ssize_t = 0
    for segment in scan.bounds.promising:
        first, second = segment.first, segment.second
        for i in range(segment.start, segment.end):
            case = cases + listed_row(listed[i])
            part = case.weight * is_second[case.label]
            first, second = first + (case.weight - part), second + part
            below[noted], below[BATCH + noted], scan.positions[noted] = first, second, i
            noted += is_first(listed[i + 1])
            if noted == BATCH:
                examine(scan, noted)
                noted = 0
    if noted:
        examine(scan, noted)
    return count_firsts(listed + whole.start + 1, whole.end - whole.start)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _admissible(scan: cython.pointer[SortedScan]) -> Segment:
    """The cases from the one just below the first admissible cut to the one just below the last."""
    cases, is_second, listed = scan.search.node.case, scan.search.node.is_second, scan.listed
    end, least = scan.end, scan.search.side - 1e-5
    while end > 0 and not is_first(listed[end]):
        end -= 1
    both = second = 0.0
    i: cython.Py_ssize_t = 0
    while i < end:
        case = cases + listed_row(listed[i])
        if both + case.weight >= least and is_first(listed[i + 1]):
            break
        both, second, i = both + case.weight, second + case.weight * is_second[case.label], i + 1
    return Segment(i, end, both - second, second)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def examine(scan: cython.pointer[SortedScan], noted: cython.Py_ssize_t) -> cython.int:
    search = cython.address(scan.search)
    for i in range(shortlist_cuts(search, noted)):
        cut = search.shortlist[i]
        if not _is_skipped(scan, scan.positions[cut]):
            score_cut(search, cut, scan.positions[cut])
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_skipped(scan: cython.pointer[SortedScan], position: cython.Py_ssize_t) -> cython.bint:
    """C5.0 passes over a cut between two runs of values that are all of one class, unless it is the last."""
    cases, listed = scan.search.node.case, scan.listed
    label = cases[listed_row(listed[position])].label
    i = position + 1
    while i == position + 1 or not is_first(listed[i]):
        if i + 1 >= scan.end or cases[listed_row(listed[i])].label != label:
            return False
        i += 1
    i = position - 1
    while i >= 0 and (position == scan.first or not is_first(listed[i + 1])):
        if cases[listed_row(listed[i])].label != label:
            return False
        i -= 1
    return True
