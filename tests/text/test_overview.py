"""What `print` shows. The rest of R's text is compared with R's own in test_r_parity.py."""

import numpy as np
import pytest

from pyc50 import C5_0, C5_0Control, r, summary


def test_call_shows_the_options_given(iris):
    model = C5_0("Species ~ .", iris, trials=3, control=C5_0Control(CF=0.1))
    call = '\nCall:\nC5_0(formula="Species ~ .", data=<DataFrame 150 x 5>,\n trials=3, control=C5_0Control(CF=0.1))\n\n'
    assert repr(model).startswith(f"{call}Classification Tree\n")
    assert str(summary(model)) == repr(summary(model)) == f"{call}{model.output}\n"


@pytest.mark.parametrize(("length", "blocks"), [(38, 1), (39, 2)])
def test_a_printed_cost_matrix_stays_short_of_80_columns(length, blocks):
    classes = ["a" * length, "b"]
    model = C5_0(np.arange(2)[:, None], classes, costs=r.matrix([0, 2, 1, 0], 2, dimnames=[classes, classes]))
    assert str(model).split("Cost Matrix:\n")[1].count("\n") == 3 * blocks
