# Cases to be classified by a tree or a ruleset, and room for the answers.

from libc.stdint cimport uint8_t

from pyc50._engine.core.thread_pool cimport Workers

cdef enum:
    BLOCK = 8192           # the most rows classified together

cdef struct Query:
    Workers* workers       # to check for Ctrl-C
    const float* cells     # as in `structures.Cells`
    Py_ssize_t size        # the number of cases, and so the distance between columns
    const double* costs    # null without costs
    bint fitting           # classify as while fitting, not as `predict` does
    int blanked            # a predictor to be taken as missing throughout, or -1
    int* labels            # the answers, one per case
    double* confidence     # in that class: its vote, when boosting
    double* scores         # K per case; may be null
    double* support        # trees: the training weight behind a case's scores; null if `scores` is
    uint8_t* touched       # per predictor and case, whether a known value was consulted; may be null
    double* counts         # by node and class, the weight of the cases that end there; it needs the next
    const int* truth
    const double* weights  # or null for 1
