"""Adding up the gradients and the curvatures of some cases, in each bin of each predictor."""

from typing import Any

import cython
import numpy as np
from cython.cimports.pyc50._engine.core.pointers import doubles, ints, octets
from cython.cimports.pyc50._engine.core.thread_pool import ThreadPool

from pyc50._engine.core.structures import Doubles, Ints


@cython.final
@cython.cclass
class _Job:
    pool: ThreadPool
    bins: cython.p_uchar
    rows: cython.p_int
    pairs: cython.p_double
    sums: cython.p_double
    n_cases: cython.Py_ssize_t
    n_rows: cython.Py_ssize_t
    n_bins: cython.Py_ssize_t

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def fill(self, predictor: cython.int) -> cython.int:
        self.pool.check(self.n_rows)
        bins, rows, pairs = self.bins + predictor * self.n_cases, self.rows, self.pairs
        sums = self.sums + 2 * predictor * self.n_bins
        for i in range(self.n_rows):
            own = sums + 2 * bins[rows[i]]
            gradient, curvature = own[0] + pairs[2 * i], own[1] + pairs[2 * i + 1]
            own[0], own[1] = gradient, curvature
        return 0


def histograms(bins: Any, n_bins: int, rows: Ints, pairs: Doubles, pool: ThreadPool) -> Doubles:
    """`pairs` has two numbers for each of the rows, and the result two sums for each predictor and bin.

    One thread adds up a whole predictor, so that the order of each sum is always the same.
    """
    predictors: cython.int = len(bins)
    sums = np.zeros((predictors, n_bins, 2))
    flags = bins.view(np.bool_)  # The type that `octets` takes.
    job: _Job = _Job()
    job.pool, job.bins, job.rows, job.pairs, job.sums = pool, octets(flags), ints(rows), doubles(pairs), doubles(sums)
    job.n_cases, job.n_rows, job.n_bins = bins.shape[1], len(rows), n_bins
    with cython.nogil:
        pool.run(_fill, cython.cast(cython.p_void, job), predictors, 0.1 * predictors * job.n_rows)
    return sums


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _fill(job: cython.p_void, predictor: cython.int, thread: cython.int) -> cython.int:
    return cython.cast(_Job, job).fill(predictor)
