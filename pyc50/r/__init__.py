"""The lines around the fit in an R script, with R's results. Row numbers count from 1.

There is a module for each R package, and for base R one for each job.
"""

from typing import TYPE_CHECKING

from pyc50._assess.splits import Folds, Split
from pyc50.r._caret.balancing import FOR_SYNTHETIC_ROWS, downSample, upSample
from pyc50.r._caret.comparison import Resamples, ResamplesSummary, resamples
from pyc50.r._caret.confusion import ConfusionMatrix, confusionMatrix
from pyc50.r._caret.control import TrainControl, trainControl
from pyc50.r._caret.importance import VarImp, varImp
from pyc50.r._caret.partition import createDataPartition, createFolds, createMultiFolds, createResample
from pyc50.r._caret.resampled_confusion import ResampledConfusion
from pyc50.r._caret.result import Train
from pyc50.r._caret.summaries import defaultSummary, mnLogLoss, postResample, prSummary, twoClassSummary
from pyc50.r._caret.train import train
from pyc50.r._catools import sample_split
from pyc50.r._dplyr import sample_frac, sample_n, slice_sample
from pyc50.r._factors import as_factor, as_numeric, cut, factor, interaction, relevel
from pyc50.r._gmodels import CrossTable, CrossTabulation
from pyc50.r._irr import Agreement, kappa2
from pyc50.r._proc import Roc, auc, roc
from pyc50.r._random import get_state, rnorm, runif, set_seed, set_state
from pyc50.r._read import read_csv, read_csv2, read_delim, read_table
from pyc50.r._rocr import performance, prediction
from pyc50.r._rsample import bootstraps, initial_split, testing, training, vfold_cv
from pyc50.r._sample import sample
from pyc50.r._tables import expand_grid, matrix, prop_table, table
from pyc50.r._tidymodels.metrics import conf_mat
from pyc50.r._tidymodels.models import C5_rules, boost_tree, decision_tree, finalize_model, tune
from pyc50.r._tidymodels.resampling import control_grid, control_resamples, fit_resamples, last_fit, tune_grid
from pyc50.r._tidymodels.results import collect_metrics, collect_predictions, select_best, show_best
from pyc50.r._tidymodels.workflows import add_case_weights, add_formula, add_model, finalize_workflow, fit, workflow
from pyc50.r._vectors import na_omit, order, rows, subset

__all__ = [
    "Agreement",
    "C5_rules",
    "ConfusionMatrix",
    "CrossTable",
    "CrossTabulation",
    "Folds",
    "ResampledConfusion",
    "Resamples",
    "ResamplesSummary",
    "Roc",
    "Split",
    "Train",
    "TrainControl",
    "VarImp",
    "add_case_weights",
    "add_formula",
    "add_model",
    "as_factor",
    "as_numeric",
    "auc",
    "boost_tree",
    "bootstraps",
    "collect_metrics",
    "collect_predictions",
    "conf_mat",
    "confusionMatrix",
    "control_grid",
    "control_resamples",
    "createDataPartition",
    "createFolds",
    "createMultiFolds",
    "createResample",
    "cut",
    "decision_tree",
    "defaultSummary",
    "downSample",
    "expand_grid",
    "factor",
    "finalize_model",
    "finalize_workflow",
    "fit",
    "fit_resamples",
    "get_state",
    "initial_split",
    "interaction",
    "kappa2",
    "last_fit",
    "matrix",
    "mnLogLoss",
    "na_omit",
    "order",
    "performance",
    "postResample",
    "prSummary",
    "prediction",
    "prop_table",
    "read_csv",
    "read_csv2",
    "read_delim",
    "read_table",
    "relevel",
    "resamples",
    "rnorm",
    "roc",
    "rows",
    "runif",
    "sample",
    "sample_frac",
    "sample_n",
    "sample_split",
    "select_best",
    "set_seed",
    "set_state",
    "show_best",
    "slice_sample",
    "subset",
    "table",
    "testing",
    "train",
    "trainControl",
    "training",
    "tune",
    "tune_grid",
    "twoClassSummary",
    "upSample",
    "varImp",
    "vfold_cv",
    "workflow",
]

_INSTEAD = {
    **dict.fromkeys(("recipe", "add_recipe"), "recipes are not supported, so give r.add_formula a formula"),
    **dict.fromkeys(
        ("grid_regular", "grid_random", "grid_space_filling"), "give r.tune_grid a table from r.expand_grid"
    ),
    "tune_bayes": "give r.tune_grid a table from r.expand_grid, or use Optuna with pyc50.sklearn.C50Classifier",
    **dict.fromkeys(("SMOTE", "smote", "step_smote", "ROSE", "step_rose", "ovun_sample"), FOR_SYNTHETIC_ROWS),
    **dict.fromkeys(
        ("mlr", "mlr3", "makeLearner", "makeClassifTask", "tuneParams", "lrn"),
        "for mlr's work, use pyc50.cross_validate and pyc50.tune, or scikit-learn with pyc50.sklearn.C50Classifier",
    ),
    "importance_weights": "leave the column as numbers, and name it to r.add_case_weights",
    "frequency_weights": "leave the column as numbers, and name it to r.add_case_weights with frequency=True",
    "autoplot": "give the result to pyc50.plot",
    **dict.fromkeys(("set_engine", "set_mode"), "give the engine's arguments to the model, as in r.boost_tree(CF=0.1)"),
    "metric_set": 'list the names, as in metrics=["accuracy", "roc_auc"]',
}

if not TYPE_CHECKING:  # A type checker would take every name to exist.

    def __getattr__(name: str) -> None:
        raise AttributeError(f"pyc50.r has no {name}" + (f"; {_INSTEAD[name]}" if name in _INSTEAD else ""))
