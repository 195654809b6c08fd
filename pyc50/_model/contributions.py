"""How far each predictor moves a row's probability of one class. docs/explaining.md has the definitions.

They are first found for C5.0's own probabilities of some *outputs*: the target and all the other classes together, or
every class if a calibration will mix them.
"""

from dataclasses import dataclass
from functools import lru_cache
from weakref import WeakKeyDictionary

import numpy as np

from pyc50._engine.core.constants import holds_cases
from pyc50._engine.core.structures import Doubles, FlatRules, Mask
from pyc50._engine.core.thread_pool import ThreadPool
from pyc50._engine.predict.batch import verdicts_at_nodes
from pyc50._engine.predict.shapley import ShapleyValues, TreeGame
from pyc50._model.calibration import FLOOR, Calibration
from pyc50._model.fit import Fit
from pyc50._model.layout import TreeLayout
from pyc50._model.predict import Predictions, new_batch
from pyc50._model.scoring import probabilities, root_shares, smooth
from pyc50._threads import thread_count

_MOST_VALUES = 1 << 22  # Worked on at a time.


@dataclass(frozen=True, eq=False)
class Contributions:
    values: Doubles  # For each row, and each of the schema's `players`.
    base: Doubles


def contributions_of(made: Predictions, target: int) -> Contributions:
    fit, size = made.fit, len(made.index)
    fit.require_probabilities()
    classes = np.eye(len(fit.schema.classes))
    outputs = classes if fit.calibration else np.column_stack([classes[target], 1 - classes[target]])
    step = _MOST_VALUES // (len(fit.schema.players) * outputs.shape[1]) + 1
    if size <= step:
        return _of_some(made, outputs, target)
    parts = [
        _of_some(made.take(np.arange(start, min(start + step, size))), outputs, target)
        for start in range(0, size, step)
    ]
    return Contributions(np.concatenate([part.values for part in parts]), np.concatenate([part.base for part in parts]))


def _of_some(made: Predictions, outputs: Doubles, target: int) -> Contributions:
    own, calibration = made.own_probabilities(), made.fit.calibration
    values, base = _of_rules(made, own, outputs) if made.fit.has_rules else _of_trees(made, own @ outputs, outputs)
    if calibration is None:
        return Contributions(values[:, :, 0], base[:, 0])
    slopes = _mean_slopes(calibration, base, own, target)
    return Contributions(np.einsum("rpo,ro->rp", values, slopes), calibration.applied(base)[:, target])


def _of_trees(made: Predictions, own: Doubles, outputs: Doubles) -> tuple[Doubles, Doubles]:
    """A probability is a share of the votes. A single tree's are its probabilities, which sum to 1."""
    fit, (games, worth) = made.fit, _games(made.fit, outputs)
    pool = ThreadPool(thread_count(made.n_jobs, 50 * len(own) * len(games)))
    found = ShapleyValues(games, made.cells, fit.schema.player_of, len(fit.schema.players), outputs.shape[1], pool)
    base, of_total = worth / worth.sum(), found.sums.sum(axis=2, keepdims=True)
    values = (found.sums - base * of_total) / (worth.sum() + of_total.sum(axis=1, keepdims=True))
    # In a row that nothing divides, what is left over is only rounding.
    sharing = np.where(found.divided.any(axis=1, keepdims=True), found.divided, abs(values[:, :, 0]))
    sharing /= sharing.sum(axis=1, keepdims=True) + 1e-300
    values += sharing[:, :, None] * (own - base - values.sum(axis=1))[:, None, :]
    return values, np.tile(base, (len(own), 1))


_kept: "WeakKeyDictionary[Fit, tuple[bytes, list[TreeGame], Doubles]]" = WeakKeyDictionary()


def _games(fit: Fit, outputs: Doubles) -> tuple[list[TreeGame], Doubles]:
    """Beside them, the votes when nothing is known. A model's last are kept, since a service asks for them again."""
    if (kept := _kept.get(fit)) is None or kept[0] != outputs.tobytes():
        games, worths = zip(*(_game(fit, trial, outputs) for trial in range(fit.trials.kept)), strict=True)
        kept = _kept[fit] = outputs.tobytes(), list(games), np.sum(worths, axis=0)
    return kept[1:]


