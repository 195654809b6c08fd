from pyc50._engine.vector cimport vector

from pyc50._engine.answers cimport Question
from pyc50._engine.cases cimport Cases
from pyc50._engine.deal cimport Dealer
from pyc50._engine.tree cimport Tree

cdef struct Arrival:       # part of one case, at a node
    int node
    int source             # the node whose counts stand for it: itself, or the parent of an empty leaf
    double fraction

cdef struct Crowd:         # whole cases at a node: a stretch of `rows`
    int node
    int parent
    int start
    int end

cdef cppclass Walker:      # one thread's working space
    vector[Arrival] pending, ends
    vector[Crowd] crowds
    Dealer dealer
    vector[Py_ssize_t] piles
    vector[double] scores
    double support
    double confidence
    int label
    vector[int] space      # room for the next three, each as long as a block
    int* rows
    int* spare
    int* loners
    char padding[64]       # keeps threads off each other's cache lines

cdef Question training_question(Cases cases)
cdef int walk_case(Walker* walker, Tree tree, const Question* question, Py_ssize_t row, int node,
                   int parent) except -1 nogil
cdef int walk_block(Walker* walker, Tree tree, const Question* question, int start, int size) except -1 nogil
