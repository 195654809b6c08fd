"""Numbers as C5.0 works them out for its report, in single precision."""

import numpy as np

from pyc50._engine.predict.evaluate import ErrorCounts


def single(x: float) -> float:
    return float(np.float32(x)) if abs(x) < 3.4e38 else x * np.inf


def tenth(x: float) -> str:
    return f"{np.rint(single(x * 10)) / 10:.8g}"


def divided(a: float, b: float) -> float:
    """Division in single precision that, like C's, does not mind a zero."""
    with np.errstate(all="ignore"):
        return float(np.float32(a) / np.float32(b))


def usage_percents(evaluation: ErrorCounts) -> dict[int, float]:
    """The predictors that the report lists, in its order."""
    counts = evaluation.usage
    order = [p for p in np.argsort(-counts, kind="stable").tolist() if counts[p] > 0]
    return {
        p: divided(100 * counts[p], max(evaluation.cases, 1)) for p in order if counts[p] >= 0.00001 * evaluation.cases
    }
