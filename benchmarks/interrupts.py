"""The longest that Ctrl-C would wait, in calls chosen to have long steps: python -m benchmarks.interrupts [SECONDS]

A timer signals every 10 ms, and the figure is the longest gap between two runs of its handler. Each call is stopped
after so many seconds. The status is 1 if any gap is over a second.
"""

import signal
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.workloads import noisy
from pyc50 import C4_5, C5_0, ID3, predict, scorecard


def longest_wait(call: Callable[[], Any], seconds: float) -> float:
    moments = [time.perf_counter()]

    def note(*_: object) -> None:
        moments.append(time.perf_counter())
        if moments[-1] > moments[0] + seconds:
            signal.setitimer(signal.ITIMER_REAL, 0)
            raise KeyboardInterrupt

    signal.signal(signal.SIGALRM, note)
    signal.setitimer(signal.ITIMER_REAL, 0.01, 0.01)
    with suppress(KeyboardInterrupt):
        call()
        signal.setitimer(signal.ITIMER_REAL, 0)
    return float(np.diff([*moments, time.perf_counter()]).max())


def calls() -> Iterator[tuple[str, Callable[[], Any]]]:
    random = np.random.default_rng(1)
    levels = pd.DataFrame({name: pd.Categorical(random.integers(9999, size=30_000)) for name in "fg"})
    classes = random.integers(1000, size=200_000)
    yield "9,999 levels, 1,000 classes", lambda: C5_0(levels, classes[:30_000])
    yield "9,999 levels, 10 classes", lambda: C5_0(levels, classes[:30_000] % 10)
    gappy_levels = levels.mask(random.random(levels.shape) < 0.4)
    yield "the same, ungrouped, with gaps", lambda: C4_5(gappy_levels, classes[:30_000] % 10)
    yield "ID3, 9,999 levels", lambda: ID3(levels, classes[:30_000] % 10)

    table = noisy(200_000)
    x, gappy = table.iloc[:, :-1], table.iloc[:, :-1].mask(random.random((200_000, 20)) < 0.3)
    yield "200,000 rows, 1,000 classes", lambda: C5_0(x, classes)
    yield "the same, C4.5", lambda: C4_5(x, classes)
    yield "the same, a scorecard", lambda: scorecard(x, classes)
    yield "a scorecard of 100 rules", lambda: scorecard("y ~ .", table, size=100)
    costs = 1 + random.random((1000, 1000))
    yield "1,000 classes with costs", lambda: C5_0(x[:4000], np.arange(4000) % 1000, costs=costs, trials=3)
    yield "rules on 200,000 rows", lambda: C5_0("y ~ .", table, rules=True, control={"bands": 10})
    yield "soft thresholds with gaps", lambda: C5_0(gappy, table["y"], control={"fuzzyThreshold": True})
    chain = pd.DataFrame(np.eye(1500).repeat(3, axis=0)).reindex(range(10_000), fill_value=0)
    ends = pd.Categorical(np.where(np.arange(10_000) < 4500, 1, 0), range(100))
    yield "rules from a chain 1,500 deep", lambda: C5_0(chain, ends, rules=True, control={"noGlobalPruning": True})

    boosted = C5_0("y ~ .", table[:20_000], trials=10)
    yield "predict on blank rows", lambda: predict(boosted, x * np.nan)
    large = noisy(5_000_000)
    yield "5,000,000 rows", lambda: C5_0("y ~ .", large)
    yield "predict on those", lambda: predict(boosted, large, type="prob")


def main() -> bool:
    warnings.simplefilter("ignore")
    waits = []
    print("| call | longest wait |\n| --- | --- |")
    for title, call in calls():
        waits.append(longest_wait(call, float(sys.argv[1]) if sys.argv[1:] else 20))
        print(f"| {title} | {waits[-1]:.2f} s |", flush=True)
    return max(waits) > 1


if __name__ == "__main__":
    sys.exit(main())
