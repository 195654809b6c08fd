"""Each of a user's jobs beside its peer, in the same run: python -m benchmarks.paths [ROW ...]

It needs Rscript with C50, caret and mlbench on PATH, and duckdb, lightgbm, onnxruntime and ydf. The status is 1 if a
floor is missed.
"""

import sys
import warnings

from benchmarks.paths import explaining, fitting, porting, shipping

JOBS = {
    "Fitting": fitting.ROWS,
    "Porting a script": porting.ROWS,
    "Judging and explaining": explaining.ROWS,
    "Scoring new rows": shipping.ROWS,
}


def main(names: list[str]) -> bool:
    known = [name for rows in JOBS.values() for name in rows]
    if not set(names) <= set(known):
        sys.exit(f"{__doc__}\nThe rows are {', '.join(known)}.")
    warnings.simplefilter("ignore")
    short = False
    for job, rows in JOBS.items():
        chosen = [row for name, row in rows.items() if name in (names or known)]
        if chosen:
            print(f"\n### {job}\n\n| ratio of times | times | ratio | floor |\n| --- | --- | --- | --- |")
        for row in chosen:
            first, second = row.times()
            short |= not row.least <= first / second <= row.most
            floor = f"at least {row.least:g}" if row.least else f"at most {row.most:g}"
            print(f"| {row.title} | {first:.3g} s / {second:.3g} s | **{first / second:.3g}** | {floor} |", flush=True)
    return short


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
