"""The C library's `exp` and `log`, for arrays. The last bit of NumPy's depends on its version and on the processor."""

import cython
import numpy as np
from cython.cimports.libc import math
from cython.cimports.pyc50._engine.core.elementary import Function
from cython.cimports.pyc50._engine.core.pointers import doubles

from pyc50._engine.core.structures import Doubles


def exp(values: Doubles) -> Doubles:
    return _applied(math.exp, values)


def log(values: Doubles) -> Doubles:
    return _applied(math.log, values)


@cython.cfunc
def _applied(function: Function, values: Doubles) -> Doubles:
    result = np.array(values, np.float64, order="C")
    numbers = doubles(result)
    size: cython.Py_ssize_t = result.size
    with cython.nogil:
        for i in range(size):
            numbers[i] = function(numbers[i])
    return result
