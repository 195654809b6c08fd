"""A specification with its formula and case weights, and fitting one."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from pyc50._columns.numbers import is_plain_text, kind_of
from pyc50._columns.tables import Table
from pyc50._formula.expressions import Call, Column
from pyc50._frame.observations import DataArguments, Observations, observations_of
from pyc50._frame.training import encode_frame, model_frame
from pyc50._learn.c50 import fit_c50, hint_if_constant
from pyc50._model.model import Model
from pyc50._support.caller import warn
from pyc50._support.checks import describe, flag, suggestion
from pyc50._support.types import NaAction, TableLike
from pyc50.r._tidymodels.models import Specification, checked, finalize_model


@dataclass(frozen=True)
class Workflow:
    spec: Specification | None = None
    formula: str | None = None
    weights: str | None = None  # The name of their column.
    frequency: bool = False  # Whether they weigh the metrics too.

    @property
    def model(self) -> Specification:
        if self.spec is None:
            raise ValueError("the workflow has no model; give it one with r.add_model")
        return self.spec

    @property
    def as_r(self) -> bool:
        return bool(self.model.arguments.get("bug_compatible"))

    def arguments(self, data: Any, na_action: Any = None) -> DataArguments:
        """The weights leave the table, so that `.` does not stand for them."""
        if self.formula is None:
            raise ValueError("the workflow has no formula; give it one with r.add_formula")
        if self.weights is None:
            return DataArguments(self.formula, data, na_action=na_action)
        table = Table(data, "data")
        if self.weights not in table:
            hint = suggestion(self.weights, table.names)
            raise ValueError(f"data has no column {self.weights!r} for the case weights{hint}")
        frame = table.frame.set_axis(table.names, axis=1)
        weights = frame.pop(self.weights)
        return DataArguments(self.formula, frame, weights=weights, na_action=na_action)

    def observations(self, given: DataArguments) -> Observations:
        return observations_of(given, as_r=self.as_r)

    def molded(self, given: DataArguments) -> Observations:
        """A workflow makes factors of text, and puts the factors after the other predictors, which can settle a tie."""
        found = self.observations(given)
        predictors = dict(found.formula.predictors)
        for name, value in found.formula.predictors.items():
            if not isinstance(value, Column):
                continue
            column = found.columns[value.name]
            if kind_of(column, name) in ("text", "factor"):
                del predictors[name]
                predictors[name] = Call("factor", (value,)) if is_plain_text(column) else value
        return replace(found, formula=replace(found.formula, predictors=predictors))


def workflow(preprocessor: str | None = None, spec: Specification | None = None) -> Workflow:
    """workflows' `workflow`. Unlike a model by itself, it is fitted to the rows with missing values too.

    Parameters
    ----------
    preprocessor
        A formula, now or by `add_formula`. Recipes are not supported.
    spec
        A specification, now or by `add_model`.

    Returns
    -------
    workflow
        For `fit`, `fit_resamples`, `tune_grid` and `last_fit`.

    Examples
    --------
    >>> from pyc50 import data, r
    >>> r.fit(r.workflow("Status ~ .", r.decision_tree()), data("credit_data")).dims
    (4454, 13)
    """
    made = Workflow()
    if preprocessor is not None:
        made = add_formula(made, preprocessor)
    if spec is not None:
        made = add_model(made, spec)
    return made


def add_model(x: Workflow, spec: Specification) -> Workflow:
    """workflows' `add_model`.

    Parameters
    ----------
    x
        A workflow.
    spec
        A specification, from `boost_tree` or its kin.

    Returns
    -------
    workflow
        A new one.

    Examples
    --------
    >>> from pyc50 import r
    >>> r.add_model(r.workflow(), r.boost_tree(trees=5)).spec
    boost_tree(trees=5)
    """
    return replace(_checked(x), spec=checked(spec))


def add_formula(x: Workflow, formula: str) -> Workflow:
    """workflows' `add_formula`.

    Parameters
    ----------
    x
        A workflow.
    formula
        As for `C5_0`.

    Returns
    -------
    workflow
        A new one.

    Examples
    --------
    >>> from pyc50 import r
    >>> r.add_formula(r.workflow(), "Species ~ .").formula
    'Species ~ .'
    """
    if not isinstance(formula, str):
        raise TypeError(f"the preprocessor must be a formula, not {describe(formula)}; recipes are not supported")
    return replace(_checked(x), formula=formula)


def add_case_weights(x: Workflow, col: str, *, frequency: bool = False) -> Workflow:
    """workflows' `add_case_weights`. The column is then no predictor.

    Parameters
    ----------
    x
        A workflow.
    col
        The name of the column of weights.
    frequency
        Whether they are R's `frequency_weights`, which weigh the metrics too. By default they are its
        `importance_weights`, which weigh only the fit.

    Returns
    -------
    workflow
        A new one.

    Examples
    --------
    >>> from pyc50 import data, r
    >>> weighted = r.add_case_weights(r.workflow("Status ~ .", r.decision_tree()), "Price")
    >>> "Price" in r.fit(weighted, data("credit_data")).predictors
    False
    """
    if not isinstance(col, str):
        raise TypeError(f"col must be the name of a column, not {describe(col)}")
    return replace(_checked(x), weights=col, frequency=flag("frequency", frequency))


def finalize_workflow(x: Workflow, parameters: pd.DataFrame | Mapping[str, Any]) -> Workflow:
    """tune's `finalize_workflow`: a workflow with values in place of `tune()`.

    Parameters
    ----------
    x
        A workflow.
    parameters
        As for `finalize_model`.

    Returns
    -------
    workflow
        A new one.

    Examples
    --------
    >>> from pyc50 import r
    >>> r.finalize_workflow(r.workflow(spec=r.boost_tree(trees=r.tune())), {"trees": 5}).spec
    boost_tree(trees=5)
    """
    return replace(_checked(x), spec=finalize_model(x.model, parameters))


def fit(
    object: Specification | Workflow,
    formula: str | TableLike | None = None,
    data: TableLike | None = None,
    *,
    na_action: NaAction | None = None,
) -> Model:
    """`fit`, as in parsnip for a specification, and as in workflows for a workflow.

    Parameters
    ----------
    object
        A specification, from `boost_tree` or its kin, or a workflow.
    formula, data
        As for `C5_0`. A workflow has its own formula, so its data may come second.
    na_action
        As in R, a specification leaves out the rows with a missing value, and a workflow keeps them (`"na.pass"`).

    Returns
    -------
    Model
        For `predict`, `summary` and the rest.

    Examples
    --------
    >>> from pyc50 import data, r
    >>> iris = data("iris")
    >>> r.fit(r.boost_tree(trees=3), "Species ~ .", iris).trials["Actual"]
    3
    """
    flow, data = workflow_and_rows(object, formula, data)
    if isinstance(object, Workflow):
        given = flow.arguments(data, na_action)
        observations = flow.molded(given)
    else:
        given = flow.arguments(data, na_action or "na.omit")
        observations = flow.observations(given)
    frame = model_frame(observations, given.na_action)
    left_out = len(observations) - len(frame.rows)
    if left_out and not isinstance(object, Workflow):
        warn(f"as in parsnip, {left_out:,} rows with gaps are left out; to keep them, pass na_action='na.pass'")
    made = fit_c50(given, encoded=encode_frame(frame), **flow.model.options(len(frame.rows)))
    hint_if_constant(made)
    return Model(made)


def workflow_and_rows(model: object, second: Any, third: Any) -> tuple[Workflow, Any]:
    """A call gives a specification, a formula and its rows; or a workflow and its rows."""
    if not isinstance(model, Workflow):
        return add_formula(Workflow(checked(model)), second), third
    if isinstance(second, str) or (second is not None and third is not None):
        raise TypeError("a workflow has its own formula, so give it only the rows")
    return model, second if third is None else third


def _checked(x: object) -> Workflow:
    if not isinstance(x, Workflow):
        raise TypeError(f"x must come from r.workflow, not {describe(x)}")
    return x
