// How a kernel gives up, whichever thread it is on.
//
// On a Python thread it sets a Python exception and returns -1, which Cython passes up. A pool's helper thread must
// never reach that code, since it has no Python state, and from Python 3.12 that crashes the interpreter. There the
// kernel unwinds as a C++ exception to `Workers`, which tells the calling thread.
#pragma once

#include <Python.h>

struct Abandoned {};

inline bool on_python_thread() { return PyGILState_GetThisThreadState() != nullptr; }

inline int out_of_memory() {
    if (!on_python_thread()) throw Abandoned();
    const PyGILState_STATE state = PyGILState_Ensure();
    PyErr_SetString(PyExc_MemoryError, "not enough memory for the engine's working arrays");
    PyGILState_Release(state);
    return -1;
}
