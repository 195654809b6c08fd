"""Drawing the training and test rows for the `sample` option."""

import cython
import numpy as np
from cython.cimports.libc.math import floor
from cython.cimports.pyc50._engine.core.arithmetic import single
from cython.cimports.pyc50._engine.core.pointers import doubles, octets

from pyc50._engine.core.structures import Doubles, Mask


def draw_training(size: cython.Py_ssize_t, counted: int, share: float, seed: int) -> Mask:
    """Which of `size` rows to train on. `counted` is how many rows R believes there are."""
    return _select(_subtractive(seed + 1000 + size)[seed + 1000 :], _wanted(counted, share), counted, False)


def draw_test(draws: Doubles, counted: int, share: float) -> Mask:
    """Which of the other rows to test on, given a uniform draw for each."""
    wanted = _wanted(counted, share)
    return _select(draws, wanted if single(share) < 0.5 else counted - wanted, counted - wanted, True)


@cython.cfunc
def _wanted(counted: cython.double, share: cython.double) -> cython.double:
    return floor(single(single(counted) * single(share)) + 0.5)


@cython.cfunc
def _select(draws: Doubles, wanted: cython.double, left: cython.double, take_undecided: cython.bint) -> Mask:
    chosen = np.empty(len(draws), np.bool_)
    flags, uniform = octets(chosen), doubles(draws)
    for i in range(len(draws)):
        chance = single(wanted / left)
        flags[i] = uniform[i] < chance or (take_undecided and chance != chance)
        wanted -= flags[i]
        left -= 1
    return chosen


@cython.cfunc
def _subtractive(count: cython.Py_ssize_t) -> Doubles:
    """The first draws of Knuth's subtractive generator, as C5.0 starts it."""
    table = cython.declare(cython.double[55])  # type: ignore[misc, valid-type]
    previous, current = 0.314159285, 1.0
    for i in range(1, 56):
        table[21 * i % 55] = current
        previous, current = current, _wrap(previous - current)
    for i in range(6 * 55):
        table[i % 55] = _wrap(table[i % 55] - table[(i + 30) % 55])
    draws = np.empty(count)
    uniform = doubles(draws)
    for j in range(1, count + 1):
        uniform[j - 1] = table[j % 55] = _wrap(table[j % 55] - table[(j + 31) % 55])
    return draws


@cython.cfunc
@cython.exceptval(check=False)
def _wrap(x: cython.double) -> cython.double:
    return x + 1 if x < 0 else x
