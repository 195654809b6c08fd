"""Shapley values of trees, exactly, in one walk over the nodes.

A *player* is a predictor, or several that count as one. Of the tests on a path, those of one player let through a share
`known` of the row if its value is known, and `unknown` if it is not. Let each player be known with probability t. The
leaf then gets the product over the players of the *factors* `unknown + (known - unknown) * t`. A player's Shapley value
is the leaf's value times the integral, from 0 to 1, of that product with the player's own factor replaced by its rise,
`known - unknown`. That is a polynomial, so a few points of Gauss's rule integrate it exactly. The leaves below a step
share its factor, so they are summed first. Every row visits every node, so several go together.
"""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY
from cython.cimports.pyc50._engine.core.pointers import doubles, floats, ints, octets
from cython.cimports.pyc50._engine.core.thread_pool import ThreadPool
from cython.cimports.pyc50._engine.core.tree import THRESHOLD, Node, Tree
from cython.cimports.pyc50._engine.core.vector import vector
from cython.cimports.pyc50._engine.predict.shapley import Path, Step
from cython.cimports.pyc50._engine.predict.tree_walk import lower_share

from pyc50._engine.core.structures import Cells, Doubles, Ints

_MOST_ROWS = 32  # That are followed together.
_MOST_DOUBLES = 1 << 16  # That a thread keeps for their path, unless one row needs more.


