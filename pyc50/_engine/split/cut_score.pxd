from pyc50._engine.split.node cimport NodeCases, Threshold

cdef struct Gap:               # the values on each side of a cut, and at each end of the range
    double lowest, below, above, highest

cdef double least_side(const NodeCases* node, double known) noexcept nogil
cdef double side_bits(const NodeCases* node, const double* side) noexcept nogil
cdef double cut_gain(const Threshold* threshold, double bits) noexcept nogil
cdef double cut_penalty(const Gap* gap, Py_ssize_t tries, double total) noexcept nogil
cdef double split_information(const Threshold* threshold) noexcept nogil
cdef double halfway(const Gap* gap) noexcept nogil
