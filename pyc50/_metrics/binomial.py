"""The binomial distribution, for the interval and the test of an accuracy."""

import math

import numpy as np


class BinomialTails:
    """Exact binomial probabilities, since a plain install has no SciPy."""

    def __init__(self, n: int) -> None:
        self.n = n

    def at_least(self, k: int, rate: float) -> float:
        if k == 0 or rate >= 1:
            return 1.0
        if k < self.n * rate:
            return 1 - self._far_tail(self.n - k + 1, 1 - rate)
        return self._far_tail(k, rate)

    def _far_tail(self, start: int, rate: float) -> float:
        # Terms 40 standard deviations further out add nothing.
        successes = np.arange(start, min(self.n, start + int(20 * math.sqrt(self.n)) + 200))
        first = math.lgamma(self.n + 1) - math.lgamma(start + 1) - math.lgamma(self.n - start + 1)
        first += start * math.log(rate) + (self.n - start) * math.log1p(-rate)
        steps = np.log((self.n - successes) / (successes + 1)) + math.log(rate) - math.log1p(-rate)
        return math.exp(first) + float(np.exp(first + steps.cumsum()).sum())

    def rate_for(self, k: int, tail: float) -> float:
        """Clopper and Pearson's lower limit."""
        low, high = 0.0, 1.0
        for _ in range(60):
            middle = (low + high) / 2
            low, high = (middle, high) if self.at_least(k, middle) < tail else (low, middle)
        return low

    def interval(self, k: int) -> tuple[float, float]:
        """Clopper and Pearson's 95% interval for the rate."""
        return self.rate_for(k, 0.025), 1 - self.rate_for(self.n - k, 0.025)
