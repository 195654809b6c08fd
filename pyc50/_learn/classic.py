"""Fitting C5.0's ancestors, ID3 and C4.5, and showing the measures they choose by."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Never

import numpy as np
import pandas as pd

from pyc50._engine.classic.gain import GainCalculator
from pyc50._engine.classic.grow import grow_classic
from pyc50._engine.classic.pessimistic import prune_classic
from pyc50._engine.core.cases import Cases
from pyc50._engine.core.thread_pool import ThreadPool
from pyc50._engine.fit import Trials
from pyc50._engine.predict.evaluate import evaluate
from pyc50._engine.prune.tidy import move_thresholds
from pyc50._fitted.control import C4_5Control, ID3Control
from pyc50._fitted.cuts import number_at
from pyc50._fitted.fit import Fit
from pyc50._frame.observations import DataArguments
from pyc50._frame.training import Encoded, encode_arguments
from pyc50._learn.common import call_of, checked_control, hint_at_serial_numbers, ready_to_show
from pyc50._model.model import Model
from pyc50._support.caller import RCompatWarning, silenced
from pyc50._support.checks import listing, refuse_unknown
from pyc50._support.progress import Progress
from pyc50._support.types import (
    ColumnLike,
    DataOrY,
    FormulaOrX,
    NaAction,
    Subset,
    TableLike,
)

_KEYWORDS = ("formula", "data", "x", "y", "subset", "na_action", "control", "progress")


def ID3(
    formula: FormulaOrX | None = None,
    data: DataOrY | None = None,
    *,
    x: TableLike | None = None,
    y: ColumnLike | pd.DataFrame | None = None,
    subset: Subset | None = None,
    na_action: NaAction | None = None,
    control: ID3Control | Mapping[str, Any] | None = None,
    progress: bool = True,
    **unknown: Never,
) -> Model:
    """Fit an ID3 tree: at each node the greatest information gain, with a branch for each level. It does not prune.

    Every predictor must be categorical, with no missing values.

    Parameters
    ----------
    formula, data, x, y, subset, na_action, progress
        As for `C5_0`.
    control
        Further options; see `ID3Control`.

    Returns
    -------
    Model
        The same kind of model as `C5_0` gives.

    Examples
    --------
    >>> from pyc50 import ID3, data
    >>> credit = data("credit_data")
    >>> ID3("Status ~ Records", credit).size
    2
    """
    refuse_unknown("ID3", unknown, _KEYWORDS, ID3Control)
    given = DataArguments.of("ID3", formula, data, x, y, subset=subset, na_action=na_action)
    return Model(fit_classic(given, control=checked_control(control, ID3Control), progress=progress))


def C4_5(
    formula: FormulaOrX | None = None,
    data: DataOrY | None = None,
    *,
    x: TableLike | None = None,
    y: ColumnLike | pd.DataFrame | None = None,
    subset: Subset | None = None,
    na_action: NaAction | None = None,
    control: C4_5Control | Mapping[str, Any] | None = None,
    progress: bool = True,
    **unknown: Never,
) -> Model:
    """Fit a C4.5 tree (release 8): gain ratio, thresholds, missing values and pessimistic pruning.

    An ordered factor is treated as unordered.

    Parameters
    ----------
    formula, data, x, y, subset, na_action, progress
        As for `C5_0`.
    control
        Further options; see `C4_5Control`.

    Returns
    -------
    Model
        The same kind of model as `C5_0` gives.

    Examples
    --------
    >>> from pyc50 import C4_5, data
    >>> iris = data("iris")
    >>> C4_5("Species ~ .", iris).size
    5
    """
    refuse_unknown("C4_5", unknown, _KEYWORDS, C4_5Control)
    given = DataArguments.of("C4_5", formula, data, x, y, subset=subset, na_action=na_action)
    return Model(fit_classic(given, control=checked_control(control, C4_5Control), progress=progress))


def fit_classic(
    given: DataArguments,
    *,
    control: ID3Control | C4_5Control,
    n_jobs: int | None = None,
    progress: bool = False,
    encoded: Encoded | None = None,
    to_show: bool = True,
) -> Fit:
    """It takes the other learners' arguments, but has only one thread whatever `n_jobs` is."""
    encoded = encoded or _encoded(given)
    is_id3 = isinstance(control, ID3Control)
    if encoded.weights is not None:
        raise ValueError(
            f"{'ID3' if is_id3 else 'C4.5'} takes no weights, but the table declares them; drop that column"
        )
    if is_id3:
        _refuse_beyond_id3(encoded)
    training = encoded.labelled()[0]
    with Progress(progress, "ID3" if is_id3 else "C4.5", 1) as bar:
        pool = ThreadPool(1, bar.reach)
        cases = Cases(training, encoded.domain, pool, None, None)
        depth = cases.size if control.maxDepth is None else control.maxDepth
        tree = grow_classic(
            cases, by_ratio=not is_id3, min_cases=control.minCases, min_gain=control.minGain, max_depth=depth
        )
        move_thresholds(tree, cases)
        if isinstance(control, C4_5Control) and control.prune:
            prune_classic(tree, cases, control.CF)
        flat = tree.compacted(encoded.domain.arity).flat()
        evaluation = evaluate([flat], training, cases.n_classes, None, 0, pool)
    rows = len(encoded.rows.labels)
    made = Fit(
        kind="trees",
        learner="ID3" if is_id3 else "C4.5",
        call=call_of("ID3" if is_id3 else "C4_5", given.described(), control),
        schema=encoded.schema,
        control=control,
        rows=rows,
        trials=Trials((flat,), 1),
        training=evaluation,
        unlabelled_training=evaluation.cases < rows,
    )
    hint_at_serial_numbers(made, encoded)
    if to_show:
        return ready_to_show(made, encoded, training, None)
    return made


