"""The fields of caret's `train` object, which `Train` explains."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from pyc50._metrics.by_class import Counts
from pyc50._model.model import Model
from pyc50.r._caret.control import TrainControl


@dataclass(frozen=True, eq=False, repr=False)
class TrainRecord:
    method: str
    metric: str
    maximize: bool
    perfNames: list[str]
    results: pd.DataFrame
    bestTune: pd.DataFrame
    resample: pd.DataFrame | None
    pred: pd.DataFrame | None
    control: TrainControl
    preProcess: dict[str, list[str]] | None
    finalModel: Model
    model: Model
    trainingData: pd.DataFrame
    _predictors: int  # As caret counts them.
    _confusion: Counts | None  # The chosen candidate's, over all the resamples.

    @property
    def levels(self) -> list[Any]:
        """The classes."""
        return list(self.model.levels)
