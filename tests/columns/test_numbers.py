import numpy as np

from pyc50._columns.numbers import training_singles


def test_halfway_values_round_as_their_column_prints():
    halfway = 0.5 + 3 * 2.0**-25
    assert training_singles(np.array([halfway, 2, 0.9]), "x")[0] == np.float32(0.50000006)
    assert training_singles(np.array([halfway, 2, 1 / 3000]), "x")[0] == np.float32(0.50000012)
