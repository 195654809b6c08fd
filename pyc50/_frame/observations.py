"""From the arguments of a learner to the columns that they name. Nothing is learnt from the predictors yet."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from pyc50._caller import caller_scope, warn, warn_departure
from pyc50._checks import describe, listing
from pyc50._columns.factors import codes_and_labels
from pyc50._columns.lazy import lazy_table
from pyc50._columns.numbers import as_doubles, is_plain_text, kind_of, plain_singles
from pyc50._columns.readings import Reading, is_identifier
from pyc50._columns.tables import Table
from pyc50._columns.text import is_total
from pyc50._engine.core.structures import Doubles
from pyc50._formula.expressions import Column, Expression, calls_own_function, columns_of
from pyc50._formula.named_columns import NamedColumns
from pyc50._formula.places import pointing_at
from pyc50._formula.reach import reach_of
from pyc50._formula.terms import Formula, read_formula
from pyc50._formula.transforms import learn_column
from pyc50._formula.variables import Variables
from pyc50._frame.gathering import gathered
from pyc50._frame.weights import weights_of
from pyc50._limits import MAX_ROWS
from pyc50._progress import Progress
from pyc50._rows import chosen_rows
from pyc50._types import Positions


@dataclass(frozen=True)
class DataArguments:
    """A learner's formula and table, or its predictors and outcome; and what else it has for each row."""

    formula: str | None
    table: Any
    y: Any = None
    weights: Any = None
    subset: Any = None
    na_action: Any = None
    groups: Any = None  # For resampling.

    @classmethod
    def of(cls, learner: str, formula: Any, data: Any, x: Any, y: Any, **others: Any) -> "DataArguments":
        """Sort out the two ways of calling, whose first two arguments may come by position."""
        if isinstance(formula, str) and data is not None and x is None and y is None:
            return cls(formula, data, **others)
        tables, outcomes = [v for v in (formula, x) if v is not None], [v for v in (data, y) if v is not None]
        if len(tables) == len(outcomes) == 1 and not isinstance(tables[0], str):
            if isinstance(outcomes[0], str):
                raise TypeError(
                    f'y must hold the outcome itself; to name a column, write {learner}("{outcomes[0]} ~ .", data)'
                )
            return cls(None, tables[0], outcomes[0], **others)
        raise TypeError(f'call {learner}(formula, data), as in {learner}("y ~ .", data=table), or {learner}(x, y)')

    def described(self) -> dict[str, str]:
        """The arguments that were given, as text."""
        main = {"formula": self.formula, "data": self.table} if self.formula else {"x": self.table, "y": self.y}
        given = main | {"weights": self.weights, "subset": self.subset, "na_action": self.na_action}
        return {name: describe(value) for name, value in given.items() if value is not None}


@dataclass(frozen=True, eq=False)
class Observations:
    """A formula, and all that a fit needs of each row."""

    formula: Formula
    columns: dict[str, "pd.Series[Any]"]  # Those that the predictors are made from.
    outcome: "pd.Series[Any]"
    weights: Doubles | None = None
    readings: dict[str, Reading] = field(default_factory=dict)  # Of those columns, and of any that were left out.
    groups: "pd.Series[Any] | None" = None
    subset: Positions | None = None
    named: bool = True  # Whether the columns came with names.
    has_formula: bool = False
    response: Expression | None = None  # How to get the outcome from a table, if that is known.

    def __len__(self) -> int:
        return len(self.outcome)


def observations_of(given: DataArguments, *, as_r: bool, expand: bool = False, progress: bool = False) -> Observations:
    """With `as_r`, the predictors are those that R's C50 would take, even where that is wrong."""
    table = _in_memory(given, as_r or expand, progress)
    if not 0 < len(table) <= MAX_ROWS:
        raise ValueError(f"{table.argument} has {len(table):,} rows; it must have from 1 to {MAX_ROWS:,}")
    columns = NamedColumns(table, as_r=as_r)
    variables = Variables(columns, caller_scope())
    if given.formula is None:
        outcome = columns.classes(table.vector(given.y, "y"))
        formula = _of_every_column(columns, outcome)
        response = formula.outcome
    else:
        formula = read_formula(given.formula, variables, as_r=as_r, expand=expand)
        written = formula.outcome
        assert written is not None
        operands = columns.for_outcome(written)
        with pointing_at(formula.places[formula.outcome_name]):
            response, outcome = learn_column(formula.outcome_name, written, operands, len(table))
        if calls_own_function(response):
            response = None
    declared = table.frame.attrs.get("weights")  # By the `.names` file that it was read with.
    weighed = declared if given.weights is None and declared in table else given.weights
    weights = None if weighed is None else variables.vector(weighed, "weights")
    groups = None if given.groups is None else variables.vector(given.groups, "groups")
    numbers = None if weights is None else weights_of(weights)
    subset = given.subset
    if isinstance(subset, str) or (isinstance(subset, pd.Series) and pd.api.types.infer_dtype(subset) == "boolean"):
        subset = variables.vector(subset, "subset")
    rows = None if subset is None else chosen_rows(subset, len(table), "subset")

    offered = list(dict.fromkeys(name for value in formula.predictors.values() for name in columns_of(value)))
    vectors = {"groups": groups, "weights": weights, "outcome": outcome}
    row_labels = [""] if table.conventions.file else []
    formula = formula.without({*row_labels, *_twins(formula, columns, vectors, as_r=as_r)})
    used = {name: columns[name] for value in formula.predictors.values() for name in columns_of(value)}
    formula = formula if as_r else formula.without(_identifiers(formula, used))
    if not formula.predictors:
        raise ValueError(f"there are no predictors, since {listing(offered)} cannot be one")
    if not table.conventions.file and (rows is None or len(table) - 1 in rows):
        _warn_if_last_row_is_a_total(table)
    used = {name: used[name] for value in formula.predictors.values() for name in columns_of(value)}
    readings = {name: columns.readings.get(name, Reading()) for name in offered}
    named, has_formula = table.is_named or bool(table.conventions.file), given.formula is not None
    return Observations(formula, used, outcome, numbers, readings, groups, rows, named, has_formula, response)


