// Threads that share out the items of one small job after another.
//
// A tree node is tens of microseconds of work, less than a Python thread pool takes to dispatch it.
// So helpers spin briefly between jobs before they sleep, and the caller works too: it never waits
// for a helper to wake, only for items already claimed. A team lives for one call, so forking is safe.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

class ThreadTeam {
public:
    typedef int (*Task)(void* context, int item, int thread);

    explicit ThreadTeam(int size) : size_(size) {}

    ~ThreadTeam() {
        closing_ = true;
        wake();
        for (auto& helper : helpers_) helper.join();
    }

    void cancel() { cancelled_ = true; }
    bool cancelled() const { return cancelled_.load(std::memory_order_relaxed); }

    // Call task(context, item, thread) once for each item. A call that returns non-zero may leave its thread's working
    // space half-changed, so no more are begun, and the result is false.
    bool run(Task task, void* context, int items, bool parallel) {
        if (!parallel || size_ < 2 || items < 2) {
            for (int item = 0; item < items; ++item)
                if (task(context, item, 0)) return false;
            return true;
        }
        if (shares_.empty()) hire();
        task_ = task;
        context_ = context;
        unfinished_ = items;
        for (std::uint64_t thread = size_; thread-- > 0;)
            shares_[thread].range = (items * (thread + 1) / size_) << 32 | items * thread / size_;
        if (sleepers_ > 0) wake();
        work(0);
        for (unsigned spins = 1; unfinished_ > 0; ++spins) idle(spins);
        return !failed_ || !failed_.exchange(false);
    }

private:
    struct alignas(64) Share {
        std::atomic<std::uint64_t> range{0};  // Unclaimed items: the first in the low half, the end in the high half.
    };

    static constexpr unsigned kSpinsPerYield = 256;

    // Wait a moment, without slowing a thread that shares this core or starving one that needs it.
    static void idle(unsigned spins) {
        if (spins % kSpinsPerYield == 0) std::this_thread::yield();
#if defined(__GNUC__) && defined(__x86_64__)
        __builtin_ia32_pause();
#elif defined(__GNUC__) && defined(__aarch64__)
        __asm__ __volatile__("yield");
#endif
    }

    static bool any(std::uint64_t range) { return std::uint32_t(range) < (range >> 32); }

    void hire() {
        shares_ = std::vector<Share>(size_);
        try {
            for (int thread = 1; thread < size_; ++thread) helpers_.emplace_back([this, thread] { serve(thread); });
        } catch (const std::system_error&) {
            // The system allows no more threads. The others will take those shares.
        }
    }

    void wake() {
        std::lock_guard<std::mutex> lock(mutex_);
        bell_.notify_all();
    }

    // A thread does its own share from the front, so an item tends to stay in one cache, and then others' from the back.
    void work(int thread) {
        int done = 0;
        for (int offset = 0; offset < size_; ++offset) {
            auto& unclaimed = shares_[(thread + offset) % size_].range;
            for (std::uint64_t range = unclaimed; any(range); range = unclaimed) {
                if (!unclaimed.compare_exchange_weak(range, offset ? range - (1ull << 32) : range + 1)) continue;
                const int item = offset ? int(range >> 32) - 1 : int(std::uint32_t(range));
                if (!failed_ && task_(context_, item, thread)) failed_ = true;
                ++done;
            }
        }
        if (done) unfinished_ -= done;
    }

    void serve(int thread) {
        const auto& own = shares_[thread].range;
        while (!closing_) {
            work(thread);
            const auto bedtime = std::chrono::steady_clock::now() + std::chrono::milliseconds(1);
            for (unsigned spins = 1; !any(own) && !closing_; ++spins) {
                idle(spins);
                if (spins % kSpinsPerYield || std::chrono::steady_clock::now() < bedtime) continue;
                std::unique_lock<std::mutex> lock(mutex_);
                ++sleepers_;
                bell_.wait(lock, [&] { return any(own) || closing_; });
                --sleepers_;
            }
        }
    }

    const int size_;
    std::vector<Share> shares_;
    std::vector<std::thread> helpers_;
    std::mutex mutex_;
    std::condition_variable bell_;
    alignas(64) Task task_ = nullptr;
    void* context_ = nullptr;
    std::atomic<int> unfinished_{0};
    alignas(64) std::atomic<int> sleepers_{0};
    std::atomic<bool> failed_{false}, closing_{false}, cancelled_{false};
};
