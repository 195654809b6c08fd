"""The threads of one call, and the flag that stops them."""

from collections.abc import Callable

import cython
from cython.cimports.cpython.exc import PyErr_Clear
from cython.cimports.pyc50._engine.crew import Task, new_team


@cython.final
@cython.cclass
class Crew:
    """Up to `size` threads, the caller's included. Helpers start on first use and end with the crew."""

    def __init__(self, size: cython.int) -> None:
        self.size = size
        self.team = new_team(size)
        self.progress = 0.0

    def cancel(self) -> None:
        """Make the kernels that use this crew stop soon. Any thread may call it."""
        self.team.get().cancel()

    def each(self, function: Callable[[int, int], object], items: cython.int, work: cython.double) -> None:
        """`run` for a Python function of the item and the thread, which must spend its time without the GIL."""
        errors: list[BaseException] = []
        job = (function, errors)
        with cython.nogil:
            self.run(_call, cython.cast(cython.p_void, job), items, work)
        if errors:
            raise errors.pop()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def run(self, task: Task, context: cython.p_void, items: cython.int, work: cython.double) -> cython.int:
        """Do each item of a job that visits about `work` values; a small job stays on this thread."""
        if not self.team.get().run(task, context, items, work >= 8000):
            with cython.gil:
                PyErr_Clear()  # The task's own exception, if it failed on this thread.
                self.check()
                raise MemoryError("not enough memory for the engine's working arrays")
        return self.check()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def check(self) -> cython.int:
        if self.cancelled():
            with cython.gil:
                raise KeyboardInterrupt
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def cancelled(self) -> cython.bint:
        return self.team.get().cancelled()


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _call(job: cython.p_void, item: cython.int, thread: cython.int) -> cython.int:
    with cython.gil:
        function, errors = cython.cast(tuple, job)
        _attempt(function, errors, item, thread)
    return 0


def _attempt(function: Callable[[int, int], object], errors: list[BaseException], item: int, thread: int) -> None:
    """Keep an exception for the caller's thread, and do nothing more after one."""
    try:
        if not errors:
            function(item, thread)
    except BaseException as error:
        errors.append(error)
