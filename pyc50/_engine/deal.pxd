from pyc50._engine.vector cimport vector

cdef cppclass Dealer:          # one thread's working space
    vector[int] cursors        # for each pile, one per lane
    vector[int] piles          # that of each row

cdef int deal(Dealer* dealer, int* rows, Py_ssize_t size, const float* values, const int* route, int forks,
              int* spare, Py_ssize_t* ends) except -1 nogil
