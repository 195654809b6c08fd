"""The best threshold when the cases are in R's order: sort them afresh as R does, and add them up one by one."""

import cython
from cython.cimports.libcpp.algorithm import reverse
from cython.cimports.pyc50._engine.core.arithmetic import double_sum
from cython.cimports.pyc50._engine.core.cases import Column
from cython.cimports.pyc50._engine.core.r_order import quicksort
from cython.cimports.pyc50._engine.core.sorting import entry_of, is_first, list_entries, listed_row
from cython.cimports.pyc50._engine.split.cut_search import BATCH, begin_with
from cython.cimports.pyc50._engine.split.node import NodeCases, Split
from cython.cimports.pyc50._engine.split.sorted_thresholds import SortedScan, conclude, examine, find_end


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def best_resorted_threshold(
    scan: cython.pointer[SortedScan],
    node: cython.pointer[cython.const[NodeCases]],
    column: cython.pointer[cython.const[Column]],
    split: cython.pointer[Split],
) -> cython.int:
    """Fill in `split` if some cut has a gain."""
    classes: cython.Py_ssize_t = node.n_present
    scan.low.assign(4 * classes + 8, 0.0)
    if scan.resorted.size() < cython.cast(cython.size_t, node.size):
        scan.entries.resize(node.size)
        scan.resorted.resize(node.size)
    entries, known = scan.entries.data(), scan.low.data() + 2 * classes
    missing, total = known + classes, 0.0
    size: cython.Py_ssize_t = 0
    for row in node.rows[: node.size]:
        case, value = node.case + row, column.values[row]
        total += case.weight
        if value != value:
            missing[node.place[case.label]] += case.weight
        else:
            known[node.place[case.label]] += case.weight
            entries[size] = entry_of(value, row)
            size += 1
    if column.has_missing:
        reverse(entries, entries + size)
    else:
        total = double_sum(known, classes)
    if size < 2 or not begin_with(cython.address(scan.search), node, known, total, double_sum(missing, classes), split):
        return 0
    quicksort(entries, size, node.workers)
    list_entries(entries, size, scan.resorted.data())
    find_end(scan, scan.resorted.data(), size)
    conclude(scan, column.values, size, _scan(scan))
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _scan(scan: cython.pointer[SortedScan]) -> cython.Py_ssize_t:
    """Move each case from the high side to the low, examine the admissible cuts, and count them."""
    search, listed = cython.address(scan.search), scan.listed
    cases, place = search.node.case, search.node.place
    classes: cython.Py_ssize_t = search.node.n_present
    scan.above.resize((search.node.n_classes + 1) * BATCH)
    low, high, below, above = scan.low.data(), scan.low.data() + classes, search.below.data(), scan.above.data()
    search.above = above
    for c in range(classes):
        high[c] = search.known[c]
    weight = 0.0
    noted: cython.Py_ssize_t = 0
    tries: cython.Py_ssize_t = 0
    for i in range(scan.end):
        case = cases + listed_row(listed[i])
        weight += case.weight
        low[place[case.label]] += case.weight
        high[place[case.label]] -= case.weight
        # After the first cut, R does not ask again whether there is enough weight below.
        if not (is_first(listed[i + 1]) and (tries or weight >= search.side - 1e-5)):
            continue
        for c in range(classes):
            below[c * BATCH + noted], above[c * BATCH + noted] = low[c], high[c]
        above[classes * BATCH + noted], scan.positions[noted] = weight, i
        scan.first = scan.first if tries else i
        tries, noted = tries + 1, noted + 1
        if noted == BATCH:
            examine(scan, noted)
            noted = 0
    if noted:
        examine(scan, noted)
    return tries
