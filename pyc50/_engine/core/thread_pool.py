"""The threads of one call, and how Ctrl-C reaches them."""

from collections.abc import Callable

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.libcpp.algorithm import find
from cython.cimports.pyc50._engine.core.thread_pool import Task, new_workers
from cython.cimports.pyc50._engine.core.vector import vector


@cython.final
@cython.cclass
class ThreadPool:
    """Up to `size` threads, the caller's included. Helpers start on first use, run no Python, and end with the pool.

    During long work, the calling thread runs Python's signal handlers twenty times a second, and tells `watcher` the
    `progress`. An exception from either stops every thread.
    """

    def __init__(self, size: cython.int, watcher: Callable[[float], object] | None = None) -> None:
        self.size, self.watcher, self.progress = size, watcher, 0.0
        self.workers = new_workers(size, _attend, cython.cast(cython.p_void, self))
        self.shared = vector[Task]()

    @property
    def kinds_shared(self) -> int:
        """How many kinds of job have been large enough to share, by which a test knows that it has tried them all."""
        return self.shared.size()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def run(self, task: Task, context: cython.p_void, items: cython.int, work: cython.double) -> cython.int:
        """Do each item of a job that visits about `work` values; a small job stays on this thread."""
        parallel: cython.bint = work >= 8000 and items > 1 and self.size > 1
        if parallel and find(self.shared.begin(), self.shared.end(), task) == self.shared.end():
            self.shared.push_back(task)
        return self.workers.get().run(task, context, items, parallel)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def check(self, work: cython.Py_ssize_t) -> cython.int:
        """Note a step that visits about `work` values, and give up if the call is to stop. Every long loop calls it."""
        return self.workers.get().check(work)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _attend(pool: cython.p_void) -> cython.int:
    with cython.gil:
        PyErr_CheckSignals()
        watcher = cython.cast(ThreadPool, pool).watcher
        if watcher is not None:
            watcher(cython.cast(ThreadPool, pool).progress)
    return 0
