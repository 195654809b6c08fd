"""From the arguments of a learner to the columns that they name. Nothing is learnt from the predictors yet."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from pyc50._columns.lazy import lazy_table
from pyc50._columns.rows import chosen_rows
from pyc50._columns.source import FRAME_POLICY, R_POLICY
from pyc50._columns.tables import WEIGHTS_KEY, Table
from pyc50._decode.decoder import Decoder
from pyc50._decode.learning import decoder_of_kind
from pyc50._engine.core.structures import Doubles
from pyc50._formula.expressions import Column, Expression, calls_own_function, columns_of
from pyc50._formula.named_columns import NamedColumns
from pyc50._formula.places import pointing_at
from pyc50._formula.reach import reach_of
from pyc50._formula.terms import Formula, read_formula
from pyc50._formula.transforms import learn_column
from pyc50._formula.variables import Variables
from pyc50._frame.gathering import gathered
from pyc50._frame.left_out import column_of_numbers, identifiers, refuse_a_total, refuse_the_outcome, row_labels, twins
from pyc50._frame.weights import weights_of
from pyc50._support.caller import caller_scope
from pyc50._support.checks import describe, listing
from pyc50._support.limits import MAX_ROWS
from pyc50._support.progress import Progress
from pyc50._support.types import Positions


@dataclass(frozen=True)
class DataArguments:
    """A learner's formula and table, or its predictors and outcome; and what else it has for each row."""

    formula: str | None
    table: Any
    y: Any = None
    weights: Any = None
    subset: Any = None
    na_action: Any = None
    groups: Any = None
    has_own_names: bool = True  # False if the columns' names were made up, as for an array.
    by: Any = None  # For figures by group.

    @classmethod
    def of(cls, learner: str, formula: Any, data: Any, x: Any, y: Any, **others: Any) -> "DataArguments":
        """Sort out the two ways of calling, whose first two arguments may come by position."""
        if isinstance(formula, str) and data is not None and x is None and y is None:
            return cls(formula, data, **others)
        tables = [v for v in (formula, x) if v is not None]
        outcomes = [v for v in (data, y) if v is not None]
        if len(tables) == len(outcomes) == 1 and not isinstance(tables[0], str):
            if isinstance(outcomes[0], str):
                raise TypeError(
                    f'y must hold the outcome itself; to name a column, write {learner}("{outcomes[0]} ~ .", data)'
                )
            return cls(None, tables[0], outcomes[0], **others)
        raise TypeError(f'call {learner}(formula, data), as in {learner}("y ~ .", data=table), or {learner}(x, y)')

    def described(self) -> dict[str, str]:
        """The arguments that were given, as text."""
        if self.formula:
            main = {"formula": self.formula, "data": self.table}
        else:
            main = {"x": self.table, "y": self.y}
        given = main | {"weights": self.weights, "subset": self.subset, "na_action": self.na_action}
        given["groups"] = self.groups
        return {name: describe(value) for name, value in given.items() if value is not None}


@dataclass(frozen=True, eq=False)
class Observations:
    """A formula, and all that a fit needs of each row."""

    formula: Formula
    columns: dict[str, "pd.Series[Any]"]  # The columns that the predictors are made from.
    outcome: "pd.Series[Any]"
    weights: Doubles | None = None
    decoders: dict[str, Decoder] = field(default_factory=dict)  # One for each column, used or left out.
    groups: "pd.Series[Any] | None" = None
    weighting: Expression | None = None  # How to get the weights from a table, if that is known.
    subset: Positions | None = None
    named: bool = True  # Whether the columns came with names.
    has_formula: bool = False
    response: Expression | None = None  # How to get the outcome from a table, if that is known.
    as_r: bool = False  # Whether the fit is to take them as R's C50 would, even where that is wrong.
    by: "pd.Series[Any] | None" = None

    def __len__(self) -> int:
        return len(self.outcome)


