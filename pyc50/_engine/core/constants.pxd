# The numbers that recur in C5.0. The quoted text is the C++ literal that stands for each.

cdef extern from *:
    const double EPSILON "1e-4"               # a weight or a gain below this counts as none
    const double LEAST_BRANCH_WEIGHT "0.05"   # a branch with less is empty: it is not grown, pruned or counted
    const double NEARLY_ALL "0.999"           # a share that is as good as the whole
    const double PRUNING_MARGIN "0.1"         # the simpler tree wins unless its estimated errors are this much more
    const double THEORY_WEIGHT "0.23"         # what a bit of a rule counts for, against a bit of its exceptions
    const double LIGHTEST_BOOSTED "0.001"     # boosting never shrinks a weight below this

cdef enum:
    FULL_VOTE = 1000                          # a rule's vote is its confidence in thousandths
