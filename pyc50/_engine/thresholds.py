"""The best threshold on a numeric predictor with many values, from the node's cases in sorted order."""

import cython
from cython.cimports.pyc50._engine.cases import AHEAD, prefetch
from cython.cimports.pyc50._engine.contest import BATCH, Gap, award, compete, open_contest, screen
from cython.cimports.pyc50._engine.sorting import Entry, is_unknown, key_of, row_of, value_of
from cython.cimports.pyc50._engine.splits import Site, Split
from cython.cimports.pyc50._engine.stretches import Stretch, find_promising
from cython.cimports.pyc50._engine.thresholds import Scan


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def best_threshold(
    scan: cython.pointer[Scan],
    site: cython.pointer[cython.const[Site]],
    entries: cython.pointer[cython.const[Entry]],
    split: cython.pointer[Split],
) -> cython.int:
    """Fill in `split` if some cut has a gain. `entries` are the node's cases, sorted, the missing ones last."""
    contest = cython.address(scan.contest)
    scan.low.assign(2 * site.n_present + 8, 0.0)
    size: cython.Py_ssize_t = site.size
    while size > 0 and is_unknown(entries[size - 1]):
        size -= 1
        case = site.case + row_of(entries[size])
        scan.low[site.place[case.label]] += case.weight
    if size < 2 or key_of(entries[0]) == key_of(entries[size - 1]):
        return 0
    if not open_contest(contest, site, scan.low.data() if size < site.size else cython.NULL, 1):
        return 0

    scan.entries = entries
    scan.end = size - 1
    high: cython.double = site.case[row_of(entries[scan.end])].weight
    while scan.end > 0 and high < contest.side:
        scan.end -= 1
        high += site.case[row_of(entries[scan.end])].weight
    tries = _scan_two_classes(scan) if site.n_present == 2 and not site.odd_weights else _scan(scan)
    if contest.best_position >= 0:
        best = entries + contest.best_position
        gap = Gap(value_of(entries[0]), value_of(best[0]), value_of(best[1]), value_of(entries[size - 1]))
        award(contest, gap, tries, split)
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _scan(scan: cython.pointer[Scan]) -> cython.Py_ssize_t:
    """Examine the cuts that leave enough weight on each side, and count them."""
    site, entries = scan.contest.site, scan.entries
    cases, place, large = site.case, site.place, site.large
    classes: cython.Py_ssize_t = site.n_present
    counts, below, end, least = scan.low.data(), scan.contest.below.data(), scan.end, scan.contest.side - 1e-5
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
            _examine(scan, noted)
            tries, noted = tries + noted, 0
    return tries


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _scan_two_classes(scan: cython.pointer[Scan]) -> cython.Py_ssize_t:
    """The same for two classes, but only in the stretches where the best cut may be."""
    cases, is_second, entries = scan.contest.site.case, scan.contest.site.is_second, scan.entries
    whole: Stretch = _admissible(scan)
    scan.first = whole.start
    find_promising(cython.address(scan.survey), cython.address(scan.contest), entries, whole)
    below = scan.contest.below.data()
    noted: cython.Py_ssize_t = 0
    for stretch in scan.survey.promising:
        first, second = stretch.first, stretch.second
        for i in range(stretch.start, stretch.end):
            case = cases + row_of(entries[i])
            part = case.weight * is_second[case.label]
            first, second = first + (case.weight - part), second + part
            below[noted], below[BATCH + noted], scan.positions[noted] = first, second, i
            noted += key_of(entries[i]) != key_of(entries[i + 1])
            if noted == BATCH:
                _examine(scan, noted)
                noted = 0
    if noted:
        _examine(scan, noted)
    tries: cython.uint = 0
    for i in range(whole.start, whole.end):
        tries += key_of(entries[i]) != key_of(entries[i + 1])
    return tries


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _admissible(scan: cython.pointer[Scan]) -> Stretch:
    """The cases from the one just below the first admissible cut to the one just below the last."""
    cases, is_second, entries = scan.contest.site.case, scan.contest.site.is_second, scan.entries
    end, least = scan.end, scan.contest.side - 1e-5
    while end > 0 and key_of(entries[end - 1]) == key_of(entries[end]):
        end -= 1
    both = second = 0.0
    i: cython.Py_ssize_t = 0
    while i < end:
        case = cases + row_of(entries[i])
        if both + case.weight >= least and key_of(entries[i]) != key_of(entries[i + 1]):
            break
        both, second, i = both + case.weight, second + case.weight * is_second[case.label], i + 1
    return Stretch(i, end, both - second, second)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1, check=False)
def _examine(scan: cython.pointer[Scan], noted: cython.Py_ssize_t) -> cython.int:
    contest = cython.address(scan.contest)
    for i in range(screen(contest, noted)):
        cut = contest.finalists[i]
        if not _is_skipped(scan, scan.positions[cut]):
            compete(contest, cut, scan.positions[cut])
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_skipped(scan: cython.pointer[Scan], position: cython.Py_ssize_t) -> cython.bint:
    """C5.0 passes over a cut between two runs of values that are all of one class, unless it is the last."""
    cases, entries = scan.contest.site.case, scan.entries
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
