cdef struct Scan:          # the search for the tests that are cheapest to remove
    double least           # their extra errors per leaf saved
    double total           # their extra errors in all
    size_t listed          # how many there are

cdef struct Step:          # a test, in the order in which the search finishes with them
    int node
    int begins             # the step at which its subtree begins
    double as_leaf         # the errors that it would make as one
    bint removed           # it, or a test above it
    Scan before            # the state of the search when it came to this step
