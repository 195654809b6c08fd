"""A fitted model: R's fields as attributes, and the views and files as methods."""

from functools import partial
from os import PathLike
from typing import TYPE_CHECKING, Any

import pandas as pd

from pyc50._api.prediction import encode_for, is_lazy, predict_lazily, predict_table
from pyc50._control import Control
from pyc50._files.json_model import save_model
from pyc50._files.rds_writer import write_rds
from pyc50._files.state_reader import fit_from_state
from pyc50._files.state_writer import state_of
from pyc50._model.fit import Fit
from pyc50._text.model_text import classifiers_text, cost_text, names_text
from pyc50._text.overview import call_text, overview_text, sizes
from pyc50._text.report import report_text
from pyc50._views.explain import Explanations, reached
from pyc50._views.html import model_html
from pyc50._views.measures import boost_results
from pyc50._views.plots import plot_model
from pyc50._views.sql import model_sql
from pyc50._views.table import model_table

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


class Summary:
    """The report on a model. `str` and `repr` both give R's text."""

    def __init__(self, fit: Fit) -> None:
        fit.warn_if_r_misreports()
        self.call, self.output, self._heading = fit.call, report_text(fit), call_text(fit)

    def __repr__(self) -> str:
        return f"{self._heading}{self.output}\n"


