"""A leaf's smoothed confidence and a rule's vote. The formulas are in scoring.pxd; this gives them to Python."""

import cython
import numpy as np
from cython.cimports.pyc50._engine.core.pointers import doubles
from cython.cimports.pyc50._engine.core.scoring import rule_vote, smoothed

from pyc50._engine.core.structures import Doubles


def smooth(shares: Doubles, support: Doubles, pseudo_counts: Doubles) -> Doubles:
    """`shares` has a row for each case and a column for each class."""
    result, added = np.array(shares, np.float64, order="C"), np.ascontiguousarray(pseudo_counts)
    values, weights, extra = doubles(result), doubles(support), doubles(added)
    size: cython.Py_ssize_t = len(support)
    classes: cython.Py_ssize_t = len(added)
    for row in range(size):
        for c in range(classes):
            values[row * classes + c] = smoothed(weights[row], values[row * classes + c], extra[c])
    return result


def vote_of(cover: float, ok: float) -> int:
    return rule_vote(cover, ok)
