"""The candidates that `train` tries, and the groups of them that one fit serves."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, Literal

import pandas as pd

from pyc50._assess.selection import refuse_large_grid
from pyc50._columns.labels import as_label
from pyc50._columns.tables import Table
from pyc50._support.checks import flag, listing, number, one_of, whole
from pyc50._support.limits import MAX_TRIALS
from pyc50.r._random import runif
from pyc50.r._sample import sample

Method = Literal["C5.0", "C5.0Cost", "C5.0Tree", "C5.0Rules"]
PARAMETERS = {
    "C5.0": ["trials", "model", "winnow"],
    "C5.0Cost": ["trials", "model", "winnow", "cost"],
    "C5.0Tree": ["parameter"],
    "C5.0Rules": ["parameter"],
}


@dataclass(frozen=True, order=True)
class Candidate:
    """One row of a grid. They sort as the rows of `results` do."""

    trials: int = 1
    model: str = "tree"
    winnow: bool = False
    cost: float = 1
    parameter: str = "none"

    @property
    def complexity(self) -> tuple[int, str, bool, float]:
        return self.trials, self.model, not self.winnow, self.cost

    def values(self, names: Sequence[str]) -> dict[str, Any]:
        return {name: getattr(self, name) for name in names}


@dataclass(frozen=True)
class Grid:
    candidates: list[Candidate]
    columns: list[str]  # In the order given.
    models: list[str]  # The order in which trees and rules get their seeds.

    def groups(self, *, as_r: bool) -> list[list[Candidate]]:
        """For each fit, the candidate that is fitted, and then those that are scored by its first trials."""
        largest: dict[tuple[int, bool, float], Candidate] = {}
        for candidate in sorted(self.candidates):
            largest[self.models.index(candidate.model), candidate.winnow, candidate.cost] = candidate
        return [[fitted, *self._served_by(fitted, as_r)] for _, fitted in sorted(largest.items())]

    def _served_by(self, fitted: Candidate, as_r: bool) -> list[Candidate]:
        # caret takes the other numbers of trials from the rows of every cost, and keeps the repeats.
        kin = (c for c in self.candidates if (c.model, c.winnow) == (fitted.model, fitted.winnow))
        others = (other for other in kin if other.trials != fitted.trials and (as_r or other.cost == fitted.cost))
        return [replace(fitted, trials=other.trials) for other in others]


def default_grid(method: str, length: int, search: str) -> Grid:
    names = PARAMETERS[method]
    if "trials" not in names:
        return Grid([Candidate()], names, ["tree"])
    if search == "grid":
        choices = [[1, *range(10, MAX_TRIALS + 1, 10)][:length], ["tree", "rules"], [True, False], [1, 2]]
        return Grid([Candidate(*values) for values in product(*choices[: len(names)])], names, ["tree", "rules"])  # type: ignore[call-overload]
    columns = [sample(choices, length, True).tolist() for choices in (MAX_TRIALS, ["tree", "rules"], [True, False])]
    if "cost" in names:
        columns.append(runif(length, 1, 20).tolist())
    return Grid(list(dict.fromkeys(map(Candidate, *columns))), names, ["rules", "tree"])


def given_grid(method: str, given: Any) -> Grid:
    if isinstance(given, Mapping):  # As in R's `data.frame`, one value serves every row.
        given = {name: v[0] if isinstance(v, list | tuple) and len(v) == 1 else v for name, v in given.items()}
    table = Table(given, "tuneGrid")
    refuse_large_grid("tuneGrid", len(table))
    table.rename([name.removeprefix(".") for name in table.names])
    if sorted(table.names) != sorted(PARAMETERS[method]) or not len(table):
        raise ValueError(
            f"for {method!r}, tuneGrid must have some rows and just the columns {listing(PARAMETERS[method])}, "
            f"but it has {listing(table.names)}"
        )
    columns = table.columns(table.names)
    rows = [dict(zip(columns, map(as_label, values), strict=True)) for values in zip(*columns.values(), strict=True)]
    is_factor = "model" in columns and isinstance(columns["model"].dtype, pd.CategoricalDtype)
    models = list(columns["model"].cat.categories) if is_factor else ["rules", "tree"]
    return Grid(list(dict.fromkeys(map(_candidate, rows))), table.names, models)


def _candidate(row: dict[str, Any]) -> Candidate:
    if "parameter" in row:
        return Candidate()
    return Candidate(
        whole("trials", row["trials"], 1, MAX_TRIALS),
        one_of("model", row["model"], ("tree", "rules")),
        flag("winnow", {"TRUE": True, "FALSE": False}.get(row["winnow"], row["winnow"])),
        number("cost", row.get("cost", 1), 0),
    )
