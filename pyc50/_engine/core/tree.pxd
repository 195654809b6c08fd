cimport cython
from pyc50._engine.core.vector cimport vector

from pyc50._engine.core.arithmetic cimport single

cdef enum:
    LEAF = 0
    MULTIWAY = 1
    THRESHOLD = 2   # branches: not applicable, at most the cut, above it
    SUBSET = 3

cdef enum:
    NOWHERE = -1    # a value that no branch holds
    EVERYWHERE = -2 # a missing value

cdef struct Node:
    int kind
    int predictor
    int label       # the node's class
    int first       # its first branch; the others follow
    int forks       # the number of branches
    int route       # categorical tests: routes[route + value] is the branch of a value
    double cases    # the weight of its training cases
    double errors   # the weight that it, or the subtree under it, gets wrong
    double cut
    double low      # a threshold is soft between low and high; a hard one has both equal to the cut
    double mid      # halfway between the training values on each side of the cut
    double high


@cython.final
cdef class Tree:
    cdef vector[Node] nodes
    cdef vector[double] counts    # K class weights per node
    cdef vector[int] routes
    cdef readonly int n_classes
    cdef public bint classic      # as in FlatTree

    cdef int add_leaves(self, int count, int label) except -1 nogil
    cdef int add_route(self, const int* branch_of_value, int arity) except -1 nogil
    cdef int append(self, Tree other) except -1 nogil
    cdef int add_subtree(self, Tree other, int root, const int* arities) except -1 nogil
    cdef void copy_node(self, int source, int target) noexcept nogil
    cdef void set_counts(self, int node, const double* tally) noexcept nogil


cdef inline double* dist(Tree tree, Py_ssize_t node) noexcept nogil:
    return tree.counts.data() + node * tree.n_classes


cdef inline void make_leaf(Node* node) noexcept nogil:
    node.kind, node.predictor, node.first, node.forks, node.route = LEAF, 0, 0, 0, 0
    node.cut = node.low = node.mid = node.high = 0


cdef inline void set_cut(Node* node, double cut) noexcept nogil:
    node.cut = node.low = node.mid = node.high = cut


cdef inline double own_errors(Tree tree, int node) noexcept nogil:
    # The errors the node would make as a leaf.
    return single(tree.nodes[node].cases - dist(tree, node)[tree.nodes[node].label])


cdef inline int branch_of(const Node* test, const int* routes, float value) noexcept nogil:
    # For a training case, whose numbers are always applicable.
    if test.kind == THRESHOLD:
        return EVERYWHERE if value != value else 1 + (value > test.cut)
    return EVERYWHERE if value == 0 else routes[test.route + <int>value]
