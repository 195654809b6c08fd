from functools import partial

import numpy as np
import pandas as pd
import pytest

from pyc50 import C5_0, cross_validate, r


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
    with pytest.warns(UserWarning, match="the last row has 'Total'"):
        C5_0("y ~ x", table)
    assert C5_0("y ~ x", table, subset=range(1, 11)).dims == (10, 1)
