"""Classifying cases with a tree.

C5.0 has two ways to classify, alike but not the same: one used while fitting and for the report, and one for
`predict`. `Query.fitting` says which. Cases go down in groups, a test at a time; one that a missing value or
a soft threshold divides between branches leaves its group and is followed alone.
"""

import cython
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.pyc50._engine.core.arithmetic import cheapest, expected_cost, greatest, single
from cython.cimports.pyc50._engine.core.buckets import sort_by_branch, sort_by_side
from cython.cimports.pyc50._engine.core.cases import Cases
from cython.cimports.pyc50._engine.core.constants import EPSILON
from cython.cimports.pyc50._engine.core.pointers import floats
from cython.cimports.pyc50._engine.core.query import Query
from cython.cimports.pyc50._engine.core.scoring import smoothed
from cython.cimports.pyc50._engine.core.tree import LEAF, NOWHERE, THRESHOLD, Node, Tree, dist
from cython.cimports.pyc50._engine.predict.tree_walk import Arrival, RowsAtNode, Walker


@cython.cfunc
def training_query(cases: Cases) -> Query:
    """For following training cases one at a time, as the fit classifies them."""
    query = cython.declare(Query)
    memset(cython.address(query), 0, cython.sizeof(Query))
    query.workers, query.cells, query.size = cases.pool.workers.get(), floats(cases.sample.cells), cases.size
    query.costs, query.fitting, query.blanked = cases.costs, True, -1
    return query


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def walk_case(
    walker: cython.pointer[Walker],
    tree: Tree,
    query: cython.pointer[cython.const[Query]],
    row: cython.Py_ssize_t,
    node: cython.int,
    parent: cython.int,
) -> cython.int:
    """Classify one case from `node` down, leaving in the walker where it ended and the verdict."""
    nodes = tree.nodes.data()
    walker.ends.clear()
    walker.pending.clear()
    fraction = 1.0
    while True:
        test = nodes + node
        branch = NOWHERE if test.kind == LEAF else _only_branch(tree, test, query, row, fraction)
        if branch != NOWHERE:
            node, parent = test.first + branch, node
            continue
        if test.kind == LEAF:
            walker.ends.push_back(Arrival(node, parent if test.cases < EPSILON else node, fraction))
        else:
            _follow(walker, tree, query, row, Arrival(node, parent, fraction))
        if walker.pending.empty():
            return _conclude(walker, tree, query)
        here = cython.address(walker.pending.back())
        node, parent, fraction = here.node, here.source, here.fraction
        walker.pending.pop_back()


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _only_branch(
    tree: Tree,
    test: cython.pointer[cython.const[Node]],
    query: cython.pointer[cython.const[Query]],
    row: cython.Py_ssize_t,
    fraction: cython.double,
) -> cython.int:
    """The branch that takes all of a case's fraction, as one usually does, or else NOWHERE."""
    cell = test.predictor * query.size + row
    value: cython.double = query.cells[cell]
    if test.predictor == query.blanked:
        return NOWHERE
    branch: cython.int = NOWHERE
    if test.kind != THRESHOLD:
        branch = tree.routes[test.route + cython.cast(cython.int, value)]
    elif value > -INFINITY and fraction >= 0.01 and test.high <= test.low:
        branch = 1 + (value > test.low)
    if query.touched and branch != NOWHERE:
        query.touched[cell] = True
    return branch


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1, check=False)
def _follow(
    walker: cython.pointer[Walker],
    tree: Tree,
    query: cython.pointer[cython.const[Query]],
    row: cython.Py_ssize_t,
    here: Arrival,
) -> cython.int:
    """At a test that `_only_branch` cannot settle, stack each branch taken with its fraction, the first on top."""
    test = tree.nodes.data() + here.node
    cell = test.predictor * query.size + row
    value: cython.double = query.cells[cell]
    if test.predictor == query.blanked or (value != value if test.kind == THRESHOLD else value == 0):
        for branch in range(test.first + test.forks - 1, test.first - 1, -1):
            if tree.nodes[branch].cases > EPSILON:
                fraction = single(single(here.fraction * tree.nodes[branch].cases) / test.cases)
                walker.pending.push_back(Arrival(branch, here.node, fraction))
        return 0
    if query.touched:
        query.touched[cell] = True
    if test.kind != THRESHOLD:  # No branch holds the value.
        walker.ends.push_back(Arrival(here.node, here.source if test.cases < EPSILON else here.node, here.fraction))
    elif value == -INFINITY:
        walker.pending.push_back(Arrival(test.first, here.node, here.fraction))
    else:
        # R drops small fractions at every threshold, even a hard one, and does not make up for them.
        share = lower_share(test, value, query.fitting)
        lower, upper, least = here.fraction * share, here.fraction * (1 - share), 1e-6
        if query.fitting:
            lower, upper, least = single(lower), single(here.fraction * single(1 - share)), 0.01
        if upper >= least:
            walker.pending.push_back(Arrival(test.first + 2, here.node, single(upper)))
        if lower >= least:
            walker.pending.push_back(Arrival(test.first + 1, here.node, single(lower)))
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def lower_share(test: cython.pointer[cython.const[Node]], value: cython.double, fitting: cython.bint) -> cython.double:
    if value <= test.low:
        return 1.0
    if value >= test.high:
        return 0.0
    if fitting:
        if value <= test.mid:
            return single(1 - 0.5 * single(value - test.low) / (single(test.mid - test.low) + 1e-6))
        return single(0.5 - 0.5 * single(value - test.mid) / (single(test.high - test.mid) + 1e-6))
    # R's `predict` bends at the cut, not at the midpoint.
    if value <= test.cut:
        return single(1 - 0.5 * single(value - test.low) / (single(test.cut - test.low) + 1e-10))
    return single(0.5 * single(value - test.high) / (single(test.cut - test.high) + 1e-10))


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _conclude(walker: cython.pointer[Walker], tree: Tree, query: cython.pointer[cython.const[Query]]) -> cython.int:
    """Turn the places where a case ended into scores, a class and a confidence."""
    classes = tree.n_classes
    query.workers.check(classes * (walker.ends.size() + (classes if query.costs else 0)))
    walker.scores.assign(classes, 0.0)
    scores = walker.scores.data()
    walker.support = 0.0
    for end in walker.ends:
        cases, counts = tree.nodes[end.source].cases, dist(tree, end.source)
        walker.support += single(end.fraction * cases)
        for c in range(classes):
            if counts[c] != 0:
                scores[c] += single(single(end.fraction * counts[c]) / cases)

    root = tree.nodes.data()
    if query.fitting and query.costs:
        walker.label = cheapest(scores, query.costs, classes)
        total = 0.0
        for c in range(classes):
            total += expected_cost(scores, query.costs, classes, c)
        walker.confidence = 1 - expected_cost(scores, query.costs, classes, walker.label) / total
    elif query.fitting:
        walker.label = greatest(scores, classes, 0)
        walker.confidence = scores[walker.label]
    else:
        walker.label = root.label if query.costs else greatest(scores, classes, 0 if tree.classic else root.label)
        least = 1e10
        if query.costs:
            for c in range(classes):
                if scores[c] != 0 and expected_cost(scores, query.costs, classes, c) < least:
                    walker.label, least = c, expected_cost(scores, query.costs, classes, c)
        prior = single(dist(tree, 0)[walker.label] / root.cases)
        walker.confidence = smoothed(walker.support, scores[walker.label], prior)
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def walk_to_node(
    walker: cython.pointer[Walker],
    tree: Tree,
    query: cython.pointer[cython.const[Query]],
    node: cython.int,
    parent: cython.int,
) -> cython.int:
    """Give the verdict on a whole case that ends at this node."""
    walker.ends.assign(1, Arrival(node, parent if tree.nodes[node].cases < EPSILON else node, 1.0))
    return _conclude(walker, tree, query)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def walk_block(
    walker: cython.pointer[Walker],
    tree: Tree,
    query: cython.pointer[cython.const[Query]],
    start: cython.int,
    size: cython.int,
) -> cython.int:
    """Answer the query for `size` rows from `start`."""
    walker.space.resize(3 * size)
    walker.rows = walker.space.data()
    walker.spare = walker.rows + size
    for i in range(size):
        walker.rows[i] = start + i
    walker.groups.assign(1, RowsAtNode(0, 0, 0, size))
    while not walker.groups.empty():
        group: RowsAtNode = walker.groups.back()
        walker.groups.pop_back()
        test = tree.nodes.data() + group.node
        if group.start == group.end:
            continue
        if test.kind == LEAF:
            walk_to_node(walker, tree, query, group.node, group.parent)
            _record(walker, query, group.start, group.end)
            continue
        query.workers.check(group.end - group.start + test.forks)
        together: cython.int = group.end
        if test.predictor != query.blanked and group.end - group.start > 1:
            values = query.cells + test.predictor * query.size
            if test.kind == THRESHOLD:
                together = _divide_numbers(walker, test, values, group)
            else:
                together = _divide_levels(walker, test, tree.routes.data() + test.route, values, group)
        if query.touched:
            touched = query.touched + test.predictor * query.size
            for row in walker.rows[together : group.end]:
                touched[row] = True
        for i in range(group.start, together):
            walk_case(walker, tree, query, walker.rows[i], group.node, group.parent)
            _record(walker, query, i, i + 1)
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1, check=False)
def _divide_numbers(
    walker: cython.pointer[Walker],
    test: cython.pointer[cython.const[Node]],
    values: cython.p_const_float,
    group: RowsAtNode,
) -> cython.int:
    """Stack the group's two sides, and return where they begin. The rows before that must go on alone."""
    ends = cython.declare(cython.Py_ssize_t[2])  # type: ignore[misc, valid-type]
    start = group.start
    sort_by_side(walker.rows + start, group.end - start, values, False, test.low, test.high, walker.spare, ends)
    walker.groups.push_back(RowsAtNode(test.first + 1, group.node, start + ends[0], start + ends[1]))
    walker.groups.push_back(RowsAtNode(test.first + 2, group.node, start + ends[1], group.end))
    return start + ends[0]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1, check=False)
