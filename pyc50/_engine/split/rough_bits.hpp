// Rough scores for a batch of cuts, in single precision, several cuts at a time.
//
// No choice rests on one unless its error could not change it. So their rounding cannot change a tree, and each
// processor may use its widest vectors. Cython can write neither those types nor that choice.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "widest.hpp"

#ifdef __GNUC__
typedef double Doubles __attribute__((vector_size(64), aligned(8), may_alias));
typedef float Floats __attribute__((vector_size(32)));
typedef std::int32_t Ints __attribute__((vector_size(32)));
#define TO_FLOATS(lanes) __builtin_convertvector(lanes, Floats)
#define INLINED inline __attribute__((always_inline))
#else
typedef double Doubles;
typedef float Floats;
typedef std::int32_t Ints;
#define TO_FLOATS(lanes) float(lanes)
#define INLINED inline
#endif

static INLINED void both_sides(const double* below, double known, Floats& low, Floats& high) {
    const Doubles* weights = (const Doubles*)below;
    low = TO_FLOATS(*weights);
    high = TO_FLOATS(known - *weights);
}

// Subtract count * lg(share) from `bits`. The logarithm is the exponent, plus a series for the mantissa: good to about
// 2e-7, without branches, and finite for any share.
static INLINED void add_bits(const Floats& count, const Floats& share, Floats& bits) {
    constexpr std::int32_t kRootHalf = 0x3F3504F3;
    Ints pattern;
    Floats mantissa;
    std::memcpy(&pattern, &share, sizeof pattern);
    pattern = (pattern & 0x7FFFFFFF) - kRootHalf;
    const Floats exponent = TO_FLOATS(pattern >> 23);
    pattern = (pattern & 0x7FFFFF) + kRootHalf;
    std::memcpy(&mantissa, &pattern, sizeof pattern);
    const Floats t = (mantissa - 1.0f) / (mantissa + 1.0f), square = t * t;
    bits -= count * (exponent + t * (2.8853912894f + square * (0.9614706323f + square * 0.5989738857f)));
}

// Set `bits` to what naming the classes costs on both sides of each cut, and return the least. `below` has a row for
// each class: its weight below each cut, out of `known` in all. Rows and `bits` need room for 7 more than `cuts`.
static INLINED float score_cuts(const double* below, std::ptrdiff_t stride, const double* known,
                                std::ptrdiff_t classes, std::ptrdiff_t cuts, float* bits) {
    constexpr std::ptrdiff_t kLanes = sizeof(Floats) / sizeof(float);
    constexpr float kNumbers[8] = {0, 1, 2, 3, 4, 5, 6, 7};
    Floats lane, least = Floats{} + 1e38f;
    std::memcpy(&lane, kNumbers, sizeof lane);
    for (std::ptrdiff_t cut = 0; cut < cuts; cut += kLanes) {
        Floats low_total = {}, high_total = {}, sum = {}, low, high;
        for (std::ptrdiff_t c = 0; c < classes; ++c) {
            both_sides(below + c * stride + cut, known[c], low, high);
            low_total += low;
            high_total += high;
        }
        const Floats low_scale = 1.0f / low_total, high_scale = 1.0f / high_total;
        for (std::ptrdiff_t c = 0; c < classes; ++c) {
            both_sides(below + c * stride + cut, known[c], low, high);
            add_bits(low, low * low_scale, sum);
            add_bits(high, high * high_scale, sum);
        }
        std::memcpy(bits + cut, &sum, sizeof sum);
        least = ((lane < float(cuts - cut)) & (sum < least)) ? sum : least;
    }
    float each[kLanes];
    std::memcpy(each, &least, sizeof each);
    for (std::ptrdiff_t half = kLanes / 2; half > 0; half /= 2)
        for (std::ptrdiff_t i = 0; i < half; ++i) each[i] = std::min(each[i], each[i + half]);
    return each[0];
}

static inline float rough_bits(const double* below, std::ptrdiff_t stride, const double* known, std::ptrdiff_t classes,
                               std::ptrdiff_t cuts, float* bits) {
    if (classes == 2) return with_widest([=] { return score_cuts(below, stride, known, 2, cuts, bits); });  // Unrolled.
    return with_widest([=] { return score_cuts(below, stride, known, classes, cuts, bits); });
}
