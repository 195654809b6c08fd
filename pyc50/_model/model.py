"""A fitted model: R's fields as attributes, and the views and files as methods."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal, assert_never, overload

import pandas as pd

from pyc50._columns.names import quoted_name
from pyc50._export.plan import plan_of
from pyc50._export.sql import model_sql
from pyc50._files.disk import write_file
from pyc50._files.json_model import save_model
from pyc50._files.rds_writer import write_rds
from pyc50._files.state_reader import fit_from_state
from pyc50._files.state_writer import state_of
from pyc50._fitted.cards import edited_card
from pyc50._fitted.control import Control
from pyc50._fitted.decision import read_decision
from pyc50._fitted.fit import Fit
from pyc50._fitted.predict import predict_rows
from pyc50._fitted.rulesets import counted_ruleset, with_last_stage_of
from pyc50._formula.expressions import Column
from pyc50._model.predicted_tables import is_lazy, predict_lazily, predict_table
from pyc50._support.checks import describe, one_of, optional
from pyc50._support.types import (
    ColumnLike,
    CostMatrix,
    DaskTable,
    DialectName,
    FilePath,
    Label,
    NaAction,
    Smoothing,
    TableLike,
    Unseen,
)
from pyc50._text.model_text import classifiers_text, cost_text, names_text
from pyc50._text.overview import call_text
from pyc50._views.columns import model_columns
from pyc50._views.edited_rules import statements_in
from pyc50._views.explain import Explanations, reached
from pyc50._views.html import model_html
from pyc50._views.kinds import view_of
from pyc50._views.labelled_rows import LabelledRows
from pyc50._views.measures import boost_results
from pyc50._views.party import chosen_trial
from pyc50._views.plots.style import titled
from pyc50._views.reasons import Attribution
from pyc50._views.report.page import report_page

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


class Summary:
    """The report on a model, from `summary`. `str` and `repr` both give R's text.

    Attributes
    ----------
    call
        The call that made the model.
    output
        The report without the call.

    Examples
    --------
    >>> from pyc50 import C5_0, data, summary
    >>> iris = data("iris")
    >>> model = C5_0("Species ~ .", iris)
    >>> summary(model).output.count("Decision tree:")
    1
    """

    def __init__(self, fit: Fit) -> None:
        fit.warn_if_r_misreports()
        self.call = fit.call
        self.output = view_of(fit).report()
        self._heading = call_text(fit)

    def __repr__(self) -> str:
        return f"{self._heading}{self.output}\n"


class Model:
    """A fitted tree, ruleset or scorecard. It never changes, and holds none of the training data.

    `C5_0`, `ID3`, `C4_5`, `scorecard`, `prune`, `load` and `read_rds` make one. Its properties are R's fields.

    Examples
    --------
    >>> from pyc50 import C5_0, data
    >>> iris = data("iris")
    >>> model = C5_0("Species ~ .", iris)
    >>> model.size, model.levels
    (4, ['setosa', 'versicolor', 'virginica'])
    """

    __slots__ = ("_fit",)

    def __init__(self, fit: Fit) -> None:
        self._fit = fit
        _ = fit.scorer.compiled  # Rounded once, now, so that threads can share the model.

    def __repr__(self) -> str:
        return view_of(self._fit).overview()

    def _repr_html_(self) -> str:
        return model_html(self._fit)

    def __getstate__(self) -> tuple[dict[str, Any], dict[str, Any]]:
        own_functions: dict[str, Any] = {}
        return state_of(self._fit, own_functions), own_functions

    def __setstate__(self, state: tuple[dict[str, Any], dict[str, Any]]) -> None:
        self._fit = fit_from_state(*state, "the pickled model")

    @property
    def tree(self) -> str:
        """The trees in R's model text, or "" for any other model."""
        return classifiers_text(self._fit) if self._fit.kind == "trees" else ""

    @property
    def rules(self) -> str:
        """The rulesets in R's model text, or "" for any other model."""
        return classifiers_text(self._fit) if self._fit.kind == "rules" else ""

    @property
    def names(self) -> str:
        """The declarations of the outcome and the predictors."""
        return names_text(self._fit)

    @property
    def cost(self) -> str:
        """A line for each cost above 1, once they are scaled so that none is below it."""
        return cost_text(self._fit)

    @property
    def costMatrix(self) -> pd.DataFrame | None:
        """The costs that were given, with a row for each predicted class."""
        costs = self._fit.error_costs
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
        return self._fit.kind != "trees"

    @property
    def boostResults(self) -> pd.DataFrame | None:
        """The size and errors of each trial alone, or None for a single trial."""
        return boost_results(self._fit)

    @property
    def size(self) -> int | list[int]:
        """The number of leaves or rules; for a boosted model, a list with that of each trial."""
        each = view_of(self._fit).sizes()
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
    def columns(self) -> pd.DataFrame:
        """How each column that the fit was offered is read, with a row under its name.

        `kind` is `"number"`, `"category"`, `"bool"`, `"date"`, `"time"` or `"duration"`. `unit` and `format` say how
        its text is written, `missing` has its marks of a missing value, and `merged` maps each spelling that was taken
        as another to that other. `left_out` says why it is no predictor, if it is not.
        """
        return model_columns(self._fit.schema)

    @property
    def xlevels(self) -> dict[str, list[Any]]:
        """The levels of each categorical predictor."""
        return {p.name: p.declared_levels() for p in self._fit.schema.predictors if p.kind == "categorical"}

    @property
    def Terms(self) -> str | None:
        """The formula with `.` written out, or None for a fit from `x` and `y`."""
        schema = self._fit.schema
        terms = (quoted_name(p.name) if isinstance(p.expression, Column) else p.name for p in schema.predictors)
        if schema.outcome is None:
            return None
        return f"{schema.outcome} ~ {' + '.join(terms)}"

    def summary(self) -> Summary:
        """The full report, as from `pyc50.summary`.

        Returns
        -------
        Summary
            It prints as R's text.

        Examples
        --------
        >>> from pyc50 import C5_0, data
        >>> iris = data("iris")
        >>> model = C5_0("Species ~ .", iris)
        >>> "Evaluation on training data (150 cases)" in str(model.summary())
        True
        """
        return Summary(self._fit)

    @overload
    def predict(
        self,
        newdata: DaskTable,
        trials: int | None = ...,
        type: Literal["class", "prob"] = ...,
        *,
        na_action: NaAction | None = ...,
        unseen: Unseen = ...,
        smoothing: Smoothing = ...,
        n_jobs: int | None = ...,
    ) -> Any: ...
    @overload
    def predict(
        self,
        newdata: TableLike,
        trials: int | None = ...,
        type: Literal["class"] = ...,
        *,
        na_action: NaAction | None = ...,
        unseen: Unseen = ...,
        smoothing: Smoothing = ...,
        n_jobs: int | None = ...,
    ) -> pd.Series[Any]: ...
    @overload
    def predict(
        self,
        newdata: TableLike,
        trials: int | None = ...,
        *,
        type: Literal["prob"],
        na_action: NaAction | None = ...,
        unseen: Unseen = ...,
        smoothing: Smoothing = ...,
        n_jobs: int | None = ...,
    ) -> pd.DataFrame: ...
    @overload
    def predict(
        self,
        newdata: TableLike,
        trials: int | None,
        type: Literal["prob"],
        *,
        na_action: NaAction | None = ...,
        unseen: Unseen = ...,
        smoothing: Smoothing = ...,
        n_jobs: int | None = ...,
    ) -> pd.DataFrame: ...
    def predict(
        self,
        newdata: TableLike | DaskTable,
        trials: int | None = None,
        type: Literal["class", "prob"] = "class",
        *,
        na_action: NaAction | None = None,
        unseen: Unseen = "error",
        smoothing: Smoothing = "prior",
        n_jobs: int | None = None,
    ) -> Any:
        """Predict each row's class, or the probability of every class.

        Parameters
        ----------
        newdata, trials, type, na_action, unseen, smoothing, n_jobs
            As for `pyc50.predict`.

        Returns
        -------
        Series or DataFrame
            The classes, or a column of probabilities for each class.

        Examples
        --------
        >>> from pyc50 import C5_0, data
        >>> iris = data("iris")
        >>> model = C5_0("Species ~ .", iris)
        >>> model.predict(iris.loc[[1, 130]]).tolist()
        ['setosa', 'virginica']
        """
        if is_lazy(newdata):
            options = {"na_action": na_action, "unseen": unseen, "smoothing": smoothing, "n_jobs": n_jobs or 1}
            trials = self._fit.trials_to_use(trials)
            return predict_lazily(partial(self.predict, trials=trials, type=type, **options), newdata)
        return predict_table(self._fit, newdata, trials, type, na_action, unseen, smoothing, n_jobs)

    def plot(
        self,
        trial: int = 0,
        subtree: int | None = None,
        ax: Axes | None = None,
        *,
        max_depth: int | None = None,
        main: str | None = None,
        type: Literal["extended", "simple"] = "extended",
    ) -> Figure:
        """Draw one trial's tree, the cover and confidence of its rules, or a scorecard's points.

        Parameters
        ----------
        trial, subtree, ax, max_depth, main, type
            As for `pyc50.plot`.

        Returns
        -------
        Figure
            The matplotlib figure.

        Examples
        --------
        >>> from pyc50 import C5_0, data
        >>> iris = data("iris")
        >>> model = C5_0("Species ~ .", iris)
        >>> model.plot(subtree=3).savefig("branch.png")
        """
        simple = one_of("type", type, ("extended", "simple")) == "simple"
        figure = view_of(self._fit).plot(chosen_trial(self._fit, trial), subtree, max_depth, simple, ax)
        return titled(figure, ax, main)

    def to_frame(self) -> pd.DataFrame:
        """The leaves or rules of every trial, as a table.

        Returns
        -------
        DataFrame
            Its columns are `trial` (from 0), `node` (as in `as_party`) or `rule` (as in the report), `conditions`
            as text, `tests` as a tuple of `(predictor, operator, value)`, `class`, `cover`, `errors`, `confidence`
            and `lift`. A ruleset also has each rule's `vote`, and the `default` class of a row that no rule covers.
            If it has a calibration or a decision, `alone_class` and `alone_probability` say what `predict` gives a row
            that only this rule covers. The counts are of real rows, by `weights` but without `class_weight`.
            A scorecard has `points` and `cover` after the `class`, and its base points are the rows whose `rule` is 0.

        Examples
        --------
        >>> from pyc50 import C5_0, data
        >>> iris = data("iris")
        >>> model = C5_0("Species ~ .", iris)
        >>> model.to_frame().loc[0, ["conditions", "class", "cover"]].tolist()
        ['Petal.Length <= 1.9', 'setosa', ...50.0...]
        """
        return view_of(self._fit).table()

    def with_rules(
        self,
        rules: TableLike,
        data: TableLike,
        y: str | ColumnLike | None = None,
        *,
        weights: str | ColumnLike | None = None,
    ) -> Model:
        """A ruleset made of the rules in a table, such as `to_frame()` after an expert has edited it.

        From a scorecard it makes a scorecard, whose points are all fitted again.

        Parameters
        ----------
        rules
            Only its columns `conditions` and `class` are read. A condition may be on any of the model's predictors.
        data
            The rows on which each rule's figures and vote, and the default class, are counted; or the points fitted.
        y
            The true class of each of those rows, or the name of a column of them, if it is not the model's outcome.
        weights
            A weight for each of those rows, or the name of a column of them. By default, the fit's own column, if
            `data` has it.

        Returns
        -------
        Model
            A new model, with this one's class weights and costs. It has the calibration and the decision too, unless
            its probabilities differ. This one does not change.

        Examples
        --------
        >>> from pyc50 import C5_0, data
        >>> iris = data("iris")
        >>> model = C5_0("Species ~ .", iris, rules=True)
        >>> rules = model.to_frame()
        >>> rules.loc[0, "conditions"] = "Petal.Width < 1"
        >>> model.with_rules(rules, iris).to_frame().loc[0, "cover"].item()
        50.0
        """
        make: Callable[..., Fit]
        match self._fit.kind:
            case "trees" | "rules":
                make = counted_ruleset
            case "scorecard":
                make = edited_card
            case _:
                assert_never(self._fit.kind)
        statements, schema = statements_in(rules, self._fit.schema, for_card=self._fit.kind == "scorecard")
        call = f"{self.call}.with_rules({describe(rules)}, {describe(data)})"
        made = make(replace(self._fit, schema=schema), call, statements, data, y, weights)
        return Model(with_last_stage_of(self._fit, made, data))

    def with_decision(self, costs: CostMatrix | None = None, *, threshold: Mapping[Any, float] | None = None) -> Model:
        """A model that chooses its class from its probabilities, by costs or by a threshold.

        Parameters
        ----------
        costs
            As for `C5_0`. Each row gets the class of least expected cost.
        threshold
            One class and a probability, such as `{"bad": 0.2}`. A row gets that class from that probability up, and
            otherwise the most probable of the others.

        Returns
        -------
        Model
            A new model, with the same probabilities. This one does not change.

        Examples
        --------
        >>> from pyc50 import C5_0, data
        >>> iris = data("iris")
        >>> C5_0("Species ~ .", iris).with_decision(threshold={"versicolor": 0.3}).predict(iris.loc[[130]]).tolist()
        ['versicolor']
        """
        self._fit.require_probabilities()
        return Model(replace(self._fit, decision=read_decision(costs, threshold, self._fit.schema.classes)))

    def apply(self, newdata: TableLike, *, unseen: Unseen = "error") -> pd.Series[Any] | pd.DataFrame:
        """The leaf that each row reaches, or the rules that it matches.

        A row that is divided between leaves gets the one that takes most of it; `explain` shows them all.

        Parameters
        ----------
        newdata
            A table with the predictors, matched by name, or an array with them in order. Values may be missing.
        unseen
            What to make of a level that the model was not fitted with: an `"error"`, or `"missing"`.

        Returns
        -------
        Series or DataFrame
            A leaf's number, or a tuple of rules' numbers, for each row. A boosted model gives a column for each
            trial.

        Examples
        --------
        >>> from pyc50 import C5_0, data
        >>> iris = data("iris")
        >>> model = C5_0("Species ~ .", iris)
        >>> model.apply(iris.loc[[1, 130]]).tolist()
        [2, 6]
        """
        return reached(predict_rows(self._fit, newdata, unseen=unseen))

    def explain(self, newdata: TableLike, trials: int | None = None, *, unseen: Unseen = "error") -> Explanations:
        """For each row, its path or its rules, and the arithmetic that gives `predict`'s figures.

        Parameters
        ----------
        newdata
            A table with the predictors, matched by name, or an array with them in order. Values may be missing.
        trials
            Use only the first so many boosting trials. By default, all.
        unseen
            What to make of a level that the model was not fitted with: an `"error"`, or `"missing"`.

        Returns
        -------
        Explanations
            A sequence with an `Explanation` for each row.

        Examples
        --------
        >>> from pyc50 import C5_0, data
        >>> iris = data("iris")
        >>> model = C5_0("Species ~ .", iris)
        >>> model.explain(iris.loc[[130]])[0].arithmetic
        '(6 x 4/6 + 1/3) / (6 + 1) = 0.619'
        """
        return Explanations(predict_rows(self._fit, newdata, trials, unseen=unseen))

    def contributions(
        self, newdata: TableLike | DaskTable, target: Label | None = None, *, unseen: Unseen = "error"
    ) -> pd.DataFrame:
        """How far each predictor moves each row's probability of one class. For trees, these are Shapley values.

        Parameters
        ----------
        newdata, unseen
            As for `pyc50.predict`. For a Dask DataFrame, the result is one too.
        target
            The class. By default, that of the model's own threshold, or else the one of two that was rarer in training.

        Returns
        -------
        DataFrame
            A column for each predictor, and `base`. A row sums to its probability of the class. Predictors that are
            made from one column count as that column.

        Examples
        --------
        >>> from pyc50 import C5_0, data
        >>> iris = data("iris")
        >>> C5_0("Species ~ .", iris).contributions(iris.loc[[130]], "virginica").loc[130].round(3).tolist()
        [0.0, 0.0, 0.501, -0.213, 0.331]
        """
        return self._attributed(Attribution.to_frame, newdata, target, unseen)

    def reasons(
        self, newdata: TableLike | DaskTable, target: Label | None = None, *, top: int = 3, unseen: Unseen = "error"
    ) -> pd.DataFrame:
        """Each row's strongest contributions towards one class, in words.

        Parameters
        ----------
        newdata, target, unseen
            As for `contributions`.
        top
            The most reasons to give. A predictor that points away from the class is none, so a row may have fewer.

        Returns
        -------
        DataFrame
            The columns `reason_1` and so on, such as `Income = 80` or `Assets is missing`; and then
            `contribution_1` and so on. A scorecard's reason names the limit too: `Seniority = 1 (at most 2)`.

        Examples
        --------
        >>> from pyc50 import C5_0, data
        >>> iris = data("iris")
        >>> C5_0("Species ~ .", iris).reasons(iris.loc[[130]], "virginica").loc[130, "reason_1"]
        'Petal.Length = 5.8'
        """
        return self._attributed(partial(Attribution.reasons, top=top), newdata, target, unseen)

    def _attributed(
        self,
        view: Callable[[Attribution], pd.DataFrame],
        newdata: Any,
        target: Any,
        unseen: str,
        n_jobs: int | None = None,
    ) -> pd.DataFrame:
        if is_lazy(newdata):
            return predict_lazily(partial(self._attributed, view, target=target, unseen=unseen, n_jobs=1), newdata)  # type: ignore[no-any-return]
        return view(Attribution(self._fit, newdata, target, unseen, n_jobs))

    @overload
    def to_html(
        self,
        path: None = ...,
        newdata: TableLike | None = ...,
        *,
        y: str | ColumnLike | None = ...,
        weights: str | ColumnLike | None = ...,
        costs: CostMatrix | None = ...,
        by: str | ColumnLike | None = ...,
        positive: Label | None = ...,
        unseen: Unseen = ...,
    ) -> str: ...
    @overload
    def to_html(
        self,
        path: FilePath,
        newdata: TableLike | None = ...,
        *,
        y: str | ColumnLike | None = ...,
        weights: str | ColumnLike | None = ...,
        costs: CostMatrix | None = ...,
        by: str | ColumnLike | None = ...,
        positive: Label | None = ...,
        unseen: Unseen = ...,
    ) -> None: ...
    def to_html(
        self,
        path: FilePath | None = None,
        newdata: TableLike | None = None,
        *,
        y: str | ColumnLike | None = None,
        weights: str | ColumnLike | None = None,
        costs: CostMatrix | None = None,
        by: str | ColumnLike | None = None,
        positive: Label | None = None,
        unseen: Unseen = "error",
    ) -> str | None:
        """A report on one page that works offline: the tree or the rules, importance, and any evaluation.

        Parameters
        ----------
        path
            The file. If it exists, it is replaced.
        newdata, y, weights, costs, by, positive, unseen
            Rows to judge the model on, as for `pyc50.evaluate`. The page holds figures about them, but none of them.

        Returns
        -------
        str or None
            The page, if there is no `path`.

        Examples
        --------
        >>> from pyc50 import C5_0, data
        >>> credit = data("credit_data")
        >>> C5_0("Status ~ .", credit.iloc[:3000]).to_html("report.html", credit.iloc[3000:])
        """
        if not isinstance(path, str | PathLike | None):
            raise TypeError(f"path must be a file's name, not {describe(path)}; pass rows as newdata=")
        if newdata is None:
            if costs is not None or by is not None:
                raise ValueError("costs and by are for judging the model on rows, but none are given")
            labelled = None
        else:
            labelled = LabelledRows.of(self._fit, newdata, y, weights, positive, unseen, costs, by)
        page = report_page(self._fit, labelled)
        if path is None:
            return page
        write_file(path, page.encode())
        return None

    def to_sql(
        self,
        table: str | tuple[str, ...],
        dialect: DialectName = "duckdb",
        *,
        unseen: Literal["null", "missing"] = "null",
        keep: Sequence[str] | None = None,
    ) -> str:
        """The model as a query, which reads only the columns that the model tests.

        Parameters
        ----------
        table
            The name of the table to score, or a tuple such as `("schema", "table")`.
        dialect
            `"duckdb"`, `"sqlite"`, `"postgresql"` or `"spark"`.
        unseen
            For a row that `predict` would refuse, such as one with a new level: `"null"` gives it no prediction, and
            `"missing"` takes that value as missing.
        keep
            The table's columns to carry into the result. By default, all.

        Returns
        -------
        str
            A query for the table's columns, `prediction` and, if the model has them, `prob_<class>` for each class.

        Examples
        --------
        >>> from pyc50 import C5_0, data
        >>> iris = data("iris")
        >>> model = C5_0("Species ~ .", iris)
        >>> "prob_setosa" in model.to_sql("flowers", dialect="sqlite")
        True
        """
        return model_sql(plan_of(self._fit), table, dialect, unseen, keep)

    def to_onnx(self, path: FilePath | None = None, *, unseen: Literal["null", "missing"] = "null") -> bytes:
        """The model for ONNX Runtime, which scores it from Java, .NET or JavaScript. It needs the `onnx` extra.

        Parameters
        ----------
        path
            A file to write it to as well. If it exists, it is replaced.
        unseen
            For a row with a value that the graph does not know, such as a new level: `"null"` gives it the class `""`
            and NaN for each probability, and `"missing"` takes that value as missing.

        Returns
        -------
        bytes
            A graph with an input for each tested column, and the outputs `prediction` and, if the model has them,
            `probabilities`.

        Examples
        --------
        >>> from pyc50 import C5_0, data
        >>> iris = data("iris")
        >>> b"Petal.Length" in C5_0("Species ~ .", iris).to_onnx("iris.onnx")
        True
        """
        optional("onnx", "onnx")
        from pyc50._export.onnx.model import model_bytes

        content = model_bytes(plan_of(self._fit), one_of("unseen", unseen, ("null", "missing")))
        if path is not None:
            write_file(path, content)
        return content

    def save(self, path: FilePath) -> None:
        """Write the model as JSON, which `pyc50.load` reads in this and any later release.

        Parameters
        ----------
        path
            The file. If it exists, it is replaced.

        Examples
        --------
        >>> from pyc50 import C5_0, data
        >>> iris = data("iris")
        >>> model = C5_0("Species ~ .", iris)
        >>> model.save("iris.json")
        """
        save_model(self._fit, path)

    def to_rds(self, path: FilePath) -> None:
        """Write the model for R's `readRDS`, to be used with the C50 package. It needs the `rds` extra.

        Parameters
        ----------
        path
            The file. If it exists, it is replaced.

        Examples
        --------
        >>> from pyc50 import C5_0, data
        >>> iris = data("iris")
        >>> model = C5_0("Species ~ .", iris)
        >>> model.to_rds("iris.rds")
        """
        write_rds(self._fit, path, self.boostResults)
