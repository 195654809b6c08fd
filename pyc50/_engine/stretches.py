"""Between two classes, finding the stretches of a sorted list where the best cut may lie.

Within a stretch, each class's weight below a cut is between its totals at the two ends. A cut's bits are concave in
those two weights, so they are no fewer than at one corner of that box. If every corner is worse than some real cut,
the stretch needs no closer look.
"""

import cython
from cython.cimports.libc.math import sqrt
from cython.cimports.pyc50._engine.cases import AHEAD, prefetch
from cython.cimports.pyc50._engine.contest import Contest, rough_bits
from cython.cimports.pyc50._engine.sorting import Entry, key_of, row_of
from cython.cimports.pyc50._engine.splits import Site
from cython.cimports.pyc50._engine.stretches import Stretch, Survey


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def find_promising(
    survey: cython.pointer[Survey],
    contest: cython.pointer[cython.const[Contest]],
    entries: cython.pointer[cython.const[Entry]],
    whole: Stretch,
) -> cython.int:
    """List the `promising` parts of a stretch that ends at a cut, and whose cuts are all admissible."""
    survey.promising.clear()
    size = whole.end - whole.start
    if size < 48:
        survey.promising.push_back(whole)
        return 0
    # Chance moves a class's total by about the root of the size, so a box must be smaller than that to tell anything.
    length: cython.Py_ssize_t = 4 * max(2, cython.cast(cython.int, sqrt(size) / 12))
    stride: cython.Py_ssize_t = size // length + 10
    if survey.edges.size() < cython.cast(cython.size_t, stride):
        survey.edges.resize(stride)
        survey.corners.resize(2 * stride)
        survey.rough.resize(3 * stride)
    edges, corners = survey.edges.data(), survey.corners.data()
    edges[0], corners[0], corners[stride] = whole.start, whole.first, whole.second
    count: cython.Py_ssize_t = 0
    while edges[count] < whole.end:
        end = min(edges[count] + length, whole.end)
        while key_of(entries[end - 1]) == key_of(entries[end]):
            end += 1
        edges[count + 1] = end
        _add_classes(contest.site, entries + edges[count], entries + end, corners + count, stride)
        count += 1

    # Shifting a row by one pairs each class's total at the end of a stretch with the other's at its start.
    at_end = survey.rough.data()
    firsts_only, seconds_only = at_end + stride, at_end + 2 * stride
    bar: cython.float = rough_bits(corners + 1, stride, contest.known, 2, count, at_end) + contest.margin
    rough_bits(corners + 1, stride - 1, contest.known, 2, count, firsts_only)
    rough_bits(corners, stride + 1, contest.known, 2, count, seconds_only)
    for k in range(count):
        if k == 0 or not min(min(at_end[k - 1], at_end[k]), min(firsts_only[k], seconds_only[k])) > bar:
            survey.promising.push_back(Stretch(edges[k], edges[k + 1], corners[k], corners[stride + k]))
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _add_classes(
    site: cython.pointer[cython.const[Site]],
    entries: cython.pointer[cython.const[Entry]],
    end: cython.pointer[cython.const[Entry]],
    corner: cython.p_double,
    stride: cython.Py_ssize_t,
) -> cython.void:
    """Set the next corner to this one plus these cases, which are taken in pairs to halve the wait for additions."""
    cases, is_second, large = site.case, site.is_second, site.large
    both = second = 0.0
    while entries + 1 < end:
        if large:
            prefetch(cases + row_of(entries[AHEAD]))
            prefetch(cases + row_of(entries[AHEAD + 1]))
        a, b = cases + row_of(entries[0]), cases + row_of(entries[1])
        both += 1.0 * a.weight + b.weight
        second += a.weight * is_second[a.label] + b.weight * is_second[b.label]
        entries += 2
    if entries < end:
        a = cases + row_of(entries[0])
        both, second = both + a.weight, second + a.weight * is_second[a.label]
    corner[1], corner[stride + 1] = corner[0] + (both - second), corner[stride] + second
