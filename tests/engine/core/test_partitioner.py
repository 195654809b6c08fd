"""Sending cases down a test."""

import pytest

from tests.engine.small import cases_of, cells_of, grown, outline


@pytest.mark.parametrize(("column", "test"), [([1, 1, 2, 2, 2, 2, 2, 2, None], "<= 1.5:"), ("aabbbbbb?", "a:")])
def test_a_case_with_no_value_is_divided_as_the_others_are(column, test):
    cases = cases_of(column, classes="ppqqqqqqq")
    assert outline(grown(cases), cases).replace("b: ", "") == f"(x0 {test} 2/0.25 | 0/6.75)"
    assert cases.weights().tolist() == [1] * 9


def test_dividing_may_leave_a_rounding_error_in_the_weight():
    # In single precision, 1.8 times 3/7 over 3/7, and then likewise with 4/7, is not quite 1.8.
    cases = cases_of("aaabbbb?", classes="pppqqqqq")
    cases.set_weights(cells_of([1] * 7 + [1.8])[0])
    before = cases.weights()
    grown(cases)
    assert (cases.weights()[:7] == before[:7]).all()
    assert 0 < abs(cases.weights()[7] - before[7]) < 1e-6
