# What the grower and the two searches, numeric and categorical, tell each other.

from pyc50._engine.cases cimport Case

cdef struct Site:            # the node being split
    const Case* case
    Py_ssize_t size          # the number of its cases
    int n_classes            # all declared classes
    int n_present            # those with a case here, which alone are counted from now on
    const int* place         # for each present class, its place among them
    const double* is_second  # the same as a number, to multiply by when there are only two
    const double* tally      # the weight of each present class
    double cases
    double base              # bits per case before any split
    double min_cases
    double leaf_budget
    bint negative_weights
    bint far                 # whether `case` is too large to stay in the cache

cdef struct Split:           # the best test on one predictor
    double gain              # 0 if there is none
    double information
    double cut
    int kind
    int forks
