"""The tree that kernels build and change, and its conversion to and from plain arrays."""

from __future__ import annotations

import cython
import numpy as np
from cython.cimports.libc.string import memcpy
from cython.cimports.pyc50._engine.core.arithmetic import greatest, single, single_sum
from cython.cimports.pyc50._engine.core.pointers import copied, doubles, ints, octets
from cython.cimports.pyc50._engine.core.tree import LEAF, THRESHOLD, Node, dist
from cython.cimports.pyc50._engine.core.vector import vector

from pyc50._engine.core.structures import NODE, FlatTree, Ints, Mask


@cython.final
@cython.cclass
class Tree:
    """Nodes in one array, the root first. Pruning leaves unreachable nodes behind; `compacted` drops them."""

    def __init__(self, n_classes: cython.int) -> None:
        self.n_classes, self.classic = n_classes, False
        self.nodes = vector[Node]()
        self.counts = vector[cython.double]()
        self.routes = vector[cython.int]()
        self.add_leaves(1, 0)

    def clear(self) -> None:
        """Become a single leaf again, but keep the memory."""
        self.nodes.clear()
        self.counts.clear()
        self.routes.clear()
        self.add_leaves(1, 0)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def add_leaves(self, count: cython.int, label: cython.int) -> cython.int:
        """Append empty leaves and return the first. Pointers to nodes do not survive this."""
        first: cython.int = self.nodes.size()
        self.nodes.resize(first + count)
        self.counts.resize(self.nodes.size() * self.n_classes)
        for node in range(first, first + count):
            self.nodes[node].label = label
        return first

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def add_route(self, branch_of_value: cython.p_const_int, arity: cython.int) -> cython.int:
        start: cython.int = self.routes.size()
        self.routes.extend(branch_of_value, arity + 1)
        return start

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def append(self, other: Tree) -> cython.int:
        """Add all of another tree's nodes, and return the place of its first."""
        offset: cython.int = self.nodes.size()
        self.nodes.extend(other.nodes.data(), other.nodes.size())
        self.counts.extend(other.counts.data(), other.counts.size())
        for node in range(offset, self.nodes.size()):
            if self.nodes[node].kind != LEAF:
                self.nodes[node].first += offset
                self.nodes[node].route += self.routes.size() if self.nodes[node].kind != THRESHOLD else 0
        self.routes.extend(other.routes.data(), other.routes.size())
        return offset

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def add_subtree(self, other: Tree, root: cython.int, arities: cython.p_const_int) -> cython.int:
        """Add the nodes under one of another tree's, breadth first, and return the place of that one."""
        start: cython.int = self.nodes.size()
        self.nodes.push_back(other.nodes[root])
        self.counts.extend(dist(other, root), self.n_classes)
        node: cython.size_t = start
        while node < self.nodes.size():
            test: Node = self.nodes[node]  # Its `first` and `route` are still places in the other tree.
            if test.kind != LEAF:
                self.nodes[node].first = self.nodes.size()
                self.nodes.extend(other.nodes.data() + test.first, test.forks)
                self.counts.extend(dist(other, test.first), test.forks * self.n_classes)
                if test.kind != THRESHOLD:
                    self.nodes[node].route = self.add_route(other.routes.data() + test.route, arities[test.predictor])
            node += 1
        return start

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def copy_node(self, source: cython.int, target: cython.int) -> cython.void:
        self.nodes[target] = self.nodes[source]
        for c in range(self.n_classes):
            dist(self, target)[c] = dist(self, source)[c]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def set_counts(self, node: cython.int, tally: cython.p_const_double) -> cython.void:
        """Give a node its class, cases, errors and distribution from the class totals of its cases."""
        here = cython.address(self.nodes[node])
        here.label = greatest(tally, self.n_classes, 0)
        here.cases = single_sum(tally, self.n_classes)
        here.errors = single(here.cases - tally[here.label])
        for c in range(self.n_classes):
            dist(self, node)[c] = single(tally[c])

    def compacted(self, arity: Ints) -> Tree:
        """A copy with only the nodes under the root, breadth first, so that every branch comes after its test."""
        copy: Tree = Tree(self.n_classes)
        copy.classic = self.classic
        copy.nodes.clear()
        copy.counts.clear()
        copy.nodes.reserve(self.nodes.size())
        copy.counts.reserve(self.counts.size())
        copy.add_subtree(self, 0, ints(arity))
        return copy

    @property
    def is_leaf(self) -> bool:
        return self.nodes[0].kind == LEAF

    def tested(self, n_predictors: int) -> Mask:
        """Which predictors any node tests."""
        mask = np.zeros(n_predictors, np.bool_)
        flags = octets(mask)
        for node in range(self.nodes.size()):
            if self.nodes[node].kind != LEAF:
                flags[self.nodes[node].predictor] = True
        return mask

    def flat(self) -> FlatTree:
        return FlatTree(
            copied(self.nodes.data(), self.nodes.size(), NODE),
            copied(self.counts.data(), self.counts.size(), np.float64).reshape(-1, self.n_classes),
            copied(self.routes.data(), self.routes.size(), np.int32),
            self.classic,
        )


def tree_from_flat(flat: FlatTree) -> Tree:
    """The kernels' own copy of a finished tree, whose indexes must be valid."""
    tree: Tree = Tree(flat.dist.shape[1])
    tree.classic = flat.classic
    tree.add_leaves(len(flat.nodes) - 1, 0)
    memcpy(tree.nodes.data(), doubles(flat.nodes.view(np.float64)), flat.nodes.nbytes)
    memcpy(tree.counts.data(), doubles(flat.dist), flat.dist.nbytes)
    if len(flat.routes):
        tree.add_route(ints(flat.routes), len(flat.routes) - 1)
    return tree
