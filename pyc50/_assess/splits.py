"""Folds as caret and rsample give them to the user, with rows counted from 1. `folds` reads them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, TypeAlias

import pandas as pd

from pyc50._support.types import Positions, Splitter


class Folds(dict[str, Positions]):
    """Row numbers, from 1, under caret's names. caret's splitters return it, and `cross_validate` and `tune` take it.

    Attributes
    ----------
    rows
        How many rows were divided.
    returnTrain
        Whether each entry lists the rows to train on, and not those held out.

    Examples
    --------
    >>> from pyc50 import data, r
    >>> folds = r.createFolds(data("iris")["Species"], k=3)
    >>> list(folds), len(folds["Fold1"])
    (['Fold1', 'Fold2', 'Fold3'], 50)
    """

    rows = 0
    returnTrain = False


@dataclass(frozen=True, eq=False, repr=False)
class Split:
    """A table, and the rows of it to train on. `training` and `testing` take it.

    Attributes
    ----------
    data
        The whole table.
    in_id, out_id
        The rows to train on, and those to test on, counting from 1.

    Examples
    --------
    >>> from pyc50 import data, r
    >>> len(r.initial_split(data("iris")).in_id)
    112
    """

    data: Any
    in_id: Positions
    out_id: Positions

    def __repr__(self) -> str:
        return f"<Training/Testing/Total>\n<{len(self.in_id)}/{len(self.out_id)}/{len({*self.in_id, *self.out_id})}>"


FoldsLike: TypeAlias = int | Folds | Split | pd.DataFrame | Splitter
