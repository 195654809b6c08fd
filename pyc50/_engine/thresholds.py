"""The best threshold on a numeric predictor.

One pass over the node's sorted cases notes the class weights at each cut worth examining. Logarithms in double
would dominate the fit, so each batch of cuts is first scored roughly, in single precision that the compiler
vectorises. Only cuts within the rough score's error of the best are then scored as C5.0 does, in order.
"""

import cython
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.string import memcpy
from cython.cimports.pyc50._engine.arithmetic import double_sum, information, lg, single, xlg
from cython.cimports.pyc50._engine.cases import Column, Entry, is_unknown, key_of, row_of
from cython.cimports.pyc50._engine.splits import Site, Split
from cython.cimports.pyc50._engine.thresholds import BATCH, CutSearch
from cython.cimports.pyc50._engine.tree import THRESHOLD


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def best_threshold(
    search: cython.pointer[CutSearch],
    site: cython.pointer[cython.const[Site]],
    column: cython.pointer[cython.const[Column]],
    entries: cython.pointer[cython.const[Entry]],
    split: cython.pointer[Split],
) -> cython.int:
    """Fill in `split` if some cut has a gain. `entries` are the node's cases, sorted, the missing ones last."""
    classes: cython.int = site.n_present
    search.known.resize(classes)
    search.low.assign(classes, 0.0)
    search.sides.resize(2 * classes * BATCH)

    size: cython.Py_ssize_t = site.size
    while size > 0 and is_unknown(entries[size - 1]):
        size -= 1
        case = site.case + row_of(entries[size])
        search.low[site.place[case.label]] += case.weight
    if size < 2 or key_of(entries[0]) == key_of(entries[size - 1]):
        return 0
    unknown = double_sum(search.low.data(), classes)
    for c in range(classes):
        search.known[c] = site.tally[c] - search.low[c]
        search.low[c] = 0.0
    total = double_sum(site.tally, classes)
    known = total - unknown
    if known < 2 * site.min_cases:
        return 0

    search.least, search.best_position, search.ended = 1e38, -1, False
    tries = _scan(search, site, entries, size, known)
    if search.best_position < 0:
        return 0
    base = information(search.known.data(), classes) / known if unknown > 0 else site.base
    gain = (1 - (1 - known / total)) * (base - search.least / known)
    if gain <= 0:
        return 0

    below: cython.double = column.values[row_of(entries[search.best_position])]
    above: cython.double = column.values[row_of(entries[search.best_position + 1])]
    span = single(column.values[row_of(entries[size - 1])] - column.values[row_of(entries[0])])
    gaps = single(span / single(above - below))
    gain -= lg(gaps if gaps < tries else tries) / total
    if gain <= 0:
        return 0

    low = search.best_weight
    bits = -unknown * lg(unknown / total) - low * lg(low / total) - (known - low) * lg((known - low) / total)
    middle = single(0.5 * single(below + above))
    cut = middle if below <= middle < above else below
    split[0] = Split(gain=single(gain), information=single(bits / total), cut=cut, kind=THRESHOLD, forks=3)
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _scan(
    search: cython.pointer[CutSearch],
    site: cython.pointer[cython.const[Site]],
    entries: cython.pointer[cython.const[Entry]],
    size: cython.Py_ssize_t,
    known: cython.double,
) -> cython.Py_ssize_t:
    """Examine the cuts that leave enough weight on each side, and count them."""
    cases = site.case
    place = site.place
    classes: cython.Py_ssize_t = site.n_present
    side = max(site.min_cases, min(25.0, 0.10 * known / site.n_classes))
    end: cython.Py_ssize_t = size - 1
    high: cython.double = cases[row_of(entries[end])].weight
    while end > 0 and high < side:
        end -= 1
        high += cases[row_of(entries[end])].weight

    counts = search.low.data()
    sides = search.sides.data()
    low = 0.0
    tries: cython.Py_ssize_t = 0
    noted: cython.Py_ssize_t = 0
    # The bitwise OR and AND of the classes in a run of equal values are the same only if it has one class.
    run_or: cython.int = 0
    run_and: cython.int = -1
    last_or: cython.int = -1
    last_and: cython.int = 0
    for i in range(end):
        case = cases + row_of(entries[i])
        weight: cython.double = case.weight
        counts[place[case.label]] += weight
        low += weight
        run_or |= case.label
        run_and &= case.label
        if key_of(entries[i]) == key_of(entries[i + 1]) or low < side - 1e-5:
            continue
        # The previous cut is not examined if the runs on both its sides are of one class.
        noted -= ((run_or | last_or) == (run_and & last_and)) & (i + 1 < end)
        last_or, last_and, run_or, run_and = run_or, run_and, 0, -1
        if noted == BATCH:
            _examine(search, site, noted, known)
            noted = 0
        for c in range(classes):
            sides[c * BATCH + noted] = counts[c]
            sides[(classes + c) * BATCH + noted] = search.known[c] - counts[c]
        search.weight[noted], search.position[noted] = low, i
        noted += 1
        tries += 1
    if noted:
        _examine(search, site, noted, known)
    return tries


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _examine(
    search: cython.pointer[CutSearch],
    site: cython.pointer[cython.const[Site]],
    noted: cython.Py_ssize_t,
    known: cython.double,
) -> cython.void:
    """Let the noted cuts compete, in order, with the best so far."""
    classes: cython.int = site.n_present
    below = search.sides.data()
    above = below + classes * BATCH
    rough = cython.declare(cython.float[BATCH])
    padded: cython.Py_ssize_t = (noted + 3) & ~3
    for j in range(padded):
        rough[j] = 0
    bar: cython.double = INFINITY
    if noted > 1 and not site.negative_weights:
        _add_rough_bits(below, classes, padded, rough)
        _add_rough_bits(above, classes, padded, rough)
        bar = search.least
        for j in range(noted):
            bar = min(bar, rough[j])
        # Over twice the worst rounding error of a rough score: 2K terms of up to lg K bits per unit of weight.
        bar += known * (2e-6 + 4e-7 * classes * min(classes - 1, 10))

    for j in range(noted):
        if rough[j] > bar or search.ended:
            continue
        bits = _exact_bits(below + j, classes)
        if bits >= search.least:
            search.ended = True
            return
        bits += _exact_bits(above + j, classes)
        if bits < search.least:
            search.least, search.best_weight, search.best_position = bits, search.weight[j], search.position[j]


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _exact_bits(counts: cython.p_const_float, classes: cython.int) -> cython.double:
    """`information` of one side of a noted cut."""
    total = 0.0
    parts = 0.0
    for c in range(classes):
        total += counts[c * BATCH]
        parts += xlg(counts[c * BATCH])
    return xlg(total) - parts


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _add_rough_bits(
    counts: cython.p_const_float, classes: cython.int, cuts: cython.Py_ssize_t, rough: cython.p_float
) -> cython.void:
    scale = cython.declare(cython.float[BATCH])
    one: cython.float = 1
    for j in range(cuts):
        scale[j] = counts[j]
    for c in range(1, classes):
        for j in range(cuts):
            scale[j] += counts[c * BATCH + j]
    for j in range(cuts):
        scale[j] = one / scale[j]
    for c in range(classes):
        row = counts + c * BATCH
        for j in range(cuts):
            rough[j] -= row[j] * _rough_lg(row[j] * scale[j])


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _rough_lg(x: cython.float) -> cython.float:
    """lg(x) to about 2e-7, without branches, and finite for any x: the exponent, plus a series for the mantissa."""
    one: cython.float = 1
    c1: cython.float = 2.8853900818
    c3: cython.float = 0.9617966939
    c5: cython.float = 0.5770780164
    c7: cython.float = 0.4121985831
    root_half: cython.uint = 0x3F3504F3
    bits: cython.uint = 0
    memcpy(cython.address(bits), cython.address(x), 4)
    bits -= root_half
    exponent: cython.float = cython.cast(cython.int, bits) >> 23
    bits = (bits & 0x7FFFFF) + root_half
    memcpy(cython.address(x), cython.address(bits), 4)
    t: cython.float = (x - one) / (x + one)
    square: cython.float = t * t
    return exponent + t * (c1 + square * (c3 + square * (c5 + square * c7)))
