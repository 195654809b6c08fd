"""Tests on levels."""

import numpy as np
import pytest

from tests.engine.small import cases_of, grown, outline


def test_levels_with_the_same_classes_are_grouped():
    cases = cases_of("abcd" * 6, classes="pqpq" * 6)
    assert outline(grown(cases), cases) == "(x0 ac: 12/0 | bd: 0/12)"
    assert outline(grown(cases, subset=False), cases) == "(x0 a: 6/0 | b: 0/6 | c: 6/0 | d: 0/6)"


def test_ordered_levels_are_only_cut():
    cases = cases_of("abcd" * 6, classes="pqqp" * 6, ordered=True)
    assert outline(grown(cases), cases) == "(x0 a: 6/0 | bcd: (x0 abc: 0/12 | d: 6/0))"


@pytest.mark.parametrize("gaps", [0, 0.2])
def test_sorted_lists_follow_their_cases_down_a_test_with_many_branches(gaps):
    """Histograms need no order, so they show what the lists should give. Some levels are rare, or have one class."""
    chance = np.random.default_rng(1)
    levels, x = chance.geometric(0.25, 3000) * 5 % 17, chance.integers(40, size=3000)
    is_first = ((x > 2 * levels) ^ (chance.random(3000) < 0.05) ^ (levels % 2 == 0)) | (levels == 3)
    letters = "".join("?" if chance.random() < gaps else chr(ord("a") + level) for level in levels)
    numbers = [None if chance.random() < gaps else value for value in x]
    outlines = []
    for histograms in (True, False):
        cases = cases_of(letters, numbers, classes="".join(np.where(is_first, "p", "q")), histograms=histograms)
        outlines.append(outline(grown(cases, subset=False), cases))
    assert outlines[0].startswith("(x0 a: ")
    assert outlines[0].count("x1 <=") > 10
    assert outlines[0] == outlines[1]