def _divide_levels(
    walker: cython.pointer[Walker],
    test: cython.pointer[cython.const[Node]],
    route: cython.p_const_int,
    values: cython.p_const_float,
    group: RowsAtNode,
) -> cython.int:
    """The same for a categorical test, where a missing value's route is NOWHERE."""
    walker.bucket_ends.resize(test.forks + 1)
    start, ends = group.start, walker.bucket_ends.data()
    sort_by_branch(
        cython.address(walker.buckets),
        walker.rows + start,
        group.end - start,
        values,
        route,
        test.forks,
        walker.spare,
        ends,
    )
    for branch in range(test.forks):
        if ends[branch + 1] > ends[branch]:
            walker.groups.push_back(
                RowsAtNode(test.first + branch, group.node, start + ends[branch], start + ends[branch + 1])
            )
    return start + ends[0]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _record(
    walker: cython.pointer[Walker], query: cython.pointer[cython.const[Query]], start: cython.int, end: cython.int
) -> cython.void:
    """Give the walker's verdict to a span of its rows."""
    classes: cython.Py_ssize_t = walker.scores.size()
    label, confidence = walker.label, walker.confidence
    for i in range(start, end):
        row = walker.rows[i]
        query.labels[row], query.confidence[row] = label, confidence
        if query.scores:
            query.support[row] = walker.support
            memcpy(query.scores + row * classes, walker.scores.data(), classes * cython.sizeof(cython.double))
    for i in range(start, end if query.counts else start):
        row = walker.rows[i]
        weight = query.weights[row] if query.weights else 1.0
        for part in walker.ends:
            query.counts[part.node * classes + query.truth[row]] += part.fraction * weight
