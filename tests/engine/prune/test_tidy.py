from pyc50._engine.prune.tidy import group_branches, move_thresholds
from tests.engine.small import cases_of, grown, outline


def test_a_threshold_moves_down_to_a_training_value():
    cases = cases_of([1, 2, 3, 7, 8, 9], classes="pppqqq")
    move_thresholds(tree := grown(cases), cases)
    assert outline(tree, cases) == "(x0 <= 3: 3/0 | 0/3)"


def test_leaves_of_one_class_are_grouped():
    cases = cases_of("abc" * 6, classes="pqp" * 6)
    group_branches(tree := grown(cases, subset=False), cases, empty_only=False)
    assert outline(tree, cases) == "(x0 ac: 12/0 | b: 0/6)"


def test_a_threshold_that_makes_no_errors_is_soft_only_across_its_gap():
    cases = cases_of([1, 2, 3, 7, 8, 9], classes="pppqqq")
    tree = grown(cases, confidence=0.25, soft=True)
    assert tree.flat().nodes[["low", "mid", "high"]][0].tolist() == (3, 5, 7)
