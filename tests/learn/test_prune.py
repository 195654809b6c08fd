"""Each method on a tree small enough to work by hand. As (yes, no):

root (13, 13)
    a = p (11, 3), with b = u (10, 0) and b = v (1, 3)
    a = q (2, 10), with b = u (1, 10) and b = v (1, 0)
"""

import re
from itertools import product

import numpy as np
import pandas as pd
import pytest

from pyc50 import C4_5, C5_0, ID3, C4_5Control, as_party, predict, prune, r
from tests.samples import model_of, noisy

COUNTS = {"pu": (10, 0), "pv": (1, 3), "qu": (1, 10), "qv": (1, 0)}
WHOLE, WITHOUT_Q, STUMP = [(1, 0), (1, 3), (1, 10), (10, 0)], [(1, 3), (2, 10), (10, 0)], [(2, 10), (11, 3)]


def table_of(counts):
    rows = [(*key, y) for key, (yes, no) in counts.items() for y in ["yes"] * yes + ["no"] * no]
    return pd.DataFrame(rows, columns=["a", "b", "y"])


def leaves(model):
    return sorted((node.counts["yes"], node.counts["no"]) for node in as_party(model) if not node.children)


@pytest.fixture
def tree():
    model = ID3("y ~ .", table_of(COUNTS))
    assert leaves(model) == WHOLE
    return model


def test_minimum_error(tree):
    # p: static 4/16 = 0.250, backed up 10/14 x 1/12 + 4/14 x 2/6 = 0.155.
    # q: 3/14 = 0.214 against 11/12 x 2/13 + 1/12 x 1/3 = 0.169.
    assert leaves(prune(tree, "minimum-error")) == WHOLE
    # With q = (2, 10) split into (1, 9) and (1, 1): backed up 10/12 x 2/12 + 2/12 x 2/4 = 0.222, above 0.214.
    assert leaves(prune(ID3("y ~ .", table_of(COUNTS | {"qu": (1, 9), "qv": (1, 1)})), "minimum-error")) == WITHOUT_Q


def test_pessimistic(tree):
    # p: 4.76 as a leaf, against 1.29 + 2.17. q: 3.61 against 2.44 + 0.75, which with the margin of 0.1 is still less.
    assert leaves(prune(tree, "pessimistic")) == WHOLE
    # With (1, 9) and (1, 1): 2.41 + 1.79.
    assert leaves(prune(ID3("y ~ .", table_of(COUNTS | {"qu": (1, 9), "qv": (1, 1)})), "pessimistic")) == WITHOUT_Q


def test_mdl(tree):
    # p: a leaf takes 2 + lg 15 + lg 364 = 14.41 bits, the test 2 + (2 + lg 11) + (2 + lg 5 + lg 4) = 13.78.
    # q: 2 + lg 13 + lg 66 = 11.74 against 2 + (2 + lg 12 + lg 11) + (2 + lg 2) = 14.04.
    assert leaves(prune(tree, "mdl")) == WITHOUT_Q


@pytest.mark.parametrize("method", ["reduced-error", "cost-complexity"])
def test_pruning_on_separate_data(tree, method):
    # Here the test under p saves 2 errors, and the one under q makes 1.
    separate = table_of({"pu": (3, 0), "pv": (0, 2), "qu": (0, 3), "qv": (0, 1)})
    pruned = prune(tree, method, separate)
    assert leaves(pruned) == leaves(prune(tree, method, (separate[["a", "b"]], separate["y"]))) == WITHOUT_Q
    assert re.search(r"Evaluation on pruning data \(9 cases\):[^(]*3    0\(", pruned.output)
    # A test that makes no difference goes.
    assert leaves(prune(tree, method, table_of({"pu": (3, 0), "qu": (0, 3)}))) == STUMP


@pytest.mark.parametrize(
    ("errors_per_leaf", "expected"), [(0.9, WHOLE), (1, WITHOUT_Q), (2, STUMP), (7.9, STUMP), (8, [(13, 13)])]
)
def test_cost_complexity_by_hand(tree, errors_per_leaf, expected):
    assert leaves(prune(tree, "cost-complexity", alpha=errors_per_leaf / 26)) == expected


def subtrees(node):
    """The errors and leaves of every way to prune below a node."""
    own = (round(node.n * node.error), 1)
    return (
        {own, *(tuple(np.sum(choice, axis=0)) for choice in product(*map(subtrees, node.children)))}
        if node.children
        else {own}
    )


@pytest.mark.parametrize("seed", range(4))
def test_cost_complexity_against_every_subtree(seed):
    model = C4_5(*noisy(150, seed=seed), control=C4_5Control(prune=False))
    every = subtrees(as_party(model))
    assert len(every) > 10
    for alpha in (0, 0.004, 0.011, 0.023, 0.06, 0.5):
        table = prune(model, "cost-complexity", alpha=alpha).to_frame()
        assert (table["errors"].sum(), len(table)) == min(
            every, key=lambda pair: (pair[0] / 150 + alpha * pair[1], pair[1])
        )


@pytest.mark.parametrize("learner", [C4_5, C5_0])
@pytest.mark.parametrize("method", ["minimum-error", "pessimistic", "mdl", "reduced-error", "cost-complexity"])
def test_the_summary_is_true_of_the_new_tree(credit, learner, method):
    train, separate = r.na_omit(credit).iloc[:2000], credit.iloc[3000:]
    model = learner("Status ~ .", train, control={"CF": 0.5})
    before, pruned = model.output, prune(model, method, separate)
    size, errors = map(int, re.search(r"\t +(\d+) +(\d+)\(", pruned.output).groups())
    assert (size, errors) == ((pruned.to_frame()["cover"] > 0).sum(), predict(pruned, train).ne(train["Status"]).sum())
    assert (model.output, "estimated" in pruned.output) == (before, False)


def test_fractional_counts_are_called_an_estimate():
    assert "(500 cases, estimated from the weights at the leaves)" in prune(model_of("tree")[0], "mdl").output


@pytest.mark.parametrize(
    ("kind", "arguments", "message"),
    [
        ("boosted", {"method": "mdl"}, "single tree, but this model is a boosted"),
        ("costs", {"method": "mdl"}, "undo what this model learnt from its costs"),
        ("rules", {"method": "mdl"}, "has rules"),
        ("tree", {"method": "MDL"}, "method must be one of"),
        ("tree", {"method": "mdl", "alpha": 0.1}, "alpha applies to"),
        ("tree", {"method": "reduced-error"}, "needs separate rows"),
        ("tree", {"method": "cost-complexity", "alpha": -1}, "alpha must be at least 0"),
        ("tree", {"method": "reduced-error", "data": {"Status": "ugly"}}, "has 'ugly'"),
    ],
)
def test_misuse_is_named(kind, arguments, message):
    with pytest.raises(ValueError, match=message):
        prune(model_of(kind)[0], **arguments)
