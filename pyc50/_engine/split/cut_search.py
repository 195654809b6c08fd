"""Finding a numeric predictor's best cut by `cut_score`, with the shortcut `rough_scores`.

A scan notes the class weights at each cut, a batch at a time. Logarithms in double would dominate the fit, so a
batch is first scored roughly, in single precision and several cuts at a time. Cuts are scored as C5.0 does, in order,
only if they are within the rough score's error of each other and of the best. A clear winner keeps its rough score,
until the choice among predictors needs the exact one.
"""

import cython
from cython.cimports.pyc50._engine.core.arithmetic import information, single
from cython.cimports.pyc50._engine.core.constants import EPSILON
from cython.cimports.pyc50._engine.core.tree import THRESHOLD
from cython.cimports.pyc50._engine.split.cut_score import Gap, cut_gain, cut_penalty, halfway, least_side, side_bits
from cython.cimports.pyc50._engine.split.cut_search import BATCH, CutSearch, rough_bits
from cython.cimports.pyc50._engine.split.node import NodeCases, Split


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def begin_search(
    search: cython.pointer[CutSearch],
    node: cython.pointer[cython.const[NodeCases]],
    missing: cython.p_const_double,
    stride: cython.Py_ssize_t,
    split: cython.pointer[Split],
) -> cython.int:
    """Return 0 if too few cases have a value. Those without weigh `missing[c * stride]` in class c; null is none."""
    classes: cython.int = node.n_present
    if not missing:
        return begin_with(search, node, node.tally, node.total, 0.0, split)
    search.spare.resize(node.n_classes + 8)  # Spare room keeps threads off each other's cache lines.
    unknown = 0.0
    for c in range(classes):
        unknown += missing[c * stride]
        search.spare[c] = node.tally[c] - missing[c * stride]
    return begin_with(search, node, search.spare.data(), node.total, unknown, split)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def begin_with(
    search: cython.pointer[CutSearch],
    node: cython.pointer[cython.const[NodeCases]],
    known_classes: cython.p_const_double,
    total: cython.double,
    unknown: cython.double,
    split: cython.pointer[Split],
) -> cython.int:
    """The same, given the class weights of the cases with a value, the weight of all, and that of the others."""
    classes, known = node.n_present, total - unknown
    if known < 2 * node.min_cases:
        return 0
    if search.below.empty():
        search.below.resize(node.n_classes * BATCH)
    search.node, search.known, search.split = node, known_classes, split
    search.above = cython.NULL
    split.threshold.total, split.threshold.known, split.threshold.unknown = total, known, unknown
    split.threshold.base = information(search.known, classes) / known if unknown > 0 else node.base
    search.side = least_side(node, known)
    # Over twice the worst rounding error of a rough score: 2K terms of up to lg K bits per unit of weight.
    # Divided by the weight, it also bounds the error of a rough gain, with the exact one's rounding to single.
    search.margin = known * (2e-6 + 4e-7 * classes * min(classes - 1, 10))
    search.most = known * split.threshold.base - EPSILON * total
    search.least, search.is_rough, search.best_position, search.ended = 1e38, False, -1, False
    return 1


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def shortlist_cuts(search: cython.pointer[CutSearch], noted: cython.Py_ssize_t) -> cython.int:
    """List in `shortlist` the noted cuts that might beat the best so far, and count them."""
    if noted == BATCH:
        search.node.workers.check(noted * search.node.n_present)
    shortlist: cython.p_int = search.shortlist
    search.has_rough = search.node.rough_scores and not search.node.odd_weights
    if not search.has_rough:
        for j in range(noted):
            shortlist[j] = j
        return noted
    rough: cython.p_float = search.rough
    least = rough_bits(search.below.data(), BATCH, search.known, search.node.n_present, noted, rough)
    bar: cython.float = min(search.most, search.least, least) + search.margin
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
    """Let a noted cut take the lead if it needs fewer bits."""
    if search.ended:
        return
    node, best = search.node, cython.address(search.split.threshold)
    classes: cython.Py_ssize_t = node.n_present
    low, high = best.sides, best.sides + classes
    clearly_better: cython.bint = search.has_rough and search.rough[cut] < search.least - search.margin
    if search.is_rough and not clearly_better:
        search.least = side_bits(node, low) + side_bits(node, high)
    search.is_rough = clearly_better

    below, weight = search.below.data() + cut, 0.0
    for c in range(classes):
        low[c] = single(below[c * BATCH])
        high[c] = single(search.above[c * BATCH + cut] if search.above else search.known[c] - below[c * BATCH])
        weight += below[c * BATCH]
    if search.above:
        weight = search.above[classes * BATCH + cut]
    bits: cython.double = search.rough[cut]
    if not clearly_better:
        bits = side_bits(node, low)
        search.ended = bits >= search.least
        bits += side_bits(node, high)
    if bits < search.least and not search.ended:
        search.least, best.low, search.best_position = bits, weight, position


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def finish_search(
    search: cython.pointer[CutSearch], gap: cython.pointer[cython.const[Gap]], tries: cython.Py_ssize_t
) -> cython.void:
    """Fill in the split if the best cut has a gain, before the penalty for so many `tries`."""
    split, best = search.split, cython.address(search.split.threshold)
    gain, error = cut_gain(best, search.least), search.margin / best.known if search.is_rough else 0.0
    if gain + error <= 0:
        return
    best.penalty, split.cut = cut_penalty(gap, tries, best.total), halfway(gap)
    split.gain, split.error, split.kind, split.forks = single(gain - best.penalty), error, THRESHOLD, 3


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def make_exact(split: cython.pointer[Split], node: cython.pointer[cython.const[NodeCases]]) -> cython.void:
    """Replace a rough gain by C5.0's."""
    if split.error:
        best = cython.address(split.threshold)
        gain = cut_gain(best, side_bits(node, best.sides) + side_bits(node, best.sides + node.n_present))
        split.gain, split.error = 0.0 if gain <= 0 else single(gain - best.penalty), 0.0
