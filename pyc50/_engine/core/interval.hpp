// Which of some values lie in an interval, as the bits of a word.
#pragma once

#include <cstdint>

#include "widest.hpp"

#ifdef MAY_HAVE_AVX2
#include <immintrin.h>

FOR_AVX2 static inline std::uint64_t within_word(const float* values, float low, float high) {
    std::uint64_t bits = 0;
    for (int i = 0; i < 64; i += 8) {
        const __m256 x = _mm256_loadu_ps(values + i);
        bits |= std::uint64_t(_mm256_movemask_ps(__m256((x > low) & (x <= high)))) << i;
    }
    return bits;
}
#endif

// A bit for each of up to 64 values that is above `low` and at most `high`. A NaN is neither.
static inline std::uint64_t within(const float* values, int size, float low, float high) {
#ifdef MAY_HAVE_AVX2
    if (size == 64 && has_avx2()) return within_word(values, low, high);
#endif
    const auto half = [=](const float* first, int count) {  // Compilers make vectors of 32 bits' worth, but not of 64.
        std::uint32_t bits = 0;
        for (int i = 0; i < count; ++i) bits |= std::uint32_t((first[i] > low) & (first[i] <= high)) << i;
        return std::uint64_t(bits);
    };
    return size <= 32 ? half(values, size) : half(values, 32) | half(values + 32, size - 32) << 32;
}
