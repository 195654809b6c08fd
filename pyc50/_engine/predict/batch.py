"""Classifying a table of cases with one tree or ruleset after another, and counting their votes."""

from typing import Any

import cython
import numpy as np
from cython.cimports.pyc50._engine.core.arithmetic import single
from cython.cimports.pyc50._engine.core.pointers import copied, doubles, floats, ints, octets
from cython.cimports.pyc50._engine.core.query import BLOCK, Query
from cython.cimports.pyc50._engine.core.ruleset import Ruleset, lowest_bit
from cython.cimports.pyc50._engine.core.thread_pool import ThreadPool
from cython.cimports.pyc50._engine.core.tree import Tree
from cython.cimports.pyc50._engine.core.vector import vector
from cython.cimports.pyc50._engine.predict.rule_match import Matcher, match_rules
from cython.cimports.pyc50._engine.predict.tree_walk import Walker, end_case, walk_block, walk_case

from pyc50._engine.core.structures import ARRIVAL, Cells, Doubles, Ints, Mask, Records


@cython.final
@cython.cclass
class BatchClassifier:
    """After `classify`, `labels` and `confidence` hold the classifier's answers.

    With `scores=True` so do `scores` and `support`. With `usage=True`, `touched` says which known values any
    classifier asked so far has consulted. `fitting` selects the classifier used while fitting. Once votes
    are cast, `tallied` has them for each case and class, and `leading` is the class that first had the most.
    """

    labels = cython.declare(object, visibility="readonly")
    confidence = cython.declare(object, visibility="readonly")
    scores = cython.declare(object, visibility="readonly")
    support = cython.declare(object, visibility="readonly")
    touched = cython.declare(object, visibility="readonly")
    leading = cython.declare(object, visibility="readonly")
    tallied = cython.declare(object, visibility="readonly")
    inputs: object  # The memory that `query` points into.
    pool: ThreadPool
    n_classes: cython.Py_ssize_t
    block: cython.Py_ssize_t  # How many rows a thread takes at a time.
    query: Query
    classifiers: vector[cython.p_void]
    given_trees: cython.bint
    voting: cython.bint
    walkers: vector[Walker]
    matchers: vector[Matcher]
    leaders: cython.p_int
    votes: cython.p_float
    totals: vector[cython.double]  # Of each case's votes.

    def __init__(
        self,
        cells: Cells,
        n_classes: int,
        costs: Doubles | None,
        pool: ThreadPool,
        *,
        fitting: bool,
        scores: bool = False,
        usage: bool = False,
    ) -> None:
        size: cython.Py_ssize_t = cells.shape[1]
        self.inputs, self.n_classes, self.pool = (cells, costs), n_classes, pool
        self.labels, self.confidence = np.empty(size, np.int32), np.empty(size)
        self.scores, self.support = (np.empty((size, n_classes)), np.empty(size)) if scores else (None, None)
        self.touched = np.zeros(cells.shape, np.bool_) if usage else None
        self.query = Query(
            workers=pool.workers.get(),
            cells=floats(cells),
            size=size,
            costs=doubles(costs),
            fitting=fitting,
            blanked=-1,
            labels=ints(self.labels),
            confidence=doubles(self.confidence),
            scores=doubles(self.scores),
            support=doubles(self.support),
            touched=octets(self.touched),
            counts=cython.NULL,
            truth=cython.NULL,
            weights=cython.NULL,
        )
        # Blocks of equal size, as many for each thread.
        threads: cython.Py_ssize_t = pool.size if size >= 512 else 1
        self.block = size // (threads * (size // (threads * BLOCK) + 1)) + 1
        self.walkers.resize(pool.size)
        self.matchers.resize(pool.size)

    def classify(self, *classifiers: Any, vote: bool = False, blanked: int = -1) -> None:
        """Classify every case with each `Tree` or `Ruleset` in turn; with `vote`, add its confidence to the votes."""
        self.given_trees, self.query.blanked, self.voting = isinstance(classifiers[0], Tree), blanked, vote
        self.classifiers.clear()
        for classifier in classifiers:
            if not isinstance(classifier, Tree if self.given_trees else Ruleset):
                raise TypeError("a batch is classified by trees or rulesets, not both")
            self.classifiers.push_back(cython.cast(cython.p_void, classifier))
        size = self.query.size
        if vote and self.leading is None:
            self.leading = np.zeros(size, np.int32)
            self.leaders = ints(self.leading)
            self.tallied = np.zeros(size * self.n_classes, np.float32)
            self.votes = floats(self.tallied)
            self.totals.resize(size)
        blocks: cython.int = (size + self.block - 1) // self.block
        work = 8.0 * size * self.classifiers.size()  # A case meets several tests.
        with cython.nogil:
            self.pool.run(_classify_block, cython.cast(cython.p_void, self), blocks, work)

    def count_votes(self, default: cython.int) -> None:
        """Replace the answers by the result of the votes cast: the winning class, and each class's share."""
        query = cython.address(self.query)
        for row in range(query.size):
            votes = self.votes + row * self.n_classes
            self.pool.check(self.n_classes)
            winner, most = default, self.share(votes[default], row)
            for c in range(self.n_classes):
                if votes[c] == 0 and not query.scores:
                    continue
                share = self.share(votes[c], row)
                if share > most:
                    winner, most = c, share
                if query.scores:
                    query.scores[row * self.n_classes + c] = share
            query.labels[row] = winner

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def share(self, votes: cython.double, row: cython.Py_ssize_t) -> cython.double:
        return single(votes / self.totals[row]) if self.query.fitting else votes / self.totals[row]

    def arrivals(self, tree: Tree) -> Records:
        """Where the cases end in a tree. Those of one case are together, in the order that they are summed."""
        walker = self.walkers.data()
        walker.arrivals.clear()
        walker.keeps_arrivals = True
        try:
            self.walk_in_turn(tree, cython.address(self.query))
        finally:
            walker.keeps_arrivals = False
        ends = copied(walker.arrivals.data(), walker.arrivals.size(), ARRIVAL)
        return ends.take(ends["row"].argsort(kind="stable"))

    @cython.cfunc
    def walk_in_turn(self, tree: Tree, query: cython.pointer[Query]) -> cython.int:
        """On this thread alone."""
        start: cython.int = 0
        with cython.nogil:
            while start < query.size:
                walk_block(self.walkers.data(), tree, query, start, min(BLOCK, query.size - start))
                start += BLOCK
        return 0

    def class_counts(self, classifier: Any, truth: Ints, weights: Doubles | None) -> Doubles:
        """By class, the weight of the cases that end at each node of a `Tree`, or satisfy each rule of a `Ruleset`.

        One thread adds them up, so that the order of each sum is always the same.
        """
        query = cython.declare(Query, self.query)
        query.truth, query.weights = ints(truth), doubles(weights)
        if isinstance(classifier, Ruleset):
            return self.counts_of_rules(classifier, cython.address(query))
        tree: Tree = classifier
        counts = np.zeros((tree.nodes.size(), self.n_classes))
        query.counts = doubles(counts)
        self.walk_in_turn(tree, cython.address(query))
        return counts

    @cython.cfunc
    def counts_of_rules(self, ruleset: Ruleset, query: cython.pointer[Query]) -> Doubles:
        result = np.zeros((ruleset.rules.size(), self.n_classes))
        counts = doubles(result)
        start: cython.Py_ssize_t
        for rule in range(ruleset.rules.size()):
            self.pool.check(query.size)
            for start in range(0, query.size, 64):
                word = ruleset.covering(ruleset.rules.data() + rule, query, start, min(64, query.size - start))
                while word:
                    row = start + lowest_bit(word)
                    counts[rule * self.n_classes + query.truth[row]] += query.weights[row] if query.weights else 1.0
                    word &= word - 1
        return result

    def points(self, ruleset: Ruleset) -> Ints:
        """For each case and class, the sum of the votes of the rules that hold."""
        query = cython.address(self.query)
        result = np.zeros((query.size, self.n_classes), np.int32)
        totals = ints(result)
        start: cython.Py_ssize_t = 0
        with cython.nogil:
            while start < query.size:
                self.pool.check(64 * ruleset.rules.size())
                for place in range(ruleset.rules.size()):
                    rule = ruleset.rules.data() + place
                    word = ruleset.covering(rule, query, start, min(64, query.size - start))
                    while word:
                        totals[(start + lowest_bit(word)) * self.n_classes + rule.label] += rule.vote
                        word &= word - 1
                start += 64
        return result

    def classify_nodes(self, tree: Tree) -> None:
        """Answer as if case i had ended whole at node i. It needs `scores=True`, and as many cases as nodes."""
        walker, query = self.walkers.data(), cython.address(self.query)
        parents = cython.declare(vector[cython.int], vector[cython.int](tree.nodes.size()))
        for node in range(query.size):
            for branch in range(tree.nodes[node].first, tree.nodes[node].first + tree.nodes[node].forks):
                parents[branch] = node
            end_case(walker, tree, query, node, node, parents[node])

    def label_from(self, tree: Tree, node: cython.int) -> int:
        """The class of the first case, if it started at this test."""
        walk_case(self.walkers.data(), tree, cython.address(self.query), 0, node, node)
        return self.walkers[0].label

    def covered(self, ruleset: Ruleset, rule: cython.int) -> Mask:
        """Which cases satisfy one rule."""
        size = self.query.size
        mask = np.zeros(size, np.bool_)
        flags = octets(mask)
        start: cython.Py_ssize_t
        for start in range(0, size, 64):
            word = ruleset.covering(
                ruleset.rules.data() + rule, cython.address(self.query), start, min(64, size - start)
            )
            while word:
                flags[start + lowest_bit(word)] = True
                word &= word - 1
        return mask

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def classify_block(self, classifier: cython.p_void, block: cython.int, thread: cython.int) -> cython.int:
        query = cython.address(self.query)
        start: cython.int = block * self.block
        end: cython.int = min(start + self.block, query.size)
        if self.given_trees:
            walk_block(self.walkers.data() + thread, cython.cast(Tree, classifier), query, start, end - start)
        else:
            for first in range(start, end, 64):
                match_rules(
                    cython.cast(Ruleset, classifier), self.matchers.data() + thread, query, first, min(64, end - first)
                )
        if not self.voting:
            return 0
        for row in range(start, end):
            votes, label = self.votes + row * self.n_classes, query.labels[row]
            votes[label] += query.confidence[row]
            self.leaders[row] = label if votes[label] > votes[self.leaders[row]] else self.leaders[row]
            total = self.totals[row] + query.confidence[row]
            self.totals[row] = single(total) if query.fitting else total
        return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _classify_block(batch: cython.p_void, block: cython.int, thread: cython.int) -> cython.int:
    for i in range(cython.cast(BatchClassifier, batch).classifiers.size()):
        cython.cast(BatchClassifier, batch).classify_block(
            cython.cast(BatchClassifier, batch).classifiers[i], block, thread
        )
    return 0


def verdicts_at_nodes(tree: Tree, costs: Doubles | None) -> BatchClassifier:
    """What `predict` gives a case that ends at each node. At a tie or an empty leaf, it may not be the node's class."""
    no_cells = np.empty((0, tree.nodes.size()), np.float32)
    batch = BatchClassifier(no_cells, tree.n_classes, costs, ThreadPool(1), fitting=False, scores=True)
    batch.classify_nodes(tree)
    return batch
