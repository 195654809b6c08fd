// Threads that share out the items of one small job after another.
//
// A tree node is tens of microseconds of work, less than a Python thread pool takes to dispatch it.
// So helpers spin briefly between jobs before they sleep, and the caller works too: it never waits
// for a helper to wake, only for items already claimed. The threads live for one call, so forking is safe.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <exception>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "failure.hpp"

// Its methods and its callbacks return 0, or -1 with a Python exception set.
class Workers {
public:
    typedef int (*Task)(void* context, int item, int thread);
    typedef int (*Attend)(void* pool);

    Workers(int size, Attend attend, void* pool) : size_(size), attend_(attend), pool_(pool), shares_(size) {
        prepare_to_throw();
    }

    ~Workers() {
        closing_ = true;
        wake();
        for (auto& helper : helpers_) helper.join();
    }

    // Give up if another thread has. On the calling thread, also attend to Python if that is due.
    int check(std::ptrdiff_t work) {
        // A failure that the calling thread has yet to hear of is a helper's, and a helper fails only for memory.
        if (failed_.load(std::memory_order_relaxed)) return out_of_memory();
        if (size_ > 1 && !on_python_thread()) return 0;
        if ((work_done_ += work + kWorkPerCheck) < kWorkPerLookAtClock) return 0;
        work_done_ = 0;
        const auto now = Clock::now();
        if (now < attended_ + std::chrono::milliseconds(50)) return 0;
        attended_ = now;
        return attend_(pool_);
    }

    // Call task(context, item, thread) once for each item. One that fails may leave its thread's working space
    // half-changed, so no more are begun.
    int run(Task task, void* context, int items, bool parallel) {
        if (!parallel) {
            for (int item = 0; item < items; ++item)
                if (task(context, item, 0)) return -1;
            return 0;
        }
        if (!started_) start_helpers();
        task_ = task;
        context_ = context;
        unfinished_ = items;
        for (std::uint64_t thread = size_; thread-- > 0;)
            shares_[thread].range = (items * (thread + 1) / size_) << 32 | items * thread / size_;
        if (sleepers_ > 0) wake();
        bool raised = !work(0);
        for (unsigned spins = 1; unfinished_ > 0; ++spins) {
            idle(spins);
            if (spins % kSpinsPerYield == 0 && !raised && check(kWorkPerLookAtClock)) failed_ = raised = true;
        }
        if (!failed_) return 0;
        failed_ = false;
        return raised ? -1 : out_of_memory();
    }

private:
    using Clock = std::chrono::steady_clock;

    struct alignas(64) Share {
        std::atomic<std::uint64_t> range{0};  // Unclaimed items: the first in the low half, the end in the high half.
    };

    static constexpr unsigned kSpinsPerYield = 256;
    static constexpr std::ptrdiff_t kWorkPerCheck = 50, kWorkPerLookAtClock = 100000;

    // A thread's first C++ exception allocates, and aborts the process if it cannot. So allocate that now, if it fits.
    static bool prepare_to_throw() {
        void* volatile room = std::malloc(1 << 16);
        if (!room) return false;
        std::free(room);
        volatile int pending = std::uncaught_exceptions();
        return pending >= 0;
    }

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

    // If there is no room for a helper, the other threads take its share. Each prepares while the rest stand still.
    void start_helpers() {
        started_ = true;
        try {
            std::lock_guard<std::mutex> lock(mutex_);
            for (int thread = 1; thread < size_; ++thread) helpers_.emplace_back([this, thread] { serve(thread); });
        } catch (const std::exception&) {
        }
        for (unsigned spins = 1; prepared_ < helpers_.size(); ++spins) idle(spins);
    }

    void wake() {
        std::lock_guard<std::mutex> lock(mutex_);
        bell_.notify_all();
    }

    // A thread does its own share from the front, so an item tends to stay in one cache, and then others' from the back.
    // The result is false if one of this thread's tasks failed.
    bool work(int thread) {
        bool succeeded = true;
        int done = 0;
        for (int offset = 0; offset < size_; ++offset) {
            auto& unclaimed = shares_[(thread + offset) % size_].range;
            for (std::uint64_t range = unclaimed; any(range); range = unclaimed) {
                if (!unclaimed.compare_exchange_weak(range, offset ? range - (1ull << 32) : range + 1)) continue;
                const int item = offset ? int(range >> 32) - 1 : int(std::uint32_t(range));
                if (!failed_ && (thread ? task_on_helper(item, thread) : task_(context_, item, 0))) {
                    failed_ = true;
                    succeeded = false;
                }
                ++done;
            }
        }
        if (done) unfinished_ -= done;
        return succeeded;
    }

    int task_on_helper(int item, int thread) {
        try {
            return task_(context_, item, thread);
        } catch (...) {
            return -1;
        }
    }

    void serve(int thread) {
        {
            std::lock_guard<std::mutex> lock(mutex_);
            const bool able = prepare_to_throw();
            ++prepared_;
            if (!able) return;
        }
        const auto& own = shares_[thread].range;
        while (!closing_) {
            work(thread);
            const auto bedtime = Clock::now() + std::chrono::milliseconds(1);
            for (unsigned spins = 1; !any(own) && !closing_; ++spins) {
                idle(spins);
                if (spins % kSpinsPerYield || Clock::now() < bedtime) continue;
                std::unique_lock<std::mutex> lock(mutex_);
                ++sleepers_;
                bell_.wait(lock, [&] { return any(own) || closing_; });
                --sleepers_;
            }
        }
    }

    const int size_;
    const Attend attend_;
    void* const pool_;
    bool started_ = false;
    std::atomic<std::size_t> prepared_{0};
    std::vector<Share> shares_;
    std::vector<std::thread> helpers_;
    std::mutex mutex_;
    std::condition_variable bell_;
    alignas(64) Task task_ = nullptr;
    void* context_ = nullptr;
    std::atomic<int> unfinished_{0};
    alignas(64) std::atomic<int> sleepers_{0};
    std::atomic<bool> failed_{false}, closing_{false};
    alignas(64) std::ptrdiff_t work_done_ = 0;  // These two are the calling thread's.
    Clock::time_point attended_ = Clock::now();
};