class Model:
    """A fitted tree or ruleset, boosted or not. It never changes, and holds none of the training data."""

    __slots__ = ("_fit",)

    def __init__(self, fit: Fit) -> None:
        self._fit = fit
        _ = fit.for_prediction  # Rounded once, now, so that threads can share the model.

    def __repr__(self) -> str:
        return overview_text(self._fit)

    def _repr_html_(self) -> str:
        return model_html(self._fit)

    def __getstate__(self) -> tuple[dict[str, Any], dict[str, Any]]:
        own_functions: dict[str, Any] = {}
        return state_of(self._fit, own_functions), own_functions

    def __setstate__(self, state: tuple[dict[str, Any], dict[str, Any]]) -> None:
        self._fit = fit_from_state(*state, "the pickled model")

    @property
    def tree(self) -> str:
        """The trees in R's model text, or "" for a rule model."""
        return "" if self.rbm else classifiers_text(self._fit)

    @property
    def rules(self) -> str:
        """The rulesets in R's model text, or "" for a tree model."""
        return classifiers_text(self._fit) if self.rbm else ""

    @property
    def names(self) -> str:
        """The declarations of the outcome and the predictors."""
        return names_text(self._fit)

    @property
    def cost(self) -> str:
        """A line for each cost above 1."""
        return cost_text(self._fit)

    @property
    def costMatrix(self) -> pd.DataFrame | None:
        """The costs that were given, with a row for each predicted class."""
        costs = self._fit.costs
        if costs is None:
            return None
        labels = [self._fit.schema.classes[place] for place in costs.order]
        return pd.DataFrame(costs.given.copy(), labels, labels)

    @property
    def caseWeights(self) -> bool:
        """Whether weights were given."""
        return self._fit.weighted

    @property
    def control(self) -> Control:
        """The options of the fit. The seed is 0 unless `sample` used one."""
        return self._fit.control

    @property
    def trials(self) -> dict[str, int]:
        """The `"Requested"` and the `"Actual"` number of boosting trials."""
        return {"Requested": self._fit.requested, "Actual": self._fit.trials.kept}

    @property
    def rbm(self) -> bool:
        """Whether this is a rule-based model."""
        return self._fit.has_rules

    @property
    def boostResults(self) -> pd.DataFrame | None:
        """The size and errors of each trial alone, or None for a single trial."""
        return boost_results(self._fit)

    @property
    def size(self) -> int | list[int]:
        """The number of leaves or rules; for a boosted model, a list with that of each trial."""
        each = sizes(self._fit)
        return each if len(each) > 1 else each[0]

    @property
    def dims(self) -> tuple[int, int]:
        """The numbers of rows and of predictors."""
        return self._fit.rows, len(self._fit.schema.predictors)

    @property
    def call(self) -> str:
        """The call that made the model."""
        return self._fit.call

    @property
    def levels(self) -> list[Any]:
        """The classes."""
        return list(self._fit.schema.classes)

    @property
    def output(self) -> str:
        """The report."""
        return self.summary().output

    @property
    def predictors(self) -> list[str]:
        """The names of the predictors."""
        return [predictor.name for predictor in self._fit.schema.predictors]

    @property
    def xlevels(self) -> dict[str, list[Any]]:
        """The levels of each categorical predictor."""
        return {p.name: p.declared_levels() for p in self._fit.schema.predictors if p.kind == "categorical"}

    @property
    def Terms(self) -> str | None:
        """The formula with `.` written out, or None for a fit from `x` and `y`."""
        return self._fit.schema.formula()

    def summary(self) -> Summary:
        """See `pyc50.summary`."""
        return Summary(self._fit)

    def predict(
        self,
        newdata: Any,
        trials: int | None = None,
        type: str = "class",
        *,
        na_action: Any = None,
        unseen: str = "error",
        smoothing: Any = "prior",
        n_jobs: int | None = None,
    ) -> Any:
        """See `pyc50.predict`."""
        if is_lazy(newdata):
            options = {"na_action": na_action, "unseen": unseen, "smoothing": smoothing, "n_jobs": n_jobs or 1}
            trials = self._fit.trials_to_use(trials)
            return predict_lazily(partial(self.predict, trials=trials, type=type, **options), newdata)
        return predict_table(self._fit, newdata, trials, type, na_action, unseen, smoothing, n_jobs)

    def plot(
        self, trial: int = 0, subtree: int | None = None, ax: "Axes | None" = None, *, max_depth: int | None = None
    ) -> "Figure":
        """See `pyc50.plot`."""
        return plot_model(self._fit, trial, subtree, ax, max_depth)

    def to_frame(self) -> pd.DataFrame:
        """A table with one row for each leaf or rule of each trial. A ruleset's default class is no row.

        Its columns are `trial` (from 0), `node` (as in `as_party`) or `rule` (as in the report), `conditions` as
        text, `tests` as a tuple of `(predictor, operator, value)`, `class`, `cover`, `errors`, `confidence`, `lift`.
        """
        return model_table(self._fit)

    def apply(self, newdata: Any, *, unseen: str = "error") -> "pd.Series[Any] | pd.DataFrame":
        """The number of the leaf that each row reaches, or a tuple of the numbers of the rules it matches.

        A row that is divided between leaves gets the one that takes most of it; `explain` shows them all.
        A boosted model gives a DataFrame with a column for each trial.
        """
        return reached(self._fit, *encode_for(self._fit, newdata, None, unseen))

    def explain(self, newdata: Any, trials: int | None = None, *, unseen: str = "error") -> Explanations:
        """For each row, its path or its rules, and the arithmetic that gives `predict`'s figures."""
        return Explanations(self._fit, *encode_for(self._fit, newdata, None, unseen), self._fit.trials_to_use(trials))

    def to_sql(self, table: str | tuple[str, ...], dialect: str = "duckdb") -> str:
        """A query for the table's columns, `prediction` and, without costs, `prob_<class>` for each class.

        `dialect` is `"duckdb"`, `"sqlite"` or `"postgresql"`. Give a table in a schema as `("schema", "table")`.
        A level that the model has not seen counts as missing.
        """
        return model_sql(self._fit, table, dialect)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model as JSON, which `pyc50.load` reads in this and any later release."""
        save_model(self._fit, path)

    def to_rds(self, path: str | PathLike[str]) -> None:
        """Write the model for R's `readRDS`, to be used with the C50 package."""
        write_rds(self._fit, path, self.boostResults)
