"""From the arguments of a learner to its model frame, and from that to encoded training rows."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pyc50._caller import caller_scope, warn
from pyc50._columns.labels import is_ordered
from pyc50._columns.lazy import lazy_table
from pyc50._columns.numbers import as_doubles, kind_of, training_singles
from pyc50._columns.tables import Table, chosen_rows, complete_rows, describe
from pyc50._engine.core.structures import MISSING_CODE, NOT_APPLICABLE_CODE, Cells, Domain, Sample
from pyc50._formula.expressions import Call, Column, Expression, columns_of, evaluate_column, parts
from pyc50._formula.places import pointing_at
from pyc50._formula.reach import reach_of
from pyc50._formula.terms import Terms, read_formula
from pyc50._formula.tokens import tokenize
from pyc50._formula.variables import Variables
from pyc50._frame.encode import declare_classes, declare_input, declare_predictor
from pyc50._frame.gathering import gathered
from pyc50._frame.mistakes import warn_if_last_row_is_a_total
from pyc50._frame.schema import Input, Schema
from pyc50._limits import MAX_ROWS
from pyc50._progress import Progress


@dataclass(frozen=True)
class Source:
    """A learner's data arguments: a formula and a table, or predictors and an outcome."""

    formula: str | None
    table: Any
    y: Any = None
    weights: Any = None
    subset: Any = None
    na_action: Any = None
    groups: Any = None  # For resampling.

    @classmethod
    def of(cls, learner: str, formula: Any, data: Any, x: Any, y: Any, **others: Any) -> "Source":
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

    def arguments(self) -> dict[str, str]:
        """The arguments that were given, as text."""
        main = {"formula": self.formula, "data": self.table} if self.formula else {"x": self.table, "y": self.y}
        given = main | {"weights": self.weights, "subset": self.subset, "na_action": self.na_action}
        return {name: describe(value) for name, value in given.items() if value is not None}


@dataclass(frozen=True, eq=False)
class ModelFrame:
    """The variables of a fit, evaluated, for the rows that `subset` and `na_action` leave."""

    expressions: dict[str, Expression]
    columns: dict[str, "pd.Series[Any]"]
    outcome_name: str
    outcome: "pd.Series[Any]"
    weights: "pd.Series[Any] | None"
    named: bool
    has_formula: bool
    response: Expression | None
    inputs: tuple[Input, ...]
    terms: Terms | None  # Only if the formula was expanded.
    groups: "pd.Series[Any] | None"

    def take(self, rows: Any) -> "ModelFrame":
        if rows is None:
            return self
        return replace(
            self,
            columns={name: column.iloc[rows] for name, column in self.columns.items()},
            outcome=self.outcome.iloc[rows],
            weights=None if self.weights is None else self.weights.iloc[rows],
            groups=None if self.groups is None else self.groups.iloc[rows],
        )


def model_frame(
    source: Source,
    *,
    keep_removed: bool = False,
    warn_removed: bool = False,
    expand: bool = False,
    progress: bool = False,
) -> ModelFrame:
    table = _in_memory(source, keep_removed or expand, progress)
    if not 0 < len(table) <= MAX_ROWS:
        raise ValueError(f"{table.argument} has {len(table):,} rows; it must have from 1 to {MAX_ROWS:,}")
    variables = Variables(table, caller_scope())

    def vector(argument: str, given: Any) -> "pd.Series[Any]":
        """An argument that has a value for each row, or is text to be evaluated within the table."""
        if not isinstance(given, str):
            return table.vector(given, argument)
        read = [variables.column(given)] if given in table else variables.read(tokenize(given, table)).values()
        return evaluate_column(given, next(iter(read)), variables.columns, len(table))

    terms = None
    if source.formula is None:
        if not table.names:
            raise ValueError("x has no columns, so there are no predictors")
        columns = table.columns(table.names)
        expressions: dict[str, Expression] = {name: Column(name) for name in columns}
        outcome = vector("y", source.y)
        outcome_name = "y" if outcome.name is None else str(outcome.name)
        response: Expression | None = None if outcome.name is None else Column(outcome_name)
    else:
        formula = read_formula(
            source.formula, variables, keep_removed=keep_removed, warn_removed=warn_removed, expand=expand
        )
        expressions, outcome_name, terms = formula.predictors, formula.outcome_name, formula.terms
        response = (
            None if any(isinstance(part, Call) and part.own for part in parts(formula.outcome)) else formula.outcome
        )

        def computed(name: str, expression: Expression) -> "pd.Series[Any]":
            if isinstance(expression, Column):
                return variables.columns[expression.name]
            with pointing_at(formula.places.get(name)):
                return evaluate_column(name, expression, variables.columns, len(table))

        columns = {name: computed(name, expression) for name, expression in expressions.items()}
        outcome = computed(outcome_name, formula.outcome)

    def beside_predictors(argument: str, given: Any) -> "pd.Series[Any] | None":
        values = None if given is None else vector(argument, given)
        if values is not None and source.formula and values.equals(columns.get(str(values.name), pd.Series())):
            name = values.name
            warn(f"{name!r} is both the {argument} and a predictor; write '- {name}' in the formula to drop it")
        return values

    weights, groups = beside_predictors("weights", source.weights), beside_predictors("groups", source.groups)
    inputs = _inputs(expressions, columns if source.formula is None else variables.columns)
    frame = ModelFrame(
        expressions,
        columns,
        outcome_name,
        outcome,
        weights,
        table.is_named,
        source.formula is not None,
        response,
        inputs,
        terms,
        groups,
    )

    if source.subset is not None:
        is_mask = isinstance(source.subset, pd.Series) and pd.api.types.infer_dtype(source.subset) == "boolean"
        selector = vector("subset", source.subset) if is_mask or isinstance(source.subset, str) else source.subset
        frame = frame.take(chosen_rows(selector, len(table), "subset"))
    every = frame.columns | {f"{outcome_name} (the outcome)": frame.outcome}
    frame = frame.take(
        complete_rows(every if frame.weights is None else every | {"(weights)": frame.weights}, source.na_action)
    )
    if len(frame.outcome) == 0:
        raise ValueError(f"no rows are left after {'subset' if source.na_action is None else 'subset and na_action'}")
    if len(frame.outcome) == len(table) or frame.outcome.index[-1:].equals(table.frame.index[-1:]):
        warn_if_last_row_is_a_total(table)
    return frame


