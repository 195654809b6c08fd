"""`r.read_csv` and `read_data` beside `pandas.read_csv`: python -m benchmarks.reading [ROWS]

Each read has a process of its own, and its memory is the peak beyond what that held before. The readers take turns
in each of their six orders, since one is quicker in memory that another has just freed, and the best time counts.
The status is 1 if a reader takes over 2 times pandas' time or 3 times its memory, or amounts and timestamps take
over 1.5 times as long as a script that cleans them.
"""

import multiprocessing
import sys
import tempfile
from collections.abc import Iterator
from itertools import permutations
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.contender import fastest, megabytes
from benchmarks.workloads import noisy
from pyc50 import data, r, read_data

READERS = {"pandas": pd.read_csv, "r.read_csv": r.read_csv, "read_data": read_data}


def tables(rows: int) -> Iterator[tuple[str, pd.DataFrame]]:
    yield "20 columns of doubles", noisy(rows // 2)
    credit = data("credit_data").sample(rows, replace=True, random_state=1)
    yield "credit_data, with gaps", credit
    yield "mlc_churn", data("mlc_churn").sample(rows, replace=True, random_state=1)
    notes = np.random.default_rng(1).choice(["", "late, twice", "réglé"], rows)
    yield "credit_data, an identifier and quoted notes", credit.assign(id=[f"c{i}" for i in range(rows)], note=notes)
    yield "200 rows of 10,000 columns", pd.DataFrame(np.random.default_rng(1).normal(size=(200, 10_000)).round(4))
    yield "100 rows of 8,000 columns", pd.DataFrame(np.random.default_rng(1).normal(size=(100, 8000)).round(4))
    yield (
        "iris, and 16,000 empty columns",
        data("iris").join(pd.DataFrame(columns=range(16_000)).set_axis([""] * 16_000, axis=1)),
    )


def measured(reader: str, path: Path, small: Path) -> tuple[float, float]:
    READERS[reader](small)  # Whatever it imports on use.
    Path("/proc/self/clear_refs").write_text("5")
    before = megabytes("VmRSS")
    seconds, _ = fastest(lambda: READERS[reader](path), 1)
    return seconds, megabytes("VmHWM") - before


def amounts_and_timestamps(path: Path, rows: int = 300_000) -> float:
    """Beside a script that cleans the same columns with pandas."""
    random = np.random.default_rng(1)
    moments = pd.to_datetime(random.integers(1_600_000_000, 1_700_000_000, rows), unit="s")
    amounts = [f"${amount:,.2f}" for amount in random.gamma(2, 900, rows)]
    pd.DataFrame({"amount": amounts, "at": moments, "y": random.choice(["a", "b"], rows)}).to_csv(path, index=False)

    def by_hand() -> pd.DataFrame:
        table = pd.read_csv(path)
        amount = table["amount"].str.replace("$", "").str.replace(",", "").astype(float)
        return table.assign(amount=amount, at=pd.to_datetime(table["at"]))

    theirs, ours = (fastest(read, 7)[0] for read in (by_hand, lambda: read_data(path)))
    print(f"{rows:,} rows of amounts and timestamps: {ours / theirs:.2f} x the script's {theirs:.2f} s")
    return ours / theirs


def workbook(path: Path) -> None:
    data("mlc_churn").to_excel(path, index=False)
    theirs, ours = (fastest(read, 3)[0] for read in (lambda: pd.read_excel(path), lambda: read_data(path)))
    print(f"mlc_churn as a workbook: {ours / theirs:.2f} x read_excel's {theirs:.2f} s")


def main() -> bool:
    short = False
    print("| table | file | pandas | r.read_csv: time, memory | read_data: time, memory |\n" + "| --- " * 5 + "|")
    with (
        tempfile.TemporaryDirectory() as scratch,
        multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool,
    ):
        path, small = Path(scratch, "table.csv"), Path(scratch, "small.csv")
        for title, table in tables(int(sys.argv[1]) if sys.argv[1:] else 1_000_000):
            table.to_csv(path, index=False)
            table.head(300).to_csv(small, index=False)
            runs = [
                {each: pool.apply(measured, (each, path, small)) for each in order} for order in permutations(READERS)
            ]
            theirs, *ours = np.min([[run[reader] for reader in READERS] for run in runs], axis=0)
            short |= bool((ours / theirs > (2, 3)).any())
            cells = [title, f"{path.stat().st_size / 1e6:.0f} MB", f"{theirs[0]:.2f} s, {theirs[1]:.0f} MB"]
            cells += [f"{time:.1f} x, {memory:.1f} x" for time, memory in ours / theirs]
            print(f"| {' | '.join(cells)} |", flush=True)
        print(f"the first 5 rows of the last: {fastest(lambda: r.read_csv(path, nrows=5), 3)[0]:.3f} s")
        short |= amounts_and_timestamps(path) > 1.5
        workbook(Path(scratch, "table.xlsx"))
    return short


if __name__ == "__main__":
    sys.exit(main())
