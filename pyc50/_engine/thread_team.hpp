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

    // Call task(context, item, thread) once for each item. False if any call returned non-zero.
    bool run(Task task, void* context, int items, bool parallel) {
        if (!parallel || size_ < 2 || items < 2) {
            for (int item = 0; item < items; ++item)
                if (task(context, item, 0)) return false;
            return true;
        }
        if (helpers_.empty()) hire();
        task_ = task;
        context_ = context;
        failed_ = false;
        unfinished_ = items;
        unclaimed_ = std::uint64_t(items) << 32;
        if (sleepers_ > 0) wake();
        work(0);
        for (int spins = 0; unfinished_ > 0; ++spins)
            if (spins > kSpinsBeforeYield) std::this_thread::yield();
        return !failed_;
    }

private:
    static constexpr int kSpinsBeforeYield = 2000;

    static bool any(std::uint64_t range) { return std::uint32_t(range) < (range >> 32); }

    void hire() {
        try {
            for (int thread = 1; thread < size_; ++thread) helpers_.emplace_back([this, thread] { serve(thread); });
        } catch (const std::system_error&) {
            size_ = int(helpers_.size()) + 1;  // The system allows no more threads: do with fewer.
        }
    }

    void wake() {
        std::lock_guard<std::mutex> lock(mutex_);
        bell_.notify_all();
    }

    // Even threads take items from the front and odd ones from the back, so an item tends to stay in one cache.
    void work(int thread) {
        const bool back = thread % 2;
        std::uint64_t range = unclaimed_;
        int done = 0;
        while (any(range)) {
            if (!unclaimed_.compare_exchange_weak(range, back ? range - (std::uint64_t(1) << 32) : range + 1)) continue;
            if (task_(context_, back ? int(range >> 32) - 1 : int(std::uint32_t(range)), thread)) failed_ = true;
            ++done;
            range = unclaimed_;
        }
        if (done) unfinished_ -= done;
    }

    void serve(int thread) {
        while (!closing_) {
            work(thread);
            const auto bedtime = std::chrono::steady_clock::now() + std::chrono::microseconds(300);
            for (int spins = 0; !any(unclaimed_) && !closing_; ++spins) {
                if (spins < kSpinsBeforeYield) continue;
                std::this_thread::yield();
                if (std::chrono::steady_clock::now() < bedtime) continue;
                std::unique_lock<std::mutex> lock(mutex_);
                ++sleepers_;
                bell_.wait(lock, [this] { return any(unclaimed_) || closing_; });
                --sleepers_;
            }
        }
    }

    int size_;
    std::vector<std::thread> helpers_;
    std::mutex mutex_;
    std::condition_variable bell_;
    Task task_ = nullptr;
    void* context_ = nullptr;
    alignas(64) std::atomic<std::uint64_t> unclaimed_{0};  // First item in the low half, end in the high half.
    alignas(64) std::atomic<int> unfinished_{0};
    alignas(64) std::atomic<int> sleepers_{0};
    std::atomic<bool> failed_{false}, closing_{false}, cancelled_{false};
};
