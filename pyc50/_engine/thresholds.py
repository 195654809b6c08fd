"""The best threshold on a numeric predictor.

One pass over the node's sorted cases notes the class weights at each cut. Logarithms in double
would dominate the fit, so each batch of cuts is first scored roughly, in single precision that the compiler
vectorises. Only cuts within the rough score's error of the best are then scored as C5.0 does, in order.
"""

import cython
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.string import memcpy
from cython.cimports.pyc50._engine.arithmetic import double_sum, information, lg, single, xlg
from cython.cimports.pyc50._engine.cases import AHEAD, Column, Entry, is_unknown, key_of, prefetch, row_of
from cython.cimports.pyc50._engine.splits import Site, Split
from cython.cimports.pyc50._engine.thresholds import BATCH, STRIDE, CutSearch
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
    if search.sides.empty():
        search.known.resize(site.n_classes + 8)
        search.low.resize(2 * site.n_classes + 8)
        search.sides.resize(2 * site.n_classes * BATCH)
    for c in range(2 * classes):
        search.low[c] = 0.0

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
    search.site, search.entries, search.known_weight = site, entries, known
    base = information(search.known.data(), classes) / known if unknown > 0 else site.base
    search.known_bits = base * known
    tries = _scan(search, size)
    if search.best_position < 0:
        return 0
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
def _scan(search: cython.pointer[CutSearch], size: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """Examine the cuts that leave enough weight on each side, and count them."""
    site, entries = search.site, search.entries
    search.side = max(site.min_cases, min(25.0, 0.10 * search.known_weight / site.n_classes))
    search.end = size - 1
    high: cython.double = site.case[row_of(entries[search.end])].weight
    while search.end > 0 and high < search.side:
        search.end -= 1
        high += site.case[row_of(entries[search.end])].weight

    tries: cython.Py_ssize_t = 0
    search.next, search.low_weight = 0, 0.0
    while search.next < search.end:
        two_classes: cython.bint = site.n_present == 2 and not site.negative_weights
        noted = _note_two_classes(search) if two_classes else _note_cuts(search)
        if noted:
            search.first = search.first if tries else search.position[0]
            tries += noted
            _examine(search, noted)
    return tries


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _note_cuts(search: cython.pointer[CutSearch]) -> cython.Py_ssize_t:
    """Go on through the cases, noting the class weights at each cut until the batch is full."""
    cases, place, entries = search.site.case, search.site.place, search.entries
    classes: cython.Py_ssize_t = search.site.n_present
    counts, known, sides = search.low.data(), search.known.data(), search.sides.data()
    i, end, far = search.next, search.end, search.site.far
    noted: cython.Py_ssize_t = 0
    while i < end and noted < BATCH:
        key = key_of(entries[i])
        while True:
            if far:
                prefetch(cases + row_of(entries[i + AHEAD]))
            case = cases + row_of(entries[i])
            # Alternate cases go to separate sums, so that a run of one class need not wait for each addition.
            counts[2 * place[case.label] + (i & 1)] += case.weight
            i += 1
            if key_of(entries[i]) != key or i == end:
                break
        low = 0.0
        for c in range(classes):
            count = counts[2 * c] + counts[2 * c + 1]
            low += count
            sides[c * BATCH + noted], sides[(classes + c) * BATCH + noted] = count, known[c] - count
        search.weight[noted], search.position[noted] = low, i - 1
        noted += (key_of(entries[i]) != key) & (low >= search.side - 1e-5)
    search.next = i
    return noted


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _note_two_classes(search: cython.pointer[CutSearch]) -> cython.Py_ssize_t:
    """The same for two classes, whose sums stay in registers. Each case is noted, and kept if it ends a run."""
    cases, is_second, entries = search.site.case, search.site.is_second, search.entries
    low, second = search.low_weight, search.low[1]
    i, end = search.next, search.end
    while i < end and low + cases[row_of(entries[i])].weight < search.side - 1e-5:
        case = cases + row_of(entries[i])
        low, second, i = low + case.weight, second + case.weight * is_second[case.label], i + 1

    seconds = cython.declare(cython.double[BATCH])  # type: ignore[misc]
    noted: cython.Py_ssize_t = 0
    while i < end and noted <= BATCH - STRIDE:
        if search.site.far:
            for j in range(STRIDE):
                prefetch(cases + row_of(entries[i + AHEAD + j]))
        if i + STRIDE <= end and key_of(entries[i]) == key_of(entries[i + STRIDE]):
            both = seconds_only = 0.0  # No cut lies among these.
            for j in range(STRIDE):
                case = cases + row_of(entries[i + j])
                both, seconds_only = both + case.weight, seconds_only + case.weight * is_second[case.label]
            low, second, i = low + both, second + seconds_only, i + STRIDE
            continue
        for _ in range(min(STRIDE, end - i)):
            case = cases + row_of(entries[i])
            low, second = low + case.weight, second + case.weight * is_second[case.label]
            search.weight[noted], seconds[noted], search.position[noted] = low, second, i
            noted += key_of(entries[i]) != key_of(entries[i + 1])
            i += 1
    search.next, search.low_weight, search.low[1] = i, low, second

    sides = search.sides.data()
    firsts_known, seconds_known = search.known[0], search.known[1]
    for j in range(noted):
        first = search.weight[j] - seconds[j]
        sides[j], sides[2 * BATCH + j] = first, firsts_known - first
        sides[BATCH + j], sides[3 * BATCH + j] = seconds[j], seconds_known - seconds[j]
    return noted


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _examine(search: cython.pointer[CutSearch], noted: cython.Py_ssize_t) -> cython.void:
    """Let the noted cuts compete, in order, with the best so far."""
    classes: cython.int = search.site.n_present
    below = search.sides.data()
    above = below + classes * BATCH
    # Over twice the worst rounding error of a rough score: 2K terms of up to lg K bits per unit of weight.
    margin = search.known_weight * (2e-6 + 4e-7 * classes * min(classes - 1, 10))
    screened: cython.bint = not search.site.negative_weights
    if search.ended or (screened and classes == 2 and _cannot_gain(search, noted, margin)):
        return

    rough = cython.declare(cython.float[BATCH])
    padded: cython.Py_ssize_t = (noted + 3) & ~3
    for j in range(padded):
        rough[j] = 0
    bar: cython.double = INFINITY
    if screened and noted > 1:
        _add_rough_bits(below, classes, padded, rough)
        _add_rough_bits(above, classes, padded, rough)
        bar = search.least
        for j in range(noted):
            bar = min(bar, rough[j])
        bar += margin

    for j in range(noted):
        if rough[j] > bar or _is_skipped(search, search.position[j]):
            continue
        bits = _exact_bits(below + j, classes)
        if bits >= search.least:
            search.ended = True
            return
        bits += _exact_bits(above + j, classes)
        if bits < search.least:
            search.least, search.best_weight, search.best_position = bits, search.weight[j], search.position[j]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _cannot_gain(search: cython.pointer[CutSearch], noted: cython.Py_ssize_t, margin: cython.double) -> cython.bint:
    """Whether no noted cut between two classes can beat the best: its gain in nats is at most its chi-squared."""
    if search.best_position < 0:
        return False
    needed = (search.known_bits - search.least - margin) * 0.69
    bound: cython.float = (
        needed * search.known[0] * search.known[1] / (search.known_weight * search.known_weight * search.known_weight)
    )
    first: cython.float = search.known[0] / search.known_weight
    second: cython.float = search.known[1] / search.known_weight
    sides = search.sides.data()
    passing: cython.int = 0
    for j in range(noted):
        excess: cython.float = sides[j] * second - sides[BATCH + j] * first
        low: cython.float = sides[j] + sides[BATCH + j]
        high: cython.float = sides[2 * BATCH + j] + sides[3 * BATCH + j]
        passing += not excess * excess < bound * low * high
    return passing == 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_skipped(search: cython.pointer[CutSearch], position: cython.Py_ssize_t) -> cython.bint:
    """C5.0 passes over a cut between two runs of values that are all of one class, unless it is the last."""
    cases, entries = search.site.case, search.entries
    label = cases[row_of(entries[position])].label
    i = position + 1
    while key_of(entries[i]) == key_of(entries[position + 1]):
        if i + 1 >= search.end or cases[row_of(entries[i])].label != label:
            return False
        i += 1
    i = position - 1
    while i >= 0 and (position == search.first or key_of(entries[i]) == key_of(entries[position])):
        if cases[row_of(entries[i])].label != label:
            return False
        i -= 1
    return True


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
