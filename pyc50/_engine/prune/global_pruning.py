"""What follows local pruning: relabelling if there are costs, and otherwise global pruning.

Both change a compacted tree in place.
"""

import cython
from cython.cimports.libc.math import sqrt
from cython.cimports.pyc50._engine.core.arithmetic import cheapest, single, single_sum
from cython.cimports.pyc50._engine.core.cases import Cases
from cython.cimports.pyc50._engine.core.constants import LEAST_BRANCH_WEIGHT
from cython.cimports.pyc50._engine.core.tree import LEAF, Tree, dist, make_leaf, own_errors
from cython.cimports.pyc50._engine.core.vector import vector
from cython.cimports.pyc50._engine.prune.global_pruning import Scan, Step


def relabel(tree: Tree, cases: Cases) -> None:
    """Give each node the class of least expected cost, from counts without two-class multipliers."""
    for node in range(tree.nodes.size()):
        here = tree.nodes.data() + node
        counts = dist(tree, node)
        if not here.cases >= LEAST_BRANCH_WEIGHT:
            continue
        if cases.cost_weighted:
            for c in range(2):
                counts[c] = single(counts[c] / cases.multiplier[c])
            here.cases = single_sum(counts, 2)
        cases.pool.check(cases.n_classes * cases.n_classes)
        here.label = cheapest(counts, cases.costs, cases.n_classes)
        here.errors = own_errors(tree, node)  # As in R, a test gets a leaf's errors, not its branches'.


def count_errors(tree: Tree) -> float:
    """Set each node's errors to the training errors of its leaves, and return the root's."""
    node: cython.int
    for node in range(tree.nodes.size() - 1, -1, -1):
        here = tree.nodes.data() + node
        here.errors = own_errors(tree, node) if here.kind == LEAF and here.cases > 0.001 else 0.0
        for branch in range(here.first, here.first + here.forks):
            here.errors = single(here.errors + tree.nodes[branch].errors)
    return tree.nodes[0].errors


def prune_globally(tree: Tree, cases: Cases, errors: cython.double) -> None:
    """Remove the tests that save fewest errors per leaf, until one standard error of `errors` is spent."""
    pruner: _GlobalPruner = _GlobalPruner(tree)
    budget: cython.double = sqrt(errors * (1 - errors / cases.size))
    with cython.nogil:
        while budget > 0:
            cases.pool.check(pruner.steps.size())
            if pruner.find_cheapest(budget) > budget or pruner.cheapest.empty():
                break
            for step in pruner.cheapest:
                budget -= pruner.remove(step)


@cython.final
@cython.cclass
class _GlobalPruner:
    tree: Tree
    parents: vector[cython.int]
    leaves: vector[cython.int]
    steps: vector[Step]
    cheapest: vector[cython.int]

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        count: cython.int = tree.nodes.size()
        self.parents.assign(count, -1)
        self.leaves.resize(count)
        tests = cython.declare(vector[cython.int], vector[cython.int](count))  # How many steps each subtree has.
        for node in range(count - 1, -1, -1):
            here = tree.nodes.data() + node
            self.leaves[node] = here.kind == LEAF and here.cases > 0.001
            for branch in range(here.first, here.first + here.forks):
                self.parents[branch] = node
                self.leaves[node] += self.leaves[branch]
                tests[node] += tests[branch]
            tests[node] = tests[node] + 1 if here.kind != LEAF and (node == 0 or here.cases > 0.1) else 0

        begins = cython.declare(vector[cython.int], vector[cython.int](count))
        self.steps.resize(tests[0])
        for node in range(count):
            here = tree.nodes.data() + node
            begin = begins[node]
            for branch in range(here.first, here.first + here.forks):
                tests[branch] *= tests[node] > 0
                begins[branch] = begin
                begin += tests[branch]
            if tests[node]:
                self.steps[begin].node, self.steps[begin].begins = node, begins[node]
                self.steps[begin].as_leaf = own_errors(tree, node)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=True)
    def find_cheapest(self, budget: cython.double) -> cython.double:
        """List in `cheapest` the tests of least rate that fit the budget, and return their extra errors."""
        scan = cython.declare(Scan, Scan(single(1e38), 0.0, 0))
        self.cheapest.clear()
        for i in range(self.steps.size()):
            step = self.steps.data() + i
            step.before = scan
            if step.removed:
                continue
            extra = single(step.as_leaf - self.tree.nodes[step.node].errors)
            rate = extra / (self.leaves[step.node] - 1)
            if not (extra <= budget and rate <= scan.least):
                continue
            # R compares the unrounded rate with a rounded `least`, so equal rates seldom tie.
            entry: Scan = self.steps[step.begins].before
            if rate < scan.least or scan.least < entry.least:
                scan = Scan(single(rate), 0.0, 0)
            elif scan.listed > entry.listed:
                scan = Scan(scan.least, entry.total, entry.listed)
            self.cheapest.resize(scan.listed)
            self.cheapest.push_back(i)
            scan = Scan(scan.least, scan.total + extra, scan.listed + 1)
        return scan.total

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def remove(self, step: cython.int) -> cython.double:
        """Make a leaf of the step's test, and return the errors that adds."""
        node = self.steps[step].node
        extra = single(self.steps[step].as_leaf - self.tree.nodes[node].errors)
        saved = self.leaves[node] - 1
        make_leaf(self.tree.nodes.data() + node)
        for i in range(self.steps[step].begins, step + 1):
            self.steps[i].removed = True
        while node >= 0:
            self.tree.nodes[node].errors = single(self.tree.nodes[node].errors + extra)
            self.leaves[node] -= saved
            node = self.parents[node]
        return extra
