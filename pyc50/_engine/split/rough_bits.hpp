// Rough scores for a batch of cuts, in single precision, several cuts at a time.
//
// They only say which cuts to score exactly, so their rounding cannot change a tree, and each processor may use its
// widest vectors. Cython can write neither those types nor that choice.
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
    for (std::ptrdiff_t cut = 0; cut < cuts; cut += sizeof(Floats) / sizeof(float)) {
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
    }
    // Scores are not negative, bar rounding, so they order as their bit patterns do, whose least is a vector loop.
    std::int32_t least = 0x7F000000, pattern;
    for (std::ptrdiff_t cut = 0; cut < cuts; ++cut) {
        std::memcpy(&pattern, bits + cut, sizeof pattern);
        least = std::min(least, pattern);
    }
    float result;
    std::memcpy(&result, &least, sizeof result);
    return result;
}

static inline float rough_bits(const double* below, std::ptrdiff_t stride, const double* known, std::ptrdiff_t classes,
                               std::ptrdiff_t cuts, float* bits) {
    return with_widest([=] { return score_cuts(below, stride, known, classes, cuts, bits); });
}
