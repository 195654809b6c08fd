cimport cython
from pyc50._engine.core.vector cimport vector

from pyc50._engine.core.arithmetic cimport single
from pyc50._engine.core.sorting cimport Listed, SortingRoom, list_by_value, listed_row
from pyc50._engine.core.thread_pool cimport ThreadPool

cdef extern from *:
    """
    #ifdef __GNUC__
    #define prefetch __builtin_prefetch
    #else
    #define prefetch(address)
    #endif
    """
    void prefetch(const void* address) noexcept nogil

cdef enum:
    FEW_VALUES = 720         # a column with more is never counted in a histogram
    AHEAD = 48               # how far on in a sorted list to prefetch; such lists have twice this room to spare
    LEAD = 32                # the same in a node's rows, which have none

cdef struct Case:
    float weight             # changed by boosting, and while the case is divided between branches
    int label                # its true class

cdef struct Column:
    const float* values      # for each row, as in `structures.Cells`
    Listed* order            # numeric: the sorted list of all rows; null for few values in a large table
    Py_ssize_t known         # numeric: how many rows have a value
    Py_ssize_t distinct      # numeric: how many different values
    int arity                # 0 if numeric
    bint ordered
    bint has_missing
    bint has_not_applicable
    bint in_play             # false once winnowed


@cython.final
cdef class Cases:
    cdef readonly object sample, domain, cost_matrix, shortcuts
    cdef readonly ThreadPool pool
    cdef object orders, records       # the memory behind each `Column.order`, and behind `case`
    cdef vector[SortingRoom] rooms    # for each thread, while the columns are first sorted
    cdef bint keeps_every_order
    cdef readonly Py_ssize_t size
    cdef readonly int n_classes, n_predictors
    cdef Case* case                   # for each row
    cdef vector[Column] columns
    cdef vector[vector[float]] few_values  # for each numeric column, its values in order if they are few
    cdef readonly object incomplete   # for each case, whether any of its values is missing
    cdef readonly bint any_missing
    cdef bint large                   # whether `case` is too large to stay in the cache
    cdef bint subtracts               # as `Shortcuts.subtraction`
    cdef const double* costs          # K by K, rows predicted; null without costs
    cdef readonly bint cost_weighted     # two classes with costs: each weight carries its class's multiplier
    cdef vector[double] multiplier    # for each of those two classes

    cdef int survey(self, Column* column, int thread) except -1 nogil
    cdef int list_few_values(self, Column* column, vector[float]* few) except -1 nogil


cdef inline const Listed* order_of(Cases cases, const Column* column, vector[Listed]* room) except NULL nogil:
    # A numeric column's sorted list: as it was kept, or else sorted into `room`.
    cdef SortingRoom sorting
    if column.order:
        return column.order
    room.resize(cases.size)
    list_by_value(column.values, NULL, cases.size, room.data(), &sorting, cases.pool)
    return room.data()


cdef inline Py_ssize_t place_among(vector[float]* few, float value) noexcept nogil:
    # The place of the last of them that is at most the value, or 0. It has no branch to mispredict.
    cdef const float* values = few.data()
    cdef Py_ssize_t place = 0, left = few.size(), half
    while left > 1:
        half = left >> 1
        place += half * (values[place + half] <= value)
        left -= half
    return place


cdef inline void prefetch_first(const void* table, Py_ssize_t stride, const int* rows, Py_ssize_t size) noexcept nogil:
    # Before a loop over rows that prefetches LEAD rows ahead.
    cdef Py_ssize_t i
    for i in range(min(size, LEAD)):
        prefetch(<const char*>table + rows[i] * stride)


cdef inline Py_ssize_t rank_above(const Column* column, const Listed* order, double cut) noexcept nogil:
    # How many of a numeric column's values are at most the cut.
    cdef Py_ssize_t low = 0, high = column.known, middle
    while low < high:
        middle = (low + high) // 2
        if column.values[listed_row(order[middle])] <= cut:
            low = middle + 1
        else:
            high = middle
    return low


cdef inline double weight_without_costs(Cases cases, Py_ssize_t row) noexcept nogil:
    # The weight without its class's multiplier. Only for cost-weighted cases.
    return single(cases.case[row].weight / cases.multiplier[cases.case[row].label])
