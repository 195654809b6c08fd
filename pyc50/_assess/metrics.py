"""Figures for how well predictions agree with the truth."""

import math
from typing import Any


def kappa_of(counts: Any) -> float:
    """Cohen's kappa, from a square table of counts."""
    shares = counts / counts.sum()
    chance = float(shares.sum(axis=0) @ shares.sum(axis=1))
    return float(shares.trace() - chance) / (1 - chance) if chance < 1 else math.nan
