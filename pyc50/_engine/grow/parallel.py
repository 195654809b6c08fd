"""Growing one tree on several threads.

Without missing values, branches are independent. So the lead grower makes the top of the tree and leaves the small
subtrees as tasks, which helpers grow whole, each helper in a tree of its own. They may be pruned there too, before
`join` puts the pieces together.
"""

import cython
from cython.cimports.libcpp.algorithm import sort
from cython.cimports.pyc50._engine.core.cases import Cases
from cython.cimports.pyc50._engine.core.partitioner import Span
from cython.cimports.pyc50._engine.core.pointers import ints
from cython.cimports.pyc50._engine.core.tree import LEAF, Tree, make_leaf
from cython.cimports.pyc50._engine.core.vector import vector
from cython.cimports.pyc50._engine.grow.grower import Grower, SubtreeTask
from cython.cimports.pyc50._engine.split.sorted_lists import SortedLists
from cython.cimports.pyc50._engine.split.splitter import Splitter

from pyc50._engine.core.structures import Ints


@cython.final
@cython.cclass
class ParallelGrower:
    lead = cython.declare(Grower, visibility="readonly")
    cases: Cases
    helpers = cython.declare(list, visibility="readonly")
    by_thread: vector[cython.p_void]  # The same, to be reached without the GIL.

    def __init__(self, cases: Cases, splitter: Splitter) -> None:
        sorted_lists = SortedLists(cases, splitter.many_valued)
        self.cases, self.lead, self.helpers = cases, Grower(cases, splitter, sorted_lists), []
        if cases.pool.size == 1 or cases.any_missing or not cases.shortcuts.subtree_threads:
            return
        for thread in range(cases.pool.size):
            helper = Grower(cases, splitter.another(), sorted_lists, thread)
            self.helpers.append(helper)
            self.by_thread.push_back(cython.cast(cython.p_void, helper))

    def rows_as_left(self) -> Ints:
        """The rows of the latest tree, as growing has reordered them."""
        return self.lead.partitioner.listed()

    def grow(
        self, rows: Ints, leaf_ratio: float, *, in_r_order: cython.bint = False, max_depth: int | None = None
    ) -> None:
        """Grow a tree from these rows. A positive `leaf_ratio` limits its leaves per unit of weight."""
        members, threads = ints(rows), self.cases.pool.size
        size: cython.Py_ssize_t = len(rows)
        total = 0.0
        for row in members[:size]:
            total += self.cases.case[row].weight
        task_size = size // (2 * threads) if self.helpers and not in_r_order else 0
        deepest = 2**31 - 1 if max_depth is None else max_depth
        self.lead.begin(leaf_ratio, deepest, in_r_order=in_r_order, progress_per_case=1 / total, task_size=task_size)
        helper: Grower
        for helper in self.helpers:  # The first reports progress for them all.
            helper.begin(
                leaf_ratio, deepest, in_r_order=False, progress_per_case=0.0 if helper.thread else threads / total
            )
        with cython.nogil:
            self.lead.start(0, 0, members, Span(0, size))
            self.deal_tasks()
            work = 1.0 * self.lead.task_size * self.lead.tasks.size() * self.cases.n_predictors
            self.cases.pool.run(_grow_subtree, cython.cast(cython.p_void, self), self.lead.tasks.size(), work)
        self.lead.sorted_lists.release()
        if task_size:
            self.collapse_top()

    def join(self) -> Tree:
        """Add each helper's tree in turn to the lead's, if that has yet to be done.

        The result is valid until the next `grow`.
        """
        helper: Grower
        for helper in [] if self.lead.tasks.empty() else self.helpers:
            offset = self.lead.tree.append(helper.tree)
            for task in self.lead.tasks:
                if task.thread == helper.thread:
                    self.lead.tree.copy_node(offset + task.root, task.node)
        self.lead.tasks.clear()
        return self.lead.tree

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def deal_tasks(self) -> cython.int:
        """Order the tasks so that each thread's share begins with its largest, and the threads finish together."""
        by_size = cython.declare(vector[SubtreeTask])
        by_size.swap(self.lead.tasks)
        sort(by_size.begin(), by_size.end(), _is_larger)
        threads: cython.size_t = self.by_thread.size()
        for share in range(threads):
            for turn in range((by_size.size() + share) // threads):
                self.lead.tasks.push_back(by_size[turn * threads + (threads - 1 - share)])
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def grow_subtree(self, number: cython.int, thread: cython.int) -> cython.int:
        task, helper = self.lead.tasks.data() + number, self.by_thread[thread]
        task.thread, task.root = thread, cython.cast(Grower, helper).tree.add_leaves(1, 0)
        rows = self.lead.partitioner.rows.data() + task.span.start
        return cython.cast(Grower, helper).start(task.root, task.depth, rows, Span(task.listed, task.span.size))

    def collapse_top(self) -> None:
        """Collapse the lead's tests that are no use, now that the errors of the subtrees under them are known."""
        nodes = self.lead.tree.nodes.data()
        for task in self.lead.tasks:
            nodes[task.node].errors = cython.cast(Grower, self.by_thread[task.thread]).tree.nodes[task.root].errors
        node: cython.int
        for node in range(self.lead.tree.nodes.size() - 1, -1, -1):
            if nodes[node].kind != LEAF and self.lead.collapses(node):
                make_leaf(nodes + node)
        self.lead.task_size = 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _grow_subtree(growers: cython.p_void, number: cython.int, thread: cython.int) -> cython.int:
    return cython.cast(ParallelGrower, growers).grow_subtree(number, thread)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_larger(task: SubtreeTask, other: SubtreeTask) -> cython.bint:
    return task.span.size > other.span.size
