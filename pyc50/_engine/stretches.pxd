from pyc50._engine.vector cimport vector

from pyc50._engine.sorting cimport Entry
from pyc50._engine.contest cimport Contest

cdef struct Stretch:           # of a sorted list
    Py_ssize_t start, end
    double first, second       # the weight of each class before it

cdef cppclass Survey:          # one thread's working space
    vector[Stretch] promising  # the result, in order
    vector[int] edges          # where each stretch begins, and then where the last ends
    vector[double] corners     # a row for each class, of its weight before each edge
    vector[float] rough        # three rows of rough scores

cdef int find_promising(Survey* survey, const Contest* contest, const Entry* entries, Stretch whole) except -1 nogil
