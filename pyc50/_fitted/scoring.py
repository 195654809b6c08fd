"""How counts become a probability or a lift.

Fitting needs a leaf's smoothed confidence and a rule's vote too, so those two formulas are compiled, in
`_engine/core/scoring.pxd`. Everything that shows or exports a model takes them from here.
"""

import numpy as np

from pyc50._engine.core.scoring import smooth, vote_of
from pyc50._engine.core.structures import Doubles, FlatTree
from pyc50._fitted.layout import Rule
from pyc50._fitted.single_precision import divided, single

__all__ = ["smooth", "vote_of"]


def smoothing_text(support: str, share: str, prior: str) -> str:
    """`smooth` as a sum to be read, by a person or a database."""
    return f"({support} * {share} + {prior}) / ({support} + 1)"


def root_shares(tree: FlatTree) -> Doubles:
    """Each class's share of the training cases: the one case that C5.0 adds to a leaf."""
    with np.errstate(all="ignore"):
        return np.asarray(tree.dist[0] / tree.nodes["cases"][0], np.float32).astype(np.float64)


def probabilities(scores: Doubles) -> Doubles:
    """Each row's scores as shares of their total. If there are none, all classes are equally likely."""
    totals = scores.cumsum(axis=1)[:, -1:]  # In class order, as R adds them; `sum` would pair them up.
    if totals.all():
        return np.asarray(scores / totals)
    return np.asarray(np.divide(scores, totals, out=np.full_like(scores, 1 / scores.shape[1]), where=totals != 0))


def confidence_of(rule: Rule) -> float:
    return rule.vote / 1000


def stored_lift(rule: Rule) -> float:
    """A rule's confidence over its class's share of the training cases, as in the model text."""
    return divided(rule.ok + 1, single(rule.cover + 2) * rule.prior)


def reported_lift(rule: Rule) -> float:
    """The same as `stored_lift`, but grouped as the report does, which can change the last digit."""
    return divided(divided(rule.ok + 1, rule.cover + 2), rule.prior)


def prior_from_lift(cover: float, ok: float, lift: float) -> float:
    """The inverse of `stored_lift`."""
    return divided(ok + 1, (cover + 2) * lift)
