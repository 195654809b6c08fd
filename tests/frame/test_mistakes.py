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
    noted = pd.concat([table, pd.DataFrame({"shop": ["Source: the till"]})], ignore_index=True)
    for given in (table, noted, table.set_index("shop"), table.astype({"shop": "category"})):
        with pytest.raises(ValueError, match=r"row 11 of data says 'Total', and has the sum of 'x'.*data\[:10\]"):
            C5_0("y ~ x", given)
        assert C5_0("y ~ x", given[:10]).dims == (10, 1)
    assert C5_0("y ~ x", table.replace(45, 44)).dims == (11, 1)
    assert C5_0("y ~ x", table, control={"bug_compatible": True}).dims == (11, 1)
    assert C5_0("y ~ x", table, subset=range(1, 11)).dims == (10, 1)
