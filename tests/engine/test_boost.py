"""The weights that cases start with, and those that boosting gives them."""

import numpy as np

from pyc50._engine.boost import Booster
from pyc50._engine.weighting import Weighting
from tests.engine.small import cases_of


def test_a_quarter_of_the_lead_moves_to_the_errors():
    # 9 right and 1 wrong: 2 moves to the one error, and the others share the 7 that is left.
    cases, all_p = cases_of([0] * 10, classes="p" * 9 + "q"), np.zeros(10, np.int32)
    (booster := Booster(cases, 10)).score(0, all_p, np.float32([1, 0] * 10))
    assert booster.reweight(all_p).tolist() == list(range(10))
    assert cases.weights().tolist() == [np.float32(7 / 9)] * 9 + [3]


def test_a_case_that_can_no_longer_win_the_vote_is_dropped():
    cases, all_p = cases_of([0] * 4, classes="pppq"), np.zeros(4, np.int32)
    booster, live = Booster(cases, 5), []
    for trial in range(3):
        booster.score(trial, all_p, np.float32([trial + 1, 0] * 4))
        live.append(booster.live)
    assert (live, cases.weights().tolist()) == ([4, 4, 3], [1, 1, 1, 0])


def test_weights_are_relative_and_carry_two_class_costs():
    labels = np.array([0, 0, 1, 1], np.int32)
    assert Weighting.of(labels, np.float32([2, 2, 4, 8]), None).initial().tolist() == [0.5, 0.5, 1, 2]
    assert Weighting.of(labels, None, np.array([[0, 3], [1, 0]])).initial().tolist() == [0.5, 0.5, 1.5, 1.5]
