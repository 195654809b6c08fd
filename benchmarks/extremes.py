"""How time and memory grow with depth, classes and levels: python -m benchmarks.extremes [depth|classes|levels ...]"""

import multiprocessing
import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.contender import fastest, megabytes
from pyc50 import C5_0


def chain(depth: int) -> pd.DataFrame:
    """Runs of 30 rows with alternate classes along one number, so that each test takes off one run."""
    x = np.arange(30 * depth)
    return pd.DataFrame({"x": x, "y": pd.Categorical(x // 30 % 2)})


def many_classes(classes: int) -> pd.DataFrame:
    """The class follows two of ten numbers, under noise."""
    random = np.random.default_rng(1)
    x = random.random((20_000, 10))
    score = (x[:, 0] + x[:, 1] + 0.02 * random.standard_normal(len(x))).argsort().argsort()
    return pd.DataFrame(x).add_prefix("x").assign(y=pd.Categorical(score * classes // len(x)))


def many_levels(levels: int) -> pd.DataFrame:
    """Twenty rows for each level, whose class it gives half of the time."""
    random = np.random.default_rng(1)
    codes = random.integers(levels, size=20 * levels)
    classes = np.where(random.random(len(codes)) < 0.5, codes % 10, random.integers(10, size=len(codes)))
    return pd.DataFrame({"f": pd.Categorical(codes), "x": random.random(len(codes)), "y": pd.Categorical(classes)})


TABLES = {
    "depth": (chain, (100, 1000)),
    "classes": (many_classes, (100, 1000)),
    "levels": (many_levels, (1000, 10_000)),
}


def one_fit(kind: str, size: int, rules: bool) -> tuple[float, float, int]:
    """Seconds, peak megabytes beyond the table, and the model's size."""
    warnings.simplefilter("ignore")
    table = TABLES[kind][0](size)
    Path("/proc/self/clear_refs").write_text("5")  # Start the peak afresh.
    before = megabytes("VmRSS")
    seconds, model = fastest(lambda: C5_0("y ~ .", table, rules=rules, progress=False), 1)
    return seconds, megabytes("VmHWM") - before, model.size


def main() -> None:
    print("| what grows | to | tree | rules |\n| --- | --- | --- | --- |")
    for kind in sys.argv[1:] or TABLES:
        for size in TABLES[kind][1]:
            cells = []
            for rules, parts in ((False, "leaves"), (True, "rules")):
                with multiprocessing.get_context("spawn").Pool(1) as pool:
                    seconds, memory, count = pool.apply(one_fit, (kind, size, rules))
                cells.append(f"{seconds:.2g} s, {memory:.0f} MB, {count:,} {parts}")
            print(f"| {kind} | {size:,} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
