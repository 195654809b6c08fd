cimport cython
from libcpp cimport bool as flag
from libcpp.memory cimport unique_ptr

from pyc50._engine.core.vector cimport vector

ctypedef int (*Task)(void* context, int item, int thread) except -1 nogil
ctypedef int (*Attend)(void* pool) except -1 nogil

cdef extern from "workers.hpp" nogil:
    cdef cppclass Workers:
        int check(Py_ssize_t work) except -1
        int run(Task task, void* context, int items, flag parallel) except -1

    unique_ptr[Workers] new_workers "std::make_unique<Workers>"(int size, Attend attend, void* pool) except +


@cython.final
cdef class ThreadPool:
    cdef unique_ptr[Workers] workers
    cdef object watcher
    cdef vector[Task] shared     # each kind of task that has been shared among threads
    cdef readonly int size
    cdef public double progress  # trials finished, plus the share of cases that have reached a leaf of the tree being grown

    cdef int run(self, Task task, void* context, int items, double work) except -1 nogil
    cdef int check(self, Py_ssize_t work) except -1 nogil
