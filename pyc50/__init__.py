"""Quinlan's C5.0 decision trees and rules, with the interface and the results of R's C50 package."""

from __future__ import annotations

from pyc50 import r
from pyc50._assess.assessment import Assessment, cross_validate, holdout
from pyc50._assess.tuning import Tuning, tune
from pyc50._datasets import data
from pyc50._fitted.control import C4_5Control, C5_0Control, ID3Control
from pyc50._learn.c50 import C5_0
from pyc50._learn.calibrate import calibrate
from pyc50._learn.classic import C4_5, ID3, gains
from pyc50._learn.prune import prune
from pyc50._learn.scorecard import scorecard
from pyc50._model.drift import drift
from pyc50._model.evaluation import Evaluation, evaluate
from pyc50._model.functions import C5imp, as_party, load, plot, predict, read_rds, summary
from pyc50._model.model import Model, Summary
from pyc50._model.plots import plot_contributions, plot_importance, plot_trials
from pyc50._read.read_data import read_data
from pyc50._support.caller import RCompatWarning
from pyc50._support.version import __version__
from pyc50._views.explain import Explanation, Explanations
from pyc50._views.party import Party

__all__ = [
    "C4_5",
    "C5_0",
    "ID3",
    "Assessment",
    "C4_5Control",
    "C5_0Control",
    "C5imp",
    "Evaluation",
    "Explanation",
    "Explanations",
    "ID3Control",
    "Model",
    "Party",
    "RCompatWarning",
    "Summary",
    "Tuning",
    "__version__",
    "as_party",
    "calibrate",
    "cross_validate",
    "data",
    "drift",
    "evaluate",
    "gains",
    "holdout",
    "load",
    "plot",
    "plot_contributions",
    "plot_importance",
    "plot_trials",
    "predict",
    "prune",
    "r",
    "read_data",
    "read_rds",
    "scorecard",
    "summary",
    "tune",
]

# Pickles name the class by this path, which will not change.
Model.__module__ = __name__
