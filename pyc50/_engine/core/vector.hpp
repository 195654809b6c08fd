// A std::vector that any thread may grow. Cython's own binding would raise a Python exception on a helper thread.
#pragma once

#include <cstddef>
#include <exception>
#include <vector>

#include "failure.hpp"

template <class T>
class Vector : public std::vector<T> {
    using Base = std::vector<T>;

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
