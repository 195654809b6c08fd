"""The model that R's `predict` uses: the one read back from its text, with fewer digits than were fitted."""

import cython
from cython.cimports.libc.math import fabs, rint
from cython.cimports.pyc50._engine.core.arithmetic import single
from cython.cimports.pyc50._engine.core.ruleset import AMONG, EQUALS, Ruleset
from cython.cimports.pyc50._engine.core.scoring import rule_vote
from cython.cimports.pyc50._engine.core.tree import LEAF, NOWHERE, THRESHOLD, Tree, dist, set_cut
from cython.cimports.pyc50._engine.core.vector import vector

from pyc50._engine.core.structures import Ints, Mask


def round_tree(tree: Tree, arity: Ints, spelled_not_applicable: Ints, exact: Mask) -> None:
    """`spelled_not_applicable` is, for each predictor, the value of a level that reads as N/A, or 1.

    The cuts of an `exact` predictor stay as they are.
    """
    for node in range(tree.nodes.size()):
        here = tree.nodes.data() + node
        counts = dist(tree, node)
        total = 0.0
        for c in range(tree.n_classes):
            if counts[c] != 0:
                counts[c] = _as_printed(counts[c], 6) if here.cases > 0 else 0.0
                total = single(total + counts[c])
        here.cases = total
        if here.kind == THRESHOLD and exact[here.predictor]:
            continue
        if here.kind == THRESHOLD and here.high > here.cut:
            here.cut, here.low, here.high = (
                _as_printed(here.cut, 8),
                _as_printed(here.low, 7),
                _as_printed(here.high, 7),
            )
        elif here.kind == THRESHOLD:
            set_cut(here, _as_printed(here.cut, 8))
        elif here.kind != LEAF:
            route = tree.routes.data() + here.route
            _reroute(route, arity[here.predictor], here.forks, spelled_not_applicable[here.predictor])


def round_rules(ruleset: Ruleset, spelled_not_applicable: Ints, exact: Mask) -> None:
    for r in range(ruleset.rules.size()):
        rule = ruleset.rules.data() + r
        rule.cover, rule.ok = _as_printed(rule.cover, 6), _as_printed(rule.ok, 6)
        rule.vote = max(rule_vote(rule.cover, rule.ok), 0)
    for i in range(ruleset.conditions.size()):
        condition = ruleset.conditions.data() + i
        if not exact[condition.predictor]:
            condition.cut = _as_printed(condition.cut, 8)
        twin: cython.int = spelled_not_applicable[condition.predictor]
        if condition.relation == AMONG:
            ruleset.members[condition.value + 1] |= ruleset.members[condition.value + twin]
        elif condition.relation == EQUALS and condition.value == twin:
            condition.value = 1


@cython.cfunc
def _reroute(route: cython.p_int, arity: cython.int, forks: cython.int, twin: cython.int) -> cython.void:
    """N/A takes the first branch whose text says N/A: its own, its twin's, or one with no values."""
    has_values = cython.declare(vector[cython.char], vector[cython.char](forks))
    for value in range(1, arity + 1):
        if route[value] != NOWHERE:
            has_values[route[value]] = True
    for branch in range(forks):
        if route[1] == branch or route[twin] == branch or not has_values[branch]:
            route[1] = branch
            return
    route[1] = NOWHERE


@cython.cfunc
@cython.inline
def _as_printed(x: cython.double, digits: cython.int) -> cython.double:
    """A single, printed to some significant digits and read back."""
    if x == 0:
        return x
    floor = 1.0
    for _ in range(digits - 1):
        floor *= 10
    if fabs(x) < 10 * floor and x == rint(x):
        return x
    # Up to 1e12, a power of ten times a single is exact in double, so arithmetic gives what printing would.
    scale = 1.0
    while fabs(x) * scale < floor and scale < 1e12:
        scale *= 10
    if floor <= fabs(x) * scale < 10 * floor:
        return single(rint(x * scale) / scale)
    return single(float(format(x, f".{digits}g")))
