"""What every kind of model must say of how it is shown."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import pandas as pd

from pyc50._engine.core.structures import Cells, Doubles, Sample
from pyc50._fitted.fit import Fit
from pyc50._fitted.predict import Predictions
from pyc50._support.types import Positions
from pyc50._views.table import Entry, entry_table
from pyc50._views.wording import counted

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


class Working(NamedTuple):
    keys: list[Positions]  # Rows that are alike in all of these have the same working.
    of_row: Callable[[int, int], tuple[tuple[str, ...], str]]  # From a row and its class, the steps and the arithmetic.


class View(ABC):
    """An *entry* is a leaf or a rule: one row of `to_frame`."""

    entry_nouns: tuple[str, str]  # For one, and for several.
    numbered_as: str  # The column of an entry's number.
    notebook_figures: tuple[str, ...]  # The columns that a notebook shows after the class.
    scorer_name: str  # What gives the probabilities, before any last stage.

    def __init__(self, fit: Fit) -> None:
        self.fit = fit

    @property
    @abstractmethod
    def title(self) -> str:
        """Such as `boosted C5.0 tree`."""

    @abstractmethod
    def overview(self) -> str:
        """What `print` shows."""

    @abstractmethod
    def report(self) -> str:
        """What `summary` shows after the call."""

    @abstractmethod
    def sizes(self) -> list[int]:
        """Of each trial."""

    @abstractmethod
    def entries(self, trial: int) -> list[Entry]: ...

    @abstractmethod
    def counts_by_entry(self, trial: int, rows: Sample, weights: Doubles | None) -> Doubles:
        """For each entry and class, the weight of those of these rows that it takes."""

    @abstractmethod
    def reached(self, trial: int, cells: Cells) -> pd.Series[Any]:
        """The entries that take each row."""

    @abstractmethod
    def working(self, made: Predictions) -> Working:
        """How these rows get the model's own probabilities."""

    @abstractmethod
    def plot(self, trial: int, subtree: int | None, max_depth: int | None, simple: bool, ax: Axes | None) -> Figure: ...

    @abstractmethod
    def notes(self) -> list[str]:
        """Sentences to go under the first trial's entries in a notebook."""

    @abstractmethod
    def page_contents(self, trial: int, rows: Sample | None, weights: Doubles | None) -> dict[str, Any]:
        """What the report's page needs of a trial, beyond its entries. `rows` are any new ones."""

    @abstractmethod
    def importances(self) -> pd.Series[float]:
        """Of each predictor, on any scale, for scikit-learn."""

    def table(self, trials: int | None = None) -> pd.DataFrame:
        """The entries of the first so many trials."""
        entries = [self.entries(trial) for trial in range(self.fit.trials.kept)[:trials]]
        return entry_table(entries, self.fit.schema, self.numbered_as)

    def limits(self, player: int, cells: Cells, rows: Positions, target: int, signs: Doubles) -> list[str] | None:
        """For some rows, any limit that a reason names beside the value. `signs` are those of the contributions."""
        return None

    def entries_in(self, table: pd.DataFrame) -> int:
        """Those that count towards the model's size."""
        return len(table)

    def size_text(self, count: int) -> str:
        return counted(count, *self.entry_nouns)
