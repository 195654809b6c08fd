// Dividing rows at a threshold, which growing, pruning and classifying all do more often than anything else.
//
// A row is written to both sides, and only its own side's cursor moves, so there is no branch to mispredict.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "widest.hpp"

// Where the next row of each kind goes.
struct SideCursors {
    int *lower, *upper, *neither;
};

#ifdef MAY_HAVE_AVX2
#include <immintrin.h>

// For each byte, the places of the bits that are set.
static constexpr auto kSetBits = [] {
    std::array<std::array<std::uint8_t, 8>, 256> places{};
    for (int byte = 0; byte < 256; ++byte)
        for (int bit = 0, count = 0; bit < 8; ++bit)
            if (byte >> bit & 1) places[byte][count++] = bit;
    return places;
}();

// Append those of eight rows whose bit is set. It writes to all eight places.
FOR_AVX2 static inline void append_chosen(int*& cursor, __m256i rows, int chosen) {
    const __m256i places = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i*)&kSetBits[chosen]));
    _mm256_storeu_si256((__m256i*)cursor, _mm256_permutevar8x32_epi32(rows, places));
    cursor += __builtin_popcount(chosen);
}

// Place the rows eight at a time, and return the first that is left over.
FOR_AVX2 static inline const int* place_eights(const int* row, const int* end, const float* values, bool large,
                                               float low, float high, SideCursors& cursors) {
    SideCursors at = cursors;
    for (; end - row >= 8; row += 8) {
        const __m256i eight = _mm256_loadu_si256((const __m256i*)row);
        if (large && end - row >= 48)
            for (int i = 40; i < 48; ++i) __builtin_prefetch(values + row[i]);
        const __m256 x = {values[row[0]], values[row[1]], values[row[2]], values[row[3]],
                          values[row[4]], values[row[5]], values[row[6]], values[row[7]]};
        const int lower = _mm256_movemask_ps(__m256((x > -INFINITY) & (x <= low)));
        const int upper = _mm256_movemask_ps(__m256((x > low) & (x >= high)));
        append_chosen(at.upper, eight, upper);
        if (const int rest = 255 ^ lower ^ upper; large || rest) append_chosen(at.neither, eight, rest);
        append_chosen(at.lower, eight, lower);
    }
    cursors = at;
    return row;
}
#endif

// Reorder rows, stably: first those of neither side, whose value is missing, not applicable or between `low` and
// `high`; then those up to `low`; then the rest. `ends` gets where the first two end. `spare` is twice as long.
// If the rows are from all over a `large` table, their values are prefetched.
static inline void sort_by_side(int* rows, std::ptrdiff_t size, const float* values, bool large, float low, float high,
                                int* spare, std::ptrdiff_t* ends) {
    SideCursors at{rows, spare, spare + size};
    const int* row = rows;
#ifdef MAY_HAVE_AVX2
    if (size >= 8 && has_avx2()) row = place_eights(rows, rows + size, values, large, low, high, at);
#endif
    for (; row < rows + size; ++row) {
        const int one = *row;
        const float x = values[one];
        const bool applicable = x > -INFINITY, between = (x > low) & (x < high);
        if (between | !applicable) {
            *at.neither++ = one;
            continue;
        }
        *at.lower = *at.upper = one;
        at.lower += !(x > low);
        at.upper += x > low;
    }
    ends[0] = at.neither - (spare + size);
    ends[1] = ends[0] + (at.lower - rows);
    if (ends[0]) {
        std::copy_backward(rows, at.lower, rows + ends[1]);
        std::copy(spare + size, at.neither, rows);
    }
    std::copy(spare, at.upper, rows + ends[1]);
}
