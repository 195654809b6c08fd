from pyc50._engine.core.vector cimport vector

from pyc50._engine.core.query cimport Query
from pyc50._engine.core.cases cimport Cases
from pyc50._engine.core.buckets cimport Buckets
from pyc50._engine.core.tree cimport Node, Tree

cdef struct Arrival:       # part of one case, at a node
    int node
    int source             # the node whose counts stand for it: itself, or the parent of an empty leaf
    double fraction

cdef struct RowsAtNode:         # whole cases at a node: a span of `rows`
    int node
    int parent
    int start
    int end

cdef cppclass Walker:      # one thread's working space
    vector[Arrival] pending, ends  # the parts of one case still on their way, and where the others ended
    vector[RowsAtNode] groups      # still on their way
    Buckets buckets
    vector[Py_ssize_t] bucket_ends
    vector[double] scores  # the verdict on the last case: each class's share,
    double support         # and the training weight behind those
    double confidence
    int label
    vector[int] space      # room for the next two: a block, and twice that
    int* rows
    int* spare
    char padding[64]       # keeps threads off each other's cache lines

cdef Query training_query(Cases cases)
cdef int walk_case(Walker* walker, Tree tree, const Query* query, Py_ssize_t row, int node,
                   int parent) except -1 nogil
cdef double lower_share(const Node* test, double value, bint fitting) noexcept nogil
cdef int walk_block(Walker* walker, Tree tree, const Query* query, int start, int size) except -1 nogil
cdef int walk_to_node(Walker* walker, Tree tree, const Query* query, int node, int parent) except -1 nogil