@cython.final
@cython.cclass
class TreeGame:
    """For each node of a tree, `shares` has its part of its parent's cases, and `values` its value for each output."""

    inputs: object  # The memory that the pointers are into.
    tree: Tree
    shares: cython.p_double
    values: cython.p_double
    points: cython.p_double
    weights: cython.p_double
    n_points: cython.Py_ssize_t
    depth: cython.Py_ssize_t

    def __init__(self, tree: Tree, shares: Doubles, values: Doubles, depth: int, most_players: int) -> None:
        points, weights = np.polynomial.legendre.leggauss(max((most_players + 1) // 2, 1))
        points, weights = (points + 1) / 2, weights / 2
        self.inputs = shares, values, points, weights
        self.tree, self.shares, self.values = tree, doubles(shares), doubles(values)
        self.points, self.weights, self.n_points, self.depth = doubles(points), doubles(weights), len(points), depth


@cython.final
@cython.cclass
class ShapleyValues:
    """`sums` has them for each output, player and row, over all the trees. `divided` says who divides each row."""

    sums = cython.declare(object, visibility="readonly")
    divided = cython.declare(object, visibility="readonly")
    pool: ThreadPool
    games: vector[cython.p_void]
    paths: vector[Path]
    cells: cython.p_float
    players: cython.p_int
    results: cython.p_double
    flags: cython.p_uchar
    size: cython.Py_ssize_t
    block: cython.Py_ssize_t  # How many rows are followed together.
    n_players: cython.Py_ssize_t
    n_outputs: cython.Py_ssize_t

    def __init__(
        self, games: list[TreeGame], cells: Cells, players: Ints, n_players: int, n_outputs: int, pool: ThreadPool
    ) -> None:
        self.size, self.n_players, self.n_outputs, self.pool = cells.shape[1], n_players, n_outputs, pool
        self.sums = np.zeros((n_outputs, n_players, self.size))
        self.divided = np.zeros((n_players, self.size), np.bool_)
        self.cells, self.players = floats(cells), ints(players)
        self.results, self.flags = doubles(self.sums), octets(self.divided)
        self.paths.resize(pool.size)
        work = 0.0
        doubles_a_row = 1.0
        game: TreeGame
        for game in games:
            self.games.push_back(cython.cast(cython.p_void, game))
            work += 1.0 * self.size * game.tree.nodes.size() * game.n_points
            doubles_a_row = max(doubles_a_row, (game.depth + 2.0) * game.n_points * (3 + n_outputs))
        self.block = min(_MOST_ROWS, int(_MOST_DOUBLES / doubles_a_row) + 1)
        blocks: cython.int = (self.size + self.block - 1) // self.block
        with cython.nogil:
            self.pool.run(_play_block, cython.cast(cython.p_void, self), blocks, work)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def play(self, game: TreeGame, path: cython.pointer[Path]) -> cython.int:
        """Depth first, with a stack of our own, since a tree may be deeper than C's."""
        span = game.n_points * path.size
        width = span * (3 + self.n_outputs)
        path.steps.resize(game.depth + 2)
        path.known.assign((game.depth + 2) * path.size, 1.0)
        path.reached.assign((game.depth + 2) * path.size, True)
        path.curves.resize((game.depth + 2) * width)
        path.latest.resize(self.n_players)
        steps, curves, nodes = path.steps.data(), path.curves.data(), game.tree.nodes.data()
        steps[0] = Step(0, 0, 0, 0, 1.0)
        for i in range(width):
            curves[i] = 1.0 if i < 2 * span else 0.0
        depth: cython.int = 0
        while True:
            step, test = steps + depth, nodes + steps[depth].node
            # One branch more than a test of levels has stands for a level that none holds, which ends at the test.
            if step.branch >= test.forks + (test.kind != THRESHOLD) or test.forks == 0:
                if depth == 0:
                    return 0
                self.leave(game, path, depth)
                depth -= 1
                continue
            self.pool.check(width)
            branch = step.branch
            step.branch += 1
            is_end: cython.bint = branch == test.forks
            node: cython.int = step.node if is_end else test.first + branch
            share: cython.double = 0.0 if is_end else game.shares[node]
            player = self.players[test.predictor]
            earlier = path.latest[player]
            steps[depth + 1] = Step(
                node, test.forks + 1 if is_end else 0, player, earlier, share * steps[earlier].unknown
            )
            if self.let_through(game, path, depth + 1, branch, share):
                depth += 1
                self.enter(game, path, depth, is_end or nodes[node].forks == 0)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def let_through(
        self, game: TreeGame, path: cython.pointer[Path], depth: cython.int, branch: cython.int, share: cython.double
    ) -> cython.bint:
        """Find the share of each row that takes this step, and return whether any does, known or not."""
        size, step = path.size, path.steps.data() + depth
        test = game.tree.nodes.data() + path.steps[depth - 1].node
        values = self.cells + test.predictor * self.size + path.first
        known, earlier = path.known.data() + depth * size, path.known.data() + step.earlier * size
        reached = path.reached.data() + depth * size
        reached_test = reached - size
        most = 0.0
        for row in range(size):
            taken = _share_taken(game.tree, test, branch, values[row], share)
            is_divided: cython.bint = taken * (1 - taken) > 0 or _is_missing(test, values[row])
            if is_divided and reached_test[row]:
                self.flags[step.player * self.size + path.first + row] = True
            reached[row] = reached_test[row] & (taken > 0)
            known[row] = taken * earlier[row]
            most = max(most, known[row])
        return most + step.unknown > 1e-200

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def enter(self, game: TreeGame, path: cython.pointer[Path], depth: cython.int, is_leaf: cython.bint) -> cython.void:
        """The player's new factor takes the place of its earlier one in the product."""
        size, span, step = path.size, game.n_points * path.size, path.steps.data() + depth
        width = span * (3 + self.n_outputs)
        own, earlier = path.curves.data() + depth * width, path.curves.data() + step.earlier * width
        parent, known, unknown = own - width, path.known.data() + depth * size, step.unknown
        path.latest[step.player] = depth
        for q in range(game.n_points):
            point = game.points[q]
            for row in range(size):
                own[q * size + row] = unknown + (known[row] - unknown) * point
                own[2 * span + q * size + row] = known[row] - unknown
        for i in range(span):
            own[span + i] = 1 / (own[i] + 1e-300)  # A row that takes no part has a factor of 0.
            own[2 * span + i] *= own[span + i]
        for i in range(span):
            own[i] = parent[i] * own[i] * earlier[span + i]
        for output in range(self.n_outputs):
            value = game.values[step.node * self.n_outputs + output] if is_leaf else 0.0
            for i in range(span):
                own[(3 + output) * span + i] = value * own[i]

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def leave(self, game: TreeGame, path: cython.pointer[Path], depth: cython.int) -> cython.void:
        """The player's earlier step will count these leaves again by its own rise, so that is taken off here."""
        size, span, step = path.size, game.n_points * path.size, path.steps.data() + depth
        width = span * (3 + self.n_outputs)
        own, earlier = path.curves.data() + depth * width, path.curves.data() + step.earlier * width
        rises = own + 2 * span
        path.latest[step.player] = step.earlier
        for q in range(game.n_points):
            weight = game.weights[q]
            for i in range(q * size, (q + 1) * size):
                rises[i] = weight * (rises[i] - earlier[2 * span + i])
        for output in range(self.n_outputs):
            results = self.results + (output * self.n_players + step.player) * self.size + path.first
            sums = own + (3 + output) * span
            for i in range(span):
                sums[i - width] += sums[i]
            for row in range(size):
                integral = 0.0
                for q in range(game.n_points):
                    integral += rises[q * size + row] * sums[q * size + row]
                results[row] += integral


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _is_missing(test: cython.pointer[Node], value: cython.double) -> cython.bint:
    return value != value if test.kind == THRESHOLD else value == 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _share_taken(
    tree: Tree, test: cython.pointer[Node], branch: cython.int, value: cython.double, if_missing: cython.double
) -> cython.double:
    if _is_missing(test, value):
        return if_missing
    if test.kind != THRESHOLD:
        route = tree.routes[test.route + cython.cast(cython.int, value)]
        return route == branch or (route < 0 and branch == test.forks)
    if value == -INFINITY or branch == 0:
        return value == -INFINITY and branch == 0
    if test.high <= test.low:
        return (value <= test.low) == (branch == 1)
    lower = lower_share(test, value, False)
    return lower if branch == 1 else 1 - lower


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _play_block(values: cython.p_void, block: cython.int, thread: cython.int) -> cython.int:
    path = cython.cast(ShapleyValues, values).paths.data() + thread
    path.first = block * cython.cast(ShapleyValues, values).block
    path.size = min(cython.cast(ShapleyValues, values).block, cython.cast(ShapleyValues, values).size - path.first)
    for i in range(cython.cast(ShapleyValues, values).games.size()):
        game = cython.cast(ShapleyValues, values).games[i]
        cython.cast(ShapleyValues, values).play(cython.cast(TreeGame, game), path)
    return 0
