"""Sorting rows into buckets by the branch that each takes at a categorical test: a counting sort.

Neighbouring rows often go to one bucket, and each would wait for the last to move that bucket's cursor. So the rows are
cut into four lanes, which are placed side by side, each with cursors of its own.
"""

import cython
from cython.cimports.libc.string import memcpy
from cython.cimports.pyc50._engine.core.buckets import Buckets


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def sort_by_branch(
    buckets: cython.pointer[Buckets],
    rows: cython.p_int,
    size: cython.Py_ssize_t,
    values: cython.p_const_float,
    route: cython.p_const_int,
    forks: cython.int,
    spare: cython.p_int,
    ends: cython.p_Py_ssize_t,
) -> cython.int:
    """Reorder the rows, stably: first those of no branch, then each branch's. `ends` gets where each bucket ends."""
    buckets.cursors.assign(4 * (forks + 1), 0)
    if buckets.of_row.size() < cython.cast(cython.size_t, size):
        buckets.of_row.resize(size)
    # NOWHERE is -1, and so the first bucket.
    cursors, of_row = buckets.cursors.data() + 4, buckets.of_row.data()
    length = size >> 2
    for i in range(length):
        for lane in range(4):
            j = lane * length + i
            of_row[j] = bucket = route[cython.cast(cython.int, values[rows[j]])]
            cursors[4 * cython.cast(cython.Py_ssize_t, bucket) + lane] += 1
    for j in range(4 * length, size):
        of_row[j] = bucket = route[cython.cast(cython.int, values[rows[j]])]
        cursors[4 * bucket + 3] += 1

    end: cython.int = 0
    for i in range(-4, 4 * forks):
        cursors[i], end = end, end + cursors[i]
        ends[(i >> 2) + 1] = end

    for i in range(length):
        for lane in range(4):
            j = lane * length + i
            _put(spare, cursors + 4 * cython.cast(cython.Py_ssize_t, of_row[j]) + lane, rows[j])
    for j in range(4 * length, size):
        _put(spare, cursors + 4 * of_row[j] + 3, rows[j])
    memcpy(rows, spare, size * cython.sizeof(cython.int))
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _put(rows: cython.p_int, cursor: cython.p_int, row: cython.int) -> cython.void:
    place = cursor[0]
    cursor[0], rows[place] = place + 1, row
