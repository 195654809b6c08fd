"""Sorting cases by value, in passes short enough for Ctrl-C to come between them."""

import cython
from cython.cimports.libc.math import NAN
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.libcpp.algorithm import sort
from cython.cimports.pyc50._engine.core.sorting import (
    DIGIT_BITS,
    DIGITS,
    FIRST_BIT,
    MISSING_BIT,
    Entry,
    Listed,
    SortingRoom,
    entry_of,
    key_of,
    row_of,
)
from cython.cimports.pyc50._engine.core.thread_pool import ThreadPool
from cython.cimports.pyc50._engine.core.vector import vector


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def list_by_value(
    values: cython.p_const_float,
    rows: cython.p_const_int,
    size: cython.Py_ssize_t,
    listed: cython.pointer[Listed],
    room: cython.pointer[SortingRoom],
    pool: ThreadPool,
) -> cython.int:
    """Make a sorted list of these rows, or if that is null of all. Those with no value come last."""
    room.entries.resize(size)
    entries = room.entries.data()
    for i in range(size):
        row = rows[i] if rows else i
        entries[i] = entry_of(values[row], row)
    sort_entries(entries, size, cython.address(room.spare), pool)
    list_entries(entries, size, listed)
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def list_entries(
    entries: cython.pointer[cython.const[Entry]], size: cython.Py_ssize_t, listed: cython.pointer[Listed]
) -> cython.void:
    no_value = key_of(entry_of(NAN, 0))
    for i in range(size):
        first: Listed = i == 0 or key_of(entries[i]) != key_of(entries[i - 1])
        missing: Listed = key_of(entries[i]) == no_value
        listed[i] = row_of(entries[i]) | missing << MISSING_BIT | first << FIRST_BIT


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def sort_entries(
    entries: cython.pointer[Entry], size: cython.Py_ssize_t, spare: cython.pointer[vector[Entry]], pool: ThreadPool
) -> cython.int:
    """A radix sort, from the lowest digit up. It skips rows that come in order, and digits that never vary."""
    pool.check(size)
    if size < 256:
        sort(entries, entries + size)
        return 0
    out_of_order: cython.Py_ssize_t = 0
    varying: Entry = 0
    for i in range(1, size):
        varying |= entries[i] ^ entries[0]
        out_of_order += row_of(entries[i]) < row_of(entries[i - 1])
    spare.resize(size)
    source, target = entries, spare.data()
    half: cython.int
    for half in range(2):
        if half == 0 and not out_of_order:
            continue
        for digit in range(3):
            shift: cython.int = 32 * half + digit * DIGIT_BITS
            if (varying >> shift) % DIGITS:
                pool.check(size)
                _sort_by_digit(source, target, size, shift)
                source, target = target, source
    if source != entries:
        memcpy(entries, source, size * cython.sizeof(Entry))
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _sort_by_digit(
    source: cython.pointer[Entry], target: cython.pointer[Entry], size: cython.Py_ssize_t, shift: cython.int
) -> cython.void:
    places = cython.declare(cython.int[DIGITS])  # type: ignore[misc]
    memset(places, 0, DIGITS * cython.sizeof(cython.int))
    for entry in source[:size]:
        places[(entry >> shift) % DIGITS] += 1
    start: cython.int = 0
    for digit in range(DIGITS):
        places[digit], start = start, start + places[digit]
    for entry in source[:size]:
        place = places + (entry >> shift) % DIGITS
        target[place[0]] = entry
        place[0] += 1
