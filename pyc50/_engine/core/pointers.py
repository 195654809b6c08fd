"""Pointers into NumPy arrays, checked for type and layout. The caller keeps the array alive.

`None` gives a null pointer. Plain pointers keep memoryview support, which is slow to compile, out of the kernels.
"""

from typing import Any

import cython
import numpy as np
from cython.cimports.cpython.buffer import PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer
from cython.cimports.libc.stdint import uint8_t, uint16_t, uint64_t
from cython.cimports.libc.string import memcpy


@cython.cfunc
def _address(array: Any, dtype: Any) -> cython.p_void:
    if array is None:
        return cython.NULL
    if array.dtype is not dtype and array.dtype != dtype:  # Comparing records field by field is slow.
        raise TypeError(f"the engine needs an array of {np.dtype(dtype)}, not {array.dtype}")
    view = cython.declare(cython.Py_buffer)
    PyObject_GetBuffer(array, cython.address(view), PyBUF_SIMPLE)  # Refuses an array with gaps.
    start = view.buf
    PyBuffer_Release(cython.address(view))
    return start


@cython.cfunc
def floats(array: Any) -> cython.p_float:
    return cython.cast(cython.p_float, _address(array, np.float32))


@cython.cfunc
def doubles(array: Any) -> cython.p_double:
    return cython.cast(cython.p_double, _address(array, np.float64))


@cython.cfunc
def ints(array: Any) -> cython.p_int:
    return cython.cast(cython.p_int, _address(array, np.int32))


@cython.cfunc
def octets(array: Any) -> cython.pointer[uint8_t]:
    return cython.cast(cython.pointer[uint8_t], _address(array, np.bool_))


@cython.cfunc
def shorts(array: Any) -> cython.pointer[uint16_t]:
    return cython.cast(cython.pointer[uint16_t], _address(array, np.uint16))


@cython.cfunc
def words(array: Any) -> cython.pointer[uint64_t]:
    return cython.cast(cython.pointer[uint64_t], _address(array, np.uint64))


@cython.cfunc
def copied(start: cython.p_const_void, count: cython.Py_ssize_t, dtype: Any) -> Any:
    """A new read-only array holding the `count` items at `start`."""
    array = np.empty(count, dtype)
    if count:
        memcpy(_address(array, dtype), start, array.nbytes)
    array.flags.writeable = False
    return array
