"""Fitting C5.0."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Never

import numpy as np
import pandas as pd

from pyc50._columns.labels import spelling, text_of
from pyc50._engine.core.structures import Doubles, FitOptions, Mask, Sample
from pyc50._engine.core.thread_pool import ThreadPool
from pyc50._engine.fit import fit
from pyc50._engine.predict.evaluate import evaluate
from pyc50._engine.sampling import draw_test, draw_training
from pyc50._engine.weighting import average_weight
from pyc50._fitted.control import C5_0Control
from pyc50._fitted.costs import read_costs
from pyc50._fitted.decision import read_decision
from pyc50._fitted.fit import Fit
from pyc50._frame.observations import DataArguments
from pyc50._frame.training import Encoded, encode_arguments
from pyc50._frame.weights import with_class_weights
from pyc50._learn.calibrate import FOLDS, calibration_by_folds
from pyc50._learn.class_weights import class_weights_of
from pyc50._learn.common import call_of, checked_control, hint_at_serial_numbers, ready_to_show
from pyc50._model.model import Model
from pyc50._support.caller import argument, warn
from pyc50._support.checks import describe, flag, number, refuse_unknown
from pyc50._support.limits import MAX_TRIALS
from pyc50._support.progress import Progress
from pyc50._support.rng import uniforms
from pyc50._support.threads import thread_count
from pyc50._support.types import (
    ClassWeight,
    ColumnLike,
    CostMatrix,
    DataOrY,
    FormulaOrX,
    NaAction,
    Subset,
    TableLike,
)

_KEYWORDS = (
    "formula",
    "data",
    "x",
    "y",
    "weights",
    "groups",
    "na_action",
    "trials",
    "rules",
    "control",
    "costs",
    "n_jobs",
    "class_weight",
    "calibrate",
)
_SIGNS_ONLY = re.compile(r"[!-+\-./<-@\[\]_`{}~ ]*[!-+\-./<-@\[\]_`{}~] *")


def C5_0(
    formula: FormulaOrX | None = None,
    data: DataOrY | None = None,
    *,
    x: TableLike | None = None,
    y: ColumnLike | pd.DataFrame | None = None,
    weights: str | ColumnLike | None = None,
    groups: str | ColumnLike | None = None,
    subset: Subset | None = None,
    na_action: NaAction | None = None,
    trials: int = 1,
    rules: bool = False,
    control: C5_0Control | Mapping[str, Any] | None = None,
    costs: CostMatrix | None = None,
    class_weight: ClassWeight | None = None,
    calibrate: bool = False,
    n_jobs: int | None = None,
    progress: bool = True,
    **unknown: Never,
) -> Model:
    """Fit a C5.0 tree or ruleset, as `C5_0(formula, data)` or `C5_0(x, y)`.

    Parameters
    ----------
    formula, data
        An R formula such as `"y ~ ."`, and the table that holds its variables. Predictors may be numeric,
        categorical, text, logical or dates, and may have missing values. A Dask DataFrame, a Polars LazyFrame, a
        DuckDB relation or an Arrow dataset is read a batch at a time.
    x, y
        Instead of those: a table of predictors, and the class of each of its rows.
    weights
        A relative weight for each row, or the name of a column of them. A weight of 0 leaves its row out.
    groups
        A column's name, or a value for each row, such as a patient's number. It is no predictor, and the folds of
        `calibrate` keep each group's rows together.
    subset
        The rows to use: a mask, a condition such as `"age > 30"`, or row numbers counting from 1.
    na_action
        `"na.pass"` (the default) keeps rows with missing values, `"na.omit"` drops them, `"na.fail"` refuses them.
    trials
        The number of boosting trials, from 1 to 100. Each makes a tree that attends to the errors of those before.
    rules
        Turn each tree into a ruleset.
    control
        Further options; see `C5_0Control`.
    costs
        The cost of each error, with a row for each predicted class and a column for each true one: a DataFrame
        labelled with the classes, or an array in class order. Every error must cost more than 0. With `calibrate`,
        costs do not shape the trees, but choose the class from the probabilities.
    class_weight
        `"balanced"`, so that a rare class counts as much as a common one; or a mapping from classes to weights.
    calibrate
        Make the probabilities match how often each class occurs, as five folds of the training rows show. That takes
        five more fits.
    n_jobs
        The number of threads, which never changes the model. By default, the cores that are free.
    progress
        Show a progress bar during a long fit, in a terminal or notebook.

    Returns
    -------
    Model
        For `summary`, `predict`, `plot` and the rest.

    Examples
    --------
    >>> from pyc50 import C5_0, data
    >>> C5_0("Species ~ .", data=data("iris")).size
    4
    """
    refuse_unknown("C5_0", unknown, _KEYWORDS, C5_0Control)
    given = DataArguments.of(
        "C5_0", formula, data, x, y, weights=weights, groups=groups, subset=subset, na_action=na_action
    )
    options: dict[str, Any] = {"trials": trials, "rules": rules, "costs": costs, "class_weight": class_weight}
    made = fit_c50(given, control=control, calibrate=calibrate, n_jobs=n_jobs, progress=progress, **options)
    hint_if_constant(made)
    return Model(made)


def hint_if_constant(made: Fit) -> None:
    if not len(made.tested) and made.c50_control.maxDepth != 0:
        hint = "this model tests nothing, so every row gets the same class"
        if made.class_weights is None:
            hint += (
                f"; if a class is rare, pass {argument('class_weight', 'balanced')} and {argument('calibrate', True)}"
            )
        warn(hint)


def fit_c50(
    given: DataArguments,
    *,
    control: Any,
    trials: int = 1,
    rules: bool = False,
    costs: CostMatrix | None = None,
    class_weight: ClassWeight | None = None,
    calibrate: bool = False,
    n_jobs: int | None = None,
    progress: bool = False,
    earlier_average: float | None = None,
    encoded: Encoded | None = None,
    to_show: bool = True,
) -> Fit:
    """`earlier_average` is the mean case weight of the fit before this one, by which R winnows.

    Several fits to the same rows can share them, `encoded`. One that is only to be tested need not be fit `to_show`.
    """
    trials = int(number("trials", trials, 1, MAX_TRIALS))
    rules = flag("rules", rules)
    control = checked_control(control, C5_0Control)
    shown: dict[str, Any] = {"trials": trials if trials > 1 else None, "rules": rules or None, "costs": costs}
    shown |= {"class_weight": class_weight, "calibrate": flag("calibrate", calibrate) or None}
    call = call_of("C5_0", given.described() | {k: describe(v) for k, v in shown.items() if v is not None}, control)
    if control.bands > 2 and not rules:
        warn("rule banding only works with rules; rules was changed to True")
        rules = True
    elif control.bands and not rules:
        warn("bands=2 has no effect on a tree; pass rules=True")

    encoded = encoded or encode_arguments(given, as_r=control.bug_compatible, progress=progress)
    classes = encoded.schema.classes
    decision = read_decision(costs, None, classes) if calibrate else None
    if costs is None or calibrate:
        matrix = None
    else:
        matrix = read_costs(costs, classes, bug_compatible=control.bug_compatible)
    table = None if matrix is None else matrix.effective
    if table is not None and trials > 1:
        warn(
            "boosting heeds costs poorly, as in R. A model with the same costs and "
            f"{argument('calibrate', True)}, which applies them to its probabilities, usually costs less"
        )
    chosen, held_out = _draw(encoded, control)
    training, own_weights = encoded.labelled(chosen)
    if len(training.labels) == 0:
        raise ValueError(f"sample={control.sample} leaves none of the {len(chosen)} rows with a class to train on")
    case_weights = own_weights
    by_class = None
    if class_weight is not None:
        by_class = class_weights_of(class_weight, classes, training.labels, own_weights)
        case_weights = with_class_weights(own_weights, by_class, training.labels)

    options = FitOptions(
        trials=trials,
        rules=rules,
        subset=control.subset,
        bands=control.bands,
        winnow=control.winnow,
        global_pruning=not control.noGlobalPruning,
        confidence=control.CF,
        min_cases=int(control.minCases),
        soft_thresholds=control.fuzzyThreshold,
        early_stopping=control.earlyStopping,
        max_depth=control.maxDepth,
        earlier_average=earlier_average,
    )
    threads = thread_count(n_jobs, training.cells.size * trials, most=max(2, len(training.cells)))
    test = None
    with Progress(progress, "C5.0", trials) as bar:
        pool = ThreadPool(threads, bar.reach)
        built, true, as_r = fit(training, encoded.domain, case_weights, table, options, pool)
        if control.sample:
            tested = encoded.labelled(held_out)[0]
            test = evaluate(built.built[: built.kept], tested, len(classes), table, control.bands, pool)
    unlabelled = encoded.rows.labels < 0
    made = Fit(
        kind="rules" if rules else "trees",
        learner="C5.0",
        call=call,
        schema=encoded.schema,
        control=control if control.sample else replace(control, seed=0),
        rows=len(chosen),
        trials=built,
        training=as_r if as_r is not None and control.bug_compatible else true,
        test=test,
        requested=trials,
        costs=matrix,
        weighted=case_weights is not None,
        unlabelled_training=bool((unlabelled & chosen).any()),
        unlabelled_test=bool((unlabelled & held_out).any()),
        r_misreports=as_r is not None and not control.bug_compatible and not as_r.same_as(true),
        class_weights=by_class,
    )
    hint_at_serial_numbers(made, encoded)
    row_weights = None
    if own_weights is not None:  # With `bug_compatible`, a row with no weight has the average, as in R.
        row_weights = np.where(own_weights > 0, own_weights.astype(np.float64), average_weight(own_weights))
    if to_show:
        made = ready_to_show(made, encoded, training, row_weights, threads)
    if not calibrate:
        return made
    with Progress(progress, "Calibrating", FOLDS * trials) as bar:

        def of_fold(fold: int, rows: Sample, weights: Doubles | None) -> Fit:
            pool = ThreadPool(threads, lambda done: bar.reach(fold * trials + done))
            given = with_class_weights(weights, by_class, rows.labels)
            return replace(made, trials=fit(rows, encoded.domain, given, None, options, pool)[0])

        groups = None if encoded.groups is None else encoded.groups[chosen & ~unlabelled]
        calibration = calibration_by_folds(training, row_weights, groups, of_fold, len(classes))
    return made.annotated(calibration=calibration, decision=decision)


def _draw(encoded: Encoded, control: C5_0Control) -> tuple[Mask, Mask]:
    """The rows to train on, and those to test on. The latter follow R's generator, not the seed."""
    size = len(encoded.rows.labels)
    held_out = np.zeros(size, bool)
    if not control.sample:
        return ~held_out, held_out
    counted = _rows_r_counts(encoded) or size
    chosen = draw_training(size, counted, control.sample, control.seed or 0)
    held_out[~chosen] = draw_test(uniforms(size - int(chosen.sum())), counted, control.sample)
    return chosen, held_out


def _rows_r_counts(encoded: Encoded) -> int:
    """R's count of rows, from which it samples, misses those that end in a level made only of signs."""
    last = encoded.schema.predictors[-1]
    unseen = [last.codes[spelling(level)] for level in last.levels if _SIGNS_ONLY.fullmatch(text_of(level))]
    if unseen and encoded.weights is None:
        missed = np.isin(encoded.rows.cells[-1], unseen).sum()
    else:
        missed = 0
    return len(encoded.rows.labels) - int(missed)
