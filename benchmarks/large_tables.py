"""Fitting from Parquet, and `pyc50 predict` beside a pandas script.

python -m benchmarks.large_tables fit ROWS COLUMNS [arrow|dask|polars|duckdb ...]
python -m benchmarks.large_tables predict ROWS ...
"""

import multiprocessing
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow
import pyarrow.dataset
import pyarrow.parquet

from benchmarks.contender import fastest, megabytes
from benchmarks.workloads import noisy
from pyc50 import C5_0, data

_GROUP = 10_000
_SCRIPT = """import sys, pandas, pyc50
model = pyc50.load(sys.argv[1])
pyc50.predict(model, pandas.read_csv(sys.argv[2]), type=sys.argv[4]).to_csv(sys.argv[3], index=False)"""


def opened(library: str, path: Path) -> Any:
    if library == "dask":
        return __import__("dask.dataframe").dataframe.read_parquet(path, split_row_groups=True)
    if library == "polars":
        return __import__("polars").scan_parquet(path)
    return __import__("duckdb").read_parquet(str(path)) if library == "duckdb" else pyarrow.dataset.dataset(path)


def one_fit(library: str, path: Path) -> tuple[float, float, int]:
    """Seconds, the peak in megabytes beyond what the libraries take, and leaves."""
    table = opened(library, path)
    before = megabytes("VmRSS")
    seconds, model = fastest(lambda: C5_0("y ~ .", table, progress=False), 1)
    return seconds, megabytes("VmHWM") - before, model.size


def fit(folder: Path, rows: str, columns: str, *libraries: str) -> None:
    """The table is that of `noisy`, in doubles, so every column has as many values as rows.

    It is compressed as `DataFrame.to_parquet` would have it.
    """
    path, cells = folder / "table.parquet", int(rows) * int(columns)
    groups = (
        pyarrow.Table.from_pandas(noisy(min(_GROUP, int(rows) - start), int(columns), start + 1), preserve_index=False)
        for start in range(0, int(rows), _GROUP)
    )
    first = next(groups)
    with pyarrow.parquet.ParquetWriter(path, first.schema) as writer:
        writer.write_table(first)
        for group in groups:
            writer.write_table(group)
    print("| table | read by | fit | peak | bytes a cell | leaves |\n" + "| --- " * 6 + "|")
    for library in libraries or ["arrow"]:
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            seconds, peak, leaves = pool.apply(one_fit, (library, path))
        figures = f"{seconds:.0f} s | {peak / 1000:.2f} GB | **{1e6 * peak / cells:.1f}** | {leaves:,}"
        print(f"| {int(rows):,} x {columns} | {library} | {figures} |", flush=True)


def timed(*command: Any) -> tuple[float, float]:
    """The best of three in seconds, and the peak in megabytes. A small process starts it, whose peak it inherits."""
    starter = "import resource as r, subprocess as s, sys; s.check_call(sys.argv[1:]); print(r.getrusage(-1).ru_maxrss)"
    runs = []
    for _ in range(3):
        start = time.perf_counter()
        peak = subprocess.check_output([sys.executable, "-S", "-c", starter, sys.executable, *command])
        runs.append((time.perf_counter() - start, int(peak) * 1024 / 1e6))
    return min(runs)


def predict(folder: Path, *sizes: str) -> None:
    credit, model, rows, out = data("credit_data"), *(folder / name for name in ("m.json", "rows.csv", "out.csv"))
    C5_0("Status ~ .", credit).save(model)
    print("| rows | type | `pyc50 predict` | the script | ratio |\n" + "| --- " * 5 + "|")
    for size in map(int, sizes):
        credit.iloc[np.random.default_rng(1).integers(len(credit), size=size)].to_csv(rows, index=False)
        for kind in ("class", "prob"):
            ours = timed("-m", "pyc50", "predict", model, rows, "-o", out, "--type", kind)
            theirs = timed("-c", _SCRIPT, model, rows, out, kind)
            cells = " | ".join(f"{seconds:.1f} s, {peak:.0f} MB" for seconds, peak in (ours, theirs))
            print(f"| {size:,} | {kind} | {cells} | **{ours[0] / theirs[0]:.2f}** |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        {"fit": fit, "predict": predict}[sys.argv[1]](Path(scratch), *sys.argv[2:])
