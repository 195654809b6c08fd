// Running a loop with the widest instructions that this processor has, for loops whose result cannot depend on that.
#pragma once

#if defined(__x86_64__) && defined(__GNUC__)
#include <cpuid.h>

#define MAY_HAVE_AVX2
#define FOR_AVX2 __attribute__((target("avx2,popcnt"), flatten))

// The compilers' own ways to ask need run-time support that not every toolchain has.
static inline bool ask_for_avx2() {
    unsigned a, b, c, d;
    if (!__get_cpuid(1, &a, &b, &c, &d) || !(c & bit_OSXSAVE) || !(c & bit_POPCNT)) return false;
    __asm__ __volatile__("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
    const bool system_keeps_registers = (a & 6) == 6;
    return system_keeps_registers && __get_cpuid_count(7, 0, &a, &b, &c, &d) && (b & bit_AVX2);
}

static inline bool has_avx2() {
    static const bool answer = ask_for_avx2();
    return answer;
}

template <class Loop>
FOR_AVX2 static auto with_avx2(Loop loop) {
    return loop();
}

template <class Loop>
static inline auto with_widest(Loop loop) {
    return has_avx2() ? with_avx2(loop) : loop();
}
#else
template <class Loop>
static inline auto with_widest(Loop loop) {
    return loop();
}
#endif
