"""Growing an ID3 or C4.5 tree."""

import cython
from cython.cimports.pyc50._engine.classic.fractional_cases import (
    CasesAtNode,
    all_at_root,
    distribute,
    pop_into,
    recount,
)
from cython.cimports.pyc50._engine.classic.gain import Gain, GainCalculator
from cython.cimports.pyc50._engine.core.arithmetic import double_sum
from cython.cimports.pyc50._engine.core.cases import Cases
from cython.cimports.pyc50._engine.core.tree import LEAF, MULTIWAY, THRESHOLD, Tree, make_leaf, set_cut
from cython.cimports.pyc50._engine.core.vector import vector


def grow_classic(cases: Cases, *, by_ratio: bool, min_cases: float, min_gain: float, max_depth: int) -> Tree:
    """With `by_ratio` this is C4.5, which also collapses the tests that save no training errors; without, ID3."""
    grower: _Grower = _Grower(cases, by_ratio, min_cases, min_gain, max_depth)
    reaching = cython.declare(CasesAtNode)
    all_at_root(cases, cython.address(reaching))
    with cython.nogil:
        grower.visit(cython.address(reaching))
        while not grower.stack.empty():
            pop_into(cython.address(grower.stack), cython.address(reaching))
            grower.visit(cython.address(reaching))
    if by_ratio:
        _collapse(grower.tree)
    return grower.tree


@cython.final
@cython.cclass
class _Grower:
    cases: Cases
    tree: Tree
    calculator: GainCalculator
    by_ratio: cython.bint
    min_gain: cython.double
    max_depth: cython.int
    many_valued: vector[cython.char]  # C4.5 leaves these predictors out of the mean gain, unless all are so.
    gains: vector[Gain]
    route: vector[cython.int]
    stack: vector[CasesAtNode]

    def __init__(self, cases: Cases, by_ratio: bool, min_cases: float, min_gain: float, max_depth: int) -> None:
        self.cases, self.tree, self.calculator = cases, Tree(cases.n_classes), GainCalculator(cases, min_cases)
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
    def visit(self, reaching: cython.pointer[CasesAtNode]) -> cython.int:
        recount(self.tree, reaching)
        here = self.tree.nodes.data() + reaching.node
        chosen: cython.int = -1
        if here.errors > 1e-6 and here.cases > 2 * self.calculator.min_cases - 1e-6 and reaching.depth < self.max_depth:
            for p in range(self.cases.n_predictors):
                self.calculator.measure(cython.address(reaching.shares), p, self.gains.data() + p)
            chosen = self.choose()
        if chosen < 0:
            self.cases.pool.progress += here.cases / self.cases.size
            return 0
        arity = self.cases.columns[chosen].arity
        first = self.tree.add_leaves(arity if arity else 3, here.label)
        here = self.tree.nodes.data() + reaching.node
        here.predictor, here.first = chosen, first
        if arity:
            here.kind, here.forks, here.route = MULTIWAY, arity, self.tree.add_route(self.route.data(), arity)
        else:
            here.kind, here.forks = THRESHOLD, 3
            set_cut(here, self.gains[chosen].cut)
        return distribute(self.cases, self.tree, reaching, cython.address(self.stack))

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
def _collapse(tree: Tree) -> cython.void:
    errors = cython.declare(vector[cython.double], vector[cython.double](tree.nodes.size()))
    for i in range(tree.nodes.size(), 0, -1):
        here = tree.nodes.data() + i - 1
        errors[i - 1] = here.errors if here.kind == LEAF else double_sum(errors.data() + here.first, here.forks)
        if errors[i - 1] >= here.errors - 1e-3:
            make_leaf(here)
