"""The pseudo-counts that a single tree adds to a leaf's counts before taking their shares. `scoring` adds them."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from pyc50._columns.labels import Label
from pyc50._columns.levels import order_of
from pyc50._engine.core.structures import Doubles, FlatTree, NodeKind
from pyc50._fitted.scoring import root_shares
from pyc50._support.checks import listing, one_of


def pseudo_counts(smoothing: Any, tree: FlatTree, classes: tuple[Label, ...]) -> Doubles:
    if isinstance(smoothing, str):
        name = one_of("smoothing", smoothing, ("prior", "none", "laplace", "beta-binomial"))
        if name == "prior":
            return root_shares(tree)
        if name == "beta-binomial":
            if len(classes) != 2:
                raise ValueError(f"smoothing='beta-binomial' needs two classes, but the model has {len(classes)}")
            return beta_binomial(tree.dist[(tree.nodes["kind"] == NodeKind.LEAF) & (tree.nodes["cases"] > 0)])
        smoothing = float(name == "laplace")
    if isinstance(smoothing, Mapping | pd.Series):
        named = dict(smoothing.items())
        if (order := order_of(classes, named)) is None:
            raise ValueError(f"smoothing names {listing(named)}, but the classes are {listing(classes)}")
        smoothing = np.array(list(named.values()))[np.argsort(order)]
    try:
        counts = np.broadcast_to(np.asarray(smoothing, np.float64), len(classes))
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"smoothing must be a name, one pseudo-count, or one for each of {listing(classes)}"
        ) from error
    if not ((counts >= 0) & (counts < 1e300)).all():
        raise ValueError(f"the pseudo-counts in smoothing must be finite and not negative, not {listing(counts)}")
    return counts


def beta_binomial(leaves: Doubles) -> Doubles:
    """The two parameters of the beta distribution under which the leaves' counts are most likely.

    For a given sum of the two, the likelihood is concave in their ratio. The sum is found on a grid and then
    refined. It is held between 1e-6 and 1e6, as it has no finite optimum if the leaves are all pure or all alike.
    """
    from scipy.special import digamma, gammaln

    counts, repeats = np.unique(leaves, axis=0, return_counts=True)

    def slopes(parameters: Doubles) -> Doubles:
        total = parameters.sum()
        common = digamma(total) - digamma(counts.sum(axis=1, keepdims=True) + total)
        return np.asarray(repeats @ (digamma(counts + parameters) - digamma(parameters) + common))

    def best_for(log_total: float) -> Doubles:
        def split(share: float) -> Doubles:
            return np.array([share * math.exp(log_total), (1 - share) * math.exp(log_total)])

        return split(_descending_root(lambda share: -np.diff(slopes(split(share)))[0], 1e-9, 1 - 1e-9))

    def likelihood(log_total: float) -> float:
        parameters = best_for(log_total)
        total = parameters.sum()
        each = (gammaln(counts + parameters) - gammaln(parameters)).sum(axis=1)
        return float(repeats @ (each + gammaln(total) - gammaln(counts.sum(axis=1) + total)))

    def slope(log_total: float) -> float:
        parameters = best_for(log_total)
        return float(slopes(parameters) @ parameters)

    grid = np.linspace(math.log(1e-6), math.log(1e6), 15)
    top = int(np.argmax([likelihood(point) for point in grid]))
    return best_for(_descending_root(slope, grid[max(top - 1, 0)], grid[min(top + 1, len(grid) - 1)]))


def _descending_root(function: Callable[[float], float], low: float, high: float) -> float:
    for _ in range(32):
        middle = (low + high) / 2
        low, high = (middle, high) if function(middle) > 0 else (low, middle)
    return (low + high) / 2
