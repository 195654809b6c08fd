"""Tests on levels."""

from tests.engine.small import cases_of, grown, outline


def test_levels_with_the_same_classes_are_grouped():
    cases = cases_of("abcd" * 6, classes="pqpq" * 6)
    assert outline(grown(cases), cases) == "(x0 ac: 12/0 | bd: 0/12)"
    assert outline(grown(cases, subset=False), cases) == "(x0 a: 6/0 | b: 0/6 | c: 6/0 | d: 0/6)"


def test_ordered_levels_are_only_cut():
    cases = cases_of("abcd" * 6, classes="pqqp" * 6, ordered=True)
    assert outline(grown(cases), cases) == "(x0 a: 6/0 | bcd: (x0 abc: 0/12 | d: 6/0))"
