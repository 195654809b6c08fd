// Which of some values lie in an interval, as the bits of a word.
#pragma once

#include <cstdint>

#include "widest.hpp"

// A bit for each of up to 64 values that is above `low` and at most `high`. A NaN is neither.
static inline std::uint64_t within(const float* values, int size, float low, float high) {
    const auto half = [=](const float* first, int count) {
        std::uint32_t bits = 0;
        for (int i = 0; i < count; ++i) bits |= std::uint32_t((first[i] > low) & (first[i] <= high)) << i;
        return std::uint64_t(bits);
    };
    return with_widest([=] {
        if (size == 64) return half(values, 32) | half(values + 32, 32) << 32;  // Constant counts become vectors.
        return size <= 32 ? half(values, size) : half(values, 32) | half(values + 32, size - 32) << 32;
    });
}
