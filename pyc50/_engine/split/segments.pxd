from pyc50._engine.core.vector cimport vector

from pyc50._engine.core.cases cimport Case
from pyc50._engine.core.sorting cimport Listed
from pyc50._engine.split.cut_search cimport CutSearch

cdef extern from "listed.hpp" nogil:
    Py_ssize_t count_firsts(const Listed* listed, Py_ssize_t size) noexcept
    void weigh_two_classes(const Case* cases, bint large, const Listed* listed, Py_ssize_t size, int second,
                           double* weights) noexcept

cdef struct Segment:           # of a sorted list
    Py_ssize_t start, end
    double first, second       # the weight of each class before it

cdef cppclass SegmentBounds:          # one thread's working space
    vector[Segment] promising  # the result, in order
    vector[int] edges          # where each segment begins, and then where the last ends
    vector[double] corners     # a row for each class, of its weight before each edge
    vector[float] rough        # three rows of rough scores

cdef int find_promising(SegmentBounds* bounds, const CutSearch* search, const Listed* listed, Segment whole) except -1 nogil
