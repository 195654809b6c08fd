"""The cost matrix: rows are predicted classes, and columns true ones."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pyc50._columns.labels import Label
from pyc50._columns.levels import LevelIndex, order_of
from pyc50._engine.core.structures import Doubles
from pyc50._support.caller import argument, warn, warn_departure
from pyc50._support.checks import listing


@dataclass(frozen=True, eq=False)
class Costs:
    given: Doubles
    order: tuple[int, ...]  # The class of each row, and of each column.
    unit: float = 1.0  # The given cost that C5.0 takes as 1, the least that it knows.

    @property
    def scaled(self) -> Doubles:
        return self.given / self.unit

    @property
    def listed(self) -> np.typing.NDArray[np.bool_]:
        """The entries that C5.0 reads. Any other error costs 1."""
        return (self.scaled > 1) & ~np.eye(len(self.order), dtype=bool)

    @cached_property
    def effective(self) -> Doubles | None:
        """The costs that the engine uses, in class order, or None if they are all 1."""
        matrix = np.ones_like(self.given)
        matrix[self.listed] = np.array([float(f"{cost:.15g}") for cost in self.scaled[self.listed]], np.float32)
        return None if (matrix == 1).all() else self._in_class_order(matrix)

    @property
    def of_errors(self) -> Doubles:
        """The costs as they were given, in class order."""
        return self._in_class_order(self.given)

    def _in_class_order(self, matrix: Doubles) -> Doubles:
        """A right prediction costs nothing."""
        places = np.argsort(self.order)
        return np.where(np.eye(len(places), dtype=bool), 0, np.ascontiguousarray(matrix[np.ix_(places, places)]))


class ListedCosts(dict[tuple[str, str], float]):
    """The costs of some pairs of a predicted and a true class. Any other error costs 1."""

    def matrix(self, classes: tuple[Label, ...]) -> pd.DataFrame:
        index = LevelIndex(classes)
        costs = 1 - np.eye(len(classes))
        for pair, cost in self.items():
            if unknown := [label for label in pair if index.find(label) is None]:
                raise ValueError(f"costs names {listing(unknown)}, but the classes are {listing(classes)}")
            costs[index.find(pair[0]), index.find(pair[1])] = cost
        return pd.DataFrame(costs, list(classes), list(classes))


def read_costs(costs: Any, classes: tuple[Label, ...], *, bug_compatible: bool) -> Costs:
    count = len(classes)
    if isinstance(costs, ListedCosts):
        costs = costs.matrix(classes)
    try:
        given = np.array(costs, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise TypeError("costs must be a square matrix of numbers, with no missing values") from error
    if given.shape != (count, count):
        raise ValueError(f"costs must be {count} by {count}, for the classes {listing(classes)}, not {given.shape}")
    off_diagonal = ~np.eye(count, dtype=bool)
    if len(bad := given[~(abs(given) < 3.4e38)]):
        raise ValueError(f"costs must be finite, but hold {listing(bad)}")

    rows, columns = (_classes_of(axis, classes) for axis in getattr(costs, "axes", (None, None)))
    if rows is None and columns is None:
        warn(f"costs has no labels, so its rows (predicted) and columns (true) are taken to be {listing(classes)}")
        rows = columns = list(range(count))
    if rows is None or columns is None:
        raise ValueError("costs needs labels on both its rows and its columns, or on neither")
    as_r = Costs(given, tuple(columns))
    if bug_compatible:
        return as_r
    aligned = given[[rows.index(place) for place in columns]]
    if len(free := np.argwhere(off_diagonal & (aligned <= 0))):
        predicted, true = (classes[columns[place]] for place in free[0])
        raise ValueError(
            f"costs must be above 0 for every error, but predicting {predicted!r} for {true!r} costs "
            f"{aligned[tuple(free[0])]:g}. For an error that hardly matters, give a small cost. "
            f"For R's model, which takes it as 1, set {argument('bug_compatible', True)}"
        )
    read = Costs(aligned, tuple(columns), min(float(aligned[off_diagonal].min()), 1.0))
    if aligned.max() >= 3.4e38 * read.unit:
        raise ValueError(f"costs runs from {read.unit:g} to {aligned.max():g}, which is too wide a range")
    if not np.array_equal(read.effective, as_r.effective):  # type: ignore[arg-type]
        warn_departure(
            "The rows of costs are matched to the classes by label; R's C50 ignores row labels."
            if rows != columns
            else "The costs are scaled so that the least is 1; R's C50 takes any cost below 1 as 1."
        )
    return read


def _classes_of(axis: "pd.Index[Any] | None", classes: tuple[Label, ...]) -> list[int] | None:
    """The class that each label of an axis names, or None if the axis has only pandas' default labels."""
    if axis is not None and (found := order_of(classes, axis)):
        return found
    if axis is None or isinstance(axis, pd.RangeIndex):
        return None
    raise ValueError(f"costs is labelled {listing(axis)}, but the classes are {listing(classes)}")
