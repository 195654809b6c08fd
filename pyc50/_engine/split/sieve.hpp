// Dividing a sorted list in two.
//
// A row has two bits in `marks`: the lower is set if it leaves the list, and the higher if it is taken into the other.
// A case that is written out is the first of its value if it was so, or if any since the last one written was.
#pragma once

#include <cstddef>
#include <cstdint>

#include "listed.hpp"
#include "sides.hpp"

struct SieveOutput {
    std::uint32_t* next;
    std::uint32_t new_value = 0;  // Whether a value has begun since the last case that was written.

    // It writes even a case that is not chosen, so there is no branch to mispredict.
    void add(std::uint32_t listed, std::uint32_t chosen) {
        *next = listed |= new_value << 31;
        next += chosen;
        new_value = listed >> 31 & ~chosen;
    }

#ifdef MAY_HAVE_AVX2
    // The same for eight, with a bit for each. In the sum, a carry runs through those passed over to the next chosen.
    FOR_AVX2 void add(__m256i eight, std::uint32_t firsts, std::uint32_t chosen) {
        const std::uint32_t passed = chosen ^ 255, carried = passed + (firsts & passed) + new_value;
        const __m256i to_top = _mm256_setr_epi32(31, 30, 29, 28, 27, 26, 25, 24);
        const __m256i flags = _mm256_sllv_epi32(_mm256_set1_epi32(carried), to_top);
        int* cursor = (int*)next;
        append_chosen(cursor, eight | (flags & _mm256_set1_epi32(kFirst)), chosen);
        next = (std::uint32_t*)cursor;
        new_value = carried >> 8;
    }
#endif
};

#ifdef MAY_HAVE_AVX2
FOR_AVX2 static inline std::uint32_t top_bits(__m256i eight) { return _mm256_movemask_ps(_mm256_castsi256_ps(eight)); }

// Return the first case that is left over.
template <bool kCloseUp>
FOR_AVX2 static const std::uint32_t* sieve_eights(const std::uint32_t* listed, const std::uint32_t* end,
                                                  const std::uint32_t* marks, SieveOutput (&outputs)[2]) {
    SieveOutput staying = outputs[0], taken = outputs[1];
    for (; end - listed >= 8; listed += 8) {
        const __m256i eight = _mm256_loadu_si256((const __m256i*)listed);
        const auto word = [=](int i) { return int(marks[(listed[i] & kRow) >> 4]); };  // A gather is slower.
        const __m256i words = _mm256_setr_epi32(word(0), word(1), word(2), word(3), word(4), word(5), word(6), word(7));
        const __m256i own = _mm256_sllv_epi32(words, _mm256_slli_epi32(~eight & _mm256_set1_epi32(15), 1));
        if (kCloseUp) staying.add(eight, top_bits(eight), top_bits(_mm256_slli_epi32(own, 1)) ^ 255);
        taken.add(eight, top_bits(eight), top_bits(own));
    }
    outputs[0] = staying;
    outputs[1] = taken;
    return listed;
}
#endif

// Copy the cases that are taken to `other`, which needs room for eight more. With kCloseUp, close up those that stay.
template <bool kCloseUp>
static inline void sieve(std::uint32_t* list, std::ptrdiff_t size, const std::uint32_t* marks, std::uint32_t* other) {
    SieveOutput outputs[2] = {{list}, {other}};
    const std::uint32_t *listed = list, *end = list + size;
#ifdef MAY_HAVE_AVX2
    if (size >= 8 && has_avx2()) listed = sieve_eights<kCloseUp>(listed, end, marks, outputs);
#endif
    SieveOutput staying = outputs[0], taken = outputs[1];
    for (; listed < end; ++listed) {
        const std::uint32_t one = *listed, own = marks[(one & kRow) >> 4] >> 2 * (one & 15);
        if (kCloseUp) staying.add(one, ~own & 1);
        taken.add(one, own >> 1 & 1);
    }
}
