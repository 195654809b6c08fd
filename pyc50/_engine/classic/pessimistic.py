"""C4.5's pessimistic pruning with subtree raising."""

from statistics import NormalDist

import cython
from cython.cimports.libc.math import pow, sqrt
from cython.cimports.pyc50._engine.classic.fractional_cases import (
    CasesAtNode,
    all_at_root,
    distribute,
    pop_into,
    recount,
    tally_shares,
)
from cython.cimports.pyc50._engine.core.arithmetic import double_sum, greatest
from cython.cimports.pyc50._engine.core.cases import Cases
from cython.cimports.pyc50._engine.core.tree import LEAF, Tree, make_leaf
from cython.cimports.pyc50._engine.core.vector import vector


@cython.final
@cython.cclass
class UpperLimit:
    """C4.5's estimate of a leaf's errors: the upper limit, at a confidence level, of those it makes in training."""

    confidence: cython.double
    z: cython.double

    def __init__(self, confidence: float) -> None:
        self.confidence, self.z = confidence, -NormalDist().inv_cdf(confidence)

    def __call__(self, cases: float, errors: float) -> float:
        return self.estimate(cases, errors)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def estimate(self, cases: cython.double, errors: cython.double) -> cython.double:
        if not cases >= 1e-6:
            return 0.0
        if errors < 1:
            none = cases * (1 - pow(self.confidence, 1 / cases))
            return errors + none + errors * (self.estimate(cases, 1.0) - 1 - none)
        if errors + 0.5 >= cases:
            return max(cases, errors)
        rate, z2 = (errors + 0.5) / cases, self.z * self.z
        spread = self.z * sqrt(rate * (1 - rate) / cases + z2 / (4 * cases * cases))
        return cases * (rate + z2 / (2 * cases) + spread) / (1 + z2 / cases)


def prune_classic(tree: Tree, cases: Cases, confidence: float) -> None:
    """From the leaves up, replace each test by a leaf or by its largest branch if that is estimated to do as well."""
    pruner: _Pruner = _Pruner(tree, cases, UpperLimit(confidence))
    reaching = cython.declare(CasesAtNode)
    all_at_root(cases, cython.address(reaching))
    with cython.nogil:
        pruner.enter(cython.address(reaching))
        while not pruner.stack.empty():
            pop_into(cython.address(pruner.stack), cython.address(reaching))
            if reaching.depth < 0:
                pruner.decide(cython.address(reaching))
            else:
                pruner.enter(cython.address(reaching))


@cython.final
@cython.cclass
class _Pruner:
    """A test's own cases wait on the stack, with a depth of -1, under those of its branches."""

    tree: Tree
    cases: Cases
    limit: UpperLimit
    estimates: vector[cython.double]
    counts: vector[cython.double]
    stack: vector[CasesAtNode]
    pending: vector[CasesAtNode]

    def __init__(self, tree: Tree, cases: Cases, limit: UpperLimit) -> None:
        self.tree, self.cases, self.limit = tree, cases, limit
        self.estimates.resize(tree.nodes.size())
        self.counts.resize(tree.n_classes)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def enter(self, reaching: cython.pointer[CasesAtNode]) -> cython.int:
        recount(self.tree, reaching)
        here = self.tree.nodes.data() + reaching.node
        self.estimates[reaching.node] = self.limit.estimate(here.cases, here.errors)
        if here.kind == LEAF:
            return 0
        self.stack.push_back(reaching[0])
        self.stack.back().depth, reaching.depth = -1, 0
        return distribute(self.cases, self.tree, reaching, cython.address(self.stack))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def decide(self, reaching: cython.pointer[CasesAtNode]) -> cython.int:
        here = self.tree.nodes.data() + reaching.node
        largest = here.first
        for branch in range(here.first, here.first + here.forks):
            if self.tree.nodes[branch].cases > self.tree.nodes[largest].cases - 1e-6:
                largest = branch
        as_leaf, as_tree = self.estimates[reaching.node], double_sum(self.estimates.data() + here.first, here.forks)
        as_branch = self.errors_given(largest, reaching)
        if as_leaf < min(as_tree, as_branch) + 0.1 + 1e-6:
            make_leaf(here)
        elif as_branch < as_tree + 0.1 + 1e-6:
            self.tree.copy_node(largest, reaching.node)
            self.enter(reaching)
        else:
            self.estimates[reaching.node] = as_tree
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def errors_given(self, node: cython.int, given: cython.pointer[CasesAtNode]) -> cython.double:
        """A subtree's estimate if it had these cases."""
        self.pending.push_back(given[0])
        self.pending.back().node = node
        reaching = cython.declare(CasesAtNode)
        counts, classes = self.counts.data(), self.tree.n_classes
        estimate = 0.0
        while not self.pending.empty():
            pop_into(cython.address(self.pending), cython.address(reaching))
            if self.tree.nodes[reaching.node].kind != LEAF:
                distribute(self.cases, self.tree, cython.address(reaching), cython.address(self.pending))
                continue
            tally_shares(cython.address(reaching.shares), counts, classes)
            cases = double_sum(counts, classes)
            estimate += self.limit.estimate(cases, cases - counts[greatest(counts, classes, 0)])
        return estimate
