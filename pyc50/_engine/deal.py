"""Dealing rows into piles by the branch that each takes at a categorical test.

Neighbouring rows often go to one pile, and each would wait for the last to move that pile's cursor. So the rows are
cut into four lanes, which are dealt side by side, each with cursors of its own.
"""

import cython
from cython.cimports.libc.string import memcpy
from cython.cimports.pyc50._engine.deal import Dealer


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def deal(
    dealer: cython.pointer[Dealer],
    rows: cython.p_int,
    size: cython.Py_ssize_t,
    values: cython.p_const_float,
    route: cython.p_const_int,
    forks: cython.int,
    spare: cython.p_int,
    ends: cython.p_Py_ssize_t,
) -> cython.int:
    """Reorder the rows, stably: first those of no branch, then each branch's. `ends` gets where each pile ends."""
    dealer.cursors.assign(4 * (forks + 1), 0)
    if dealer.piles.size() < cython.cast(cython.size_t, size):
        dealer.piles.resize(size)
    cursors, piles = dealer.cursors.data() + 4, dealer.piles.data()  # NOWHERE is -1, and so the first pile.
    length = size >> 2
    for i in range(length):
        for lane in range(4):
            j = lane * length + i
            piles[j] = pile = route[cython.cast(cython.int, values[rows[j]])]
            cursors[4 * cython.cast(cython.Py_ssize_t, pile) + lane] += 1
    for j in range(4 * length, size):
        piles[j] = pile = route[cython.cast(cython.int, values[rows[j]])]
        cursors[4 * pile + 3] += 1

    end: cython.int = 0
    for i in range(-4, 4 * forks):
        cursors[i], end = end, end + cursors[i]
        ends[(i >> 2) + 1] = end

    for i in range(length):
        for lane in range(4):
            j = lane * length + i
            _put(spare, cursors + 4 * cython.cast(cython.Py_ssize_t, piles[j]) + lane, rows[j])
    for j in range(4 * length, size):
        _put(spare, cursors + 4 * piles[j] + 3, rows[j])
    memcpy(rows, spare, size * cython.sizeof(cython.int))
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _put(rows: cython.p_int, cursor: cython.p_int, row: cython.int) -> cython.void:
    place = cursor[0]
    cursor[0], rows[place] = place + 1, row
