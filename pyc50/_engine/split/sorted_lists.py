"""The cases of the node being grown, kept sorted by each many-valued predictor without sorting again.

Every list holds the same cases in the same span, and is used as a stack. Dividing a node's span is stable
and lays it out as `[unknown][last branch]...[first branch]`. The branch on top is grown first; the cases whose
tested value is unknown are merged into it, in place, and are still there below for the next branch:

    divided        [x1 x2][c1 c2][a1 a2 a3]
    growing a      [x1 x2][c1 c2][a1 x1 a2 a3 x2]
    growing c      [x1 x2][x1 c1 c2 x2]
"""

import cython
import numpy as np
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.libc.string import memcpy, memmove, memset
from cython.cimports.libcpp.algorithm import fill
from cython.cimports.pyc50._engine.core.cases import AHEAD, Cases
from cython.cimports.pyc50._engine.core.partitioner import UNKNOWN, Partition, Partitioner, Span, part
from cython.cimports.pyc50._engine.core.pointers import words
from cython.cimports.pyc50._engine.core.sorting import Entry, entry_of, row_of, sort_entries
from cython.cimports.pyc50._engine.core.vector import vector
from cython.cimports.pyc50._engine.split.sorted_lists import Move, bit_of, list_of

from pyc50._engine.core.structures import Ints


