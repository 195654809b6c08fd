"""The choice among predictors."""

import numpy as np
import pytest

from pyc50._engine.core.structures import NodeKind
from tests.engine.small import cases_of, grown, outline


def test_the_predictor_that_tells_more_is_chosen():
    cases = cases_of("aaabbbba", "aaaabbbb", classes="ppppqqqq")
    assert outline(grown(cases), cases) == "(x1 a: 4/0 | b: 0/4)"


def test_of_equal_gains_the_one_with_fewer_branches_has_the_better_ratio():
    cases = cases_of("aabbccdd" * 2, "aaaabbbb" * 2, classes="ppppqqqq" * 2)
    assert outline(grown(cases, subset=False), cases) == "(x1 a: 8/0 | b: 0/8)"


def first_test(columns, classes, weights, *, rough_scores):
    cases = cases_of(*columns, classes=classes, rough_scores=rough_scores)
    cases.set_weights(weights)
    root = grown(cases).flat().nodes[0]
    return None if root["kind"] == NodeKind.LEAF else (root["predictor"], root["cut"])


@pytest.mark.parametrize("n_classes", [2, 5])
def test_a_rough_gain_does_not_move_the_weight_at_which_the_choice_changes(n_classes):
    random, turning_points = np.random.default_rng(n_classes), 0
    for _ in range(60):
        columns = [random.integers(values, size=40).tolist() for values in (2, 2, 3, 5, 30)]
        classes = "".join(random.choice(list("pqrst"[:n_classes]), 40))
        others = random.uniform(0.5, 2, 39)

        def choice(pattern, rough_scores=False, table=(columns, classes), others=others):
            """Neighbouring singles have neighbouring bit patterns."""
            weights = np.array([np.int32(pattern).view(np.float32), *others], np.float32)
            return first_test(*table, weights, rough_scores=rough_scores)

        low, high = np.array([0.1, 8], np.float32).view(np.int32).tolist()
        lightest = choice(low)
        if lightest == choice(high):
            continue
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if choice(middle) == lightest else (low, middle)
        turning_points += 1
        around = range(low - 4, high + 5)
        assert [choice(pattern, rough_scores=True) for pattern in around] == list(map(choice, around))
    assert turning_points >= 20
