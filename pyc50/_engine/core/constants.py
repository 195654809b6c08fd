"""The tests on constants.pxd that plain Python needs too. Each takes a weight, or an array of them."""

from typing import Any

import cython  # noqa: F401  (it makes this a kernel)
from cython.cimports.pyc50._engine.core.constants import EPSILON, LEAST_BRANCH_WEIGHT


def holds_cases(weight: Any) -> Any:
    """Whether a leaf counts towards the size of a tree."""
    return weight >= LEAST_BRANCH_WEIGHT


def is_weightless(weight: Any) -> Any:
    """Whether a leaf has no counts to classify by, and so takes its parent's."""
    return weight < EPSILON
