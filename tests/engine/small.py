"""Tables small enough to check by eye, and trees as text, for testing one kernel at a time.

A list is a numeric predictor, with None for a missing value. A string is a categorical one, a letter for each case and
`?` for a missing value. The classes are a string too. Predictors are called x0, x1 and so on.
"""

import numpy as np

from pyc50._engine.core.cases import Cases
from pyc50._engine.core.structures import FIRST_LEVEL_CODE, Domain, NodeKind, Relation, Sample, Shortcuts
from pyc50._engine.core.thread_pool import ThreadPool
from pyc50._engine.grow.parallel import ParallelGrower
from pyc50._engine.prune.error_estimate import ErrorEstimator
from pyc50._engine.prune.parallel import prune_locally
from pyc50._engine.prune.soft_thresholds import soften
from pyc50._engine.split.splitter import Splitter


def cells_of(*columns):
    def encoded(column):
        if isinstance(column, str):
            return [0 if letter == "?" else FIRST_LEVEL_CODE + ord(letter) - ord("a") for letter in column]
        return [np.nan if value is None else value for value in column]

    return np.array(list(map(encoded, columns)), np.float32)


def cases_of(*columns, classes, ordered=False, costs=None, **shortcuts):
    """Classes are numbered from the letter p."""
    cells, labels = cells_of(*columns), np.array([ord(letter) - ord("p") for letter in classes], np.int32)
    categorical = np.array([isinstance(column, str) for column in columns])
    domain = Domain(
        n_classes=int(labels.max()) + 1,
        arity=np.where(categorical, np.nanmax(cells, axis=1), 0).astype(np.int32),
        ordered=categorical & ordered,
        usable=np.ones(len(columns), bool),
        has_missing=np.where(categorical[:, None], cells == 0, np.isnan(cells)).any(axis=1),
        has_not_applicable=np.zeros(len(columns), bool),
    )
    return Cases(Sample(cells, labels), domain, ThreadPool(1), costs, None, Shortcuts(**shortcuts))


def grown(cases, *, subset=True, min_cases=2, confidence=None, regrowing=False, soft=False):
    """A tree as it is grown, or if a `confidence` is given, after local pruning."""
    rows = np.arange(cases.size, dtype=np.int32)
    grower = ParallelGrower(cases, Splitter(cases, cases.size, subset=subset, min_cases=min_cases, any_gain=False))
    grower.grow(rows, 0.0)
    if confidence is not None:
        pruner = prune_locally(grower, rows, ErrorEstimator(cases, confidence), regrowing=regrowing, counting=True)
    tree = grower.join().compacted(cases.domain.arity)
    if soft:
        soften(tree, pruner.partitioner, True)
    return tree


def outline(tree, cases, node=0):
    """A leaf is its class weights, as in `3/1`, and a test is `(x0 <= 2.5: low | high)` or `(x0 ab: ... | c: ...)`."""
    flat = tree.flat()
    test = flat.nodes[node]
    if test["kind"] == NodeKind.LEAF:
        return "/".join(f"{weight:.3g}" for weight in flat.dist[node])
    branches = [outline(tree, cases, test["first"] + branch) for branch in range(test["forks"])]
    if test["kind"] == NodeKind.THRESHOLD:
        return f"(x{test['predictor']} <= {test['cut']:g}: {branches[1]} | {branches[2]})"
    route = flat.routes[test["route"] :][FIRST_LEVEL_CODE : cases.domain.arity[test["predictor"]] + 1]
    groups = ["".join(chr(ord("a") + level) for level in np.flatnonzero(route == b)) for b in range(test["forks"])]
    parts = [f"{group}: {branch}" for group, branch in zip(groups, branches, strict=True) if group]
    return f"(x{test['predictor']} {' | '.join(parts)})"


def rule_texts(flat):
    """Each rule as its conditions, its class, and the weight that it gets right out of that which it covers."""
    signs = {Relation.AT_MOST: "<=", Relation.ABOVE: ">"}

    def condition(relation, predictor, value, cut):
        if relation == Relation.EQUALS:
            return f"x{predictor} = {chr(ord('a') + value - FIRST_LEVEL_CODE)}"
        return f"x{predictor} {signs[relation]} {cut:g}"

    return [
        " & ".join(condition(*fields) for fields in flat.conditions[rule["first"] :][: rule["size"]].tolist())
        + f" -> {chr(ord('p') + rule['label'])} {rule['ok']:g}/{rule['cover']:g}"
        for rule in flat.rules
    ]
