# The kernels' growable array. A pointer into one does not survive its growth.

cdef extern from "vector.hpp" nogil:
    cdef cppclass vector "Vector"[T]:
        # The constructors that allocate are for the calling thread only.
        vector()
        vector(size_t size) except +
        vector(size_t size, const T& item) except +

        T& operator[](size_t place)
        T& back()
        T* begin()
        T* end()
        T* data()
        const T* const_data "data"()
        size_t size()
        bint empty()

        void clear()
        void pop_back()
        void erase(size_t place)
        void swap(vector& other)

        int reserve(size_t size) except -1
        int resize(size_t size) except -1
        int assign(size_t size, const T& item) except -1
        int push_back(const T& item) except -1
        int extend(const T* items, size_t count) except -1
