# What the grower and the searches, numeric and categorical, tell each other.

from pyc50._engine.core.cases cimport Case
from pyc50._engine.core.thread_pool cimport Workers

cdef struct NodeCases:            # the node being split
    Workers* workers         # to check for Ctrl-C
    const Case* case         # of every row in the table
    const int* rows          # its cases,
    Py_ssize_t size          # and how many
    int n_classes            # all declared classes
    int n_present            # those with any weight here, or all if `odd_weights`; only they are counted
    const int* present       # those classes
    const int* place         # for each present class, its place among them
    const double* is_second  # the same as a number, to multiply by when there are only two
    const double* tally      # the weight of each present class,
    double total             # their sum,
    double cases             # and the same added in single
    const double* terms      # `xlg` of each of those weights in single
    double base              # bits per case before any split
    double min_cases         # the least weight in two branches of a test
    double leaf_budget       # the most leaves that its subtree should have, when boosting
    bint inexact             # whether its totals can depend on the order of its cases
    bint odd_weights         # whether some case weighs less than nothing, or next to nothing
    bint rough_scores        # these two are as in `structures.Shortcuts`
    bint segment_bounds
    bint large               # whether `case` is too large to stay in the cache

cdef struct Threshold:       # what a numeric test's gain and information are worked out from
    double* sides            # the weight of each present class below it, and then above it; valid only while the gain is rough
    double total             # of all the node's cases,
    double known, unknown    # of those with a value and without,
    double low               # and of those below it
    double base              # bits per known case before the split
    double penalty           # for having chosen among so many cuts

cdef struct Split:           # the best test on one predictor
    double gain              # not above 0 if there is none
    double error             # how far that may be from the exact gain; 0 unless it is a threshold's rough one
    double information       # the split information, by which the gain is divided; a threshold's is found when needed
    double cut
    int kind                 # as in a tree's `Node`
    int forks
    Threshold threshold
