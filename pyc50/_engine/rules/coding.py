"""The bits needed to write down a rule's conditions, against which its gain is weighed."""

import cython
from cython.cimports.libc.stdint import uint8_t
from cython.cimports.pyc50._engine.core.arithmetic import lg, single
from cython.cimports.pyc50._engine.core.cases import Cases
from cython.cimports.pyc50._engine.core.ruleset import AMONG, Condition
from cython.cimports.pyc50._engine.core.vector import vector

from pyc50._engine.core.structures import Mask


@cython.final
@cython.cclass
class Coding:
    """`tested` are the predictors of the first trial's tree. As in R, thresholds on any other cost nothing."""

    def __init__(self, cases: Cases, tested: Mask) -> None:
        self.cases = cases
        self.value_bits = vector[cython.double](cases.n_predictors)
        self.values_seen = vector[cython.int](cases.n_predictors)
        self.log_factorials = vector[cython.double](2)
        counts = cython.declare(vector[cython.int])
        in_play: cython.int = 0
        for p in range(cases.n_predictors):
            column = cases.columns.data() + p
            cases.pool.check(cases.size)
            in_play += column.in_play
            if column.arity == 0:
                cuts = max(column.distinct - 1, 0) if tested[p] else 0
                self.value_bits[p] = single(1 + 0.5 * lg(cuts)) if cuts > 1 else 0.0
            elif column.ordered:
                self.value_bits[p] = single(1 + 0.5 * lg(column.arity - 1))
            else:
                counts.assign(column.arity + 1, 0)
                for row in range(cases.size):
                    counts[cython.cast(cython.int, column.values[row])] += 1
                for value in range(1, column.arity + 1):
                    share = 1.0 * counts[value] / cases.size
                    self.value_bits[p] = single(self.value_bits[p] + share * (lg(cases.size) - lg(counts[value])))
                    self.values_seen[p] += counts[value] > 0
                self.extend(column.arity)
        self.predictor_bits = single(lg(in_play))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def bits(
        self, condition: cython.pointer[cython.const[Condition]], members: cython.pointer[cython.const[uint8_t]]
    ) -> cython.double:
        column = self.cases.columns.data() + condition.predictor
        if condition.relation != AMONG or column.ordered:
            return single(self.predictor_bits + self.value_bits[condition.predictor])
        seen = self.values_seen[condition.predictor]
        size: cython.int = 0
        for value in range(1, column.arity + 1):
            size += members[condition.value + value]
        size = min(size, seen - 1)
        choices = self.log_factorials[seen] - (self.log_factorials[size] + self.log_factorials[seen - size])
        return single(self.predictor_bits + single(choices))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def extend(self, n: cython.size_t) -> cython.int:
        """Make `log_factorials` reach n."""
        while self.log_factorials.size() <= n:
            self.log_factorials.push_back(self.log_factorials.back() + lg(self.log_factorials.size()))
        return 0
