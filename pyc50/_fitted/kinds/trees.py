"""Trees: C5.0's, boosted or not, and those of ID3, C4.5 and `prune`."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from pyc50._engine.core.constants import holds_cases
from pyc50._engine.core.structures import MISSING_CODE, Cells, Doubles, FlatTree, Ints, Mask, NodeKind, Records
from pyc50._engine.core.thread_pool import ThreadPool
from pyc50._engine.core.tree import Tree, tree_from_flat
from pyc50._engine.predict.batch import BatchClassifier, verdicts_at_nodes
from pyc50._engine.predict.rounding import round_tree
from pyc50._engine.predict.shapley import ShapleyValues, TreeGame
from pyc50._fitted.kinds.scorer import Question, starts_of
from pyc50._fitted.kinds.voting import VotingScorer, with_cuts
from pyc50._fitted.layout import TreeLayout
from pyc50._fitted.scoring import probabilities, root_shares, smooth
from pyc50._fitted.smoothing import pseudo_counts
from pyc50._support.checks import require, within
from pyc50._support.threads import thread_count
from pyc50._support.types import Positions

_FEW_ROWS = 16


class TreeScorer(VotingScorer[FlatTree, Tree]):
    """A row is divided among the leaves that it may reach. Their shares of each class are added up, and smoothed."""

    def compile(self, classifier: FlatTree) -> Tree:
        tree = tree_from_flat(classifier)
        if not classifier.classic:
            round_tree(tree, self.schema.arity, self.not_applicable_twins, self.has_exact_cuts)
        return tree

    def as_shown(self, trial: int) -> FlatTree:
        fitted = self.fitted[trial]
        return replace(fitted, nodes=with_cuts(fitted.nodes, self.rounded[trial].nodes))

    def entries(self, trial: int) -> Records:
        return self.fitted[trial].nodes

    def class_sizes(self, confusion: Any, class_weights: Doubles | None) -> Doubles:
        return np.asarray(self.fitted[0].dist[0] / (1 if class_weights is None else class_weights))

    def labels(self, cells: Cells, trials: int, pool: ThreadPool) -> Ints:
        cells, places = self._with_one_blank_row(cells)
        return super().labels(cells, trials, pool)[places]

    def probabilities(self, cells: Cells, trials: int, pool: ThreadPool) -> Doubles:
        cells, places = self._with_one_blank_row(cells)
        return super().probabilities(cells, trials, pool)[places]

    def _with_one_blank_row(self, cells: Cells) -> tuple[Cells, Positions | slice]:
        """The rows to score, and each row's place among them. A row with no values is slow: it visits every leaf."""
        if cells.shape[1] < _FEW_ROWS:
            return cells, slice(None)
        is_blank = np.ones(cells.shape[1], bool)
        for values, arity in zip(cells, self.schema.arity, strict=True):
            is_blank &= values == MISSING_CODE if arity else np.isnan(values)
            if not is_blank.any():
                return cells, slice(None)
        kept = np.append(is_blank.argmax(), np.flatnonzero(~is_blank))
        return cells.take(kept, axis=1), np.where(is_blank, 0, np.cumsum(~is_blank))

    def scores_alone(self, batch: BatchClassifier) -> Doubles:
        return smooth(batch.scores, batch.support, root_shares(self.rounded[0]))

    def smoothed_otherwise(self, cells: Cells, pool: ThreadPool, smoothing: Any) -> Doubles:
        """The first tree's probabilities, with other pseudo-counts than C5.0's."""
        batch = self.classified(cells, 1, pool, scores=True)
        added = pseudo_counts(smoothing, self.rounded[0], self.schema.classes)
        return probabilities(smooth(batch.scores, batch.support, added))

    def at_nodes(self, trial: int) -> tuple[Ints, Doubles]:
        """The class and the smoothed scores of a row that ends at each node."""
        batch = verdicts_at_nodes(self.compiled[trial], self.costs)
        return batch.labels, smooth(batch.scores, batch.support, root_shares(self.rounded[trial]))

    def label_from(self, trial: int, node: int) -> int:
        """The class of a row that reaches this node whole, and has no value for any test below it."""
        return self.batch(self.schema.missing_cells).label_from(self.compiled[trial], node)

    def contributions(self, question: Question) -> tuple[Doubles, Doubles]:
        """Shapley values. A probability is a share of the votes; a single tree's votes are its probabilities."""
        own = question.probabilities @ question.outputs
        games, worth = self._games(question.outputs)
        pool = ThreadPool(thread_count(question.n_jobs, 50 * len(own) * len(games)))
        players = self.schema.player_of
        found = ShapleyValues(games, question.cells, players, len(self.schema.players), own.shape[1], pool)
        base = worth / worth.sum()
        of_total = _added_in_turn(found.sums)
        values = (found.sums - base[:, None, None] * of_total) / (worth.sum() + _added_in_turn(of_total))
        # In a row that nothing divides, what is left over is only rounding.
        sharing = np.where(found.divided.any(axis=0), found.divided, abs(values[0]))
        sharing /= _added_in_turn(sharing) + 1e-300
        left_over = (own - base).T - _added_in_turn(values.swapaxes(0, 1))
        values += sharing * left_over[:, None]
        return values.T, np.tile(base, (len(own), 1))

    @cached_property
    def _last_games(self) -> dict[bytes, tuple[list[TreeGame], Doubles]]:
        """They are kept, since a service asks about the same outputs again."""
        return {}

    def _games(self, outputs: Doubles) -> tuple[list[TreeGame], Doubles]:
        """The game of each trial, and the votes when no predictor is known."""
        found = self._last_games.get(outputs.tobytes())
        if found is None:
            games, worths = zip(*(self._game(trial, outputs) for trial in range(len(self.fitted))), strict=True)
            found = list(games), np.sum(worths, axis=0)
            self._last_games.clear()
            self._last_games[outputs.tobytes()] = found
        return found

    def _game(self, trial: int, outputs: Doubles) -> tuple[TreeGame, Doubles]:
        tree = self.rounded[trial]
        labels, scores = self.at_nodes(trial)
        if len(self.fitted) > 1:
            votes = scores * (np.arange(self.n_classes) == labels[:, None])
        else:
            votes = probabilities(scores)
        values = np.ascontiguousarray(votes @ outputs)
        parents = tree.parents
        cases = np.where(holds_cases(tree.nodes["cases"]), tree.nodes["cases"], 0)
        shares = cases / np.bincount(parents[1:], cases[1:], len(cases))[parents].clip(1e-300)
        tested = self.schema.player_of[tree.nodes["predictor"]].tolist()
        reach = [1.0]
        players = [frozenset[int]()]
        for parent, share in zip(parents[1:].tolist(), shares[1:].tolist(), strict=True):
            reach.append(reach[parent] * share)
            players.append(players[parent] | {tested[parent]})
        is_leaf: Mask = tree.nodes["forks"] == 0
        height = TreeLayout(tree, self.schema).heights[0]
        game = TreeGame(self.compiled[trial], shares, values, height, max(map(len, players)))
        return game, np.array(reach)[is_leaf] @ values[is_leaf]

    def check(self, classifier: FlatTree) -> None:
        classes = self.n_classes
        arity = self.schema.arity
        nodes = classifier.nodes
        require(len(nodes) > 0 and classifier.dist.shape == (len(nodes), classes), "the size of a tree")
        require(within(nodes["kind"], NodeKind.SUBSET + 1), "a node's type")
        require(within(nodes["label"], classes), "a node's class")
        require(within(nodes["predictor"], len(arity)), "a node's predictor")
        is_test = nodes["kind"] != NodeKind.LEAF
        require((nodes["forks"] > 0) == is_test, "a node's number of branches")
        require(within(nodes["forks"], len(nodes)) and nodes["forks"].sum(dtype=np.int64) == len(nodes) - 1, "the tree")
        tests = nodes[is_test]
        require(
            (tests["first"] == 1 + starts_of(tests["forks"])) & (tests["first"] > np.flatnonzero(is_test)),
            "a node's first branch",
        )
        require(nodes["first"][~is_test] == 0, "a leaf's first branch")

        numeric = tests["kind"] == NodeKind.THRESHOLD
        require((arity[tests["predictor"]] == 0) == numeric, "the type of a test's predictor")
        require(tests["forks"][numeric] == 3, "a threshold's number of branches")
        categorical = tests[~numeric]
        sizes = arity[categorical["predictor"]] + 1
        require(len(classifier.routes) == sizes.sum(dtype=np.int64), "the number of routes")
        require(categorical["route"] == starts_of(sizes), "the place of a test's routes")
        require(within(classifier.routes, np.repeat(categorical["forks"], sizes), -1), "the branch of a level")
        require(classifier.routes[categorical["route"]] == -1, "the branch of a missing value")


def _added_in_turn(parts: Doubles) -> Doubles:
    """The sum along the first axis. NumPy's `sum` adds in another order when the batch is a single row."""
    total = np.zeros(parts.shape[1:])
    for part in parts:
        total += part
    return total
