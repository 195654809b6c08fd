"""C5.0 and scorecards as scikit-learn classifiers."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyc50._columns.labels import as_label
from pyc50._columns.levels import LevelIndex
from pyc50._columns.tables import Table
from pyc50._decode.levels import RARE
from pyc50._fitted.control import C5_0Control, ScorecardControl
from pyc50._fitted.fit import Fit
from pyc50._fitted.predict import Predictions, predict_rows
from pyc50._frame.observations import DataArguments
from pyc50._learn.c50 import fit_c50, hint_if_constant
from pyc50._learn.scorecard import fit_scorecard, hint_if_empty
from pyc50._model.model import Model
from pyc50._support.caller import RCompatWarning, silenced
from pyc50._support.checks import flag, number, one_of, optional, whole
from pyc50._support.types import ClassWeight, ColumnLike, CostMatrix, TableLike
from pyc50._views.explain import reached
from pyc50._views.kinds import view_of

if not TYPE_CHECKING:
    optional("sklearn", "sklearn")

from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_consistent_length, check_is_fitted, column_or_1d, validate_data

__all__ = ["C50Classifier", "ScorecardClassifier"]


class _Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """What the estimators share: all but their parameters, and the learner that they call."""

    unseen: str
    n_jobs: int | None

    def _fitted(self, given: DataArguments, classes: NDArray[Any], y: Any) -> Fit:
        raise NotImplementedError

    def _has_probabilities(self) -> bool:
        return True

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.categorical = tags.input_tags.string = True
        return tags

    def _fit(self, X: Any, y: Any, sample_weight: Any, groups: Any = None) -> Self:
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None")
        table = self._table(X, reset=True)
        labels = column_or_1d(y, warn=True)
        check_consistent_length(table, labels)
        if pd.isna(labels).any() or np.ma.is_masked(y):
            raise ValueError("Input y contains NaN; drop the rows that have no class")
        if labels.dtype == object and pd.api.types.infer_dtype(labels) != "string":
            labels = np.array(list(map(as_label, labels)))
        with np.errstate(invalid="ignore"):
            check_classification_targets(labels)
        classes, codes = np.unique(labels, return_inverse=True)
        if len(classes) < 2:
            raise ValueError(f"y has only one class, {classes[0]}; a model needs at least two")
        weights = None if sample_weight is None else _checked_weights(sample_weight, len(labels))

        outcome = pd.Series(pd.Categorical.from_codes(codes, pd.Index(classes.tolist())), table.index)
        outcome.name = y.columns[0] if isinstance(y, pd.DataFrame) else getattr(y, "name", None)
        if isinstance(groups, pd.Series):  # scikit-learn matches rows by position.
            groups = groups.set_axis(table.index)
        has_own_names = hasattr(self, "feature_names_in_")
        given = DataArguments(None, table, outcome, weights, groups=groups, has_own_names=has_own_names)
        with silenced(RCompatWarning):
            self.model_ = Model(self._fitted(given, classes, y))
        self.classes_ = classes
        self._names = list(map(str, table.columns))
        return self

    def predict(self, X: TableLike) -> NDArray[Any]:
        """The class of each row. At a tie or near one, C5.0's is not always the most probable.

        Parameters
        ----------
        X
            A DataFrame or an array, with a column for each feature.

        Returns
        -------
        ndarray
            One of `classes_` for each row.

        Examples
        --------
        >>> from pyc50 import data
        >>> iris = data("iris")
        >>> from pyc50.sklearn import C50Classifier
        >>> X, y = iris.iloc[:, :4], iris["Species"]
        >>> C50Classifier().fit(X, y).predict(X.loc[[130]]).tolist()
        ['virginica']
        """
        codes = self._predictions(X).labels()
        return np.asarray(self.classes_.take(codes))

    @available_if(lambda self: self._has_probabilities())  # type: ignore[untyped-decorator]
    def predict_proba(self, X: TableLike) -> NDArray[np.float64]:
        """The probability of every class for each row.

        Parameters
        ----------
        X
            A DataFrame or an array, with a column for each feature.

        Returns
        -------
        ndarray
            A column for each of `classes_`.

        Examples
        --------
        >>> from pyc50 import data
        >>> iris = data("iris")
        >>> from pyc50.sklearn import C50Classifier
        >>> X, y = iris.iloc[:, :4], iris["Species"]
        >>> C50Classifier().fit(X, y).predict_proba(X.loc[[130]]).round(3).tolist()
        [[0.048, 0.333, 0.619]]
        """
        return self._predictions(X).probabilities()

    def apply(self, X: TableLike) -> NDArray[Any]:
        """The leaf that each row reaches, or the rules that it matches, as from `pyc50.Model.apply`.

        Parameters
        ----------
        X
            A DataFrame or an array, with a column for each feature.

        Returns
        -------
        ndarray
            A leaf's number, or a tuple of rules' numbers, for each row. A boosted model gives a column for each trial.

        Examples
        --------
        >>> from pyc50 import data
        >>> iris = data("iris")
        >>> from pyc50.sklearn import C50Classifier
        >>> X, y = iris.iloc[:, :4], iris["Species"]
        >>> C50Classifier().fit(X, y).apply(X.loc[[1, 130]]).tolist()
        [2, 6]
        """
        return reached(self._predictions(X)).to_numpy(copy=True)

    @property
    def feature_importances_(self) -> NDArray[np.float64]:
        check_is_fitted(self)
        with silenced(RCompatWarning):
            found = view_of(self.model_._fit).importances()
        scores = found.reindex(self._names, fill_value=0).to_numpy()
        return np.asarray(scores / (scores.sum() or 1))

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def _predictions(self, X: Any) -> Predictions:
        table = self._table(X, reset=False)
        unseen = one_of("unseen", self.unseen, ("rare", "missing", "error"))
        return predict_rows(self.model_._fit, table, unseen=RARE if unseen == RARE else unseen, n_jobs=self.n_jobs)

    def _table(self, X: Any, *, reset: bool) -> pd.DataFrame:
        """Columns are matched by position, once scikit-learn has checked their names and number."""
        if not reset:
            check_is_fitted(self)
        if hasattr(X, "columns"):
            table = Table(X, "X").frame
        else:
            if isinstance(X, list | tuple) and np.asarray(X).dtype.kind == "U":  # NumPy would make its numbers text.
                X = np.array(X, object)
            array = check_array(X, dtype=None, ensure_all_finite=False, estimator=self)
            table = pd.DataFrame(array, columns=[f"x{i}" for i in range(array.shape[1])])
            if np.ma.is_masked(X):  # scikit-learn drops the mask.
                table = table.mask(np.ma.getmaskarray(X))
            X = array
            if array.dtype == object:
                table = table.apply(_typed)
        validate_data(self, table if hasattr(X, "columns") else X, reset=reset, skip_check_array=True)
        return table if reset else table.set_axis(self._names, axis=1)


class C50Classifier(_Classifier):
    """C5.0 trees or rules, boosted or not. A DataFrame's categories, text and missing values need no preparation.

    Parameters
    ----------
    trials, rules, class_weight, calibrate, n_jobs
        As for `pyc50.C5_0`.
    subset, bands, winnow, no_global_pruning, cf, min_cases, fuzzy_threshold, early_stopping, max_depth
        As for `pyc50.C5_0Control`, in snake case.
    costs
        A row for each predicted class and a column for each true one, in the order of `classes_`. With costs there is
        no `predict_proba`, unless `calibrate` is true.
    unseen
        A level not seen in `fit` is `"missing"`, or an `"error"`. With `"rare"` it is missing, unless such levels fill
        over a tenth of 50 or more rows in a tested column of at most 20 levels, as when one has been renamed;
        or unless no value of a tested column is known.

    Attributes
    ----------
    model_
        The fitted `pyc50.Model`, for `summary`, `plot` and the rest.
    classes_, n_features_in_, feature_names_in_
        As usual in scikit-learn.
    feature_importances_
        The entropy that each feature's tests remove, or for rules its attribute usage, scaled to sum to 1.

    Examples
    --------
    >>> from pyc50 import data
    >>> from pyc50.sklearn import C50Classifier
    >>> iris = data("iris")
    >>> C50Classifier(trials=3).fit(iris.iloc[:, :4], iris["Species"]).predict(iris.iloc[[0, 149], :4]).tolist()
    ['setosa', 'virginica']
    """

    def __init__(
        self,
        trials: int = 1,
        *,
        rules: bool = False,
        subset: bool = True,
        bands: int = 0,
        winnow: bool = False,
        no_global_pruning: bool = False,
        cf: float = 0.25,
        min_cases: float = 2,
        fuzzy_threshold: bool = False,
        early_stopping: bool = True,
        max_depth: int | None = None,
        costs: CostMatrix | None = None,
        class_weight: ClassWeight | None = None,
        calibrate: bool = False,
        unseen: Literal["rare", "missing", "error"] = "rare",
        n_jobs: int | None = None,
    ) -> None:
        self.trials = trials
        self.rules = rules
        self.subset = subset
        self.bands = bands
        self.winnow = winnow
        self.no_global_pruning = no_global_pruning
        self.cf = cf
        self.min_cases = min_cases
        self.fuzzy_threshold = fuzzy_threshold
        self.early_stopping = early_stopping
        self.max_depth = max_depth
        self.costs = costs
        self.class_weight = class_weight
        self.calibrate = calibrate
        self.unseen = unseen
        self.n_jobs = n_jobs

    def __setstate__(self, state: dict[str, Any]) -> None:
        """One from an earlier release lacks the later parameters, and took every unseen level as missing."""
        state = C50Classifier(unseen="missing").get_params() | state
        if "model_" in state:
            state.setdefault("_names", state["model_"].predictors)
        super().__setstate__(state)

    def fit(
        self, X: TableLike, y: ColumnLike, sample_weight: ColumnLike | None = None, groups: ColumnLike | None = None
    ) -> Self:
        """Fit the model.

        Parameters
        ----------
        X
            A DataFrame or an array, with a column for each feature.
        y
            The class of each row. A column of `X` that has its name and its values is left out.
        sample_weight
            Weights relative to their mean. A weight of zero drops its row.
        groups
            A value for each row. The folds of `calibrate` keep each group's rows together.

        Returns
        -------
        C50Classifier
            This estimator.

        Examples
        --------
        >>> from pyc50 import data
        >>> iris = data("iris")
        >>> from pyc50.sklearn import C50Classifier
        >>> X, y = iris.iloc[:, :4], iris["Species"]
        >>> C50Classifier().fit(X, y).model_.size
        4
        """
        return self._fit(X, y, sample_weight, groups)

    def _has_probabilities(self) -> bool:
        return self.costs is None or self.calibrate

    def _fitted(self, given: DataArguments, classes: NDArray[Any], y: Any) -> Fit:
        control = C5_0Control(
            subset=self.subset,
            bands=self.bands,
            winnow=self.winnow,
            noGlobalPruning=flag("no_global_pruning", self.no_global_pruning),
            CF=number("cf", self.cf, 0, 1),
            minCases=number("min_cases", self.min_cases, 0),
            fuzzyThreshold=flag("fuzzy_threshold", self.fuzzy_threshold),
            earlyStopping=flag("early_stopping", self.early_stopping),
            maxDepth=None if self.max_depth is None else whole("max_depth", self.max_depth, 0),
            seed=0,  # Any seed, so that none is drawn from pyc50.r's generator.
        )
        made = fit_c50(
            given,
            control=control,
            trials=self.trials,
            rules=self.rules,
            costs=_costs_among(self.costs, classes, y),
            class_weight=self.class_weight,
            calibrate=self.calibrate,
            n_jobs=self.n_jobs,
        )
        hint_if_constant(made)
        return made

    def staged_predict(self, X: TableLike) -> Iterator[NDArray[Any]]:
        """The predictions after each boosting trial in turn. Any calibration is the whole model's.

        Parameters
        ----------
        X
            A DataFrame or an array, with a column for each feature.

        Returns
        -------
        Iterator
            An array of classes for each trial.

        Examples
        --------
        >>> from pyc50 import data
        >>> iris = data("iris")
        >>> from pyc50.sklearn import C50Classifier
        >>> X, y = iris.iloc[:, :4], iris["Species"]
        >>> len(list(C50Classifier(trials=3).fit(X, y).staged_predict(X)))
        3
        """
        for codes, _ in self._predictions(X).stages():
            yield self.classes_.take(codes)

    @available_if(lambda self: self._has_probabilities())  # type: ignore[untyped-decorator]
    def staged_predict_proba(self, X: TableLike) -> Iterator[NDArray[np.float64]]:
        """The probabilities after each boosting trial in turn. Any calibration is the whole model's.

        Parameters
        ----------
        X
            A DataFrame or an array, with a column for each feature.

        Returns
        -------
        Iterator
            For each trial, an array with a column for each of `classes_`.

        Examples
        --------
        >>> from pyc50 import data
        >>> iris = data("iris")
        >>> from pyc50.sklearn import C50Classifier
        >>> X, y = iris.iloc[:, :4], iris["Species"]
        >>> next(C50Classifier(trials=3).fit(X, y).staged_predict_proba(X)).shape
        (150, 3)
        """
        return (shares for _, shares in self._predictions(X).stages())


class ScorecardClassifier(_Classifier):
    """A scorecard: a few rules, each worth some points. A DataFrame's categories, text and gaps need no preparation.

    Parameters
    ----------
    size, max_conditions, monotone, n_jobs
        As for `pyc50.scorecard`. The columns of an array are named `x0`, `x1` and so on.
    unseen
        As for `C50Classifier`.

    Attributes
    ----------
    model_
        The fitted `pyc50.Model`, which prints as its table of points.
    classes_, n_features_in_, feature_names_in_
        As usual in scikit-learn.
    feature_importances_
        The standard deviation of each rule's points, shared among its conditions, and scaled to sum to 1.

    Examples
    --------
    >>> from pyc50 import data
    >>> from pyc50.sklearn import ScorecardClassifier
    >>> iris = data("iris")
    >>> ScorecardClassifier(5).fit(iris.iloc[:, :4], iris["Species"]).predict(iris.iloc[[0, 149], :4]).tolist()
    ['setosa', 'virginica']
    """

    def __init__(
        self,
        size: int = 20,
        *,
        max_conditions: int = 3,
        monotone: Mapping[str, Any] | None = None,
        unseen: Literal["rare", "missing", "error"] = "rare",
        n_jobs: int | None = None,
    ) -> None:
        self.size = size
        self.max_conditions = max_conditions
        self.monotone = monotone
        self.unseen = unseen
        self.n_jobs = n_jobs

    def fit(self, X: TableLike, y: ColumnLike, sample_weight: ColumnLike | None = None) -> Self:
        """Fit the scorecard.

        Parameters
        ----------
        X, y, sample_weight
            As for `C50Classifier.fit`.

        Returns
        -------
        ScorecardClassifier
            This estimator.

        Examples
        --------
        >>> from pyc50 import data
        >>> from pyc50.sklearn import ScorecardClassifier
        >>> iris = data("iris")
        >>> ScorecardClassifier(5).fit(iris.iloc[:, :4], iris["Species"]).model_.size
        5
        """
        return self._fit(X, y, sample_weight)

    def _fitted(self, given: DataArguments, classes: NDArray[Any], y: Any) -> Fit:
        control = ScorecardControl(self.size, self.max_conditions, self.monotone)
        made = fit_scorecard(given, control=control, n_jobs=self.n_jobs)
        hint_if_empty(made)
        return made


def _costs_among(costs: Any, classes: NDArray[Any], y: Any) -> Any:
    """They may also be for classes that `y` declares, but has no rows of."""
    declared = getattr(getattr(y, "dtype", None), "categories", classes)
    for labels in (classes, np.sort(np.asarray(declared))):
        if not isinstance(costs, pd.DataFrame | None) and np.shape(costs) == (len(labels),) * 2:
            costs = pd.DataFrame(costs, labels, labels)
    if not isinstance(costs, pd.DataFrame):
        return costs
    absent = LevelIndex([label for label in declared if label not in set(classes)])
    rows, columns = ([absent.find(label) is None for label in axis] for axis in costs.axes)
    return costs.loc[rows, columns]


def _typed(column: pd.Series[Any]) -> pd.Series[Any]:
    """A column of an array of objects: numbers if they all are, and otherwise labels."""
    if pd.api.types.infer_dtype(column) in ("boolean", "integer", "floating", "mixed-integer-float", "empty"):
        return column.where(column.notna(), np.nan).astype(float)
    return column.map(as_label, na_action="ignore")


def _checked_weights(sample_weight: Any, size: int) -> NDArray[np.float64]:
    weights = np.asarray(sample_weight, np.float64)
    if np.ma.is_masked(sample_weight):
        raise ValueError("sample_weight has masked values; a weight of 0 leaves its row out")
    if weights.shape != (size,):
        raise ValueError(f"sample_weight has shape {weights.shape}, but X has {size} rows")
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise ValueError("sample_weight must be finite and not negative")
    if not weights.any():
        raise ValueError("sample_weight is zero in every row; at least one weight must be positive")
    return weights
