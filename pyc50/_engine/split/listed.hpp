// Two loops over a sorted list, in which a large fit spends much of its time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "widest.hpp"

constexpr std::uint32_t kRow = (1u << 30) - 1, kFirst = 1u << 31;  // As in sorting.pxd.

// How many of these cases are the first of their value.
static inline std::ptrdiff_t count_firsts(const std::uint32_t* listed, std::ptrdiff_t size) {
    return with_widest([=] {
        std::uint32_t count = 0;
        for (std::ptrdiff_t i = 0; i < size; ++i) count += listed[i] >> 31;
        return count;
    });
}

#ifdef MAY_HAVE_AVX2
#include <immintrin.h>

// Each case is a weight and then a class, of four bytes each. Return the first that is left over.
FOR_AVX2 static inline const std::uint32_t* add_fours(const char* cases, bool large, const std::uint32_t* listed,
                                                      const std::uint32_t* end, int second, double& all,
                                                      double& seconds) {
    const auto fetch = [&](int i) {
        long long bytes;
        std::memcpy(&bytes, cases + std::size_t(8) * (listed[i] & kRow), 8);
        return bytes;
    };
    __m256d each = {}, some = {};
    for (; end - listed >= 4; listed += 4) {
        for (int i = 32; large && i < 36; ++i) __builtin_prefetch(cases + std::size_t(8) * (listed[i] & kRow));
        const __m256i four = {fetch(0), fetch(1), fetch(2), fetch(3)};
        const __m256 packed = _mm256_permutevar8x32_ps(__m256(four), _mm256_setr_epi32(0, 2, 4, 6, 0, 2, 4, 6));
        const __m256d weights = _mm256_cvtps_pd(_mm256_castps256_ps128(packed));
        each += weights;
        some += _mm256_and_pd(weights, __m256d(_mm256_srli_epi64(four, 32) == second));
    }
    const __m256d pairs = _mm256_hadd_pd(each, some);
    all = pairs[0] + pairs[2];
    seconds = pairs[1] + pairs[3];
    return listed;
}
#endif

// Set `weights` to those of two classes among these cases. The sums are exact, so their order cannot matter.
// If the table is `large`, cases are prefetched, from up to 36 places beyond the end of the list.
template <class Case>
static inline void weigh_two_classes(const Case* cases, bool large, const std::uint32_t* listed, std::ptrdiff_t size,
                                     int second, double* weights) {
    const std::uint32_t* end = listed + size;
    double all = 0, seconds = 0;
#ifdef MAY_HAVE_AVX2
    if (size >= 4 && has_avx2()) listed = add_fours((const char*)cases, large, listed, end, second, all, seconds);
#endif
    for (; listed < end; ++listed) {
        const Case one = cases[*listed & kRow];
        all += one.weight;
        seconds += one.weight * float(one.label == second);
    }
    weights[0] = all - seconds;
    weights[1] = seconds;
}
