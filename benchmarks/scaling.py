"""pyc50 alone: growth with rows and columns, one-row prediction, and memory in large calls and over many fits.

python -m benchmarks.scaling [ROWS ...]
"""

import multiprocessing
import sys
import timeit
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.contender import fastest, megabytes
from benchmarks.workloads import noisy, onnx_feed
from pyc50 import C5_0, C5_0Control, data, scorecard


def one_tree(rows: int) -> tuple[float, float, int]:
    """Seconds, peak memory beyond the table as a multiple of its size in doubles, and leaves."""
    table = noisy(rows)
    Path("/proc/self/clear_refs").write_text("5")  # Start the peak afresh.
    before = megabytes("VmRSS")
    seconds, model = fastest(lambda: C5_0("y ~ .", table, progress=False), 1)
    extra = (megabytes("VmHWM") - before) * 1e6 / (rows * 20 * 8)
    again = [fastest(lambda: C5_0("y ~ .", table, progress=False), 2)[0]] if rows <= 10**6 else []
    return min([seconds, *again]), extra, model.size


def million_card() -> tuple[float, float]:
    """Seconds, and the whole process's peak in megabytes."""
    table = noisy(1_000_000)
    return fastest(lambda: scorecard("y ~ .", table, progress=False), 1)[0], megabytes("VmHWM")


def large_batch_in_onnx() -> tuple[float, float]:
    """The same figures."""
    import onnxruntime

    table = data("credit_data")
    model = C5_0("Status ~ .", table, trials=100, control=C5_0Control(earlyStopping=False))
    session = onnxruntime.InferenceSession(model.to_onnx())
    feed = onnx_feed(model, table.sample(100_000, replace=True, random_state=1))
    return fastest(lambda: session.run(None, feed), 1)[0], megabytes("VmHWM")


def main() -> None:
    print("| rows of 20 columns | fit | memory beyond the table, in tables | leaves |\n| --- | --- | --- | --- |")
    for rows in map(int, sys.argv[1:] or ["100000", "1000000"]):
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            seconds, extra, leaves = pool.apply(one_tree, (rows,))
        print(f"| {rows:,} | {seconds:.3g} s | {extra:.2f} | {leaves:,} |", flush=True)

    for title, work in (
        ("a scorecard on 1,000,000 x 20", million_card),
        ("ONNX Runtime, 100,000 rows of credit_data, 100 trials", large_batch_in_onnx),
    ):
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            seconds, peak = pool.apply(work)
        print(f"{title}: {seconds:.2g} s, and a peak of {peak:.0f} MB")

    wide = noisy(1000, 5000)
    print(f"1,000 rows of 5,000 columns: {fastest(partial(C5_0, 'y ~ .', wide, progress=False), 1)[0]:.2f} s")
    for name, outcome, trials in (("iris", "Species", 1), ("mlc_churn", "churn", 10), ("credit_data", "Status", 100)):
        table = data(name)
        model = C5_0(f"{outcome} ~ .", table, trials=trials, control=C5_0Control(earlyStopping=False))
        each = timeit.repeat(partial(model.predict, table.iloc[:1]), number=1, repeat=500)
        print(f"one row of {name}, {trials} trials: {1000 * median(each):.2f} ms")

    table, memory = data("credit_data").iloc[:1000], []
    for fit in range(1100):
        control = C5_0Control(winnow=fit % 3 == 0, fuzzyThreshold=fit % 5 == 0)
        C5_0("Status ~ .", table, trials=3, rules=fit % 2 == 0, control=control).predict(table)
        memory.append(megabytes("VmRSS"))
    print(f"memory after 100 fits, and after 1,000 more: {memory[99]:.1f} MB, {memory[-1]:.1f} MB")


if __name__ == "__main__":
    main()
