from tests.engine.small import cases_of, grown, outline


def test_branches_are_grown_until_they_are_pure():
    cases = cases_of("aaaabbbb" * 2, [1, 1, 2, 2] * 4, classes="ppppqqrr" * 2)
    assert outline(grown(cases), cases) == "(x0 a: 8/0/0 | b: (x1 <= 1.5: 0/4/0 | 0/0/4))"


def test_a_test_that_saves_no_errors_is_collapsed():
    # It has a gain, but p stays the majority on both sides.
    cases = cases_of("aaaaabbbbb", classes="ppppppppqq")
    assert outline(grown(cases), cases) == "8/2"