def _in_memory(given: DataArguments, keep_removed: bool, progress: bool) -> Table:
    argument = "data" if given.formula is not None else "x"
    if (lazy := lazy_table(given.table)) is None:
        return Table(given.table, argument)
    others = [text for text in (given.weights, given.subset, given.groups) if isinstance(text, str)]
    reach = reach_of(given.formula, others, lazy.names)
    reach.plain |= reach.removed if keep_removed else set()
    with Progress(progress, "Reading", 1) as bar:
        table = Table(gathered(lazy, reach, bar.reach), argument)
    vectors = (given.y, given.weights, given.subset, given.groups)
    is_labelled = any(hasattr(vector, "iloc") or hasattr(vector, "divisions") for vector in vectors)
    table.unread, table.has_index = lazy.names, is_labelled and hasattr(given.table, "divisions")
    if table.has_index:  # Dask's rows have labels, which only a Series beside them needs.
        table.index = table.frame.index = given.table.index.compute()
    return table


def _of_every_column(columns: NamedColumns, outcome: "pd.Series[Any]") -> Formula:
    names = columns.table.names
    if not names:
        raise ValueError("x has no columns, so there are no predictors")
    columns.include(names)
    name = "y" if outcome.name is None else str(outcome.name)
    response = None if outcome.name is None else Column(name)
    return Formula(name, response, {name: Column(name) for name in names}, frozenset(names))


def _twins(formula: Formula, columns: NamedColumns, vectors: dict[str, Any], *, as_r: bool) -> Iterator[str]:
    """The columns that the outcome, the weights or the groups are, which `.` and `x` leave out."""
    for role, vector in vectors.items():
        name = "" if vector is None or vector.name is None else str(vector.name)
        if not name or name not in formula.implied or (as_r and role != "groups"):
            continue
        column = columns.classes(columns.as_written[name]) if role == "outcome" else columns.as_written[name]
        if _same_numbers(vector, columns[name]) if role == "weights" else _same_labels(vector, column):
            if role != "groups" and name != columns.table.frame.attrs.get("weights"):
                warn_departure(f"The column {name!r} is the {role}, so it is no predictor here, unlike in R's C50.")
            yield name


def _identifiers(formula: Formula, columns: dict[str, "pd.Series[Any]"]) -> list[str]:
    """The text in which no value is there twice, which `.` and `x` leave out."""
    texts = [name for name in columns if name and name in formula.implied and is_plain_text(columns[name])]
    if found := [name for name in texts if is_identifier(columns[name])]:
        warn_departure(f"No value of {listing(found)} is there twice, so it is no predictor here, unlike in R's C50.")
    return found


def _warn_if_last_row_is_a_total(table: Table) -> None:
    """A spreadsheet's closing row says so in its first text, as no other row does."""
    texts = (values for name in table.names if (values := table.array(name)).dtype.kind in "OU")
    for values in (table.frame.index, *islice(texts, 1)):
        if is_total(last := str(values[-1])) and list(map(str, values)).count(last) == 1 < len(table):
            warn(f"the last row has {last!r}, and is fitted like any other; if it is a total, leave it out")


def _same_numbers(numbers: "pd.Series[Any]", column: "pd.Series[Any]") -> bool:
    """In single precision, as a table that was not in memory holds them."""
    if kind_of(column, str(column.name)) != "numeric":
        return False
    return np.array_equal(plain_singles(as_doubles(numbers)), plain_singles(as_doubles(column)), equal_nan=True)


def _same_labels(labels: "pd.Series[Any]", column: "pd.Series[Any]") -> bool:
    """However they are spelled, so that a column and its factor are the same."""
    first, second = (pd.factorize(codes_and_labels(each)[0])[0] for each in (labels, column))
    return np.array_equal(first, second)
