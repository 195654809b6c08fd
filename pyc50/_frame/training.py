"""From observations to their model frame, and from that to encoded training rows."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from pyc50._columns.factors import is_ordered
from pyc50._columns.numbers import kind_of
from pyc50._columns.rows import complete_rows
from pyc50._decode.decoder import Decoder
from pyc50._decode.identifiers import is_serial_number
from pyc50._decode.learning import decoder_of_kind
from pyc50._engine.core.structures import MISSING_CODE, NOT_APPLICABLE_CODE, Cells, Domain, Doubles, Sample
from pyc50._formula.expressions import Column, Expression, columns_of
from pyc50._frame.declare import declare_classes, declare_operand, declare_predictor
from pyc50._frame.groups import group_numbers
from pyc50._frame.observations import DataArguments, Observations, observations_of
from pyc50._frame.schema import Schema
from pyc50._frame.weights import training_weights
from pyc50._support.caller import warn_departure
from pyc50._support.types import Positions


@dataclass(frozen=True, eq=False)
class ModelFrame:
    """The predictors, evaluated, for the observations that a fit uses."""

    observations: Observations
    rows: Positions  # The places of those observations.
    expressions: dict[str, Expression]
    columns: dict[str, "pd.Series[Any]"]
    decoders: tuple[Decoder, ...]
    outcome: "pd.Series[Any]"

    @property
    def outcome_name(self) -> str:
        return self.observations.formula.outcome_name

    @property
    def weights(self) -> Doubles | None:
        if self.observations.weights is None:
            return None
        return self.observations.weights[self.rows]

    def take(self, rows: Positions) -> "ModelFrame":
        columns = {name: column.take(rows) for name, column in self.columns.items()}
        return replace(self, rows=self.rows[rows], columns=columns, outcome=self.outcome.take(rows))


def model_frame(observations: Observations, na_action: Any = None) -> ModelFrame:
    """Rows of weight 0 are dropped. As in R, the formula learns from the rest before `subset` chooses."""
    formula = observations.formula
    weights = observations.weights
    rows = np.arange(len(observations))
    given = observations.columns
    outcome = observations.outcome
    if weights is not None and not observations.as_r and not weights.all():
        if len(rows := np.flatnonzero(weights)) == 0:
            raise ValueError("weights is 0 in every row, which leaves none to fit")
        given = {name: column.take(rows) for name, column in given.items()}
        outcome = outcome.take(rows)
        warn_departure(
            f"The {len(weights) - len(rows):,} rows of weight 0 are left out; R's C50 gives them the average weight."
        )
    expressions = {}
    columns = {}
    for name in formula.predictors:
        expressions[name], columns[name] = formula.learn(name, given, len(rows))
    decoders = _decoders(expressions, given, observations.decoders)
    frame = ModelFrame(observations, rows, expressions, columns, decoders, outcome)

    if observations.subset is not None:
        frame = frame.take(np.searchsorted(rows, observations.subset[np.isin(observations.subset, rows)]))
    every = frame.columns | {f"{frame.outcome_name} (the outcome)": frame.outcome}
    if weights is not None:
        every["(weights)"] = pd.Series(frame.weights)
    if (complete := complete_rows(every, na_action)) is not None:
        frame = frame.take(complete)
    if len(frame.rows) == 0:
        raise ValueError(f"no rows are left after {'subset' if na_action is None else 'subset and na_action'}")
    return frame


def _decoders(
    expressions: dict[str, Expression], columns: Mapping[str, "pd.Series[Any]"], learnt: Mapping[str, Decoder]
) -> tuple[Decoder, ...]:
    """A column that only the caller's own function can use has none."""
    decoders = dict(learnt)
    for name in (name for name in columns if name not in decoders):
        with suppress(TypeError):
            decoders[name] = decoder_of_kind(name, kind_of(columns[name], name))
    operands = {name for each in expressions.values() if not isinstance(each, Column) for name in columns_of(each)}
    for name in operands & decoders.keys():
        decoders[name] = declare_operand(decoders[name], columns[name])
    return tuple(decoders.values())


@dataclass(frozen=True, eq=False)
class Encoded:
    """Every row of a model frame. A row with no class has the label -1."""

    schema: Schema
    domain: Domain
    rows: Sample
    weights: Cells | None
    serial_numbers: tuple[int, ...] = ()  # The predictors that look like a key, and that nothing names.
    groups: Positions | None = None
    precise: dict[int, "pd.Series[Any]"] = field(default_factory=dict)  # The predictors that a single may not hold.

    def labelled(self, chosen: Any = True) -> tuple[Sample, Cells | None]:
        """The chosen rows that have a class, and their weights."""
        keep = chosen & (self.rows.labels >= 0)
        if keep.all():
            return self.rows, self.weights
        return self.rows.take(np.flatnonzero(keep)), None if self.weights is None else self.weights[keep]


def encode_arguments(given: DataArguments, *, as_r: bool = False, progress: bool = False) -> Encoded:
    observations = observations_of(given, as_r=as_r, progress=progress)
    return encode_frame(model_frame(observations, given.na_action))


def _fits_a_single(column: "pd.Series[Any]", cells: Cells, origin: float) -> bool:
    if column.dtype.kind in "iu" and not origin:
        is_narrow = column.dtype in (np.int8, np.uint8, np.int16, np.uint16)
        return is_narrow or not (abs(cells) >= 2**24).any()
    return bool(column.dtype == np.float32)


def encode_frame(frame: ModelFrame) -> Encoded:
    given = frame.observations
    as_r = frame.observations.as_r
    classes, labels = declare_classes(frame.outcome, frame.outcome_name)
    if (labels < 0).all():
        raise ValueError(f"the outcome {frame.outcome_name!r} is missing in every row")
    cells = np.empty((len(frame.columns), len(labels)), np.float32)
    predictors = []
    missing = []
    not_applicable = []
    for row, (name, column) in zip(cells, frame.columns.items(), strict=True):
        predictor, row[:] = declare_predictor(name, frame.expressions[name], column, as_r=as_r)
        predictors.append(predictor)
        missing.append((row == MISSING_CODE if predictor.arity else np.isnan(row)).any())
        not_applicable.append(predictor.arity > 0 and (row == NOT_APPLICABLE_CODE).any())
    left_side = frame.outcome_name if given.has_formula else None
    ordered = is_ordered(frame.outcome)
    schema = Schema(
        classes, tuple(predictors), ordered, given.named, left_side, given.response, frame.decoders, given.weighting
    )
    domain = Domain(
        n_classes=len(classes),
        arity=schema.arity,
        ordered=np.array([predictor.has_order for predictor in predictors]),
        usable=(schema.arity == 0) | (schema.arity > 2),
        has_missing=np.array(missing),
        has_not_applicable=np.array(not_applicable),
    )
    weights = frame.weights
    if weights is not None and not as_r:
        weights = np.where((labels < 0) & np.isnan(weights), 1, weights)  # A row with no class needs no weight.
    singles = None if weights is None else training_weights(weights, as_r=as_r)
    serial_numbers = [
        place
        for place, (name, column) in enumerate(frame.columns.items())
        if name in given.formula.implied and is_serial_number(name, column)
    ]
    if given.groups is None:
        groups = None
    else:
        groups = group_numbers(given.groups.take(frame.rows), labels >= 0)
    precise = {
        place: column
        for place, column in enumerate(frame.columns.values())
        if not predictors[place].arity and not _fits_a_single(column, cells[place], predictors[place].origin)
    }
    return Encoded(schema, domain, Sample(cells, labels), singles, tuple(serial_numbers), groups, precise)
