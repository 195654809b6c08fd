// Two loops over every bin of a histogram. A small node spends more time in them than on its cases.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "widest.hpp"

// Add up `count` rows, which are at least two.
static inline void sum_rows(const double* rows, std::ptrdiff_t count, std::ptrdiff_t length, double* totals) {
    with_widest([=] {
        for (std::ptrdiff_t bin = 0; bin < length; ++bin) totals[bin] = rows[bin] + rows[length + bin];
        for (const double* row = rows + 2 * length; row < rows + count * length; row += length)
            for (std::ptrdiff_t bin = 0; bin < length; ++bin) totals[bin] += row[bin];
    });
}

// List the bins from 1 to `count` that have any case, and count them. Comparing bits is quicker than comparing doubles.
static inline std::ptrdiff_t list_held(const double* totals, int count, int* held) {
    std::ptrdiff_t listed = 0;
#pragma GCC unroll 4
    for (int bin = 1; bin <= count; ++bin) {
        std::uint64_t bits;
        std::memcpy(&bits, totals + bin, sizeof bits);
        held[listed] = bin;
        listed += bits != 0;
    }
    return listed;
}
