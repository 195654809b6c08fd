"""Class weights: how much more the rows of one class count than those of another."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from pyc50._columns.labels import Label
from pyc50._columns.levels import place_of_class
from pyc50._engine.core.structures import Cells, Doubles, Ints
from pyc50._support.checks import describe, number


def class_weights_of(given: Any, classes: tuple[Label, ...], labels: Ints, weights: Cells | None) -> Doubles:
    """`"balanced"` gives every class the same weight in all. A class that a mapping leaves out has the weight 1."""
    if isinstance(given, str) and given == "balanced":
        totals = np.bincount(labels, weights, len(classes))
        return np.asarray(np.divide(totals[totals > 0].mean(), totals, out=np.ones(len(classes)), where=totals > 0))
    if not isinstance(given, Mapping | pd.Series):
        raise ValueError(f"class_weight must be 'balanced', or map classes to weights, not {describe(given)}")
    found = np.ones(len(classes))
    for label, weight in given.items():
        found[place_of_class(classes, label, "a key of class_weight")] = number("a class weight", weight, 1e-9, 1e9)
    return found
