"""The lines around the fit in an R script, with R's results. Row numbers count from 1.

There is a module for each R package, and for base R one for each job.
"""

from pyc50._assess.splits import Folds, Split
from pyc50.r._caret.balancing import downSample, upSample
from pyc50.r._caret.comparison import Resamples, ResamplesSummary, resamples
from pyc50.r._caret.confusion import ConfusionMatrix, confusionMatrix
from pyc50.r._caret.control import TrainControl, trainControl
from pyc50.r._caret.importance import VarImp, varImp
from pyc50.r._caret.partition import createDataPartition, createFolds, createMultiFolds, createResample
from pyc50.r._caret.resampled_confusion import ResampledConfusion
from pyc50.r._caret.result import Train
from pyc50.r._caret.summaries import defaultSummary, mnLogLoss, postResample, twoClassSummary
from pyc50.r._caret.train import train
from pyc50.r._catools import sample_split
from pyc50.r._dplyr import sample_frac, sample_n, slice_sample
from pyc50.r._factors import cut, factor, interaction, relevel
from pyc50.r._gmodels import CrossTable, CrossTabulation
from pyc50.r._irr import Agreement, kappa2
from pyc50.r._proc import Roc, auc, roc
from pyc50.r._random import get_state, rnorm, runif, set_seed, set_state
from pyc50.r._read import read_csv, read_csv2, read_delim, read_table
from pyc50.r._rsample import initial_split, testing, training, vfold_cv
from pyc50.r._sample import sample
from pyc50.r._tables import expand_grid, matrix, prop_table, table
from pyc50.r._vectors import na_omit, order, rows, subset

__all__ = [
    "Agreement",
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
    "auc",
    "confusionMatrix",
    "createDataPartition",
    "createFolds",
    "createMultiFolds",
    "createResample",
    "cut",
    "defaultSummary",
    "downSample",
    "expand_grid",
    "factor",
    "get_state",
    "initial_split",
    "interaction",
    "kappa2",
    "matrix",
    "mnLogLoss",
    "na_omit",
    "order",
    "postResample",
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
    "set_seed",
    "set_state",
    "slice_sample",
    "subset",
    "table",
    "testing",
    "train",
    "trainControl",
    "training",
    "twoClassSummary",
    "upSample",
    "varImp",
    "vfold_cv",
]
