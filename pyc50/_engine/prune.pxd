from pyc50._engine.descent cimport Division, Span

cdef enum:                 # what a pass does at a node
    UPDATING = 0           # recount it, prune below it and decide about its test
    ADDING = 1             # estimate its errors on these cases and on the settled ones of its last update
    PROBING = 2            # estimate its errors on these cases alone

cdef struct Memo:          # what its last update left at a node
    bint reached
    double estimate
    double floor           # the least that its estimate can become with more cases

cdef struct Visit:         # a test that a pass has entered
    int node
    int mode
    bint regrowing
    bint counting          # on entry: whether cases are counted rather than weighed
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