def _encoded(given: DataArguments) -> Encoded:
    with silenced(RCompatWarning):  # R has no such learners to differ from.
        return encode_arguments(given)


def _refuse_beyond_id3(encoded: Encoded) -> None:
    names = np.array([predictor.name for predictor in encoded.schema.predictors], object)
    for what, unfit in (
        ("numeric predictors", encoded.domain.arity == 0),
        ("missing values", encoded.domain.has_missing),
    ):
        if unfit.any():
            raise ValueError(f"ID3 cannot use {what}, found in {listing(names[unfit])}; C4_5 can")


def gains(
    formula: FormulaOrX | None = None,
    data: DataOrY | None = None,
    *,
    x: TableLike | None = None,
    y: ColumnLike | pd.DataFrame | None = None,
    subset: Subset | None = None,
) -> pd.DataFrame:
    """How much each predictor tells of the class, on the whole table, by the measures of ID3 and C4.5.

    As in C4.5, missing values scale the gain by the known share, and are one more subset in the split information.

    Parameters
    ----------
    formula, data, x, y, subset
        As for `C5_0`.

    Returns
    -------
    DataFrame
        Each predictor's `gain`, `split_information` and `gain_ratio`, in bits. If any is numeric, also its best
        `threshold`, and the `penalty` that C4.5 would take off its gain.

    Examples
    --------
    >>> from pyc50 import data, gains
    >>> iris = data("iris")
    >>> gains("Species ~ .", iris)["gain"].round(3).tolist()
    [0.557, 0.283, 0.918, 0.918]
    """
    encoded = _encoded(DataArguments.of("gains", formula, data, x, y, subset=subset))
    cases = Cases(encoded.labelled()[0], encoded.domain, ThreadPool(1), None, None)
    measured = pd.DataFrame(
        GainCalculator(cases, 0).at_root(), [predictor.name for predictor in encoded.schema.predictors]
    )
    information = measured["information"].clip(lower=0)
    table = pd.DataFrame({"gain": measured["gain"], "split_information": information})
    table["gain_ratio"] = (measured["gain"] / information.where(information > 1e-12)).fillna(0.0)
    if (numeric := encoded.domain.arity == 0).any():
        cuts = zip(encoded.schema.predictors, measured["cut"].where(numeric & measured["possible"]), strict=True)
        table["threshold"] = [number_at(cut, p.origin) if p.origin else float(f"{cut:.7g}") for p, cut in cuts]
        table["penalty"] = measured["penalty"]
    return table
