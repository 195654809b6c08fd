"""Growing an ID3 or C4.5 tree, and C4.5's pessimistic pruning with subtree raising."""

from statistics import NormalDist

import cython
from cython.cimports.libc.math import pow, sqrt
from cython.cimports.pyc50._engine.arithmetic import double_sum, greatest
from cython.cimports.pyc50._engine.cases import Cases
from cython.cimports.pyc50._engine.classic import Gain, Gauge, Load, deal, load_all, tally_shares
from cython.cimports.pyc50._engine.tree import LEAF, MULTIWAY, THRESHOLD, Tree, dist, make_leaf, set_cut
from cython.cimports.pyc50._engine.vector import vector


def grow_classic(cases: Cases, *, by_ratio: bool, min_cases: float, min_gain: float, max_depth: int) -> Tree:
    """With `by_ratio` this is C4.5, which also collapses the tests that save no training errors; without, ID3."""
    grower: _Grower = _Grower(cases, by_ratio, min_cases, min_gain, max_depth)
    load = cython.declare(Load)
    load_all(cases, cython.address(load))
    with cython.nogil:
        grower.visit(cython.address(load))
        while not grower.stack.empty():
            _pop(cython.address(grower.stack), cython.address(load))
            grower.visit(cython.address(load))
    if by_ratio:
        _collapse(grower.tree)
    return grower.tree


@cython.final
@cython.cclass
class _Grower:
    cases: Cases
    tree: Tree
    gauge: Gauge
    by_ratio: cython.bint
    min_gain: cython.double
    max_depth: cython.int
    many_valued: vector[cython.char]  # C4.5 leaves these predictors out of the mean gain, unless all are so.
    gains: vector[Gain]
    route: vector[cython.int]
    stack: vector[Load]

    def __init__(self, cases: Cases, by_ratio: bool, min_cases: float, min_gain: float, max_depth: int) -> None:
        self.cases, self.tree, self.gauge = cases, Tree(cases.n_classes), Gauge(cases, min_cases)
        self.by_ratio, self.min_gain, self.max_depth = by_ratio, min_gain, max_depth
        self.tree.classic = True
        many = cases.domain.arity - 1 >= 0.3 * cases.size
        for is_many in many & ~many.all():
            self.many_valued.push_back(bool(is_many))
        for branch in range(-1, cases.domain.arity.max()):
            self.route.push_back(branch)
        self.gains.resize(cases.n_predictors)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def visit(self, load: cython.pointer[Load]) -> cython.int:
        _recount(self.tree, load)
        here = self.tree.nodes.data() + load.node
        chosen: cython.int = -1
        if here.errors > 1e-6 and here.cases > 2 * self.gauge.min_cases - 1e-6 and load.depth < self.max_depth:
            for p in range(self.cases.n_predictors):
                self.gauge.measure(cython.address(load.shares), p, self.gains.data() + p)
            chosen = self.choose()
        if chosen < 0:
            self.cases.pool.progress += here.cases / self.cases.size
            return 0
        arity = self.cases.columns[chosen].arity
        first = self.tree.add_leaves(arity if arity else 3, here.label)
        here = self.tree.nodes.data() + load.node
        here.predictor, here.first = chosen, first
        if arity:
            here.kind, here.forks, here.route = MULTIWAY, arity, self.tree.add_route(self.route.data(), arity)
        else:
            here.kind, here.forks = THRESHOLD, 3
            set_cut(here, self.gains[chosen].cut)
        return deal(self.cases, self.tree, load, cython.address(self.stack))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def choose(self) -> cython.int:
        """The greatest gain, or the greatest gain ratio among tests of at least average gain. The first wins a tie."""
        total = 0.0
        count: cython.int = 0
        for p in range(self.cases.n_predictors):
            if self.gains[p].possible and not self.many_valued[p]:
                total, count = total + self.gains[p].gain - self.gains[p].penalty, count + 1
        floor = total / count - 1e-3 if self.by_ratio else 0.0
        best, margin = (0.0, 1e-6) if self.by_ratio else (-1.0, 1e-12)
        chosen: cython.int = -1
        for p in range(self.cases.n_predictors):
            gain = self.gains[p].gain - self.gains[p].penalty
            score = gain / self.gains[p].information if self.by_ratio else gain
            if self.gains[p].possible and gain >= floor and gain >= self.min_gain - 1e-12 and score > best + margin:
                chosen, best = p, score
        return chosen


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _pop(stack: cython.pointer[vector[Load]], load: cython.pointer[Load]) -> cython.void:
    load.node, load.depth = stack.back().node, stack.back().depth
    load.shares.swap(stack.back().shares)
    stack.pop_back()


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _recount(tree: Tree, load: cython.pointer[Load]) -> cython.void:
    """Give a node its load's counts. The branches get its class, which an empty one keeps."""
    here, counts = tree.nodes.data() + load.node, dist(tree, load.node)
    tally_shares(cython.address(load.shares), counts, tree.n_classes)
    here.cases = double_sum(counts, tree.n_classes)
    if here.cases > 0:
        here.label = greatest(counts, tree.n_classes, 0)
    here.errors = here.cases - counts[here.label]
    for branch in range(here.first, here.first + here.forks):
        tree.nodes[branch].label = here.label


