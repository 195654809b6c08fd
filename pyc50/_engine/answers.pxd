# What a poll and the two kinds of classifier, tree and ruleset, tell each other.

from libc.stdint cimport uint8_t

from pyc50._engine.thread_pool cimport Workers

cdef enum:
    BLOCK = 8192           # the most rows classified together

cdef struct Question:
    Workers* workers
    const float* cells
    Py_ssize_t size        # the number of cases, and so the distance between columns
    const double* costs    # null without costs
    bint fitting           # classify as while fitting, not as `predict` does
    int blanked            # a predictor to be taken as missing throughout, or -1
    int* labels            # the answers, one per case
    double* confidence
    double* scores         # K per case; may be null
    double* support        # trees: the training weight behind a case's scores; null if `scores` is
    uint8_t* touched       # per predictor and case, whether a known value was consulted; may be null
