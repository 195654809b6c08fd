// A small counter for each case, held as a bitset for each binary digit, so that 256 cases are counted at a time.
//
// A bitset's length is a multiple of 4 words. The digits' bitsets follow one another, the lowest first.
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

// Run a loop with the number of digits as a constant, if that is small, so that the compiler unrolls it.
template <class Loop>
static inline auto for_digits(int digits, Loop loop) {
    return with_widest([=] {
        return digits == 3 ? loop(3) : digits == 4 ? loop(4) : digits == 5 ? loop(5) : loop(digits);
    });
}

// Add to a list the words of a group that hold any case, and return its new length. Most groups have none.
static inline std::ptrdiff_t list_words(const Group& group, std::ptrdiff_t first, std::ptrdiff_t listed, int* places,
                                        std::uint64_t* bits) {
    const std::uint64_t* words = (const std::uint64_t*)&group;
    std::uint64_t any = 0;
    for (std::ptrdiff_t i = 0; i < kGroupWords; ++i) any |= words[i];
    for (std::ptrdiff_t i = 0; any && i < kGroupWords; ++i) {
        places[listed] = int(first + i);
        bits[listed] = words[i];
        listed += words[i] != 0;
    }
    return listed;
}

// Add 1 for each case in `changed`, or subtract it.
static inline void count_cases(std::uint64_t* counters, int digits, const std::uint64_t* changed, std::ptrdiff_t words,
                               bool adding) {
    for_digits(digits, [=](int digits) {
        const std::uint64_t flip = adding ? ~std::uint64_t(0) : 0;
        for (std::ptrdiff_t word = 0; word < words; word += kGroupWords) {
            Group carry = *(const Group*)(changed + word);
            for (int d = 0; d < digits; ++d) carry &= (*(Group*)(counters + d * words + word) ^= carry) ^ flip;
        }
    });
}

// List the words of the cases in `among` whose count is `count`, which is 0 or 1. Return how many words have any.
static inline std::ptrdiff_t list_counted(const std::uint64_t* counters, int digits, int count,
                                          const std::uint64_t* among, std::ptrdiff_t words, int* places,
                                          std::uint64_t* bits) {
    return for_digits(digits, [=](int digits) {
        const std::uint64_t flip = count ? 0 : ~std::uint64_t(0);
        std::ptrdiff_t listed = 0;
        for (std::ptrdiff_t word = 0; word < words; word += kGroupWords) {
            Group found = *(const Group*)(among + word) & (*(const Group*)(counters + word) ^ flip);
            for (int d = 1; d < digits; ++d) found &= ~*(const Group*)(counters + d * words + word);
            listed = list_words(found, word, listed, places, bits);
        }
        return listed;
    });
}

// Set `after` to `before` less 1 for each case in `changed`, and in the same pass list those of them that are left at 1.
static inline std::ptrdiff_t count_down(const std::uint64_t* before, std::uint64_t* after, int digits,
                                        const std::uint64_t* changed, std::ptrdiff_t words, int* places,
                                        std::uint64_t* bits) {
    return for_digits(digits, [=](int digits) {
        std::ptrdiff_t listed = 0;
        for (std::ptrdiff_t word = 0; word < words; word += kGroupWords) {
            Group borrow = *(const Group*)(changed + word), found = borrow;
            for (int d = 0; d < digits; ++d) {
                const Group digit = *(const Group*)(before + d * words + word) ^ borrow;
                *(Group*)(after + d * words + word) = digit;
                borrow &= digit;
                found &= d ? ~digit : digit;
            }
            listed = list_words(found, word, listed, places, bits);
        }
        return listed;
    });
}

// How many cases are both in these listed words and in the bitset `among`.
static inline std::ptrdiff_t count_among(const int* places, const std::uint64_t* bits, std::ptrdiff_t size,
                                         const std::uint64_t* among) {
    return with_widest([=] {
        const auto in_word = [=](std::ptrdiff_t i) { return std::bitset<64>(bits[i] & among[places[i]]).count(); };
        std::ptrdiff_t count = 0, i = 0;
        for (; i + 4 <= size; i += 4) count += in_word(i) + in_word(i + 1) + in_word(i + 2) + in_word(i + 3);
        for (; i < size; ++i) count += in_word(i);
        return count;
    });
}
