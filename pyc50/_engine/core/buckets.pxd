from pyc50._engine.core.vector cimport vector

cdef extern from "sides.hpp" nogil:
    void sort_by_side(int* rows, Py_ssize_t size, const float* values, bint large, float low, float high, int* spare,
                      Py_ssize_t* ends) noexcept

cdef cppclass Buckets:          # one thread's working space
    vector[int] cursors        # for each bucket, one per lane
    vector[int] of_row          # the bucket of each row

cdef int sort_by_branch(Buckets* buckets, int* rows, Py_ssize_t size, const float* values, const int* route, int forks,
              int* spare, Py_ssize_t* ends) except -1 nogil
