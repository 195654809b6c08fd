"""Numbers and sums, as an explanation writes them."""

from collections.abc import Sequence
from functools import lru_cache

from pyc50._views.wording import count_text

MOST_LEVELS = 20  # Of one condition, that are listed in every row's steps.


@lru_cache(1 << 14)
def figure(x: float) -> str:
    return count_text(x, 3)


def sum_of(terms: Sequence[str]) -> str:
    return terms[0] if len(terms) == 1 else f"({' + '.join(terms)})"


def share_of(mine: Sequence[float], every: Sequence[float]) -> str:
    """Some terms as a share of all."""
    return f"{sum_of(list(map(figure, mine)))} / {sum_of(list(map(figure, every)))} = {sum(mine) / sum(every):.3f}"
