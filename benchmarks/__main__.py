"""pyc50 beside R's C50, scikit-learn and c50py, on the same rows: python -m benchmarks [WORK ...]

It needs Linux, and Rscript with C50 on PATH. The status is 1 if a floor is missed or a prediction is not R's.
"""

import argparse
import importlib.util
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.workloads import WORKLOADS, Workload

Figures = dict[str, float]
ROOT = Path(__file__).parents[1]


def contend(name: str, folder: Path, work: Workload, limit: float | None = None) -> Figures | str:
    program = [sys.executable, "-m", "benchmarks.contender", name]
    if name == "R":
        program = ["Rscript", str(ROOT / "benchmarks" / "contender.R")]
    arguments = [str(folder), str(work.trials), str(work.rules), str(1 if limit else work.repeats)]
    try:
        done = subprocess.run(program + arguments, capture_output=True, text=True, timeout=limit, cwd=ROOT)
    except subprocess.TimeoutExpired:
        return f"over {limit:g} s"
    return (
        json.loads(done.stdout.splitlines()[-1]) if done.returncode == 0 else f"failed: {done.stderr.splitlines()[-1]}"
    )


def measure(work: Workload, rounds: int, limit: float) -> dict[str, Figures | str]:
    """R and pyc50 take turns, so that a machine whose speed drifts treats them alike. Each keeps its best."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        table = work.table(folder)
        table.to_pickle(folder / "table.pickle")
        table.to_csv(folder / "table.csv", index=False)
        levels = {name: column.cat.categories.tolist() for name, column in table.select_dtypes("category").items()}
        (folder / "levels.json").write_text(json.dumps(levels))

        results: dict[str, Figures | str] = {}
        for _ in range(rounds):
            for name in ("R", "pyc50", "one thread"):
                figures, before = contend(name, folder, work), results.get(name)
                if isinstance(figures, str):
                    raise SystemExit(f"{name} on {work.title} {figures}")
                results[name] = (
                    {k: min(v, before[k]) for k, v in figures.items()} if isinstance(before, dict) else figures
                )
        plain = len(levels) == 1 and work.trials == 1
        for name, module, applies in (("scikit-learn", "sklearn", plain), ("c50py", "c50py", not work.rules)):
            results[name] = contend(name, folder, work, limit) if applies and importlib.util.find_spec(module) else "-"
        return results


def seconds(figures: Figures | str, step: str) -> str:
    if isinstance(figures, str):
        return figures
    return f"{figures[step]:.3g} s" if figures[step] >= 1 else f"{1000 * figures[step]:.3g} ms"


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", nargs="*", help=f"any of {', '.join(WORKLOADS)}; by default, all")
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--limit", type=float, default=30, help="seconds allowed to each of the other packages")
    options = parser.parse_args()

    short = False
    print("| work | step | R | pyc50 | times R | one thread | scikit-learn | c50py | peak MB: R, pyc50 |")
    print("| --- " * 9 + "|")
    for work in (WORKLOADS[name] for name in options.work or WORKLOADS):
        results = measure(work, options.rounds, options.limit)
        theirs, ours = results["R"], results["pyc50"]
        assert not isinstance(theirs, str)
        assert not isinstance(ours, str)
        for step, floor in zip(("fit", "predict"), work.floors, strict=True):
            ratio = theirs[step] / ours[step]
            short |= ratio < floor
            cells = [work.title * (step == "fit"), step, seconds(theirs, step), seconds(ours, step), f"**{ratio:.1f}**"]
            cells += [
                *(seconds(results[name], step) for name in ("one thread", "scikit-learn", "c50py")),
            ]
            cells.append(f"{theirs['peak']:.0f}, {ours['peak']:.0f}" * (step == "fit"))
            print(f"| {' | '.join(cells)} |", flush=True)
        if ours["same"] < 1:
            short = True
            print(f"{work.title}: only {ours['same']:.4%} of the predictions are R's", file=sys.stderr)
    return short


if __name__ == "__main__":
    sys.exit(main())