@cython.cfunc
def _collapse(tree: Tree) -> cython.void:
    errors = cython.declare(vector[cython.double], vector[cython.double](tree.nodes.size()))
    for i in range(tree.nodes.size(), 0, -1):
        here = tree.nodes.data() + i - 1
        errors[i - 1] = here.errors if here.kind == LEAF else double_sum(errors.data() + here.first, here.forks)
        if errors[i - 1] >= here.errors - 1e-3:
            make_leaf(here)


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
    load = cython.declare(Load)
    load_all(cases, cython.address(load))
    with cython.nogil:
        pruner.enter(cython.address(load))
        while not pruner.stack.empty():
            _pop(cython.address(pruner.stack), cython.address(load))
            if load.depth < 0:
                pruner.decide(cython.address(load))
            else:
                pruner.enter(cython.address(load))


@cython.final
@cython.cclass
class _Pruner:
    """A test's own load waits on the stack, with a depth of -1, under those of its branches."""

    tree: Tree
    cases: Cases
    limit: UpperLimit
    estimates: vector[cython.double]
    counts: vector[cython.double]
    stack: vector[Load]
    probes: vector[Load]

    def __init__(self, tree: Tree, cases: Cases, limit: UpperLimit) -> None:
        self.tree, self.cases, self.limit = tree, cases, limit
        self.estimates.resize(tree.nodes.size())
        self.counts.resize(tree.n_classes)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def enter(self, load: cython.pointer[Load]) -> cython.int:
        _recount(self.tree, load)
        here = self.tree.nodes.data() + load.node
        self.estimates[load.node] = self.limit.estimate(here.cases, here.errors)
        if here.kind == LEAF:
            return 0
        self.stack.push_back(load[0])
        self.stack.back().depth, load.depth = -1, 0
        return deal(self.cases, self.tree, load, cython.address(self.stack))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def decide(self, load: cython.pointer[Load]) -> cython.int:
        here = self.tree.nodes.data() + load.node
        largest = here.first
        for branch in range(here.first, here.first + here.forks):
            if self.tree.nodes[branch].cases > self.tree.nodes[largest].cases - 1e-6:
                largest = branch
        as_leaf, as_tree = self.estimates[load.node], double_sum(self.estimates.data() + here.first, here.forks)
        as_branch = self.probe(largest, load)
        if as_leaf < min(as_tree, as_branch) + 0.1 + 1e-6:
            make_leaf(here)
        elif as_branch < as_tree + 0.1 + 1e-6:
            self.tree.copy_node(largest, load.node)
            self.enter(load)
        else:
            self.estimates[load.node] = as_tree
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def probe(self, node: cython.int, given: cython.pointer[Load]) -> cython.double:
        """A subtree's estimate if it had these cases."""
        self.probes.push_back(given[0])
        self.probes.back().node = node
        load = cython.declare(Load)
        counts, classes = self.counts.data(), self.tree.n_classes
        estimate = 0.0
        while not self.probes.empty():
            _pop(cython.address(self.probes), cython.address(load))
            if self.tree.nodes[load.node].kind != LEAF:
                deal(self.cases, self.tree, cython.address(load), cython.address(self.probes))
                continue
            tally_shares(cython.address(load.shares), counts, classes)
            cases = double_sum(counts, classes)
            estimate += self.limit.estimate(cases, cases - counts[greatest(counts, classes, 0)])
        return estimate
