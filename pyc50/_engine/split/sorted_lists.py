"""The cases of the node being grown, kept sorted by each many-valued predictor without sorting again.

Every list holds the same cases in the same span, and is used as a stack. A test's span is divided in two, with the
branch to be grown first on top. The cases whose tested value is unknown, here x1 and x2, go into both:

    before      [a1 x1 b1 a2 b2 x2 a3]
    growing a   [x1 b1 b2 x2][a1 x1 a2 x2 a3]
    growing b   [x1 b1 b2 x2]

With more branches, each part is a `Run` of them, and is divided again in its turn. A `Move` is planned once, and then
applied to each list, by whichever thread is free.
"""

import cython
import numpy as np
from cython.cimports.libc.string import memcpy, memmove
from cython.cimports.libcpp.algorithm import sort
from cython.cimports.pyc50._engine.core.cases import AHEAD, Cases
from cython.cimports.pyc50._engine.core.partitioner import UNKNOWN, Partition, Partitioner, Span, part, parts
from cython.cimports.pyc50._engine.core.pointers import ints
from cython.cimports.pyc50._engine.core.sorting import Listed, SortingRoom, list_by_value
from cython.cimports.pyc50._engine.core.vector import vector
from cython.cimports.pyc50._engine.split.sorted_lists import LEAVES, TAKEN, Move, Run, list_of, pick, sieve

from pyc50._engine.core.structures import Ints


