"""Classifying cases with a tree.

C5.0 has two ways to classify, alike but not the same: one used while fitting and for the report, and one for
`predict`. `Query.fitting` says which. Cases go down in groups, a test at a time. One that a missing value or a soft
threshold divides joins the group of each branch in turn, so its leaves are added up from left to right, as in C5.0.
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
from cython.cimports.pyc50._engine.core.tree import LEAF, THRESHOLD, Node, Tree, dist
from cython.cimports.pyc50._engine.predict.tree_walk import Arrival, Group, Part, Walker


@cython.cfunc
def training_query(cases: Cases) -> Query:
    """For following training cases, as the fit classifies them. It has no room for answers."""
    query = cython.declare(Query)
    memset(cython.address(query), 0, cython.sizeof(Query))
    query.workers, query.cells, query.size = cases.pool.workers.get(), floats(cases.sample.cells), cases.size
    query.costs, query.fitting, query.blanked = cases.costs, True, -1
    return query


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
    walker.rows.resize(size)
    rows = walker.rows.data()
    for i in range(size):
        rows[i] = start + i
    return walk_rows(walker, tree, query, 0, 0)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def walk_case(
    walker: cython.pointer[Walker],
    tree: Tree,
    query: cython.pointer[cython.const[Query]],
    row: cython.int,
    node: cython.int,
    parent: cython.int,
) -> cython.int:
    """Classify one case from `node` down, leaving the verdict in the walker."""
    walker.rows.assign(1, row)
    return walk_rows(walker, tree, query, node, parent)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def end_case(
    walker: cython.pointer[Walker],
    tree: Tree,
    query: cython.pointer[cython.const[Query]],
    row: cython.int,
    node: cython.int,
    parent: cython.int,
) -> cython.int:
    """Answer as if a case ended whole at this node."""
    walker.rows.assign(1, row)
    _begin(walker, tree)
    return _arrive(walker, tree, query, walker.rows.data(), 1, node, parent)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def walk_rows(
    walker: cython.pointer[Walker],
    tree: Tree,
    query: cython.pointer[cython.const[Query]],
    node: cython.int,
    parent: cython.int,
) -> cython.int:
    """Answer the query for the walker's rows, which are in order, from `node` down."""
    if walker.rows.empty():
        return 0
    _begin(walker, tree)
    walker.groups.assign(1, Group(node, parent, 0, walker.rows.size(), 0, 0, False))
    while not walker.groups.empty():
        group: Group = walker.groups.back()
        walker.groups.pop_back()
        if group.has_small and tree.nodes[group.parent].kind == THRESHOLD:
            _drop_small(walker, query, cython.address(group))
        if group.shared_end > group.shared_start:
            _take_shared(walker, tree, query, cython.address(group))
        size = group.end - group.start
        if size == 0:
            continue
        if tree.nodes[group.node].kind == LEAF:
            _arrive(walker, tree, query, walker.rows.data() + group.start, size, group.node, group.parent)
        else:
            _divide(walker, tree, query, cython.address(group))
    for slot in range(1, walker.parts.size()):
        row: cython.int = walker.parts[slot].row
        _conclude(walker, tree, query, slot, cython.address(row), 1)
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1, check=False)
def _begin(walker: cython.pointer[Walker], tree: Tree) -> cython.int:
    """Every case starts whole. The first slot serves them all."""
    for slot in range(1, walker.parts.size()):  # Those of the last walk, which Ctrl-C may have cut short.
        walker.slots[walker.parts[slot].row - walker.first] = 0
    walker.parts.assign(1, Part(0, 1.0))
    walker.first = walker.rows[0]
    walker.slots.resize(walker.rows.back() + 1 - walker.first)
    walker.spare.resize(2 * walker.rows.size())
    walker.sums.resize(tree.n_classes + 1)
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1, check=False)
def _divide(
    walker: cython.pointer[Walker], tree: Tree, query: cython.pointer[cython.const[Query]], group: cython.pointer[Group]
) -> cython.int:
    """Sort a group by its node's test, and stack the branches, the first on top."""
    test = tree.nodes.data() + group.node
    rows = walker.rows.data() + group.start
    size = group.end - group.start
    values = query.cells + test.predictor * query.size
    query.workers.check(size + test.forks)
    if walker.bucket_ends.size() <= cython.cast(cython.size_t, test.forks):
        walker.bucket_ends.resize(test.forks + 1)
    ends = walker.bucket_ends.data()  # The rows of no one branch come first, and then each branch's.
    if test.predictor == query.blanked:
        for branch in range(test.forks + 1):
            ends[branch] = size
    elif test.kind == THRESHOLD:
        sort_by_side(rows, size, values, False, test.low, test.high, walker.spare.data(), ends + 1)
        ends[0] = ends[1]
        ends[3] = size
    else:
        route = tree.routes.data() + test.route
        sort_by_branch(cython.address(walker.buckets), rows, size, values, route, test.forks, walker.spare.data(), ends)
    if query.touched:
        touched = query.touched + test.predictor * query.size
        for i in range(size):
            touched[rows[i]] |= i >= ends[0] or not _is_missing(test, query, values[rows[i]])

    shared_start = shared_end = group.shared_end
    if ends[0]:
        walker.shared.resize(shared_start + ends[0])
    for i in range(ends[0]):
        if test.kind == THRESHOLD or _is_missing(test, query, values[rows[i]]):
            slot = _slot_of(walker, tree, rows[i])
            walker.shared[shared_end] = walker.parts[slot]
            shared_end += 1
        else:  # No branch holds its level.
            _arrive(walker, tree, query, rows + i, 1, group.node, group.parent)
    for branch in range(test.forks - 1, -1, -1):
        start: cython.int = group.start + ends[branch]
        end: cython.int = group.start + ends[branch + 1]
        if end > start or shared_end > shared_start:
            walker.groups.push_back(
                Group(test.first + branch, group.node, start, end, shared_start, shared_end, group.has_small)
            )
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _is_missing(
    test: cython.pointer[cython.const[Node]], query: cython.pointer[cython.const[Query]], value: cython.float
) -> cython.bint:
    return test.predictor == query.blanked or (value != value if test.kind == THRESHOLD else value == 0)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1, check=False)
