"""The swaps by which R divides and sorts cases, for the fits whose result depends on the order that they leave."""

import cython
from cython.cimports.pyc50._engine.core.sorting import Entry, key_of
from cython.cimports.pyc50._engine.core.thread_pool import Workers
from cython.cimports.pyc50._engine.core.tree import Node, branch_of


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def gather(
    start: cython.p_int,
    end: cython.p_int,
    values: cython.p_const_float,
    test: cython.pointer[cython.const[Node]],
    routes: cython.p_const_int,
    branch: cython.int,
) -> cython.p_int:
    """Swap one branch's rows to the front, and return where they end. Gathering c and e from abcde gives ceadb."""
    copy: Node = test[0]  # The compiler knows that the swaps leave this alone.
    front: cython.Py_ssize_t = 0
    for i in range(end - start):
        member: cython.Py_ssize_t = branch_of(cython.address(copy), routes, values[start[i]]) == branch
        other = i + member * (front - i)  # Any other row swaps with itself: no branch to mispredict.
        start[other], start[i] = start[i], start[other]
        front += member
    return start + front


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def gather_unknown_last(
    start: cython.p_int, end: cython.p_int, values: cython.p_const_float, numeric: cython.bint
) -> cython.p_int:
    """Likewise swap the rows with no value to the back, from the last one down, and return where they begin."""
    for i in range(end - start - 1, -1, -1):
        value = values[start[i]]
        if value != value if numeric else value == 0:
            end -= 1
            end[0], start[i] = start[i], end[0]
    return end


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def quicksort(entries: cython.pointer[Entry], size: cython.Py_ssize_t, workers: cython.pointer[Workers]) -> cython.int:
    """Sort by value alone, around the middle one. With the values 2 1 2 3 1 2, the cases abcdef become becfad."""
    while size > 1:
        if size > 1000:
            workers.check(size)
        pivot = key_of(entries[(size - 1) >> 1])
        left: cython.Py_ssize_t = 0
        right = size - 1
        while key_of(entries[left]) < pivot:
            left += 1
        while key_of(entries[right]) > pivot:
            right -= 1
        cursor = left
        while cursor <= right:
            entry = entries[cursor]
            is_below: cython.Py_ssize_t = key_of(entry) < pivot
            is_above: cython.Py_ssize_t = key_of(entry) > pivot
            other = cursor + (-is_below & (left - cursor)) + (-is_above & (right - cursor))
            entries[cursor] = entries[other]
            entries[other] = entry
            left, right, cursor = left + is_below, right - is_above, cursor + 1 - is_above

        # Only the smaller side recurses, which keeps the stack shallow.
        above = size - cursor
        if left < above:
            quicksort(entries, left, workers)
            entries, size = entries + cursor, above
        else:
            quicksort(entries + cursor, above, workers)
            size = left
    return 0