@cython.final
@cython.cclass
class SortedLists:
    def __init__(self, cases: Cases, predictors: Ints) -> None:
        self.cases, self.predictors = cases, vector[cython.int]()
        for predictor in predictors:
            self.predictors.push_back(predictor)
        self.rooms = vector[SortingRoom](cases.pool.size)
        self.store, self.room = np.empty((0, 0), np.int32), 0
        self.scratch_store = np.empty((cases.pool.size, cases.size + AHEAD), np.int32)
        self.scratch = cython.cast(cython.pointer[Listed], ints(self.scratch_store))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def reserve(self, length: cython.Py_ssize_t) -> cython.int:
        """Make the lists at least this long, on the calling thread. Room that is never written to takes no memory."""
        if length + 2 * AHEAD > self.room and not self.predictors.empty():
            with cython.gil:
                spare = length if self.cases.any_missing else 0
                store = np.empty((self.predictors.size(), length + spare + 2 * AHEAD), np.int32)
                if self.room:
                    store[:, : self.room] = self.store
                self.store, self.room = store, store.shape[1]
                self.lists = cython.cast(cython.pointer[Listed], ints(store))
        return 0

    def release(self) -> None:
        """Give back the memory of long lists, so that pruning does not add to the peak."""
        if self.room * self.predictors.size() > 10_000_000:
            self.store, self.room = np.empty((0, 0), np.int32), 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def plan_start(self, move: cython.pointer[Move], rows: cython.p_const_int, span: Span) -> cython.int:
        """Plan to list these rows in a span. For a helper thread, the lists must have the room already."""
        self.reserve(span.start + span.size)
        self.clear(move)
        move.rows, move.child = rows, span
        move.picking = 32 * span.size >= self.cases.size and not self.predictors.empty()  # A few are quicker to sort.
        if move.picking and span.size < self.cases.size:
            _mark(move, rows, Span(0, span.size), TAKEN)
        elif not move.picking and self.predictors.size() > 4:  # Then no list need sort its tied rows.
            move.marked.extend(rows, span.size)
            sort(move.marked.begin(), move.marked.end())
            move.rows = move.marked.data()
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def plan_branch(
        self,
        move: cython.pointer[Move],
        partitioner: Partitioner,
        partition: cython.pointer[cython.const[Partition]],
        branch: cython.int,
    ) -> cython.int:
        """Plan the next step towards a branch of the newest test, and say whether it is the last."""
        self.clear(move)
        if self.predictors.empty():
            return True
        wanted = part(partitioner, partition, UNKNOWN).size + part(partitioner, partition, branch).size
        while move.runs.back().end <= branch:
            move.runs.pop_back()
        if move.runs.back().span.size > wanted:
            self.plan_division(move, partitioner, partition, _middle(partitioner, partition, move.runs.back(), branch))
        if move.runs.back().end <= branch:  # Those branches were left as leaves without a search.
            move.runs.pop_back()
        move.child = move.runs.back().span
        return move.child.size == wanted

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def plan_division(
        self,
        move: cython.pointer[Move],
        partitioner: Partitioner,
        partition: cython.pointer[cython.const[Partition]],
        middle: cython.int,
    ) -> cython.int:
        """Divide the top run before a branch. The larger part will close up, and only the other's rows are marked."""
        run: Run = move.runs.back()
        unknown = part(partitioner, partition, UNKNOWN)
        sooner, later = parts(partitioner, partition, run.first, middle), parts(partitioner, partition, middle, run.end)
        move.parent, move.lower = run.span, Span(run.span.start, unknown.size + later.size)
        move.upper = Span(move.lower.start + move.lower.size, unknown.size + sooner.size)
        move.runs.pop_back()
        move.runs.push_back(Run(move.lower, middle, run.end))
        move.runs.push_back(Run(move.upper, run.first, middle))
        _mark(move, partitioner.rows.data(), later if sooner.size > later.size else sooner, LEAVES | TAKEN)
        _mark(move, partitioner.rows.data(), unknown, TAKEN)
        if unknown.size:  # Then there are no helper threads.
            self.reserve(move.upper.start + move.upper.size)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def clear(self, move: cython.pointer[Move]) -> cython.int:
        """Leave nothing to be done."""
        move.rows = cython.NULL
        move.parent = Span(0, 0)
        move.marks.resize(self.cases.size // 16 + 1)
        if move.marked.size() > move.marks.size() // 8:
            move.marks.assign(move.marks.size(), 0)
        else:
            for row in move.marked:
                move.marks[row >> 4] = 0
        move.marked.clear()
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def apply(self, number: cython.int, move: cython.pointer[Move], thread: cython.int) -> cython.int:
        """Make the move in one list."""
        listed, scratch = list_of(self, number), self.scratch + thread * (self.cases.size + AHEAD)
        each: cython.Py_ssize_t = cython.sizeof(Listed)
        if move.parent.size:
            sieve(listed + move.parent.start, move.parent.size, move.marks.data(), scratch)
            taken = move.upper
            if move.upper.size > move.lower.size:
                memmove(listed + move.upper.start, listed + move.parent.start, move.upper.size * each)
                taken = move.lower
            memcpy(listed + taken.start, scratch, taken.size * each)
        elif move.rows:
            column, child = self.cases.columns.data() + self.predictors[number], listed + move.child.start
            if not (move.picking and column.order):
                room = self.rooms.data() + thread
                return list_by_value(column.values, move.rows, move.child.size, child, room, self.cases.pool)
            self.cases.pool.check(self.cases.size)
            if move.child.size < self.cases.size:
                pick(column.order, self.cases.size, move.marks.data(), scratch)
            memcpy(child, scratch if move.child.size < self.cases.size else column.order, move.child.size * each)
        return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _middle(
    partitioner: Partitioner, partition: cython.pointer[cython.const[Partition]], run: Run, branch: cython.int
) -> cython.int:
    """Where to divide a run on the way to a branch: after any cases that come before it, or else about halfway."""
    if parts(partitioner, partition, run.first, branch).size:
        return branch
    middle, whole = branch + 1, parts(partitioner, partition, branch, run.end).size
    while 2 * parts(partitioner, partition, branch, middle).size < whole:
        middle += 1
    return middle if parts(partitioner, partition, branch, middle).size < whole else middle - 1


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _mark(move: cython.pointer[Move], rows: cython.p_const_int, span: Span, mark: cython.uint) -> cython.int:
    marks = move.marks.data()
    for row in rows[span.start : span.start + span.size]:
        marks[row >> 4] |= mark << 2 * (row & 15)
    return move.marked.extend(rows + span.start, span.size)
