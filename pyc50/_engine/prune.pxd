from pyc50._engine.descent cimport Division
from pyc50._engine.shelves cimport Span

cdef enum:                 # what a pass does at a node
    UPDATING = 0           # recount it, prune below it and decide about its test
    PROBING = 1            # only estimate its errors on these cases
    ADDING = 2             # the same, given only the cases it has beyond those of its last update

cdef struct Visit:         # a test that a pass has entered
    int node
    int mode
    bint regrowing
    bint counting          # on entry: whether cases are counted rather than weighed
    bint additive          # whether a later probe may build on this update
    Py_ssize_t disturbances  # how often weights had been changed on entry
    Span span
    Division division
    int branch             # the branch in hand; the number of branches once the largest is being probed
    Span branch_span
    double branch_cases
    double fraction        # the part of each unknown case that the branch in hand has
    double unknown, known
    double as_leaf, as_tree
    double pool            # the weight of the branches too small to count alone
    int largest            # the branch that might replace the test, or -1
