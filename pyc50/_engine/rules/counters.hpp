// A small counter for each case, held as a bitset for each binary digit, so that 256 cases are counted at a time.
//
// A bitset's length is a multiple of 4 words. The counters hold each digit of one group of words, and then the next's.
#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>

#include "widest.hpp"

#ifdef __GNUC__
typedef std::uint64_t Group __attribute__((vector_size(32), aligned(8), may_alias));
#else
typedef std::uint64_t Group;
#endif
constexpr std::ptrdiff_t kGroupWords = sizeof(Group) / 8;

// Add 1 for each case in `bits`, or subtract it.
static inline void count_cases(std::uint64_t* counters, int digits, const std::uint64_t* bits, std::ptrdiff_t words,
                               bool adding) {
    with_widest([=] {
        const std::uint64_t flip = adding ? ~std::uint64_t(0) : 0;
        Group* digit = (Group*)counters;
        for (std::ptrdiff_t word = 0; word < words; word += kGroupWords) {
            Group carry = *(const Group*)(bits + word);
            for (const Group* end = digit + digits; digit < end; ++digit) {
                *digit ^= carry;
                carry &= *digit ^ flip;
            }
        }
    });
}

// List the words of the cases in `among` whose count is `count`, which is 0 or 1. Return how many words have any.
static inline std::ptrdiff_t list_counted(const std::uint64_t* counters, int digits, int count,
                                          const std::uint64_t* among, std::ptrdiff_t words, int* places,
                                          std::uint64_t* bits) {
    return with_widest([=] {
        const std::uint64_t flip = count ? 0 : ~std::uint64_t(0);
        const Group* digit = (const Group*)counters;
        std::ptrdiff_t listed = 0;
        for (std::ptrdiff_t word = 0; word < words; word += kGroupWords, digit += digits) {
            Group found = *(const Group*)(among + word) & (digit[0] ^ flip);
            for (int higher = 1; higher < digits; ++higher) found &= ~digit[higher];
            for (std::ptrdiff_t i = 0; i < kGroupWords; ++i) {
                const std::uint64_t own = ((const std::uint64_t*)&found)[i];
                places[listed] = int(word + i);
                bits[listed] = own;
                listed += own != 0;
            }
        }
        return listed;
    });
}

// How many cases are both in these listed words and in the bitset `among`.
static inline std::ptrdiff_t count_among(const int* places, const std::uint64_t* bits, std::ptrdiff_t size,
                                         const std::uint64_t* among) {
    return with_widest([=] {
        std::ptrdiff_t count = 0;
        for (std::ptrdiff_t i = 0; i < size; ++i) count += std::bitset<64>(bits[i] & among[places[i]]).count();
        return count;
    });
}
