"""The contest among the cuts on a numeric predictor.

A search notes the class weights at each cut, a batch at a time. Logarithms in double would dominate the fit, so a
batch is first scored roughly, in single precision and several cuts at a time. Only cuts within the rough score's
error of the best are then scored as C5.0 does, in order.
"""

import cython
from cython.cimports.pyc50._engine.arithmetic import information, lg, single, xlg
from cython.cimports.pyc50._engine.contest import BATCH, Contest, Gap, rough_bits
from cython.cimports.pyc50._engine.splits import Site, Split
from cython.cimports.pyc50._engine.tree import THRESHOLD


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def open_contest(
    contest: cython.pointer[Contest],
    site: cython.pointer[cython.const[Site]],
    missing: cython.p_const_double,
    stride: cython.Py_ssize_t,
) -> cython.int:
    """Return 0 if too few cases have a value. Those without weigh `missing[c * stride]` in class c; null is none."""
    classes: cython.int = site.n_present
    if contest.below.empty():
        contest.spare.resize(site.n_classes + 8)  # Spare room keeps threads off each other's cache lines.
        contest.below.resize(site.n_classes * BATCH)
    unknown = 0.0
    contest.known = site.tally
    if missing:
        contest.known = contest.spare.data()
        for c in range(classes):
            unknown += missing[c * stride]
            contest.spare[c] = site.tally[c] - missing[c * stride]
    known = site.total - unknown
    if known < 2 * site.min_cases:
        return 0
    contest.site, contest.known_weight, contest.unknown_weight = site, known, unknown
    contest.base = information(contest.known, classes) / known if unknown > 0 else site.base
    contest.side = max(site.min_cases, min(25.0, 0.10 * known / site.n_classes))
    # Over twice the worst rounding error of a rough score: 2K terms of up to lg K bits per unit of weight.
    contest.margin = known * (2e-6 + 4e-7 * classes * min(classes - 1, 10))
    contest.least, contest.best_position, contest.ended = 1e38, -1, False
    return 1


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def screen(contest: cython.pointer[Contest], noted: cython.Py_ssize_t) -> cython.int:
    """List in `finalists` the noted cuts that might beat the best so far, and count them."""
    contest.site.workers.check(noted * contest.site.n_present)
    finalists: cython.p_int = contest.finalists
    if contest.site.odd_weights or noted == 1:
        for j in range(noted):
            finalists[j] = j
        return noted
    rough = cython.declare(cython.float[BATCH])
    least = rough_bits(contest.below.data(), BATCH, contest.known, contest.site.n_present, noted, rough)
    bar: cython.float = min(contest.least, least) + contest.margin
    count: cython.Py_ssize_t = 0
    for j in range(noted if least <= bar else 0):
        finalists[count] = j
        count += not rough[j] > bar
    return count


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def compete(contest: cython.pointer[Contest], cut: cython.Py_ssize_t, position: cython.Py_ssize_t) -> cython.void:
    """Score a noted cut exactly, and let it take the lead if it needs fewer bits."""
    if contest.ended:
        return
    below = contest.below.data() + cut
    weight = low = high = low_parts = high_parts = 0.0
    for c in range(contest.site.n_present):
        under, over = single(below[c * BATCH]), single(contest.known[c] - below[c * BATCH])
        weight, low, high = weight + below[c * BATCH], low + under, high + over
        low_parts, high_parts = low_parts + xlg(under), high_parts + xlg(over)
    bits = xlg(low) - low_parts
    contest.ended = bits >= contest.least
    bits += xlg(high) - high_parts
    if bits < contest.least and not contest.ended:
        contest.least, contest.best_weight, contest.best_position = bits, weight, position


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def award(
    contest: cython.pointer[Contest], gap: Gap, tries: cython.Py_ssize_t, split: cython.pointer[Split]
) -> cython.void:
    """Fill in `split` if the best cut's gain outweighs the penalty for choosing among so many `tries`."""
    total, known, unknown = contest.site.total, contest.known_weight, contest.unknown_weight
    gain = (1 - (1 - known / total)) * (contest.base - contest.least / known)
    if gain <= 0:
        return
    gaps = single(single(gap.highest - gap.lowest) / single(gap.above - gap.below))
    gain -= lg(gaps if gaps < tries else tries) / total
    if gain <= 0:
        return

    low = contest.best_weight
    bits = -unknown * lg(unknown / total) - low * lg(low / total) - (known - low) * lg((known - low) / total)
    middle = single(0.5 * single(gap.below + gap.above))
    cut = middle if gap.below <= middle < gap.above else gap.below
    split[0] = Split(gain=single(gain), information=single(bits / total), cut=cut, kind=THRESHOLD, forks=3)
