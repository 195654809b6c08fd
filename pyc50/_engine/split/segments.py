"""Between two classes, finding the segments of a sorted list where the best cut may lie.

Within a segment, each class's weight below a cut is between its totals at the two ends. A cut's bits are concave in
those two weights, so they are no fewer than at one corner of that box. If every corner is worse than some real cut,
the segment needs no closer look.
"""

import cython
from cython.cimports.libc.math import sqrt
from cython.cimports.pyc50._engine.core.sorting import Listed, is_first
from cython.cimports.pyc50._engine.split.cut_search import CutSearch, rough_bits
from cython.cimports.pyc50._engine.split.segments import Segment, SegmentBounds, weigh_two_classes


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def find_promising(
    bounds: cython.pointer[SegmentBounds],
    search: cython.pointer[cython.const[CutSearch]],
    listed: cython.pointer[cython.const[Listed]],
    whole: Segment,
) -> cython.int:
    """List the `promising` parts of a segment that ends at a cut, and whose cuts are all admissible."""
    bounds.promising.clear()
    size = whole.end - whole.start
    if size < 48:
        bounds.promising.push_back(whole)
        return 0
    # Chance moves a class's total by about the root of the size, so a box must be smaller than that to tell anything.
    length: cython.Py_ssize_t = 4 * max(2, cython.cast(cython.int, sqrt(size) / 8))
    stride: cython.Py_ssize_t = size // length + 10
    if bounds.edges.size() < cython.cast(cython.size_t, stride):
        bounds.edges.resize(stride)
        bounds.corners.resize(2 * stride)
        bounds.rough.resize(3 * stride)
    node, edges, corners = search.node, bounds.edges.data(), bounds.corners.data()
    edges[0], corners[0], corners[stride] = whole.start, whole.first, whole.second
    added = cython.declare(cython.double[2])  # type: ignore[misc, valid-type]
    count: cython.Py_ssize_t = 0
    while edges[count] < whole.end:
        end = min(edges[count] + length, whole.end)
        while not is_first(listed[end]):
            end += 1
        edges[count + 1] = end
        weigh_two_classes(node.case, node.large, listed + edges[count], end - edges[count], node.present[1], added)
        corners[count + 1], corners[stride + count + 1] = corners[count] + added[0], corners[stride + count] + added[1]
        count += 1

    # Shifting a row by one pairs each class's total at the end of a segment with the other's at its start.
    at_end = bounds.rough.data()
    firsts_only, seconds_only = at_end + stride, at_end + 2 * stride
    least: cython.double = rough_bits(corners + 1, stride, search.known, 2, count, at_end)
    bar: cython.float = min(least, search.most) + search.margin
    rough_bits(corners + 1, stride - 1, search.known, 2, count, firsts_only)
    rough_bits(corners, stride + 1, search.known, 2, count, seconds_only)
    for k in range(count):
        if k == 0 or not min(min(at_end[k - 1], at_end[k]), min(firsts_only[k], seconds_only[k])) > bar:
            bounds.promising.push_back(Segment(edges[k], edges[k + 1], corners[k], corners[stride + k]))
    return 0
