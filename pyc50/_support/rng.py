"""R's random number generator: a Mersenne Twister, seeded R's way. There is one for the process, as in R."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from pyc50._engine.draws import Draws

_T = TypeVar("_T")

# R takes the last 624 of 675 steps of x = 69069 * x + 1, from the seed. Each is a multiple of it, plus an offset.
_POWERS = np.cumprod([1] + [69069] * 675, dtype=np.uint32)
_FACTORS = _POWERS[1:]
_OFFSETS = np.cumsum(_POWERS[:-1], dtype=np.uint32)


class _Stream:
    def __init__(self) -> None:
        self.bits = np.random.MT19937()
        self.sample_kind = "Rejection"
        self.lock = threading.RLock()  # Held for a whole call, so that threads do not interleave its draws.
        self.last_made: object = None  # What the latest draws went into, if `train` needs to know.

    def seed(self, seed: int, sample_kind: str) -> None:
        self.restore((_FACTORS * np.uint32(seed % 2**32) + _OFFSETS)[-624:], 624, sample_kind)

    def state(self) -> tuple[NDArray[np.uint32], int, str]:
        with self.lock:
            state = self.bits.state["state"]
            return state["key"], state["pos"], self.sample_kind

    def restore(self, words: NDArray[np.uint32], position: int, sample_kind: str) -> None:
        with self.lock:
            self.sample_kind = sample_kind
            self.last_made = None
            self.bits.state = {"bit_generator": "MT19937", "state": {"key": words, "pos": position}}


stream = _Stream()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: setattr(stream, "lock", threading.RLock()))


@contextmanager
def seeded_aside(seed: int) -> Iterator[None]:
    """Draw from another seed, and then put the generator back as it was."""
    with stream.lock:
        before = stream.state()
        stream.seed(seed, stream.sample_kind)
        try:
            yield
        finally:
            stream.restore(*before)


def just_drawn(made: _T) -> _T:
    stream.last_made = made
    return made


def uniforms(count: int | np.integer[Any]) -> NDArray[np.float64]:
    with stream.lock:
        stream.last_made = None
        words = stream.bits.random_raw(int(count))
    return np.asarray(np.maximum(words * 2.3283064365386963e-10, 0.5 * 2.328306437080797e-10))


@contextmanager
def drawing() -> Iterator[Draws]:
    with stream.lock:
        stream.last_made = None
        yield Draws(stream.bits, stream.sample_kind == "Rounding")


def draw_index(n: int) -> int:
    """One whole number below `n`."""
    with drawing() as draws:
        return int(draws.with_replacement(n, 1)[0])
