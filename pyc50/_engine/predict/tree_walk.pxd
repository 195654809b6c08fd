from pyc50._engine.core.vector cimport vector

from pyc50._engine.core.query cimport Query
from pyc50._engine.core.cases cimport Cases
from pyc50._engine.core.buckets cimport Buckets
from pyc50._engine.core.tree cimport Node, Tree

cdef struct Arrival:       # part of one case, where it ends
    int row
    int node
    int source             # the node whose counts stand for it: itself, or the parent of an empty leaf
    double fraction

cdef struct Part:          # of one case
    int row
    float fraction

cdef struct Group:         # the cases that go down one branch
    int node
    int parent
    int start              # those that take only this branch: a span of `rows`
    int end
    Py_ssize_t shared_start  # those that may take several: a span of `shared`
    Py_ssize_t shared_end
    bint has_small         # whether any may be too small a part to pass a threshold

cdef cppclass Walker:      # one thread's working space
    vector[int] rows       # the cases of this walk, in any order
    int first              # the first row of their block
    vector[int] slots      # for each row of the block, its place in the next two; or 0 while it is whole
    vector[Part] parts     # what is left of each divided case on the way down
    vector[double] sums    # and over the leaves so far, each class's share and then the training weight behind those
    vector[Group] groups   # still on their way
    vector[Part] shared    # the cases that each test above divides, as they reached it
    vector[Arrival] arrivals
    bint keeps_arrivals
    int label              # the verdict on the last case
    double confidence
    vector[int] spare
    Buckets buckets
    vector[Py_ssize_t] bucket_ends
    char padding[64]       # keeps threads off each other's cache lines

cdef Query training_query(Cases cases)
cdef double lower_share(const Node* test, double value, bint fitting) noexcept nogil
cdef int walk_rows(Walker* walker, Tree tree, const Query* query, int node, int parent) except -1 nogil
cdef int walk_block(Walker* walker, Tree tree, const Query* query, int start, int size) except -1 nogil
cdef int walk_case(Walker* walker, Tree tree, const Query* query, int row, int node, int parent) except -1 nogil
cdef int end_case(Walker* walker, Tree tree, const Query* query, int row, int node, int parent) except -1 nogil
