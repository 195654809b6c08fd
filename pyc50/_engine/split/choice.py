"""Choosing among the predictors' best tests: the best gain ratio, of those with enough gain.

A threshold's gain may come rough. It is made exact only if its error could change the choice.
"""

import cython
from cython.cimports.libc.math import fabs
from cython.cimports.pyc50._engine.core.arithmetic import lg, single
from cython.cimports.pyc50._engine.core.cases import Cases
from cython.cimports.pyc50._engine.core.constants import EPSILON, NEARLY_ALL
from cython.cimports.pyc50._engine.core.tree import THRESHOLD
from cython.cimports.pyc50._engine.core.vector import vector
from cython.cimports.pyc50._engine.split.choice import Floor
from cython.cimports.pyc50._engine.split.cut_score import split_information
from cython.cimports.pyc50._engine.split.cut_search import make_exact
from cython.cimports.pyc50._engine.split.node import NodeCases, Split


@cython.final
@cython.cclass
class Chooser:
    """For trees grown from `size` cases."""

    def __init__(self, cases: Cases, size: int, *, any_gain: bool) -> None:
        self.n_predictors, self.contenders = cases.n_predictors, vector[cython.int](cases.n_predictors)
        # The least gain moves from the mean gain, with 500 cases a class, to the bits of the choice, with 1,000.
        blend = single(min(max((size // cases.n_classes - 500) / 500.0, 0.0), 1.0))
        self.mean_share = 0.0 if any_gain else single(1 - blend)
        self.bits_share = 0.0 if any_gain else single(0.9 * blend)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def choose(self, splits: cython.pointer[Split], node: cython.pointer[cython.const[NodeCases]]) -> cython.int:
        """The predictor to test, or -1. Near-ties go to fewer branches, then to more gain."""
        contenders = self.contenders.data()
        floor = self.least_gain(splits, node)
        count: cython.int = 0
        for p in range(self.n_predictors):
            contenders[count] = p
            count += (splits[p].gain >= EPSILON) & (splits[p].gain + splits[p].error >= floor.gain - floor.error)

        chosen: cython.int = -1
        best = 0.0
        for p in contenders[:count]:
            split = splits + p
            if split.kind == THRESHOLD:
                split.information = split_information(cython.address(split.threshold))
            if split.error and split.gain + split.error < NEARLY_ALL * best * split.information:
                continue
            make_exact(split, node)
            if floor.error and fabs(split.gain - floor.gain) <= floor.error:
                for other in range(self.n_predictors):
                    make_exact(splits + other, node)
                floor = self.least_gain(splits, node)
            if not (split.gain >= floor.gain and split.information > 0):
                continue
            ratio = single(split.gain / split.information)
            holder = splits + max(chosen, 0)
            simpler: cython.bint = split.forks < holder.forks or (
                split.forks == holder.forks and split.gain > holder.gain
            )
            if chosen < 0 or ratio > best or (ratio > NEARLY_ALL * best and simpler):
                chosen, best = p, ratio
        return chosen

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def least_gain(self, splits: cython.pointer[Split], node: cython.pointer[cython.const[NodeCases]]) -> Floor:
        """It is a blend of the mean gain of the candidates, and the bits needed to choose among them."""
        candidates: cython.int = 0
        total = error = 0.0
        for p in range(self.n_predictors):
            split = splits + p
            if fabs(split.gain - EPSILON) < split.error:
                make_exact(split, node)
            counts: cython.int = split.gain >= EPSILON
            candidates += counts
            total += split.gain if counts else 0.0
            error += split.error
        gain = (total / candidates) * self.mean_share + (lg(candidates) / node.cases) * self.bits_share
        return Floor(NEARLY_ALL * gain, error / candidates * self.mean_share)
