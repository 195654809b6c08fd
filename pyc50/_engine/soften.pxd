from pyc50._engine.descent cimport Division

cdef struct Stop:          # a test that a pass has entered
    int node
    int branch             # the branch in hand, or -1 before the first
    bint counting          # for its branches: whether cases are counted rather than weighed
    Division division
    double unknown, known
    double fraction        # the part of each unknown case that the branch in hand has
