"""Sending cases down a test's branches, one after another, and adding up their estimated errors."""

import cython
from cython.cimports.pyc50._engine.core.arithmetic import exact_sum, greatest, single, single_sum
from cython.cimports.pyc50._engine.core.constants import LEAST_BRANCH_WEIGHT
from cython.cimports.pyc50._engine.core.partitioner import UNKNOWN, Partitioner, Span, known_part, part, tally_of
from cython.cimports.pyc50._engine.core.tree import Tree
from cython.cimports.pyc50._engine.core.vector import vector
from cython.cimports.pyc50._engine.prune.descent import Visit
from cython.cimports.pyc50._engine.prune.error_estimate import ErrorEstimator


@cython.final
@cython.cclass
class Descent:
    """A stack of visits to tests. The caller opens one, and finds the `result` of each `next_branch`.

    The visit then has the test's own estimate, `as_tree`, and is to be closed.
    """

    def __init__(self, tree: Tree, partitioner: Partitioner, estimator: ErrorEstimator, min_cases: float) -> None:
        self.tree, self.cases, self.partitioner = tree, partitioner.cases, partitioner
        self.estimator, self.min_cases = estimator, min_cases
        self.visits, self.pools = vector[Visit](), vector[cython.double]()
        self.result = 0.0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def open(self, node: cython.int, span: Span, counting: cython.bint, unsent: cython.p_const_double) -> cython.int:
        """Divide a test's cases, whose class weights the partitioner has tallied."""
        classes: cython.Py_ssize_t = self.cases.n_classes
        test, tally = self.tree.nodes.data() + node, self.partitioner.tally.data()
        self.visits.resize(self.visits.size() + 1)
        self.pools.resize(self.visits.size() * classes)
        visit = cython.address(self.visits.back())
        visit.node, visit.first, visit.span, visit.branch, visit.unsent = node, test.first, span, -1, unsent
        partition = cython.address(visit.partition)
        self.partitioner.divide(test, self.tree.routes.data(), span, partition)
        self.partitioner.count_parts(partition, tally)
        unknown = part(self.partitioner, partition, UNKNOWN)
        visit.counting, visit.branch_counting = counting, counting and unknown.size == 0
        if unknown.size and self.cases.cost_weighted:
            visit.unknown = self.partitioner.total_without_costs(unknown)
            visit.known = self.partitioner.total_without_costs(known_part(self.partitioner, partition))
        elif unknown.size:
            for c in range(classes if unsent else 0):
                tally[c] += unsent[node * (classes + 1) + c]
            visit.unknown = self.partitioner.total(partition, UNKNOWN, counting)
            visit.known = single(single_sum(tally, classes) - visit.unknown)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def next_branch(self) -> cython.int:
        """Take in the `result` of the newest test's branch in hand, and enter its next. Return 0 if it has no more."""
        visit = cython.address(self.visits.back())
        if visit.branch >= 0:
            self.finish_branch(visit)
        while visit.branch + 1 < visit.partition.forks:
            visit.branch += 1
            if self.start_branch(visit):
                return 1
        if visit.pool != 0:
            pool = self.pools.data() + self.pools.size() - self.cases.n_classes
            label = greatest(pool, self.cases.n_classes, 0)
            pooled = self.estimator.estimate(visit.pool, single(visit.pool - pool[label]), label)
            visit.as_tree = single(visit.as_tree + pooled)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def start_branch(self, visit: cython.pointer[Visit]) -> cython.int:
        """Enter the branch in hand, or return 0 if it is passed over for want of cases."""
        classes: cython.Py_ssize_t = self.cases.n_classes
        partition = cython.address(visit.partition)
        self.partitioner.reach(self.tree.nodes.data() + visit.node, self.tree.routes.data(), partition, visit.branch)
        own = part(self.partitioner, partition, visit.branch)
        if visit.unsent:
            sent = exact_sum(tally_of(self.partitioner, partition, visit.branch), classes) if own.size else 0.0
            weight = single(sent + visit.unsent[(visit.first + visit.branch) * (classes + 1) + classes])
        else:
            weight = self.partitioner.total(partition, visit.branch, visit.branch_counting)
        n_unknown = part(self.partitioner, partition, UNKNOWN).size
        if n_unknown:
            share = self.partitioner.total_without_costs(own) if self.cases.cost_weighted else weight
            visit.fraction = single(share / visit.known)
        visit.branch_cases, visit.branch_span = single(weight + visit.fraction * visit.unknown), own
        if not visit.branch_cases >= LEAST_BRANCH_WEIGHT:
            return 0
        if own.size or n_unknown:
            self.partitioner.enter(partition, visit.branch, visit.fraction, cython.address(visit.branch_span))
        return 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def finish_branch(self, visit: cython.pointer[Visit]) -> cython.int:
        """Add the branch in hand to the test's estimate or, if it is small, its cases to the pool."""
        classes: cython.Py_ssize_t = self.cases.n_classes
        if visit.branch_cases < self.min_cases:
            pool = self.pools.data() + self.pools.size() - classes
            for c in range(classes if visit.unsent else 0):
                pool[c] = single(pool[c] + visit.unsent[(visit.first + visit.branch) * (classes + 1) + c])
            for i in range(visit.branch_span.size):
                case = self.cases.case + self.partitioner.rows[visit.branch_span.start + i]
                pool[case.label] = single(pool[case.label] + case.weight)
            visit.pool = single(visit.pool + visit.branch_cases)
        else:
            visit.as_tree = single(visit.as_tree + self.result)
        return self.partitioner.leave(cython.address(visit.partition), visit.branch, visit.fraction)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def close(self) -> cython.int:
        self.partitioner.release(cython.address(self.visits.back().partition))
        self.visits.pop_back()
        self.pools.resize(self.visits.size() * self.cases.n_classes)
        return 0
