"""Changes that make a pruned tree easier to read. Each takes a compacted tree and changes it in place."""

import cython
from cython.cimports.pyc50._engine.core.arithmetic import single
from cython.cimports.pyc50._engine.core.cases import Cases, place_among, rank_above
from cython.cimports.pyc50._engine.core.constants import LEAST_BRANCH_WEIGHT
from cython.cimports.pyc50._engine.core.sorting import listed_row
from cython.cimports.pyc50._engine.core.tree import LEAF, MULTIWAY, NOWHERE, SUBSET, THRESHOLD, Tree, dist, set_cut
from cython.cimports.pyc50._engine.core.vector import vector


def tidy_subsets(tree: Tree, cases: Cases) -> None:
    """Drop values that cannot reach a subset test, and merge an unordered test's leaves of one class."""
    parents = cython.declare(vector[cython.int], vector[cython.int](tree.nodes.size(), -1))
    for node in range(tree.nodes.size()):
        test = tree.nodes.data() + node
        for branch in range(test.first, test.first + test.forks):
            parents[branch] = node
        if test.kind == SUBSET:
            _drop_impossible(tree, cases, parents.data(), node)

    into = cython.declare(vector[cython.int])
    first_of_class = cython.declare(vector[cython.int])
    for i in range(tree.nodes.size(), 0, -1):
        test = tree.nodes.data() + i - 1
        if test.kind != SUBSET or cases.columns[test.predictor].ordered:
            continue
        into.resize(test.forks)
        first_of_class.assign(cases.n_classes, -1)
        for b in range(test.forks):
            leaf = tree.nodes.data() + test.first + b
            into[b] = b
            if leaf.kind == LEAF and not (b == 0 and tree.routes[test.route + 1] == 0):
                if first_of_class[leaf.label] < 0:
                    first_of_class[leaf.label] = b
                into[b] = first_of_class[leaf.label]
        _merge_branches(tree, cases, i - 1, into.data())


def group_branches(tree: Tree, cases: Cases, *, empty_only: bool) -> None:
    """Turn multiway tests into subset tests where leaves go together: the empty ones, or all of a class."""
    into = cython.declare(vector[cython.int])
    first_of_kind = cython.declare(vector[cython.int])
    only_empty: cython.bint = empty_only
    for i in range(tree.nodes.size(), 0, -1):
        test = tree.nodes.data() + i - 1
        if test.kind != MULTIWAY or test.forks < 4:
            continue
        into.assign(test.forks, 0)
        first_of_kind.assign(2 * cases.n_classes, -1)
        for b in range(1, test.forks):
            leaf = tree.nodes.data() + test.first + b
            empty: cython.int = leaf.cases < LEAST_BRANCH_WEIGHT
            into[b] = b
            if leaf.kind == LEAF and (empty or not only_empty):
                kind: cython.int = 0 if only_empty else 2 * leaf.label + empty
                if first_of_kind[kind] < 0:
                    first_of_kind[kind] = b
                else:
                    into[b], test.kind = first_of_kind[kind], SUBSET
        _merge_branches(tree, cases, i - 1, into.data())


def move_thresholds(tree: Tree, cases: Cases) -> None:
    """Lower each threshold to the greatest training value that does not exceed it."""
    for node in range(tree.nodes.size()):
        test = tree.nodes.data() + node
        if test.kind != THRESHOLD:
            continue
        column, few = cases.columns.data() + test.predictor, cases.few_values.data() + test.predictor
        if few.empty():
            set_cut(
                test, column.values[listed_row(column.order[max(rank_above(column, column.order, test.cut) - 1, 0)])]
            )
        else:
            set_cut(test, few.data()[place_among(few, test.cut)])


@cython.cfunc
def _drop_impossible(tree: Tree, cases: Cases, parents: cython.p_const_int, node: cython.int) -> cython.void:
    test = tree.nodes.data() + node
    child, above = node, parents[node]
    while above >= 0 and not (tree.nodes[above].kind == SUBSET and tree.nodes[above].predictor == test.predictor):
        child, above = above, parents[above]
    if above < 0:
        return
    cases.pool.check(node)
    column = cases.columns.data() + test.predictor
    route, outer = tree.routes.data() + test.route, tree.routes.data() + tree.nodes[above].route
    last_is_used: cython.bint = column.ordered
    for value in range(1, column.arity + 1):
        # Of an unordered test, R trims only the last group.
        if outer[value] != child - tree.nodes[above].first and (column.ordered or route[value] == test.forks - 1):
            route[value] = NOWHERE
        last_is_used |= route[value] == test.forks - 1
    if not last_is_used:
        test.forks -= 1


@cython.cfunc
def _merge_branches(tree: Tree, cases: Cases, node: cython.int, into: cython.p_int) -> cython.void:
    """Add each leaf b to the earlier leaf `into[b]`, and close up the branches that are left."""
    test = tree.nodes.data() + node
    kept: cython.int = 0
    for b in range(test.forks):
        source = test.first + b
        if into[b] == b:
            tree.copy_node(source, test.first + kept)
            into[b] = kept
            kept += 1
            continue
        into[b] = into[into[b]]
        target = test.first + into[b]
        if tree.nodes[source].cases != 0:
            tree.nodes[target].cases = single(tree.nodes[target].cases + tree.nodes[source].cases)
            tree.nodes[target].errors = single(tree.nodes[target].errors + tree.nodes[source].errors)
            for c in range(cases.n_classes):
                dist(tree, target)[c] = single(dist(tree, target)[c] + dist(tree, source)[c])
    test.forks = kept
    route = tree.routes.data() + test.route
    for value in range(1, cases.columns[test.predictor].arity + 1):
        if route[value] != NOWHERE:
            route[value] = into[route[value]]
