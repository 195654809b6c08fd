"""Growing one tree on several threads.

Without missing values, branches are independent. So one grower makes the trunk and leaves the small subtrees as
*offshoots*, which helpers grow whole, each in a tree of its own, to be grafted on afterwards.
"""

import cython
from cython.cimports.pyc50._engine.cases import Cases
from cython.cimports.pyc50._engine.choice import Chooser
from cython.cimports.pyc50._engine.descent import Span
from cython.cimports.pyc50._engine.grow import Grower
from cython.cimports.pyc50._engine.pointers import ints
from cython.cimports.pyc50._engine.shelves import Shelves
from cython.cimports.pyc50._engine.tree import Tree, make_leaf
from cython.cimports.pyc50._engine.vector import vector

from pyc50._engine.structures import Ints


@cython.final
@cython.cclass
class Growers:
    lead = cython.declare(Grower, visibility="readonly")
    cases: Cases
    helpers = cython.declare(list, visibility="readonly")
    by_thread: vector[cython.p_void]  # The same, to be reached without the GIL.

    def __init__(self, cases: Cases, chooser: Chooser) -> None:
        shelves = Shelves(cases, chooser.many_valued)
        self.cases, self.lead, self.helpers = cases, Grower(cases, chooser, shelves), []
        for thread in range(cases.pool.size if cases.pool.size > 1 and not cases.any_missing else 0):
            helper = Grower(cases, chooser.twin(), shelves, thread)
            self.helpers.append(helper)
            self.by_thread.push_back(cython.cast(cython.p_void, helper))

    def grain(self, size: int) -> int:
        """The most cases in a subtree for a helper, if the tree has `size`; 0 if there are no helpers."""
        return size // (4 * len(self.helpers)) if self.helpers else 0

    def grow(self, rows: Ints, leaf_ratio: float) -> Tree:
        """An unpruned tree for these rows, good until the next. A positive `leaf_ratio` limits leaves per weight."""
        members, threads = ints(rows), self.cases.pool.size
        size: cython.Py_ssize_t = len(rows)
        total = 0.0
        odd: cython.bint = False
        for row in members[:size]:
            total += self.cases.case[row].weight
            odd |= not self.cases.case[row].weight >= 1e-30
        grain = self.grain(size)
        self.lead.begin(leaf_ratio, odd_weights=odd, progress_per_case=1 / total, grain=grain)
        helper: Grower
        for helper in self.helpers:  # The first reports progress for them all.
            helper.begin(leaf_ratio, odd_weights=odd, progress_per_case=0.0 if helper.thread else threads / total)
        with cython.nogil:
            self.lead.shelves.load(members, size)
            self.lead.start(0, members, Span(0, size))
            work = 1.0 * self.lead.grain * self.lead.offshoots.size() * self.cases.n_predictors
            self.cases.pool.run(_grow_offshoot, cython.cast(cython.p_void, self), self.lead.offshoots.size(), work)
        self.lead.shelves.release()
        if grain:
            self.graft_offshoots()
        return self.lead.tree

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def grow_offshoot(self, number: cython.int, thread: cython.int) -> cython.int:
        offshoot, helper = self.lead.offshoots.data() + number, self.by_thread[thread]
        offshoot.thread, offshoot.root = thread, cython.cast(Grower, helper).tree.add_leaves(1, 0)
        rows = self.lead.descent.rows.data() + offshoot.span.start
        return cython.cast(Grower, helper).start(offshoot.root, rows, Span(offshoot.shelved, offshoot.span.size))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def graft_offshoots(self) -> cython.int:
        """Join the grown offshoots on. Only then can the tests above them be collapsed."""
        trunk: cython.int = self.lead.tree.nodes.size()
        for thread in range(self.by_thread.size()):
            offset = self.lead.tree.append(cython.cast(Grower, self.by_thread[thread]).tree)
            for offshoot in self.lead.offshoots:
                if offshoot.thread == thread:
                    self.lead.tree.copy_node(offset + offshoot.root, offshoot.node)
        self.lead.offshoots.clear()
        self.lead.grain = 0
        nodes = self.lead.tree.nodes.data()
        for node in range(trunk - 1, -1, -1):
            if 0 < nodes[node].first < trunk and self.lead.collapses(node):
                make_leaf(nodes + node)
        return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _grow_offshoot(growers: cython.p_void, number: cython.int, thread: cython.int) -> cython.int:
    return cython.cast(Growers, growers).grow_offshoot(number, thread)
