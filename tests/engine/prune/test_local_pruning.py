"""Keeping a test, making it a leaf, or raising its largest branch."""

from tests.engine.small import cases_of, grown, outline


def test_a_test_is_kept_only_if_its_estimate_is_lower_than_a_leafs():
    # At CF 0.25 a leaf of 2/4 is put at 3.34 errors, and leaves of 0/3 and 2/1 at 1.11 + 2.06 = 3.17.
    # At CF 0.05 the leaf is put at 4.39, and the two at 1.89 + 2.64 = 4.53.
    cases = cases_of("aaabbb", classes="qqqppq")
    assert outline(grown(cases, confidence=0.25), cases) == "(x0 a: 0/3 | b: 2/1)"
    assert outline(grown(cases, confidence=0.05), cases) == "2/4"


def test_the_largest_branch_is_raised_if_it_does_as_well_with_all_the_cases():
    # The two cases with x0 = b do as well in the first leaf of the test on x1, so the test on x0 is not needed.
    cases = cases_of("aaaaaabb", "aaabbbaa", classes="ppqpqqpp")
    assert outline(grown(cases), cases) == "(x0 a: (x1 a: 2/1 | b: 1/2) | b: 2/0)"
    assert outline(grown(cases, confidence=0.25), cases) == "(x1 a: 4/1 | b: 1/2)"
