import pytest

from pyc50._engine.classic.gain import GainCalculator
from pyc50._engine.classic.grow import grow_classic
from pyc50._engine.classic.pessimistic import UpperLimit, prune_classic
from tests.engine.small import cases_of, outline


def test_a_perfect_test_gains_one_bit_however_many_branches_it_has():
    two, four = GainCalculator(cases_of("aaaabbbb", "aabbccdd", classes="ppppqqqq"), 0).at_root()
    assert [two["gain"], two["information"], four["gain"], four["information"]] == pytest.approx([1, 1, 1, 2])


def test_c45_prunes_quinlans_example():
    # Leaves of 6, 9 and 1 pure cases are put at 3.27 errors in all, and one leaf of 16 with 1 error at about 2.5.
    assert sum(UpperLimit(0.25)(cases, 0) for cases in (6, 9, 1)) == pytest.approx(3.273, abs=1e-3)
    cases = cases_of("a" * 6 + "b" * 9 + "c", classes="p" * 15 + "q")
    tree = grow_classic(cases, by_ratio=True, min_cases=2, min_gain=0, max_depth=9)
    assert outline(tree, cases) == "(x0 a: 6/0 | b: 9/0 | c: 0/1)"
    prune_classic(tree, cases, 0.25)
    assert outline(tree, cases) == "15/1"
