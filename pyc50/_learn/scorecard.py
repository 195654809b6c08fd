"""Fitting a scorecard."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Never

import numpy as np
import pandas as pd

from pyc50._engine.core.structures import Doubles, Relation
from pyc50._engine.core.thread_pool import ThreadPool
from pyc50._engine.scorecard.bins import BinnedCases, Candidate
from pyc50._engine.scorecard.candidates import charge_for
from pyc50._engine.scorecard.search import RuleSearch
from pyc50._fitted.cards import CardRows
from pyc50._fitted.control import ScorecardControl
from pyc50._fitted.fit import Fit
from pyc50._fitted.layout import Test
from pyc50._fitted.rulesets import Statement
from pyc50._frame.observations import DataArguments
from pyc50._frame.training import Encoded, encode_arguments
from pyc50._learn.binning import Cuts, Levels, binning_of
from pyc50._learn.common import call_of, hint_at_serial_numbers, ready_to_show
from pyc50._model.model import Model
from pyc50._support.caller import RCompatWarning, silenced, warn
from pyc50._support.checks import describe, refuse_unknown
from pyc50._support.progress import Progress
from pyc50._support.threads import in_threads, thread_count
from pyc50._support.types import ColumnLike, DataOrY, FormulaOrX, NaAction, Positions, Subset, TableLike
from pyc50._text.overview import changed_options

_KEYWORDS = ("x", "y", "size", "max_conditions", "monotone", "weights", "subset", "na_action", "n_jobs", "progress")
_MOST_SEARCHED = 30_000  # Rows among which the rules are sought. The points are always fitted to all.


def scorecard(
    formula: FormulaOrX | None = None,
    data: DataOrY | None = None,
    *,
    x: TableLike | None = None,
    y: ColumnLike | pd.DataFrame | None = None,
    size: int = 20,
    max_conditions: int = 3,
    monotone: Mapping[str, Any] | None = None,
    weights: str | ColumnLike | None = None,
    subset: Subset | None = None,
    na_action: NaAction | None = None,
    n_jobs: int | None = None,
    progress: bool = True,
    **unknown: Never,
) -> Model:
    """Fit a scorecard: a few rules, each worth a whole number of points. 20 points double the odds.

    Parameters
    ----------
    formula, data, x, y, weights, subset, na_action, n_jobs, progress
        As for `C5_0`.
    size
        The most rules, up to 100. There are fewer if no other is worth its place.
    max_conditions
        The most conditions in a rule, up to 10.
    monotone
        For two classes, a mapping such as `{"Income": "good"}`: more income then never counts against `good`, in any
        row. It takes numbers, dates and ordered factors.

    Returns
    -------
    Model
        It prints as its table of points.

    Examples
    --------
    >>> from pyc50 import data, scorecard
    >>> card = scorecard("Status ~ .", data("credit_data"), size=8, monotone={"Income": "good"})
    >>> card.size
    8
    """
    refuse_unknown("scorecard", unknown, _KEYWORDS)
    given = DataArguments.of("scorecard", formula, data, x, y, weights=weights, subset=subset, na_action=na_action)
    control = ScorecardControl(size, max_conditions, monotone)
    made = fit_scorecard(given, control=control, n_jobs=n_jobs, progress=progress)
    hint_if_empty(made)
    return Model(made)


def hint_if_empty(made: Fit) -> None:
    if not len(made.tested):
        warn("this model tests nothing, since no rule is worth its place; every row gets the same points")


def fit_scorecard(
    given: DataArguments,
    *,
    control: ScorecardControl,
    n_jobs: int | None = None,
    progress: bool = False,
    encoded: Encoded | None = None,
    to_show: bool = True,
) -> Fit:
    with silenced(RCompatWarning):  # R has no such learner to differ from.
        encoded = encoded or encode_arguments(given, progress=progress)
    training, singles = encoded.labelled()
    weights = None if singles is None else singles.astype(np.float64)
    rows = CardRows(encoded.schema, control, training, weights)
    threads = thread_count(n_jobs, training.cells.size)
    with Progress(progress, "Scorecard", 1) as bar:
        charges = _rules_for(rows, ThreadPool(threads, bar.reach))
        rules = list(charges)
        logistic = rows.logistic(rules)
        while rules:  # A rule that a sample made seem worth its place may not be among all the rows.
            spare = logistic.losses() - [charges[rule] for rule in rules]
            spare[rows.points(logistic)[0] == 0] = -np.inf
            if spare.min() >= 0:
                break
            del rules[int(spare.round(6).argmin())]
            logistic = rows.logistic(rules)
            bar.reach(1)
    points = rows.points(logistic)[0]
    order = np.lexsort((-points, logistic.labels))
    options = {name: describe(value) for name, value in changed_options(control).items()}
    if control.monotone:
        options["monotone"] = repr(dict(control.monotone))
    call = call_of("scorecard", given.described() | options)
    made = rows.card(call, [rules[place] for place in order], logistic.reordered(order), len(encoded.rows.labels))
    hint_at_serial_numbers(made, encoded)
    return ready_to_show(made, encoded, training, weights) if to_show else made


def _rules_for(rows: CardRows, pool: ThreadPool) -> dict[Statement, float]:
    """Each with the charge for its conditions."""
    directions = rows.directions
    searched, weights = _sample(rows)
    labels = rows.labels[searched]
    balanced = weights / np.bincount(labels, weights)[labels]  # So that a rare class's values are cut as finely.

    def binned(place: int) -> tuple[Cuts | Levels, Any]:
        cells = rows.rows.cells[place, searched]
        binning = binning_of(rows.schema.predictors[place], cells, balanced)
        return binning, binning.bins(cells)

    binnings, bins = zip(*in_threads(binned, range(len(directions)), pool.size), strict=True)
    cases = BinnedCases(np.array(bins), np.array([isinstance(each, Cuts) for each in binnings]), directions)
    search = RuleSearch(cases, rows.places(rows.scored).tolist(), rows.control.max_conditions, pool)
    return {
        (int(rows.present[rule.label]), _tests_of(rule, binnings)): charge_for(rule.conditions)
        for rule in search.rules(labels, weights, rows.control.size)
    }


def _sample(rows: CardRows) -> tuple[Positions, Doubles]:
    """The rows to search among, which are the same every time, and their weights. A rare class keeps all its rows."""
    labels = rows.labels
    if len(labels) <= _MOST_SEARCHED:
        return np.arange(len(labels)), rows.evidence
    sizes = np.bincount(labels)
    ascending = np.sort(sizes)
    shared_out = (_MOST_SEARCHED - ascending.cumsum() + ascending) // np.arange(len(sizes), 0, -1)
    most = shared_out[np.argmax(shared_out < ascending)]
    order = np.random.RandomState(0).permutation(len(labels))
    order = order[np.argsort(labels[order], kind="stable")]
    ranks = np.arange(len(labels)) - np.repeat(sizes.cumsum() - sizes, sizes)
    searched = np.sort(order[ranks < most])
    # A drawn row stands for several, but gives only its own evidence. The weights are scaled down to match.
    inflation = np.maximum(sizes / most, 1)
    totals = np.bincount(labels, rows.evidence)
    variances = totals * (1 - totals / totals.sum()) ** 2
    return searched, rows.evidence[searched] * inflation[labels[searched]] / np.average(inflation, weights=variances)


def _tests_of(rule: Candidate, binnings: tuple[Cuts | Levels, ...]) -> tuple[Test, ...]:
    """A range has its lower end first. The two ends of a range of levels make one test."""
    tests: list[Test] = []
    for condition in sorted(rule.conditions, key=lambda each: (each.predictor, -each.relation)):
        if condition.relation == Relation.MISSING:
            tests.append(Test(condition.predictor, Relation.MISSING))
            continue
        test = binnings[condition.predictor].test(condition)
        if test.values and tests and tests[-1].predictor == test.predictor:
            test = Test.among(test.predictor, set(test.values) & set(tests.pop().values))
        tests.append(test)
    return tuple(tests)