def _in_memory(source: Source, keep_removed: bool, progress: bool) -> Table:
    argument = "data" if source.formula is not None else "x"
    if (lazy := lazy_table(source.table)) is None:
        return Table(source.table, argument)
    others = [given for given in (source.y, source.weights, source.subset, source.groups) if isinstance(given, str)]
    reach = reach_of(source.formula, others, lazy.names())
    reach.plain |= reach.removed if keep_removed else set()
    with Progress(progress, "Reading", 1) as bar:
        table = Table(gathered(lazy, reach, bar.reach), argument)
    table.has_index, table.unread = False, lazy.names()
    return table


def _inputs(expressions: dict[str, Expression], columns: Mapping[str, "pd.Series[Any]"]) -> tuple[Input, ...]:
    operands = {name for e in expressions.values() if not isinstance(e, Column) for name in columns_of(e)}
    names = dict.fromkeys(name for expression in expressions.values() for name in columns_of(expression))
    return tuple(filter(None, (declare_input(name, columns[name], in_expression=name in operands) for name in names)))


@dataclass(frozen=True, eq=False)
class Encoded:
    """Every row of a model frame. A row with no class has the label -1."""

    schema: Schema
    domain: Domain
    rows: Sample
    weights: Cells | None

    def labelled(self, chosen: Any = True) -> tuple[Sample, Cells | None]:
        """The chosen rows that have a class, and their weights."""
        keep = chosen & (self.rows.labels >= 0)
        if keep.all():
            return self.rows, self.weights
        return self.rows.take(np.flatnonzero(keep)), None if self.weights is None else self.weights[keep]


def encode_frame(frame: ModelFrame) -> Encoded:
    classes, labels = declare_classes(frame.outcome, frame.outcome_name)
    if (labels < 0).all():
        raise ValueError(f"the outcome {frame.outcome_name!r} is missing in every row")
    cells = np.empty((len(frame.columns), len(labels)), np.float32)
    predictors, missing, not_applicable = [], [], []
    for row, (name, column) in zip(cells, frame.columns.items(), strict=True):
        predictor, row[:] = declare_predictor(name, frame.expressions[name], column)
        predictors.append(predictor)
        missing.append((row == MISSING_CODE if predictor.arity else np.isnan(row)).any())
        not_applicable.append(predictor.arity > 0 and (row == NOT_APPLICABLE_CODE).any())
    left_side = frame.outcome_name if frame.has_formula else None
    schema = Schema(
        classes, tuple(predictors), is_ordered(frame.outcome), frame.named, left_side, frame.response, frame.inputs
    )
    domain = Domain(
        n_classes=len(classes),
        arity=schema.arity,
        ordered=np.array([predictor.has_order for predictor in predictors]),
        usable=(schema.arity == 0) | (schema.arity > 2),
        has_missing=np.array(missing),
        has_not_applicable=np.array(not_applicable),
    )
    return Encoded(schema, domain, Sample(cells, labels), None if frame.weights is None else _weights(frame.weights))


def _weights(column: "pd.Series[Any]") -> Cells:
    if kind_of(column, "weights") != "numeric":
        raise TypeError(f"weights must be numbers, not {column.dtype}")
    weights = training_singles(as_doubles(column), "weights")
    if invalid := np.count_nonzero(~(weights > 0)):
        warn(
            f"{invalid} of the weights are zero, negative or missing. As in R, those rows get the average weight; "
            "to leave rows out, use subset="
        )
    return weights
