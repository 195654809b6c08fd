"""Groups of rows, such as a patient's visits, which must stay on one side of any division."""

from typing import Any

import numpy as np
import pandas as pd

from pyc50._engine.core.structures import Doubles, Ints, Mask
from pyc50._support.limits import MAX_GROUPS
from pyc50._support.types import Positions


def group_numbers(groups: "pd.Series[Any]", used: Mask) -> Positions:
    """Only a row that is not used may lack one."""
    numbers = pd.factorize(groups, sort=True)[0]
    if ungrouped := np.count_nonzero((numbers < 0) & used):
        raise ValueError(f"groups is missing in {ungrouped:,} rows; give each a group, or leave them out")
    return numbers


def groups_by(by: "pd.Series[Any]") -> tuple[Positions, Any]:
    """For figures by group: the place of each row's value among the values, of which a missing one is the last."""
    codes, names = pd.factorize(by, sort=True, use_na_sentinel=False)
    if len(names) > MAX_GROUPS:
        raise ValueError(f"by has {len(names):,} different values, and the limit is {MAX_GROUPS:,}; cut it into ranges")
    return codes, names


def parts_by_group(labels: Ints, groups: Positions, shares: Doubles, generator: np.random.Generator) -> Positions:
    """The part that each row goes to, or -1 if it has no class. Each part gets about its share of every class.

    Each group in turn goes where its classes are most lacking. The order is random, but the largest come early.
    """
    labelled = labels >= 0
    classes = int(labels.max()) + 1
    own = pd.factorize(groups[labelled])[0]
    sizes = np.bincount(own)
    if len(sizes) < len(shares):
        raise ValueError(f"groups has {len(sizes)} different values, too few to make {len(shares)} parts")
    members = np.split(labels[labelled][np.argsort(own, kind="stable")], sizes.cumsum()[:-1])
    order = np.argsort(-sizes * generator.uniform(0.5, 1, len(sizes)))
    held = np.zeros((len(shares), classes))
    totals = np.maximum(np.bincount(labels[labelled]), 1)
    parts = np.empty(len(sizes), np.intp)
    for left, group in zip(range(len(order), 0, -1), order, strict=True):
        adds = np.bincount(members[group], minlength=classes)
        filled = held.sum(axis=1)
        fullness = ((held + adds / 2) @ (adds / totals) + 1e-9 * filled) / shares
        must_fill = left <= np.count_nonzero(filled == 0)
        parts[group] = np.argmin(filled if must_fill else fullness)
        held[parts[group]] += adds
    result = np.full(len(labels), -1)
    result[labelled] = parts[own]
    return result
