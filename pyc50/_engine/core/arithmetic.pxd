# The engine's arithmetic. Every variable and field is a double, and `single` marks each place where
# C5.0 rounds to single precision. Only the per-case arrays (values, weights, votes) are stored as floats.

from libc.math cimport log

cdef extern from *:
    """
    static inline double single(double x) {
        float rounded = (float)x;
        // GCC 12 drops the rounding when it vectorises two of them together. The empty statement prevents that.
    #if defined(__GNUC__) && defined(__x86_64__)
        __asm__("" : "+x"(rounded));
    #elif defined(__GNUC__) && defined(__aarch64__)
        __asm__("" : "+w"(rounded));
    #elif defined(__GNUC__)
        __asm__("" : "+m"(rounded));
    #endif
        return rounded;
    }
    """
    double single(double x) noexcept nogil


cdef inline double lg(double x) noexcept nogil:
    # Not log2: that differs in the last bit.
    return 0.0 if x <= 0 else log(x) / 0.69314718055994530942


cdef inline double xlg(double x) noexcept nogil:
    return x * lg(x)


cdef inline double information(const double* counts, Py_ssize_t n) noexcept nogil:
    # Total bits needed to name the class of each case, from counts rounded to single.
    cdef double total = 0, parts = 0, count
    cdef Py_ssize_t i
    for i in range(n):
        count = single(counts[i])
        total += count
        parts += xlg(count)
    return xlg(total) - parts


cdef inline double single_sum(const double* terms, Py_ssize_t n) noexcept nogil:
    # With many classes most terms are 0. They are first left out, since each rounding must wait for the last.
    cdef double total = 0
    cdef double[32] held
    cdef Py_ssize_t i, start = 0, count
    while start < n:
        count = 0
        for i in range(start, min(start + 32, n)):
            held[count] = terms[i]
            count += terms[i] != 0
        for i in range(count):
            total = single(total + held[i])
        start += 32
    return total


cdef inline double double_sum(const double* terms, Py_ssize_t n) noexcept nogil:
    cdef double total = 0
    cdef Py_ssize_t i
    for i in range(n):
        total += terms[i]
    return total


cdef inline double exact_sum(const double* terms, Py_ssize_t n) noexcept nogil:
    # For terms whose order cannot matter. Four additions at a time need not wait for each other.
    cdef double a = 0, b = 0, c = 0, d = 0
    while n >= 4:
        a, b, c, d, terms, n = a + terms[0], b + terms[1], c + terms[2], d + terms[3], terms + 4, n - 4
    return (a + b) + (c + d) + double_sum(terms, n)


cdef inline bint sums_are_exact(double lightest, double total) noexcept nogil:
    # A double has 29 more bits than a single. Weights that are negative or all but zero do not pass either.
    return lightest >= 1e-30 and total <= lightest * 2.0**29


cdef inline int greatest(const double* scores, int n, int preferred) noexcept nogil:
    # `preferred` wins any tie it is part of; otherwise the earliest does.
    cdef int i, best = preferred
    cdef double most = scores[best]
    for i in range(n):
        if scores[i] > most:
            best, most = i, scores[i]
    return best


cdef inline double expected_cost(const double* scores, const double* costs, int n, int predicted) noexcept nogil:
    cdef double total = 0
    cdef int truth
    for truth in range(n):
        if truth != predicted:
            total += scores[truth] * costs[predicted * n + truth]
    return total


cdef inline int cheapest(const double* scores, const double* costs, int n) noexcept nogil:
    cdef int i, best = 0
    cdef double cost, least = expected_cost(scores, costs, n, 0)
    for i in range(1, n):
        cost = expected_cost(scores, costs, n, i)
        if cost < least:
            best, least = i, cost
    return best
