from functools import partial

import numpy as np
import pandas as pd
import pytest

from pyc50 import C5_0, cross_validate, r

CLASSES = ["a"] * 100 + ["b"] * 100


@pytest.mark.parametrize(
    "values",
    [
        ["", *map(str, range(199))],
        [f"{i / 10:.2f}%" for i in range(200)],
        [f"${i * 31.7:,.2f}" for i in range(200)],
        [f"{i},5 €" for i in range(200)],
        pd.Categorical(["n/a", *(str(i / 7) for i in range(199))]),
    ],
)
def test_numbers_held_as_text(values):
    with pytest.warns(UserWarning, match="column 'x' holds numbers as text.*to_numeric"):
        assert C5_0("y ~ x", {"x": values, "y": CLASSES}).size == 1


@pytest.mark.parametrize(
    "values",
    [
        [f"{i * 431:05d}" for i in range(200)],
        [str(10000 + i * 431) for i in range(200)],
        [f"1.{i % 20}.{i % 3}" for i in range(200)],
        pd.Categorical(list(range(200))),
        [str(i % 5) for i in range(200)],
    ],
)
def test_codes_stay_quiet(values):
    assert C5_0("y ~ x", {"x": values, "y": CLASSES}).dims == (200, 1)


@pytest.mark.parametrize("written", [int, float, "${:,}".format, lambda price: price + 0.5])
@pytest.mark.parametrize("fit", [C5_0, cross_validate, partial(r.train, method="C5.0Tree")])
def test_an_amount_as_the_outcome_is_refused(credit, written, fit):
    table = credit.iloc[:100].assign(Price=credit["Price"].iloc[:100].map(written))
    with pytest.raises(ValueError, match=r"the outcome 'Price'.*write factor\(Price\)"):
        fit("Price ~ Amount", table)
    assert len(C5_0("factor(Price) ~ Amount", table).levels) == table["Price"].nunique()


def test_numbered_classes_stay_quiet():
    assert len(C5_0({"x": np.arange(260)}, np.arange(260) // 10).levels) == 26


def test_a_closing_total():
    table = pd.DataFrame({"shop": ["p", "q"] * 5 + ["Total"], "x": [*range(10), 45], "y": ["a", "b"] * 5 + ["a"]})
    with pytest.warns(UserWarning, match="the last row has 'Total' in column 'shop'"):
        C5_0("y ~ x", table)
    assert C5_0("y ~ x", table, subset=range(1, 11)).dims == (10, 1)


@pytest.mark.parametrize("other", ["Good", "good.", "\uff47ood"])
def test_a_class_spelled_two_ways_is_warned_of(other):
    with pytest.warns(UserWarning, match="spell them alike"):
        assert len(C5_0({"x": [1, 2, 3]}, ["good", "bad", other]).levels) == 3
