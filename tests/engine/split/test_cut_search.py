"""Where a threshold is chosen."""

import pytest

from tests.engine.small import cases_of, grown, outline


@pytest.mark.parametrize("histograms", [False, True])
def test_the_threshold_is_halfway_across_the_gap_between_the_classes(histograms):
    cases = cases_of([1, 2, 6, 9] * 8, classes="ppqq" * 8, histograms=histograms)
    assert outline(grown(cases), cases) == "(x0 <= 4: 16/0 | 0/16)"


def test_each_side_needs_min_cases():
    cases = cases_of([1, 2, 3, 4, 5, 6, 7, 8], classes="ppqqqqqq")
    assert outline(grown(cases, min_cases=2), cases) == "(x0 <= 2.5: 2/0 | 0/6)"
    assert outline(grown(cases, min_cases=3), cases) == "(x0 <= 3.5: 2/1 | 0/5)"


def test_equal_values_are_never_parted():
    cases = cases_of([1, 1, 1, 1, 1, 2, 2, 2], classes="ppppqqqq")
    assert outline(grown(cases), cases) == "(x0 <= 1.5: 4/1 | 0/3)"


def test_a_gain_must_outweigh_the_choice_among_cuts():
    # The best cut gains 0.19 bits a case. Choosing among 5 cuts costs lg(5) / 8 = 0.29, and among one, nothing.
    many, one = (cases_of(values, classes="pqppqqpq") for values in (list(range(8)), [0] * 4 + [1] * 4))
    assert outline(grown(many), many) == "4/4"
    assert outline(grown(one), one) == "(x0 <= 0.5: 3/1 | 1/3)"
