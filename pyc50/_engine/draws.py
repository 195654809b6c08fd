"""The loops of R's `sample`, which take one draw after another from its generator."""

from typing import Any

import cython
import numpy as np
from cython.cimports.cpython.pycapsule import PyCapsule_GetPointer
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.libc.string import memmove
from cython.cimports.pyc50._engine.core.pointers import doubles, ints
from cython.cimports.pyc50._engine.core.thread_pool import ThreadPool
from cython.cimports.pyc50._engine.draws import BitGenerator

from pyc50._engine.core.structures import Doubles, Ints


@cython.final
@cython.cclass
class Draws:
    """From a NumPy Mersenne Twister, whose lock the caller holds. With `rounding`, as R drew before 3.6."""

    bits: object
    generator: cython.pointer[BitGenerator]
    rounding: cython.bint
    pool: ThreadPool  # For Ctrl-C.

    def __init__(self, bits: Any, rounding: bool) -> None:
        self.bits, self.rounding, self.pool = bits, rounding, ThreadPool(1)
        self.generator = cython.cast(cython.pointer[BitGenerator], PyCapsule_GetPointer(bits.capsule, b"BitGenerator"))

    @cython.cfunc
    @cython.exceptval(check=False)
    def uniform(self) -> cython.double:
        return max(
            self.generator.next_uint32(self.generator.state) * 2.3283064365386963e-10, 0.5 * 2.328306437080797e-10
        )

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def below(self, n: cython.int) -> cython.int:
        self.pool.check(0)
        if self.rounding:
            return cython.cast(cython.int, n * self.uniform())
        mask: uint64_t = n - 1
        step: cython.int
        for step in range(5):  # Set every bit below the highest.
            mask |= mask >> (1 << step)
        while True:
            value: uint64_t = self.generator.next_uint32(self.generator.state) >> 16
            if mask >> 15:
                value = value << 16 | self.generator.next_uint32(self.generator.state) >> 16
            if (value & mask) < cython.cast(uint64_t, n):
                return value & mask

    def with_replacement(self, n: cython.int, count: cython.Py_ssize_t) -> Ints:
        drawn = np.empty(count, np.int32)
        places = ints(drawn)
        for i in range(count):
            places[i] = self.below(n)
        return drawn

    def without_replacement(self, n: cython.int, count: cython.int) -> Ints:
        """Each value drawn is replaced by the last of those left."""
        drawn, left = np.empty(count, np.int32), np.arange(n, dtype=np.int32)
        places, values = ints(drawn), ints(left)
        for i in range(count):
            places[i] = self.below(n - i)
        for i in range(count):
            slot = places[i]
            places[i], values[slot] = values[slot], values[n - 1 - i]
        return drawn

    def weighted_without_replacement(self, shares: Doubles, order: Ints, count: cython.int) -> Ints:
        """It uses up the shares and their places. R adds them afresh for each draw, and the rounding matters."""
        drawn = np.empty(count, np.int32)
        places, chances, values = ints(drawn), doubles(shares), ints(order)
        last: cython.Py_ssize_t = len(shares) - 1
        mass = 1.0
        for i in range(count):
            self.pool.check(last)
            target, total = mass * self.uniform(), chances[0]
            slot: cython.Py_ssize_t = 0
            while slot < last and total < target:
                slot += 1
                total += chances[slot]
            places[i], mass = values[slot], mass - chances[slot]
            memmove(chances + slot, chances + slot + 1, (last - slot) * cython.sizeof(cython.double))
            memmove(values + slot, values + slot + 1, (last - slot) * cython.sizeof(cython.int))
            last -= 1
        return drawn

    def by_alias(self, shares: Doubles, count: cython.Py_ssize_t) -> Ints:
        """Walker's alias method: each slot keeps its own value up to some height, and an alias above it."""
        n: cython.int = len(shares)
        scaled, others, drawn = shares * n, np.arange(n, dtype=np.int32), np.empty(count, np.int32)
        short_then_tall = np.concatenate([others[scaled < 1], others[scaled >= 1][::-1]])
        heights, alias, slots, places = doubles(scaled), ints(others), ints(short_then_tall), ints(drawn)
        donor: cython.int = int(np.count_nonzero(scaled < 1))
        for i in range(n - 1):
            if not 0 < donor < n:
                break
            alias[slots[i]] = slots[donor]
            heights[slots[donor]] += heights[slots[i]] - 1
            donor += heights[slots[donor]] < 1
        slot: cython.int
        for i in range(count):
            if self.rounding:  # One draw gives both the slot and the height.
                self.pool.check(0)
                draw = self.uniform() * n
                slot = cython.cast(cython.int, draw)
                places[i] = slot if draw < heights[slot] + slot else alias[slot]
            else:
                slot = self.below(n)
                places[i] = slot if self.uniform() < (heights[slot] + slot) - slot else alias[slot]
        return drawn

    def heap_order(self, shares: Doubles) -> Ints:
        """The places of the shares, greatest first. It is a heapsort because R's is, and that decides ties."""
        n: cython.Py_ssize_t = len(shares)
        order = np.arange(n, dtype=np.int32)
        heap, values = ints(order), doubles(shares)
        for top in range(n // 2 - 1, -1, -1):
            _sink(heap, values, top, n)
        for end in range(n - 1, 0, -1):
            self.pool.check(0)
            heap[0], heap[end] = heap[end], heap[0]
            _sink(heap, values, 0, end)
        return order


@cython.cfunc
@cython.exceptval(check=False)
def _sink(heap: cython.p_int, values: cython.p_double, top: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.void:
    item = heap[top]
    while 2 * top + 1 < end:
        child = 2 * top + 1
        child += child + 1 < end and values[heap[child]] > values[heap[child + 1]]
        if values[item] <= values[heap[child]]:
            break
        heap[top], top = heap[child], child
    heap[top] = item
