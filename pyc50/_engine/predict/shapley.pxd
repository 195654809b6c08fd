from pyc50._engine.core.vector cimport vector

cdef struct Step:          # one node of the path from the root
    int node
    int branch             # the next to go down
    int player             # the one whose test leads here
    int earlier            # the depth of that player's step before this one, or 0
    double unknown         # the share of a row that all this player's tests let through, if its value is not known

cdef cppclass Path:        # one thread's working space
    Py_ssize_t first       # the rows that it follows together
    Py_ssize_t size
    vector[Step] steps
    vector[int] latest     # for each player, the depth of its last step, or 0
    vector[double] known   # for each step and row, the share that is let through if the value is known
    vector[char] reached   # and whether any of the row itself comes here
    vector[double] curves  # for each step, at each point, for each row: the product; 1 over its factor; that factor's rise
                           # over itself; and for each output, the sum over the leaves below of their products times values
    char padding[64]       # keeps threads off each other's cache lines