def observations_of(given: DataArguments, *, as_r: bool, expand: bool = False, progress: bool = False) -> Observations:
    """This is where `bug_compatible` comes in, as `as_r`. The later steps ask the observations."""
    table = _in_memory(given, as_r or expand, progress)
    if not 0 < len(table) <= MAX_ROWS:
        raise ValueError(f"{table.argument} has {len(table):,} rows; it must have from 1 to {MAX_ROWS:,}")
    if as_r and table.source.policy == FRAME_POLICY:
        table.source = replace(table.source, policy=R_POLICY)
    columns = NamedColumns(table)
    variables = Variables(columns, caller_scope())
    if given.formula is None:
        written = None
    else:
        written = read_formula(given.formula, variables, as_r=as_r, expand=expand)

    weighting, weight_column = _weights(given, variables)
    weights = None if weight_column is None else weights_of(weight_column)
    counted = np.arange(len(table))
    if weights is not None and not as_r and weights.any() and not weights.all():
        counted = np.flatnonzero(weights)
        columns.count_only(weights != 0)
    formula, response, outcome = _outcome(given, written, columns)
    groups = None if given.groups is None else variables.vector(given.groups, "groups")
    subset = _subset(given.subset, variables)
    if not as_r and table.source.file is None:
        refuse_a_total(table, counted if subset is None else np.intersect1d(counted, subset))

    offered = _columns_in(formula)
    if as_r:
        vectors = {"groups": groups}
    else:
        vectors = {"groups": groups, "weights": weight_column, "outcome": outcome}
    left_out = row_labels(formula, table) | twins(formula, columns, vectors, counted)
    if not as_r:
        left_out |= identifiers(formula.without(left_out), columns)
        if outcome.name is None and table.is_named and given.has_own_names:
            refuse_the_outcome(outcome, table, [name for name in offered if name not in left_out], counted)
    if written is None and formula.outcome_name in set(offered).difference(left_out):
        response = None  # That column is a predictor, which only has the same name.
    formula = formula.without(left_out)
    if not formula.predictors:
        raise ValueError(f"there are no predictors, since {listing(offered)} cannot be one")

    return Observations(
        formula=formula,
        columns={name: columns[name] for name in _columns_in(formula)},
        outcome=outcome,
        weights=weights,
        decoders=_decoders(offered, columns, left_out),
        groups=groups,
        weighting=weighting,
        subset=subset,
        named=table.is_named or table.source.file is not None,
        has_formula=written is not None,
        response=response,
        as_r=as_r,
        by=None if given.by is None else variables.vector(given.by, "by"),
    )


def _weights(given: DataArguments, variables: Variables) -> tuple[Expression | None, "pd.Series[Any] | None"]:
    """How to get them from a table, and their values: the user's, or those that the table's `.names` file declared."""
    table = variables.table
    weights = given.weights
    if weights is None and table.attrs.get(WEIGHTS_KEY) in table:
        weights = table.attrs[WEIGHTS_KEY]
    if weights is None:
        return None, None
    if not isinstance(weights, str):
        values = table.vector(weights, "weights")
        name = column_of_numbers(values, variables.columns)
        return None if name is None else Column(name), values
    expression, values = variables.evaluated(weights, "weights")
    is_of_table = not calls_own_function(expression) and all(name in table for name in columns_of(expression))
    return expression if is_of_table else None, values


def _outcome(
    given: DataArguments, formula: Formula | None, columns: NamedColumns
) -> tuple[Formula, Expression | None, "pd.Series[Any]"]:
    """The formula, or one that stands for `x` and `y`; how to get the outcome from a table; and its values."""
    if formula is None:
        outcome = columns.classes(columns.table.vector(given.y, "y"))
        formula = _of_every_column(columns, outcome)
        return formula, formula.outcome, outcome
    assert formula.outcome is not None
    operands = columns.for_outcome(formula.outcome)
    with pointing_at(formula.places[formula.outcome_name]):
        response, outcome = learn_column(formula.outcome_name, formula.outcome, operands, len(columns.table))
    return formula, None if calls_own_function(response) else response, outcome


def _subset(subset: Any, variables: Variables) -> Positions | None:
    if subset is None:
        return None
    if isinstance(subset, str) or (isinstance(subset, pd.Series) and pd.api.types.infer_dtype(subset) == "boolean"):
        subset = variables.vector(subset, "subset")
    return chosen_rows(subset, len(variables.table), "subset")


def _columns_in(formula: Formula) -> list[str]:
    return list(dict.fromkeys(name for value in formula.predictors.values() for name in columns_of(value)))


def _decoders(offered: list[str], columns: NamedColumns, left_out: dict[str, str]) -> dict[str, Decoder]:
    """A column that was left out keeps its place, for new rows that are matched by position."""
    decoders = {}
    for name in offered:
        decoder = columns.decoders.get(name)
        if decoder is None and name in left_out:
            decoder = decoder_of_kind(name, "numeric" if columns.as_written[name].dtype.kind in "iuf" else "text")
        if decoder is not None and decoder.left_out != left_out.get(name):
            decoder = replace(decoder, left_out=left_out.get(name))
        if decoder is not None:
            decoders[name] = decoder
    return decoders


def _in_memory(given: DataArguments, keep_removed: bool, progress: bool) -> Table:
    argument = "data" if given.formula is not None else "x"
    if (lazy := lazy_table(given.table)) is None:
        return Table(given.table, argument)
    others = [text for text in (given.weights, given.subset, given.groups, given.by) if isinstance(text, str)]
    reach = reach_of(given.formula, others, lazy.names)
    reach.plain |= reach.removed if keep_removed else set()
    with Progress(progress, "Reading", 1) as bar:
        table = Table(gathered(lazy, reach, bar.reach), argument)
    vectors = (given.y, given.weights, given.subset, given.groups, given.by)
    is_labelled = any(hasattr(vector, "iloc") or hasattr(vector, "divisions") for vector in vectors)
    table.unread = lazy.names
    table.has_index = is_labelled and hasattr(given.table, "divisions")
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
