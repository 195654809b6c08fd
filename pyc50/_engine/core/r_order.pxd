from pyc50._engine.core.sorting cimport Entry
from pyc50._engine.core.thread_pool cimport Workers
from pyc50._engine.core.tree cimport Node

cdef int* gather(int* start, int* end, const float* values, const Node* test, const int* routes, int branch) noexcept nogil
cdef int* gather_unknown_last(int* start, int* end, const float* values, bint numeric) noexcept nogil
cdef int quicksort(Entry* entries, Py_ssize_t size, Workers* workers) except -1 nogil
