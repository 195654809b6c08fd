"""Shapley values of trees, exactly, in one walk over the nodes.

A *player* is a predictor, or several that count as one. Of the tests on a path, those of one player let through a share
`known` of the row if its value is known, and `unknown` if it is not. Let each player be known with probability t. The
leaf then gets the product over the players of the *factors* `unknown + (known - unknown) * t`. A player's Shapley value
is the leaf's value times the integral, from 0 to 1, of that product with the player's own factor replaced by its rise,
`known - unknown`. That is a polynomial, so a few points of Gauss's rule integrate it exactly. The leaves below a step
share its factor, so they are summed first.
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

_BLOCK = cython.declare(cython.int, 32)  # Rows that a thread takes at a time.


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
    """`sums` has them for each row, player and output, over all the trees. `divided` says who divides each row."""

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
    n_players: cython.Py_ssize_t
    n_outputs: cython.Py_ssize_t

    def __init__(
        self, games: list[TreeGame], cells: Cells, players: Ints, n_players: int, n_outputs: int, pool: ThreadPool
    ) -> None:
        self.size, self.n_players, self.n_outputs, self.pool = cells.shape[1], n_players, n_outputs, pool
        self.sums, self.divided = (
            np.zeros((self.size, n_players, n_outputs)),
            np.zeros((self.size, n_players), np.bool_),
        )
        self.cells, self.players = floats(cells), ints(players)
        self.results, self.flags = doubles(self.sums), octets(self.divided)
        self.paths.resize(pool.size)
        work = 0.0
        game: TreeGame
        for game in games:
            self.games.push_back(cython.cast(cython.p_void, game))
            work += 1.0 * self.size * game.tree.nodes.size() * game.n_points
        blocks: cython.int = (self.size + _BLOCK - 1) // _BLOCK
        with cython.nogil:
            self.pool.run(_play_block, cython.cast(cython.p_void, self), blocks, work)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def play(self, game: TreeGame, path: cython.pointer[Path], row: cython.Py_ssize_t) -> cython.int:
        """Depth first, with a stack of our own, since a tree may be deeper than C's."""
        count, width = game.n_points, game.n_points * (3 + self.n_outputs)
        self.pool.check(game.tree.nodes.size() * width)
        path.steps.resize(game.depth + 2)
        path.curves.resize((game.depth + 2) * width)
        path.latest.resize(self.n_players)
        steps, curves, nodes = path.steps.data(), path.curves.data(), game.tree.nodes.data()
        steps[0] = Step(0, 0, 0, 0, 1.0, 1.0, True)
        for q in range(width):
            curves[q] = 1.0 if q < 2 * count else 0.0
        depth: cython.int = 0
        while True:
            step, test = steps + depth, nodes + steps[depth].node
            if step.branch > test.forks or test.forks == 0:
                if depth == 0:
                    return 0
                self.leave(game, path, row, depth)
                depth -= 1
                continue
            # One branch more than the test has stands for a level that none holds, which ends at the test itself.
            branch, value = step.branch, self.cells[test.predictor * self.size + row]
            step.branch += 1
            is_end: cython.bint = branch == test.forks
            node: cython.int = step.node if is_end else test.first + branch
            unknown: cython.double = 0.0 if is_end else game.shares[node]
            known: cython.double = _share_taken(game.tree, test, branch, value, unknown)
            player = self.players[test.predictor]
            if step.reached and (0 < known < 1 or _is_missing(test, value)):
                self.flags[row * self.n_players + player] = True
            earlier = path.latest[player]
            reached: cython.bint = step.reached and known > 0
            known, unknown = known * steps[earlier].known, unknown * steps[earlier].unknown
            if known + unknown > 1e-200:
                depth += 1
                steps[depth] = Step(node, test.forks + 1 if is_end else 0, player, earlier, known, unknown, reached)
                self.enter(game, path, depth, is_end or nodes[node].forks == 0)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def enter(self, game: TreeGame, path: cython.pointer[Path], depth: cython.int, is_leaf: cython.bint) -> cython.void:
        """The player's new factor takes the place of its earlier one in the product."""
        count, width, step = game.n_points, game.n_points * (3 + self.n_outputs), path.steps.data() + depth
        own, earlier = path.curves.data() + depth * width, path.curves.data() + step.earlier * width
        parent, unknown, rise = own - width, step.unknown, step.known - step.unknown
        path.latest[step.player] = depth
        for q in range(count):
            factor = unknown + rise * game.points[q]
            own[q], own[count + q] = parent[q] * factor * earlier[count + q], 1 / factor
            own[2 * count + q] = rise * own[count + q]
        for output in range(self.n_outputs):
            value = game.values[step.node * self.n_outputs + output] if is_leaf else 0.0
            for q in range(count):
                own[(3 + output) * count + q] = value * own[q]

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def leave(
        self, game: TreeGame, path: cython.pointer[Path], row: cython.Py_ssize_t, depth: cython.int
    ) -> cython.void:
        """The player's earlier step will count these leaves again by its own rise, so that is taken off here."""
        count, width, step = game.n_points, game.n_points * (3 + self.n_outputs), path.steps.data() + depth
        own, earlier = path.curves.data() + depth * width, path.curves.data() + step.earlier * width
        path.latest[step.player] = step.earlier
        for output in range(self.n_outputs):
            sums, integral = own + (3 + output) * count, 0.0
            for q in range(count):
                integral += game.weights[q] * (own[2 * count + q] - earlier[2 * count + q]) * sums[q]
                sums[q - width] += sums[q]
            self.results[(row * self.n_players + step.player) * self.n_outputs + output] += integral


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
    if value == -INFINITY or branch == 0 or branch == test.forks:
        return value == -INFINITY and branch == 0
    if test.high <= test.low:
        return (value <= test.low) == (branch == 1)
    lower = lower_share(test, value, False)
    return lower if branch == 1 else 1 - lower


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _play_block(values: cython.p_void, block: cython.int, thread: cython.int) -> cython.int:
    start: cython.Py_ssize_t = cython.cast(cython.Py_ssize_t, block) * _BLOCK
    path = cython.cast(ShapleyValues, values).paths.data() + thread
    for i in range(cython.cast(ShapleyValues, values).games.size()):
        game = cython.cast(ShapleyValues, values).games[i]
        for row in range(start, min(start + _BLOCK, cython.cast(ShapleyValues, values).size)):
            cython.cast(ShapleyValues, values).play(cython.cast(TreeGame, game), path, row)
    return 0
