cimport cython
from libcpp cimport bool as flag
from libcpp.memory cimport unique_ptr

ctypedef int (*Task)(void* context, int item, int thread) except -1 nogil

cdef extern from "thread_team.hpp" nogil:
    cdef cppclass ThreadTeam:
        ThreadTeam(int size) except +
        void cancel()
        flag cancelled()
        flag run(Task task, void* context, int items, flag parallel) except +

cdef extern from "<memory>" nogil:
    unique_ptr[ThreadTeam] new_team "std::make_unique<ThreadTeam>"(int size) except +


@cython.final
cdef class Crew:
    cdef unique_ptr[ThreadTeam] team
    cdef readonly int size
    cdef public double progress  # trials finished, plus the share of cases settled in the tree being grown

    cdef int run(self, Task task, void* context, int items, double work) except -1 nogil
    cdef int check(self) except -1 nogil
    cdef bint cancelled(self) noexcept nogil
