"""The tree that kernels build and change, and its conversion to and from plain arrays."""

from __future__ import annotations

import cython
import numpy as np
from cython.cimports.libc.string import memcpy
from cython.cimports.libcpp.vector import vector
from cython.cimports.pyc50._engine.arithmetic import greatest, single, single_sum
from cython.cimports.pyc50._engine.pointers import copied, doubles, ints, octets
from cython.cimports.pyc50._engine.tree import LEAF, THRESHOLD, Node, dist

from pyc50._engine.structures import NODE, FlatTree, Ints, Mask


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
        self.routes.resize(start + arity + 1)
        memcpy(self.routes.data() + start, branch_of_value, (arity + 1) * cython.sizeof(cython.int))
        return start

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def append(self, other: Tree) -> cython.int:
        """Add all of another tree's nodes, and return the place of its first."""
        offset: cython.int = self.nodes.size()
        self.nodes.insert(self.nodes.end(), other.nodes.begin(), other.nodes.end())
        self.counts.insert(self.counts.end(), other.counts.begin(), other.counts.end())
        for node in range(offset, self.nodes.size()):
            if self.nodes[node].kind != LEAF:
                self.nodes[node].first += offset
                self.nodes[node].route += self.routes.size() if self.nodes[node].kind != THRESHOLD else 0
        self.routes.insert(self.routes.end(), other.routes.begin(), other.routes.end())
        return offset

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

    def compacted(self, arity: Ints, root: int = 0) -> Tree:
        """A copy with only the nodes under `root`, breadth first, so that every branch comes after its test."""
        arities = ints(arity)
        copy: Tree = Tree(self.n_classes)
        copy.classic = self.classic
        sources = cython.declare(vector[cython.int])
        copy.nodes.reserve(self.nodes.size())
        copy.counts.reserve(self.counts.size())
        sources.push_back(root)
        node: cython.size_t = 0
        while node < sources.size():
            test: Node = self.nodes[sources[node]]
            memcpy(dist(copy, node), dist(self, sources[node]), self.n_classes * cython.sizeof(cython.double))
            if test.kind != LEAF:
                for branch in range(test.forks):
                    sources.push_back(test.first + branch)
                test.first = copy.add_leaves(test.forks, 0)
                if test.kind != THRESHOLD:
                    test.route = copy.add_route(self.routes.data() + test.route, arities[test.predictor])
            copy.nodes[node] = test
            node += 1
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


def thaw_tree(flat: FlatTree) -> Tree:
    """The kernels' own copy of a finished tree, whose indexes must be valid."""
    tree: Tree = Tree(flat.dist.shape[1])
    tree.classic = flat.classic
    tree.add_leaves(len(flat.nodes) - 1, 0)
    memcpy(tree.nodes.data(), doubles(flat.nodes.view(np.float64)), flat.nodes.nbytes)
    memcpy(tree.counts.data(), doubles(flat.dist), flat.dist.nbytes)
    if len(flat.routes):
        tree.add_route(ints(flat.routes), len(flat.routes) - 1)
    return tree
