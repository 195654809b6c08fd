// A std::vector that any thread may grow. Cython's own binding would raise a Python exception on a helper thread.
#pragma once

#include <cstddef>
#include <exception>
#include <vector>

#include "failure.hpp"

// A long array begins a cache line, so that no vector instruction straddles two.
template <class T>
struct Allocator {
    using value_type = T;
    static constexpr std::size_t kLong = 16384 / sizeof(T);
    static constexpr std::align_val_t kLine{64};

    Allocator() = default;
    template <class Other>
    Allocator(const Allocator<Other>&) {}
    bool operator==(const Allocator&) const { return true; }
    bool operator!=(const Allocator&) const { return false; }

    T* allocate(std::size_t size) {
        return (T*)(size < kLong ? operator new(size * sizeof(T)) : operator new(size * sizeof(T), kLine));
    }
    void deallocate(T* items, std::size_t size) { size < kLong ? operator delete(items) : operator delete(items, kLine); }
};

template <class T>
class Vector : public std::vector<T, Allocator<T>> {
    using Base = std::vector<T, Allocator<T>>;

public:
    using Base::Base;

    T* begin() { return Base::data(); }
    T* end() { return Base::data() + Base::size(); }
    void erase(std::size_t place) { Base::erase(Base::begin() + place); }

    int reserve(std::size_t size) { return attempt([&] { Base::reserve(size); }); }
    int resize(std::size_t size) { return attempt([&] { Base::resize(size); }); }
    int assign(std::size_t size, const T& item) { return attempt([&] { Base::assign(size, item); }); }
    int push_back(const T& item) { return attempt([&] { Base::push_back(item); }); }
    int extend(const T* items, std::size_t count) {
        return attempt([&] { Base::insert(Base::end(), items, items + count); });
    }

private:
    template <class Growth>
    static int attempt(Growth growth) {
        try {
            growth();
            return 0;
        } catch (const std::exception&) {
        }
        return out_of_memory();
    }
};