def _game(fit: Fit, trial: int, outputs: Doubles) -> tuple[TreeGame, Doubles]:
    tree, compiled = fit.rounded[trial], fit.for_prediction[trial]
    verdicts = verdicts_at_nodes(compiled, fit.cost_table)
    scores = smooth(verdicts.scores, verdicts.support, root_shares(tree))
    is_voted = np.arange(scores.shape[1]) == verdicts.labels[:, None]
    values = np.ascontiguousarray((scores * is_voted if fit.trials.kept > 1 else probabilities(scores)) @ outputs)
    parents, cases = tree.parents, np.where(holds_cases(tree.nodes["cases"]), tree.nodes["cases"], 0)
    shares = cases / np.bincount(parents[1:], cases[1:], len(cases))[parents].clip(1e-300)
    reach, players, own = [1.0], [frozenset[int]()], fit.schema.player_of[tree.nodes["predictor"]].tolist()
    for parent, share in zip(parents[1:].tolist(), shares[1:].tolist(), strict=True):
        reach.append(reach[parent] * share)
        players.append(players[parent] if own[parent] in players[parent] else players[parent] | {own[parent]})
    is_leaf: Mask = tree.nodes["forks"] == 0
    game = TreeGame(compiled, shares, values, TreeLayout(tree, fit.schema).heights[0], max(map(len, players)))
    return game, np.array(reach)[is_leaf] @ values[is_leaf]


def _of_rules(made: Predictions, own: Doubles, outputs: Doubles) -> tuple[Doubles, Doubles]:
    """A class's part of the scores is shared among its matching rules by their votes."""
    fit, rows = made.fit, np.arange(len(own))
    sizes = fit.class_sizes * (1 if fit.class_weights is None else fit.class_weights)
    prior, values = sizes / sizes.sum() @ outputs, np.zeros((len(own), len(fit.schema.players), outputs.shape[1]))
    batch, all_votes = new_batch(fit, made.cells, ThreadPool(1)), np.zeros(len(own))
    for ruleset, flat in zip(fit.for_prediction, fit.rounded, strict=True):
        assert isinstance(flat, FlatRules)
        parts, votes = own, np.zeros(own.shape)
        if fit.trials.kept > 1:
            batch.classify(ruleset)
            parts = np.zeros(own.shape)
            parts[rows, batch.labels] = batch.confidence
            all_votes += batch.confidence
        covered = [np.flatnonzero(batch.covered(ruleset, rule)) for rule in range(flat.size)]
        matched = [(rule, met) for rule, met in zip(flat.rules.tolist(), covered, strict=True) if len(met) and rule[1]]
        for (label, vote, *_), met in matched:
            votes[met, label] += vote
        for (label, vote, first, size, *_), met in matched:
            players = np.unique(fit.schema.player_of[flat.conditions["predictor"][first : first + size]])
            share = parts[met, label] * vote / votes[met, label] / len(players)
            values[met[:, None], players] += share[:, None, None] * (outputs[label] - prior)
    if fit.trials.kept > 1:
        values /= all_votes.clip(1e-300)[:, None, None]
    return values, own @ outputs - values.sum(axis=1)


def _mean_slopes(calibration: Calibration, base: Doubles, own: Doubles, target: int) -> Doubles:
    """Of the target's calibrated probability in each of C5.0's, on the line from the base to the row."""
    way, slopes = own - base, np.zeros(own.shape)
    for point, weight in _gauss(1 if own.shape[1] == 2 else 48):
        shares = calibration.applied(here := base + point * way)
        is_target = np.arange(own.shape[1]) == target
        slopes += weight * calibration.slope * shares[:, [target]] * (is_target - shares) / (here + FLOOR)
    # Along the line the mean slope is known exactly, and with two classes that is all there is.
    rise = (calibration.applied(own) - calibration.applied(base))[:, target]
    length = (way**2).sum(axis=1)
    missed = np.divide(rise - (slopes * way).sum(axis=1), length, out=np.zeros(len(own)), where=length > 1e-16)
    return np.asarray(slopes + missed[:, None] * way)


@lru_cache
def _gauss(count: int) -> list[tuple[float, float]]:
    points, weights = np.polynomial.legendre.leggauss(count)
    return list(zip((points + 1) / 2, weights / 2, strict=True))
