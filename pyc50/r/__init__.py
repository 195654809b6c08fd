"""The lines around the fit in an R script, with R's results. Row numbers count from 1."""

from pyc50._assess.folds import Folds
from pyc50.r._confusion import ConfusionMatrix, confusionMatrix
from pyc50.r._partition import createDataPartition, createFolds
from pyc50.r._random import rnorm, runif, set_seed
from pyc50.r._read import read_csv, read_csv2, read_delim, read_table
from pyc50.r._sample import sample
from pyc50.r._vectors import factor, matrix, na_omit, order, rows, table

__all__ = [
    "ConfusionMatrix",
    "Folds",
    "confusionMatrix",
    "createDataPartition",
    "createFolds",
    "factor",
    "matrix",
    "na_omit",
    "order",
    "read_csv",
    "read_csv2",
    "read_delim",
    "read_table",
    "rnorm",
    "rows",
    "runif",
    "sample",
    "set_seed",
    "table",
]
