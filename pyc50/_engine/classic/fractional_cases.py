"""How ID3 and C4.5 send cases down a test.

Unlike C5.0 they work in double throughout, and each branch gets its own copy of a divided case, so no weight drifts.
"""

import cython
from cython.cimports.pyc50._engine.classic.fractional_cases import CasesAtNode, FractionalCase
from cython.cimports.pyc50._engine.core.arithmetic import double_sum, greatest
from cython.cimports.pyc50._engine.core.cases import Cases
from cython.cimports.pyc50._engine.core.tree import EVERYWHERE, Tree, branch_of, dist
from cython.cimports.pyc50._engine.core.vector import vector


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def distribute(
    cases: Cases, tree: Tree, reaching: cython.pointer[CasesAtNode], stack: cython.pointer[vector[CasesAtNode]]
) -> cython.int:
    """Stack the cases for each branch of their node's test. An unknown case goes down all, as the known ones do."""
    test = tree.nodes.data() + reaching.node
    values = cases.columns[test.predictor].values
    stack.resize(stack.size() + test.forks)
    branches = stack.data() + stack.size() - test.forks
    weights = cython.declare(vector[cython.double])
    weights.resize(test.forks)
    unknown = cython.declare(vector[FractionalCase])
    for share in reaching.shares:
        branch = branch_of(test, tree.routes.data(), values[share.row])
        if branch == EVERYWHERE:
            unknown.push_back(share)
        else:
            branches[branch].shares.push_back(share)
            weights[branch] += share.weight
    known = double_sum(weights.data(), test.forks)
    for b in range(test.forks):
        cases.pool.check(unknown.size() + branches[b].shares.size() + cases.n_classes)
        branches[b].node, branches[b].depth = test.first + b, reaching.depth + 1
        part = weights[b] / known if known > 0 else min(b, 1) / (test.forks - 1.0)
        if part > 0:
            for share in unknown:
                branches[b].shares.push_back(FractionalCase(share.row, share.label, share.weight * part))
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def tally_shares(
    shares: cython.pointer[cython.const[vector[FractionalCase]]], counts: cython.p_double, n_classes: cython.int
) -> cython.void:
    for c in range(n_classes):
        counts[c] = 0.0
    for i in range(shares.size()):
        counts[shares.const_data()[i].label] += shares.const_data()[i].weight


@cython.cfunc
@cython.exceptval(-1, check=False)
def all_at_root(cases: Cases, reaching: cython.pointer[CasesAtNode]) -> cython.int:
    reaching.node = reaching.depth = 0
    for row in range(cases.size):
        reaching.shares.push_back(FractionalCase(row, cases.case[row].label, 1.0))
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def pop_into(stack: cython.pointer[vector[CasesAtNode]], reaching: cython.pointer[CasesAtNode]) -> cython.void:
    reaching.node, reaching.depth = stack.back().node, stack.back().depth
    reaching.shares.swap(stack.back().shares)
    stack.pop_back()


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def recount(tree: Tree, reaching: cython.pointer[CasesAtNode]) -> cython.void:
    """Give a node the counts of the cases that reach it. The branches get its class, which an empty one keeps."""
    here, counts = tree.nodes.data() + reaching.node, dist(tree, reaching.node)
    tally_shares(cython.address(reaching.shares), counts, tree.n_classes)
    here.cases = double_sum(counts, tree.n_classes)
    if here.cases > 0:
        here.label = greatest(counts, tree.n_classes, 0)
    here.errors = here.cases - counts[here.label]
    for branch in range(here.first, here.first + here.forks):
        tree.nodes[branch].label = here.label
