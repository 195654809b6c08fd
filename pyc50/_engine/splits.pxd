# What the grower and the searches, numeric and categorical, tell each other.

from pyc50._engine.cases cimport Case
from pyc50._engine.thread_pool cimport Workers

cdef struct Site:            # the node being split
    Workers* workers
    const Case* case
    const int* rows          # its cases,
    Py_ssize_t size          # and how many
    int n_classes            # all declared classes
    int n_present            # those with any weight here, or all if `odd_weights`; only they are counted
    const int* place         # for each present class, its place among them
    const double* is_second  # the same as a number, to multiply by when there are only two
    const double* tally      # the weight of each present class,
    double total             # their sum,
    double cases             # and the same added in single
    double base              # bits per case before any split
    double min_cases
    double leaf_budget
    bint odd_weights         # whether some case weighs less than nothing, or next to nothing
    bint large               # whether `case` is too large to stay in the cache

cdef struct Split:           # the best test on one predictor
    double gain              # 0 if there is none
    double information
    double cut
    int kind
    int forks
