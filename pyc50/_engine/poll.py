"""Putting a table of cases to one classifier after another, and counting their votes."""

from typing import Any

import cython
import numpy as np
from cython.cimports.pyc50._engine.answers import BLOCK, Question
from cython.cimports.pyc50._engine.arithmetic import single
from cython.cimports.pyc50._engine.pointers import copied, doubles, floats, ints, octets
from cython.cimports.pyc50._engine.ruleset import Matcher, Ruleset, lowest_bit
from cython.cimports.pyc50._engine.thread_pool import ThreadPool
from cython.cimports.pyc50._engine.tree import Tree
from cython.cimports.pyc50._engine.vector import vector
from cython.cimports.pyc50._engine.walk import Arrival, Walker, walk_block, walk_case

from pyc50._engine.structures import ARRIVAL, Cells, Doubles, Ints, Mask, Records


@cython.final
@cython.cclass
class Poll:
    """After `ask`, `labels` and `confidence` hold the classifier's answers.

    With `scores=True` so do `scores` and `support`. With `usage=True`, `touched` says which known values any
    classifier asked so far has consulted. `fitting` selects the classifier used while fitting. Once votes
    are cast, `leading` is the class that first had the most.
    """

    labels = cython.declare(object, visibility="readonly")
    confidence = cython.declare(object, visibility="readonly")
    scores = cython.declare(object, visibility="readonly")
    support = cython.declare(object, visibility="readonly")
    touched = cython.declare(object, visibility="readonly")
    leading = cython.declare(object, visibility="readonly")
    inputs: object
    pool: ThreadPool
    n_classes: cython.Py_ssize_t
    block: cython.Py_ssize_t
    question: Question
    classifiers: vector[cython.p_void]
    asking_trees: cython.bint
    voting: cython.bint
    walkers: vector[Walker]
    matchers: vector[Matcher]
    leaders: cython.p_int
    vote_store: object
    votes: cython.p_float  # For each case and class.
    totals: vector[cython.double]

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
        self.question = Question(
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
        )
        # Blocks of equal size, as many for each thread.
        threads: cython.Py_ssize_t = pool.size if size >= 512 else 1
        self.block = size // (threads * (size // (threads * BLOCK) + 1)) + 1
        self.walkers.resize(pool.size)
        self.matchers.resize(pool.size)

    def ask(self, *classifiers: Any, vote: bool = False, blanked: int = -1) -> None:
        """Classify every case with each `Tree` or `Ruleset` in turn; with `vote`, add its confidence to the votes."""
        self.asking_trees, self.question.blanked, self.voting = isinstance(classifiers[0], Tree), blanked, vote
        self.classifiers.clear()
        for classifier in classifiers:
            if not isinstance(classifier, Tree if self.asking_trees else Ruleset):
                raise TypeError("a poll takes trees or rulesets, not both")
            self.classifiers.push_back(cython.cast(cython.p_void, classifier))
        size = self.question.size
        if vote and self.leading is None:
            self.leading = np.zeros(size, np.int32)
            self.leaders = ints(self.leading)
            self.vote_store = np.zeros(size * self.n_classes, np.float32)
            self.votes = floats(self.vote_store)
            self.totals.resize(size)
        blocks: cython.int = (size + self.block - 1) // self.block
        with cython.nogil:
            self.pool.run(_answer, cython.cast(cython.p_void, self), blocks, 1.0 * size * self.classifiers.size())

    def elect(self, default: cython.int) -> None:
        """Replace the answers by the result of the votes cast: the winning class, and each class's share."""
        question = cython.address(self.question)
        for row in range(question.size):
            votes = self.votes + row * self.n_classes
            self.pool.check(self.n_classes)
            winner, most = default, self.share(votes[default], row)
            for c in range(self.n_classes):
                if votes[c] == 0 and not question.scores:
                    continue
                share = self.share(votes[c], row)
                if share > most:
                    winner, most = c, share
                if question.scores:
                    question.scores[row * self.n_classes + c] = share
            question.labels[row] = winner

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def share(self, votes: cython.double, row: cython.Py_ssize_t) -> cython.double:
        return single(votes / self.totals[row]) if self.question.fitting else votes / self.totals[row]

    def arrivals(self, tree: Tree) -> tuple[Ints, Records]:
        """Where each case ends in a tree: the rows, one for each end, and the ends in the order they are summed."""
        rows = cython.declare(vector[cython.int])
        ends = cython.declare(vector[Arrival])
        walker = self.walkers.data()
        for row in range(self.question.size):
            walk_case(walker, tree, cython.address(self.question), row, 0, 0)
            for end in walker.ends:
                rows.push_back(row)
                ends.push_back(end)
        return copied(rows.data(), rows.size(), np.int32), copied(ends.data(), ends.size(), ARRIVAL)

    def covered(self, ruleset: Ruleset, rule: cython.int) -> Mask:
        """Which cases satisfy one rule."""
        size = self.question.size
        mask = np.zeros(size, np.bool_)
        flags = octets(mask)
        start: cython.Py_ssize_t
        for start in range(0, size, 64):
            word = ruleset.covering(
                ruleset.rules.data() + rule, cython.address(self.question), start, min(64, size - start)
            )
            while word:
                flags[start + lowest_bit(word)] = True
                word &= word - 1
        return mask

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def answer(self, classifier: cython.p_void, block: cython.int, thread: cython.int) -> cython.int:
        question = cython.address(self.question)
        start: cython.int = block * self.block
        end: cython.int = min(start + self.block, question.size)
        if self.asking_trees:
            walk_block(self.walkers.data() + thread, cython.cast(Tree, classifier), question, start, end - start)
        else:
            for first in range(start, end, 64):
                cython.cast(Ruleset, classifier).match(
                    self.matchers.data() + thread, question, first, min(64, end - first)
                )
        for row in range(start, end if self.voting else start):
            votes, label = self.votes + row * self.n_classes, question.labels[row]
            votes[label] += question.confidence[row]
            self.leaders[row] = label if votes[label] > votes[self.leaders[row]] else self.leaders[row]
            total = self.totals[row] + question.confidence[row]
            self.totals[row] = single(total) if question.fitting else total
        return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _answer(poll: cython.p_void, block: cython.int, thread: cython.int) -> cython.int:
    for i in range(cython.cast(Poll, poll).classifiers.size()):
        cython.cast(Poll, poll).answer(cython.cast(Poll, poll).classifiers[i], block, thread)
    return 0
