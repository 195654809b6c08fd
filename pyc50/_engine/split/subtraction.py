"""A node's histograms: counted afresh or, for a test's largest branch, its parent's less the other branches' cases.

Most tests split off a few cases, so that saves most of the counting. The sums are exact, unless the cases are in R's
order. Histograms wait only while a smaller branch is grown, and are kept only if they are smaller than the node's
cases' bins, so the stack is small.
"""

import cython
from cython.cimports.libc.string import memcpy
from cython.cimports.pyc50._engine.core.partitioner import UNKNOWN, Partition, Partitioner, largest_part, part
from cython.cimports.pyc50._engine.core.vector import vector
from cython.cimports.pyc50._engine.split.histograms import Bundle, Departure, Histograms
from cython.cimports.pyc50._engine.split.node import NodeCases
from cython.cimports.pyc50._engine.split.subtraction import Kept


@cython.final
@cython.cclass
class HistogramStack:
    def __init__(self, histograms: Histograms) -> None:
        self.histograms, self.kept, self.waiting = histograms, vector[Kept](), 0
        self.current = cython.NULL
        self.inherited = False
        self.spare = vector[vector[cython.double]](histograms.cases.pool.size)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def begin(
        self, node: cython.pointer[cython.const[NodeCases]], inherited: cython.bint, in_r_order: cython.bint
    ) -> cython.int:
        """Take up a node. If it has `inherited` histograms, they are the last that stopped `waiting`."""
        self.current = cython.NULL
        self.inherited = inherited
        height: cython.Py_ssize_t = 1 + max(node.n_present, 2)
        room: cython.size_t = height * self.histograms.n_bins
        if inherited:
            self.current = self.kept.data() + self.waiting
        elif (
            self.histograms.cases.subtracts and not in_r_order and room < 4 * node.size * self.histograms.members.size()
        ):
            self.kept.resize(max(self.kept.size(), self.waiting + 1))
            self.current = self.kept.data() + self.waiting
            self.current.height = height
            self.current.tables.resize(max(self.current.tables.size(), room))
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def count(
        self,
        bundle: cython.pointer[cython.const[Bundle]],
        node: cython.pointer[cython.const[NodeCases]],
        thread: cython.int,
        table: cython.pointer[cython.p_double],
    ) -> cython.int:
        """Set `table` to one bundle's, at the node in hand."""
        kept, n_bins = self.current, bundle.n_bins
        if kept:
            table[0] = kept.tables.data() + kept.height * bundle.bins_before
        else:
            room: cython.size_t = (1 + max(node.n_present, 2)) * n_bins + 8
            self.spare[thread].resize(max(self.spare[thread].size(), room))
            table[0] = self.spare[thread].data()
        if not self.inherited:
            self.histograms.count(bundle, node, table[0])
            return 0
        self.histograms.take_out(bundle, kept.departed.data(), kept.departed.size(), table[0])
        counts = table[0] + n_bins
        for place in range(node.n_present):  # Close up the rows of the classes that have gone.
            before = kept.place[node.present[place]]
            if before != place:
                memcpy(counts + place * n_bins, counts + before * n_bins, n_bins * cython.sizeof(cython.double))
        self.histograms.add(bundle, node, kept.unknown, table[0])
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-2, check=False)
    def keep(
        self,
        node: cython.pointer[cython.const[NodeCases]],
        partitioner: Partitioner,
        partition: cython.pointer[cython.const[Partition]],
    ) -> cython.int:
        """Leave the histograms of the node just divided `waiting` for a branch, and return it; or -1 if none gains."""
        kept, branch = self.current, largest_part(partitioner, partition)
        own = part(partitioner, partition, branch)
        if not kept or 2 * own.size <= node.size:
            return -1
        kept.place.clear()
        kept.place.extend(node.place, node.n_classes)
        kept.unknown = part(partitioner, partition, UNKNOWN).size
        kept.departed.resize(node.size - own.size)
        rows, departed = partitioner.rows.data() + partition.end - node.size, kept.departed.data()
        before = node.size - (partition.end - own.start)
        for i in range(node.size - own.size):
            row = rows[i if i < before else i + own.size]
            departed[i] = Departure(row, node.place[node.case[row].label], node.case[row].weight)
        self.waiting += 1
        return branch
