"""Choosing the threshold on a numeric predictor: the cut with the least class entropy on its two sides.

A scan notes the class weights at each cut, a batch at a time. Logarithms in double would dominate the fit, so a
batch is first scored roughly, in single precision and several cuts at a time. Only cuts within the rough score's
error of the best are then scored as C5.0 does, in order.
"""

import cython
from cython.cimports.pyc50._engine.core.arithmetic import information, lg, single, xlg
from cython.cimports.pyc50._engine.core.tree import THRESHOLD
from cython.cimports.pyc50._engine.split.cut_search import BATCH, CutSearch, Gap, rough_bits
from cython.cimports.pyc50._engine.split.node import NodeCases, Split


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def begin_search(
    search: cython.pointer[CutSearch],
    node: cython.pointer[cython.const[NodeCases]],
    missing: cython.p_const_double,
    stride: cython.Py_ssize_t,
) -> cython.int:
    """Return 0 if too few cases have a value. Those without weigh `missing[c * stride]` in class c; null is none."""
    classes: cython.int = node.n_present
    if not missing:
        return begin_with(search, node, node.tally, node.total, 0.0)
    search.spare.resize(node.n_classes + 8)  # Spare room keeps threads off each other's cache lines.
    unknown = 0.0
    for c in range(classes):
        unknown += missing[c * stride]
        search.spare[c] = node.tally[c] - missing[c * stride]
    return begin_with(search, node, search.spare.data(), node.total, unknown)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def begin_with(
    search: cython.pointer[CutSearch],
    node: cython.pointer[cython.const[NodeCases]],
    known_classes: cython.p_const_double,
    total: cython.double,
    unknown: cython.double,
) -> cython.int:
    """The same, given the class weights of the cases with a value, the weight of all, and that of the others."""
    classes, known = node.n_present, total - unknown
    if known < 2 * node.min_cases:
        return 0
    if search.below.empty():
        search.below.resize(node.n_classes * BATCH)
    search.node, search.known = node, known_classes
    search.above = cython.NULL
    search.total, search.known_weight, search.unknown_weight = total, known, unknown
    search.base = information(search.known, classes) / known if unknown > 0 else node.base
    search.side = max(node.min_cases, min(25.0, 0.10 * known / node.n_classes))
    # Over twice the worst rounding error of a rough score: 2K terms of up to lg K bits per unit of weight.
    search.margin = known * (2e-6 + 4e-7 * classes * min(classes - 1, 10))
    search.least, search.best_position, search.ended = 1e38, -1, False
    return 1


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def screen(search: cython.pointer[CutSearch], noted: cython.Py_ssize_t) -> cython.int:
    """List in `shortlist` the noted cuts that might beat the best so far, and count them."""
    search.node.workers.check(noted * search.node.n_present)
    shortlist: cython.p_int = search.shortlist
    if search.node.odd_weights or noted == 1 or not search.node.rough_scores:
        for j in range(noted):
            shortlist[j] = j
        return noted
    rough = cython.declare(cython.float[BATCH])
    least = rough_bits(search.below.data(), BATCH, search.known, search.node.n_present, noted, rough)
    bar: cython.float = min(search.least, least) + search.margin
    count: cython.Py_ssize_t = 0
    if least <= bar:
        for j in range(noted):
            shortlist[count] = j
            count += not rough[j] > bar
    return count


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def score_cut(search: cython.pointer[CutSearch], cut: cython.Py_ssize_t, position: cython.Py_ssize_t) -> cython.void:
    """Score a noted cut exactly, and let it take the lead if it needs fewer bits."""
    if search.ended:
        return
    below = search.below.data() + cut
    weight = low = high = low_parts = high_parts = 0.0
    tally, terms = search.node.tally, search.node.terms
    for c in range(search.node.n_present):
        under = single(below[c * BATCH])
        over = single(search.above[c * BATCH + cut] if search.above else search.known[c] - below[c * BATCH])
        weight, low, high = weight + below[c * BATCH], low + under, high + over
        # In a small node most classes lie wholly on one side, and their logarithms are known.
        low_parts += terms[c] if under == single(tally[c]) else xlg(under)
        high_parts += terms[c] if over == single(tally[c]) else xlg(over)
    if search.above:
        weight = search.above[search.node.n_present * BATCH + cut]
    bits = xlg(low) - low_parts
    search.ended = bits >= search.least
    bits += xlg(high) - high_parts
    if bits < search.least and not search.ended:
        search.least, search.best_weight, search.best_position = bits, weight, position


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def finish_search(
    search: cython.pointer[CutSearch], gap: Gap, tries: cython.Py_ssize_t, split: cython.pointer[Split]
) -> cython.void:
    """Fill in `split` if the best cut's gain outweighs the penalty for choosing among so many `tries`.

    The threshold is halfway between the values on each side. After pruning, `tidy` lowers it to a value in the data.
    """
    total, known, unknown = search.total, search.known_weight, search.unknown_weight
    gain = (1 - (1 - known / total)) * (search.base - search.least / known)
    if gain <= 0:
        return
    gaps = single(single(gap.highest - gap.lowest) / single(gap.above - gap.below))
    gain -= lg(gaps if gaps < tries else tries) / total
    if gain <= 0:
        return

    low = search.best_weight
    bits = -unknown * lg(unknown / total) - low * lg(low / total) - (known - low) * lg((known - low) / total)
    middle = single(0.5 * single(gap.below + gap.above))
    cut = middle if gap.below <= middle < gap.above else gap.below
    split[0] = Split(gain=single(gain), information=single(bits / total), cut=cut, kind=THRESHOLD, forks=3)
