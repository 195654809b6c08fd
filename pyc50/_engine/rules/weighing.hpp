// Weighing the cases in some words of a bitset. Adding all 64 weights of a word, masked, leaves no branch to mispredict.
// The sums are taken in no particular order, so this is only for weights whose totals are exact.
#pragma once

#include <algorithm>
#include <bitset>
#include <cstddef>
#include <cstdint>

#include "widest.hpp"

struct Coverage {
    double weight, loss;
};

static inline double weight_of(std::uint64_t word, const float* weights) {
#ifdef __GNUC__
    typedef std::uint32_t Masks __attribute__((vector_size(32), aligned(4), may_alias));
    typedef float Singles __attribute__((vector_size(32)));
    typedef double Sums __attribute__((vector_size(32)));
    Sums low = {}, high = {};
    for (int byte = 0; byte < 8; ++byte) {
        const Masks bits = Masks{1, 2, 4, 8, 16, 32, 64, 128} << 8 * (byte % 4);
        const Masks chosen = Masks((bits & std::uint32_t(word >> 32 * (byte / 4))) == bits);
        const Singles x = Singles(chosen & ((const Masks*)weights)[byte]);
        low += Sums{x[0], x[1], x[2], x[3]};
        high += Sums{x[4], x[5], x[6], x[7]};
    }
    low += high;
    return (low[0] + low[2]) + (low[1] + low[3]);
#else
    double sum = 0;
    for (int i = 0; i < 64; ++i) sum += word >> i & 1 ? weights[i] : 0.0f;
    return sum;
#endif
}

// Add to `total` the cases that are both in these listed words and in the bitset `among`, and count them. Those in words
// of another class are lost.
static inline std::ptrdiff_t weigh_among(Coverage* total, const int* places, const std::uint64_t* bits, std::ptrdiff_t size,
                                         const std::uint64_t* among, const float* weights, const int* labels, int label) {
    return with_widest([=] {
        Coverage coverage = *total;
        std::ptrdiff_t cases = 0;
        for (std::ptrdiff_t first = 0; first < size; first += 64) {
            std::ptrdiff_t shared[64], count = 0;
            for (std::ptrdiff_t i = first; i < std::min(first + 64, size); ++i) {
                shared[count] = i;
                count += (bits[i] & among[places[i]]) != 0;
            }
            for (const std::ptrdiff_t* i = shared; i < shared + count; ++i) {
                const std::uint64_t word = bits[*i] & among[places[*i]];
                const double weight = weight_of(word, weights + std::ptrdiff_t(64) * places[*i]);
                coverage.weight += weight;
                coverage.loss += weight * (labels[places[*i]] != label);
                cases += std::bitset<64>(word).count();
            }
        }
        *total = coverage;
        return cases;
    });
}