def _slot_of(walker: cython.pointer[Walker], tree: Tree, row: cython.int) -> cython.Py_ssize_t:
    """A case gets its own when it is first divided."""
    if walker.slots[row - walker.first] == 0:
        walker.parts.push_back(Part(row, 1.0))
        walker.slots[row - walker.first] = walker.parts.size() - 1
        walker.sums.resize(walker.parts.size() * (tree.n_classes + 1))
    return walker.slots[row - walker.first]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _least_part(query: cython.pointer[cython.const[Query]]) -> cython.double:
    """R drops smaller parts at every threshold, even a hard one, and does not make up for them."""
    return 0.01 if query.fitting else 1e-6


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _drop_small(
    walker: cython.pointer[Walker], query: cython.pointer[cython.const[Query]], group: cython.pointer[Group]
) -> cython.void:
    rows = walker.rows.data()
    kept: cython.int = group.start
    for i in range(group.start, group.end):
        rows[kept] = rows[i]
        kept += walker.parts[walker.slots[rows[i] - walker.first]].fraction >= _least_part(query)
    group.end = kept
    group.has_small = False


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _take_shared(
    walker: cython.pointer[Walker], tree: Tree, query: cython.pointer[cython.const[Query]], group: cython.pointer[Group]
) -> cython.void:
    """Add the branch's part of each case that its test divides. They go before its own, where there is now room."""
    test = tree.nodes.data() + group.parent
    values = query.cells + test.predictor * query.size
    cases = tree.nodes[group.node].cases
    branch = group.node - test.first
    least = _least_part(query)
    for i in range(group.shared_start, group.shared_end):
        row = walker.shared[i].row
        fraction: cython.double = walker.shared[i].fraction
        if _is_missing(test, query, values[row]):
            if not cases > EPSILON:
                continue
            fraction = single(single(fraction * cases) / test.cases)
        elif (values[row] == -INFINITY) != (branch == 0):  # The first branch is for what is not applicable.
            continue
        elif branch > 0:
            share = lower_share(test, values[row], query.fitting)
            if branch == 2:
                share = single(1 - share) if query.fitting else 1 - share
            fraction = single(fraction * share) if query.fitting else fraction * share
            if not fraction >= least:
                continue
        part = walker.parts.data() + walker.slots[row - walker.first]
        part.fraction = fraction
        group.has_small |= not part.fraction >= least
        group.start -= 1
        walker.rows[group.start] = row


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
def _arrive(
    walker: cython.pointer[Walker],
    tree: Tree,
    query: cython.pointer[cython.const[Query]],
    rows: cython.p_int,
    size: cython.Py_ssize_t,
    node: cython.int,
    parent: cython.int,
) -> cython.int:
    """These cases end here. Each divided one adds the node's counts to its sums; the whole ones get their answer."""
    classes: cython.Py_ssize_t = tree.n_classes
    source = parent if tree.nodes[node].cases < EPSILON else node
    if query.counts or walker.keeps_arrivals:
        _note_arrivals(walker, tree, query, rows, size, node, source)

    arriving = walker.spare.data()  # The slots of these cases.
    count: cython.Py_ssize_t = 0
    whole: cython.Py_ssize_t = size
    if walker.parts.size() > 1:
        whole = 0
        for i in range(size):
            row = rows[i]
            slot = walker.slots[row - walker.first]
            arriving[count] = slot
            rows[whole] = row
            count += slot != 0
            whole += slot == 0
    sums = walker.sums.data()
    if whole:
        memset(sums, 0, (classes + 1) * cython.sizeof(cython.double))
        arriving[count] = 0
        count += 1

    query.workers.check(classes * count)
    parts = walker.parts.data()
    cases = tree.nodes[source].cases
    counts = dist(tree, source)
    for i in range(count):
        sums[arriving[i] * (classes + 1) + classes] += single(parts[arriving[i]].fraction * cases)
    for c in range(classes):
        if counts[c] != 0:
            for i in range(count):
                slot = arriving[i]
                sums[slot * (classes + 1) + c] += single(single(parts[slot].fraction * counts[c]) / cases)
    if whole:
        _conclude(walker, tree, query, 0, rows, whole)
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _note_arrivals(
    walker: cython.pointer[Walker],
    tree: Tree,
    query: cython.pointer[cython.const[Query]],
    rows: cython.p_int,
    size: cython.Py_ssize_t,
    node: cython.int,
    source: cython.int,
) -> cython.int:
    for row in rows[:size]:
        fraction: cython.double = walker.parts[walker.slots[row - walker.first]].fraction
        if walker.keeps_arrivals:
            walker.arrivals.push_back(Arrival(row, node, source, fraction))
        if query.counts:
            weight = query.weights[row] if query.weights else 1.0
            query.counts[cython.cast(cython.Py_ssize_t, node) * tree.n_classes + query.truth[row]] += fraction * weight
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1, check=False)
def _conclude(
    walker: cython.pointer[Walker],
    tree: Tree,
    query: cython.pointer[cython.const[Query]],
    slot: cython.Py_ssize_t,
    rows: cython.p_int,
    size: cython.Py_ssize_t,
) -> cython.int:
    """Turn one slot's sums into a class and a confidence, and give those to these rows."""
    classes: cython.Py_ssize_t = tree.n_classes
    scores = walker.sums.data() + slot * (classes + 1)
    support = scores[classes]
    if query.costs:
        query.workers.check(classes * classes)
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
        walker.confidence = smoothed(support, scores[walker.label], prior)

    if not query.labels:
        return 0
    label, confidence = walker.label, walker.confidence
    for row in rows[:size]:
        query.labels[row], query.confidence[row] = label, confidence
        if query.scores:
            query.support[row] = support
            memcpy(query.scores + row * classes, scores, classes * cython.sizeof(cython.double))
    return 0
