"""Tests on a categorical predictor: a branch per value, or a cut between ordered levels.

A search that finds a test also fills in its `route`, the branch of each value.
"""

import cython
from cython.cimports.pyc50._engine.core.arithmetic import information, lg, single
from cython.cimports.pyc50._engine.core.tree import MULTIWAY, SUBSET
from cython.cimports.pyc50._engine.split.categories import Crosstab, counts_of
from cython.cimports.pyc50._engine.split.histograms import Histogram
from cython.cimports.pyc50._engine.split.node import NodeCases, Split


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def tabulate(
    table: cython.pointer[Crosstab],
    node: cython.pointer[cython.const[NodeCases]],
    histogram: cython.pointer[cython.const[Histogram]],
) -> cython.int:
    classes: cython.Py_ssize_t = node.n_present
    table.arity, table.classes = histogram.n_values, classes
    table.counts.resize((table.arity + 1) * classes)
    table.weights.resize(table.arity + 1)
    table.spare.assign(2 * classes, 0.0)
    for value in range(table.arity + 1):
        table.weights[value] = histogram.totals[value]
        for c in range(classes):
            counts_of(table, value)[c] = histogram.counts[c * histogram.stride + value]

    table.known = single(node.cases - table.weights[0])
    table.unknown_share = table.weights[0] / node.cases
    if table.weights[0] == 0:
        table.base = node.base
    elif table.known < 1e-5:
        table.base = 0.0
    else:
        for value in range(1, table.arity + 1):
            for c in range(classes):
                table.spare[c] = single(table.spare[c] + counts_of(table, value)[c])
        table.base = information(table.spare.data(), classes) / table.known
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _gain(table: cython.pointer[Crosstab], bits: cython.double) -> cython.double:
    """The gain of a test whose branches need `bits` in all."""
    if table.known == 0:
        return -1.0
    after = bits / table.known
    return 0.0 if table.base <= after else single(1 - single(table.unknown_share)) * (table.base - after)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def gain_by_value(table: cython.pointer[Crosstab]) -> cython.double:
    bits = 0.0
    for value in range(1, table.arity + 1):
        bits += information(counts_of(table, value), table.classes)
    return _gain(table, bits)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def common_values(table: cython.pointer[Crosstab], least: cython.double) -> cython.int:
    count: cython.int = 0
    for value in range(1, table.arity + 1):
        count += table.weights[value] >= least
    return count


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def best_multiway(
    table: cython.pointer[Crosstab],
    node: cython.pointer[cython.const[NodeCases]],
    split: cython.pointer[Split],
    route: cython.p_int,
) -> cython.void:
    branches: cython.int = 0
    for value in range(1, table.arity + 1):
        branches += table.weights[value] > 0.5
        route[value] = value - 1
    if common_values(table, node.min_cases) < 2 or branches > node.leaf_budget + 1:
        return
    split.gain = single(gain_by_value(table))
    split.information = single(information(table.weights.data(), table.arity + 1) / node.cases)
    split.kind, split.forks = MULTIWAY, table.arity


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def best_ordered(
    table: cython.pointer[Crosstab],
    node: cython.pointer[cython.const[NodeCases]],
    split: cython.pointer[Split],
    route: cython.p_int,
) -> cython.void:
    classes: cython.int = table.classes
    low = table.spare.data()
    high = low + classes
    sizes = cython.declare(cython.double[4])  # type: ignore[misc, valid-type]
    # Missing, not applicable, low and high.
    sizes[0], sizes[1], sizes[2], sizes[3] = table.weights[0], table.weights[1], table.weights[2], 0.0
    for c in range(classes):
        low[c], high[c] = counts_of(table, 2)[c], 0.0
    for value in range(table.arity, 2, -1):
        sizes[3] += table.weights[value]
        for c in range(classes):
            high[c] += counts_of(table, value)[c]

    not_applicable = information(counts_of(table, 1), classes)
    best = -1.0
    last_low: cython.int = 0
    tries: cython.int = 0
    for value in range(3, table.arity + 1):
        if table.weights[value] > 0 and sizes[2] >= node.min_cases and sizes[3] >= node.min_cases:
            tries += 1
            gain = _gain(table, not_applicable + information(low, classes) + information(high, classes))
            if gain > best:
                best, last_low = gain, value - 1
                split.information = single(information(sizes, 4) / node.cases)
        sizes[2] += table.weights[value]
        sizes[3] -= table.weights[value]
        for c in range(classes):
            low[c] += counts_of(table, value)[c]
            high[c] -= counts_of(table, value)[c]

    best -= lg(tries) / node.cases
    if tries and best > 0:
        split.gain, split.kind, split.forks = single(best), SUBSET, 3
        route[1] = 0
        for value in range(2, table.arity + 1):
            route[value] = 1 if value <= last_low else 2
