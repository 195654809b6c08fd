"""C5.0's pessimistic estimate of the errors a leaf will make on new cases."""

import cython
import numpy as np
from cython.cimports.libc.math import exp, log, sqrt
from cython.cimports.pyc50._engine.core.arithmetic import greatest, single, single_sum
from cython.cimports.pyc50._engine.core.cases import Cases

# C5.0 interpolates the normal deviate in this table rather than computing it.
_TAILS = np.array([0, 0.001, 0.005, 0.01, 0.05, 0.10, 0.20, 0.40, 1.00], np.float32)
_DEVIATES = np.array([4.0, 3.09, 2.58, 2.33, 1.65, 1.28, 0.84, 0.25, 0.00], np.float32)


@cython.final
@cython.cclass
class ErrorEstimator:
    def __init__(self, cases: Cases, confidence: float) -> None:
        level = np.float32(confidence)
        i = max(1, int(np.searchsorted(_TAILS, level)))
        rise, run = _DEVIATES[i] - _DEVIATES[i - 1], _TAILS[i] - _TAILS[i - 1]
        z = _DEVIATES[i - 1] + (rise * (level - _TAILS[i - 1])) / run
        self.cases, self.z_squared = cases, z * z
        self.log_confidence = log(max(single(confidence), single(1e-6)))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def allowance(self, cases: cython.double, errors: cython.double) -> cython.double:
        """What to add to the errors seen to reach the upper limit of their confidence interval."""
        if errors < 1e-6:
            return single(cases * (1 - exp(self.log_confidence / cases)))
        if cases > 1 and errors < 0.9999:
            none = self.allowance(cases, 0.0)
            return single(none + single(errors * single(self.allowance(cases, 1.0) - none)))
        if errors + 0.5 >= cases:
            return single(0.67 * single(cases - errors))
        z2, seen = self.z_squared, errors + 0.5
        rate = single((seen + z2 / 2 + sqrt(z2 * (seen * (1 - seen / cases) + z2 / 4))) / single(cases + z2))
        return single(single(cases * rate) - errors)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def estimate(self, cases: cython.double, errors: cython.double, label: cython.int) -> cython.double:
        if not self.cases.cost_weighted:
            return single(errors + self.allowance(cases, errors))
        other = self.cases.multiplier[1 - label]
        right, wrong = single(single(cases - errors) / self.cases.multiplier[label]), single(errors / other)
        return single(errors + single(other * self.allowance(single(right + wrong), wrong)))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def as_leaf(self, tally: cython.p_const_double) -> cython.double:
        """The estimate for a leaf with these class weights."""
        cases, label = single_sum(tally, self.cases.n_classes), greatest(tally, self.cases.n_classes, 0)
        return self.estimate(cases, single(cases - tally[label]), label)