@cython.final
@cython.cclass
class SortedLists:
    def __init__(self, cases: Cases, predictors: Ints) -> None:
        self.cases, self.predictors = cases, vector[cython.int]()
        for predictor in predictors:
            self.predictors.push_back(predictor)
        self.sorting_room = vector[vector[Entry]](cases.pool.size)
        self.store, self.entries, self.room = np.empty((0, 0), np.uint64), words(None), 0
        self.slot = vector[cython.ushort](cases.size)
        self.cursors = vector[vector[cython.Py_ssize_t]](cases.pool.size)
        self.scratch_array = np.empty(cases.size * cases.pool.size, np.uint64)
        self.scratch = words(self.scratch_array)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def load(self, rows: cython.p_const_int, size: cython.Py_ssize_t) -> cython.int:
        """Start again with these rows at the bottom of every list."""
        if self.predictors.empty():
            return 0
        self.reserve(size)
        self.loading, self.loading_size = rows, size
        # It is quicker to sort a few rows than to pick them out of a sorted column.
        self.picking = size * 24 >= self.cases.size and self.cases.columns[self.predictors[0]].order != cython.NULL
        if self.picking:
            fill(self.slot.begin(), self.slot.end(), 0)
            for i in range(size):
                self.slot[rows[i]] = 1
        lists: cython.int = self.predictors.size()
        return self.cases.pool.run(_load_list, cython.cast(cython.p_void, self), lists, 1.0 * size * lists)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def sort_in(
        self, rows: cython.p_const_int, size: cython.Py_ssize_t, start: cython.Py_ssize_t, thread: cython.int
    ) -> cython.int:
        """Put these rows in a span of every list, which must have room. Threads may do so side by side."""
        for number in range(self.predictors.size()):
            self.sort_list(number, rows, size, start, thread)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def sort_list(
        self,
        number: cython.int,
        rows: cython.p_const_int,
        size: cython.Py_ssize_t,
        start: cython.Py_ssize_t,
        thread: cython.int,
    ) -> cython.int:
        values, entries = self.cases.columns[self.predictors[number]].values, list_of(self, number) + start
        for i in range(size):
            entries[i] = entry_of(values[rows[i]], rows[i])
        sort_entries(entries, size, self.sorting_room.data() + thread, self.cases.pool)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def reserve(self, length: cython.Py_ssize_t) -> cython.int:
        """Make the lists at least this long, on the calling thread. Room that is never written to takes no memory."""
        if length + 2 * AHEAD > self.room and not self.predictors.empty():
            with cython.gil:
                spare = length if self.cases.any_missing else 0
                store = np.empty((self.predictors.size(), length + spare + 2 * AHEAD), np.uint64)
                if self.room:
                    store[:, : self.room] = self.store
                self.store, self.entries, self.room = store, words(store), store.shape[1]
        return 0

    def release(self) -> None:
        """Give back the memory of long lists, so that pruning does not add to the peak."""
        if self.room > 50_000:
            self.store, self.entries, self.room = np.empty((0, 0), np.uint64), words(None), 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def load_list(self, number: cython.int, thread: cython.int) -> cython.int:
        if not self.picking:
            return self.sort_list(number, self.loading, self.loading_size, 0, thread)
        column = self.cases.columns.data() + self.predictors[number]
        entries, wanted, values, order = list_of(self, number), self.slot.data(), column.values, column.order
        size = self.cases.size
        self.cases.pool.check(size)
        if self.loading_size == size:  # The place to write does not depend on the data, so the loads can overlap.
            for i in range(size):
                entries[i] = entry_of(values[order[i]], order[i])
            return 0
        for i in range(size):
            entries[0] = entry_of(values[order[i]], order[i])
            entries += wanted[order[i]]
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def plan(
        self,
        move: cython.pointer[Move],
        partitioner: Partitioner,
        partition: cython.pointer[cython.const[Partition]],
        branch: cython.int,
        parent: Span,
        divided: cython.bint,
    ) -> cython.int:
        """Work out the move to one branch of a partition, from the parent's span, which may be `divided` already."""
        if self.predictors.empty():
            return 0
        own, last = part(partitioner, partition, branch), part(partitioner, partition, partition.forks - 1)
        move.unknown = Span(parent.start, part(partitioner, partition, UNKNOWN).size)
        move.child = Span(
            parent.start + move.unknown.size + (last.start + last.size) - (own.start + own.size), own.size
        )
        move.parent = Span(0, 0) if divided else parent
        if not divided:
            self.mark(move, partitioner, partition)
        # `reserve` takes the GIL. That is safe, since helper threads run this only when no value is missing.
        if move.unknown.size:
            self.reserve(move.child.start + move.child.size + move.unknown.size)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def mark(
        self, move: cython.pointer[Move], partitioner: Partitioner, partition: cython.pointer[cython.const[Partition]]
    ) -> cython.int:
        """Lay out a slot for the unknown cases, each branch in reverse and the cases of none; note each row's slot."""
        n_slots: cython.int = partition.forks + 2
        move.starts.assign(n_slots + 1, move.parent.start)
        move.largest = move.occupied = 0
        starts = move.starts.data()
        for slot in range(n_slots):
            size = part(partitioner, partition, partition.forks - slot if slot else UNKNOWN).size
            starts[slot + 1] = starts[slot] + size
            move.occupied += size > 0
            if size > starts[move.largest + 1] - starts[move.largest]:
                move.largest = slot

        # Every list looks up every row. Bits stay in the cache, and each thread has its own.
        length: cython.Py_ssize_t = self.cases.size // 64 + 1
        move.staying.resize(length)
        staying = move.staying.data()
        all_stay: cython.bint = length < 8 * move.parent.size
        if all_stay:
            memset(staying, 255, 8 * length)
        for slot in range(n_slots):
            if all_stay and slot == move.largest:
                continue
            span = part(partitioner, partition, partition.forks - slot if slot else UNKNOWN)
            rows = partitioner.rows.data() + span.start
            for row in rows[: span.size]:
                bit = cython.cast(uint64_t, 1) << (row & 63)
                staying[row >> 6] = staying[row >> 6] | bit if slot == move.largest else staying[row >> 6] & ~bit
            if move.occupied > 2 and slot != move.largest:
                for row in rows[: span.size]:
                    self.slot[row] = slot
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def apply(self, number: cython.int, move: cython.pointer[Move], thread: cython.int) -> cython.int:
        """Bring one list to the child's cases."""
        entries = list_of(self, number)
        if move.parent.size:
            self.divide(entries, move, thread)
        unknown, child = entries + move.unknown.start, entries + move.child.start
        i: cython.Py_ssize_t = move.child.size
        for j in range(move.unknown.size, 0, -1):
            while i > 0 and child[i - 1] > unknown[j - 1]:
                child[i + j - 1] = child[i - 1]
                i -= 1
            child[i + j - 1] = unknown[j - 1]
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def divide(self, entries: cython.pointer[Entry], move: cython.pointer[Move], thread: cython.int) -> cython.int:
        """Close up the largest slot in place, in a loop with no branch to mispredict, and then place the rest."""
        slot, starts = self.slot.data(), move.starts.data()
        n_slots: cython.int = move.starts.size() - 1
        scratch = self.scratch + thread * self.cases.size
        largest, staying = move.largest, move.staying.data()
        kept, aside = entries + move.parent.start, scratch
        source, end = kept, kept + move.parent.size
        while source + 1 < end:  # Two at a time, so that the second's loads need not wait for the first's stores.
            entry, following = source[0], source[1]
            stays: cython.Py_ssize_t = bit_of(staying, entry)
            also: cython.Py_ssize_t = bit_of(staying, following)
            kept[0] = aside[0] = entry
            kept[stays] = aside[1 - stays] = following
            kept, aside, source = kept + stays + also, aside + (2 - stays - also), source + 2
        if source < end:
            kept[0] = aside[0] = entry = source[0]
            stays = bit_of(staying, entry)
            kept, aside = kept + stays, aside + (1 - stays)
        size = starts[largest + 1] - starts[largest]
        if starts[largest] > move.parent.start:
            memmove(entries + starts[largest], kept - size, size * cython.sizeof(Entry))
        if move.occupied <= 2:
            start = move.parent.start if starts[largest] > move.parent.start else starts[largest + 1]
            memcpy(entries + start, scratch, (aside - scratch) * cython.sizeof(Entry))
            return 0
        self.cursors[thread].resize(n_slots + 8)  # Spare room keeps threads off each other's cache lines.
        cursors = self.cursors[thread].data()
        memcpy(cursors, starts, n_slots * cython.sizeof(cython.Py_ssize_t))
        for entry in scratch[: aside - scratch]:
            cursor = cursors + slot[row_of(entry)]
            entries[cursor[0]] = entry
            cursor[0] += 1
        return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _load_list(sorted_lists: cython.p_void, number: cython.int, thread: cython.int) -> cython.int:
    return cython.cast(SortedLists, sorted_lists).load_list(number, thread)
