"""What resampling must know of each learner."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pyc50._fitted.control import C4_5Control, C5_0Control, Control, ID3Control, ScorecardControl
from pyc50._fitted.fit import Fit
from pyc50._learn.c50 import C5_0, fit_c50, hint_if_constant
from pyc50._learn.classic import C4_5, ID3, fit_classic
from pyc50._learn.scorecard import fit_scorecard, hint_if_empty, scorecard
from pyc50._model.model import Model
from pyc50._support.checks import describe

Learner = Callable[..., Model]


@dataclass(frozen=True)
class Method:
    learner: Learner
    control: type[Control]
    fit: Callable[..., Fit]
    arguments: tuple[str, ...]  # Those that it takes beyond its table, `subset` and `na_action`.
    grid: dict[str, list[Any]]  # For `tune`, by default. The simplest point comes first.
    hint: Callable[[Fit], None] = lambda _: None  # For the model that `tune` chooses.


_METHODS = (
    Method(
        C5_0,
        C5_0Control,
        fit_c50,
        ("control", "weights", "trials", "rules", "costs", "class_weight", "calibrate"),
        {"trials": [1, 10, 20], "model": ["rules", "tree"], "winnow": [False, True]},  # caret's.
        hint_if_constant,
    ),
    Method(ID3, ID3Control, fit_classic, ("control",), {"minCases": [10, 5, 2, 1]}),
    Method(C4_5, C4_5Control, fit_classic, ("control",), {"CF": [0.1, 0.25, 0.5], "minCases": [10, 5, 2]}),
    Method(
        scorecard,
        ScorecardControl,
        fit_scorecard,
        ("weights", "size", "max_conditions", "monotone"),
        {"size": [5, 10, 20], "max_conditions": [1, 3]},
        hint_if_empty,
    ),
)


def method_of(learner: Learner) -> Method:
    for method in _METHODS:
        if method.learner is learner:
            return method
    raise TypeError(f"learner must be C5_0, ID3, C4_5 or scorecard, not {describe(learner)}")


def method_for(control: Control) -> Method:
    return next(method for method in _METHODS if isinstance(control, method.control))
