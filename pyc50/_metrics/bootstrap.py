"""An interval for each figure, from the same predictions drawn again and again."""

import numpy as np
import pandas as pd

from pyc50._engine.core.structures import Doubles
from pyc50._metrics.performance import Performance
from pyc50._support.checks import number, whole
from pyc50._support.progress import Progress
from pyc50._support.types import Positions


def bootstrap_intervals(
    performance: Performance, units: Positions, are_groups: bool, level: float, resamples: int, seed: int
) -> pd.DataFrame:
    """Efron's percentile intervals. The predictions of one unit, which is a row or a group, are drawn together."""
    if number("level", level, 0, 1) in (0, 1):
        raise ValueError(f"level must be between 0 and 1, such as 0.95, not {level}")
    resamples = whole("resamples", resamples, 20, 100_000)
    generator = np.random.RandomState(whole("seed", seed, 0, 2**32 - 1))
    _, firsts, units = np.unique(units, return_index=True, return_inverse=True)
    if len(firsts) < 2:
        raise ValueError(f"intervals need at least two {'groups' if are_groups else 'rows'} to draw from")
    weights = performance.row_weights
    sizes = np.ones(len(firsts))
    if performance.has_counts and not are_groups:  # Each of the rows that a count stands for is drawn by itself.
        sizes = weights[firsts]
        weights = np.ones(len(units))

    drawn = []
    with Progress(True, "Resamples", resamples) as progress:
        for done in range(resamples):
            progress.reach(done)
            drawn.append(performance.weighted(weights * _times_drawn(sizes, generator)[units]).figures)
    figures = pd.DataFrame(drawn)
    tail = (1 - level) / 2
    return pd.DataFrame(
        {"estimate": performance.figures, "low": figures.quantile(tail), "high": figures.quantile(1 - tail)}
    )


def _times_drawn(sizes: Doubles, generator: np.random.RandomState) -> Positions:
    total = int(sizes.sum())
    if (sizes == 1).all():  # This is much quicker than the multinomial.
        return np.bincount(generator.randint(total, size=total), minlength=total)
    return generator.multinomial(total, sizes / total)
