import numpy as np

from pyc50._engine.prune.global_pruning import count_errors, prune_globally, relabel
from tests.engine.small import cases_of, grown, outline


def test_tests_go_while_the_errors_that_they_add_are_within_one_standard_error():
    # With 4 errors in 28 cases, 1.85 may be added. The lower test saves 1, and the upper 10 more.
    cases = cases_of("a" * 14 + "b" * 14, "a" * 25 + "bbb", classes="p" * 13 + "q" + "pp" + "q" * 9 + "ppq")
    tree = grown(cases)
    assert outline(tree, cases) == "(x0 a: 13/1 | b: (x1 a: 2/9 | b: 2/1))"
    prune_globally(tree, cases, count_errors(tree))
    assert outline(tree, cases) == "(x0 a: 13/1 | b: 4/10)"


def test_with_costs_a_leaf_takes_the_cheapest_class():
    # Saying p costs 4 for the one q. Saying q costs 1 for each of three p.
    cases = cases_of("aaaa", classes="pppq", costs=np.array([[0.0, 4], [1, 0]]))
    tree = grown(cases)
    relabel(tree, cases)
    assert tree.flat().nodes[["label", "errors"]].tolist() == [(1, 3)]
