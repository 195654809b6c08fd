"""From the tree (x0 a: p | b: (x1 a: p | b: q)), in which q needs both to be b."""

import pytest

from pyc50._engine.rules.candidates import Candidates
from pyc50._engine.rules.coding import Coding
from pyc50._engine.rules.selection import select_rules
from tests.engine.small import cases_of, grown, outline, rule_texts


@pytest.fixture
def tree_and_candidates():
    cases = cases_of("aabb" * 5, "abab" * 5, classes="pppq" * 5)
    tree = grown(cases)
    assert outline(tree, cases) == "(x0 a: 10/0 | b: (x1 a: 5/0 | b: 0/5))"
    return tree, Candidates(tree, cases, Coding(cases, tree.tested(2)), True)


def test_a_path_loses_the_condition_that_it_does_not_need(tree_and_candidates):
    # "x0 = b & x1 = a -> p" is right 5 times in 5. Without its first condition, it is right 10 times in 10.
    assert rule_texts(tree_and_candidates[1].flat())[:3] == [
        "x0 = a -> p 10/10",
        "x1 = a -> p 10/10",
        "x0 = b & x1 = b -> q 5/5",
    ]


def test_selection_covers_each_class_with_no_rule_to_spare(tree_and_candidates):
    tree, candidates = tree_and_candidates
    chosen = select_rules(candidates, tree, 2, False).flat()
    assert rule_texts(chosen) == ["x0 = a -> p 10/10", "x1 = a -> p 10/10", "x0 = b & x1 = b -> q 5/5"]
    assert chosen.rules["vote"].tolist() == [917, 917, 857]  # 11/12 and 6/7.
