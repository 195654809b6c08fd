"""What each of the engine's shortcuts saves, in instructions: python -m benchmarks.shortcuts [SHORTCUT ...]

It needs valgrind, and Rscript with mlbench. A count does not depend on what else the machine is doing.
"""

import os
import re
import subprocess
import sys
import tempfile
from dataclasses import fields
from functools import partial
from pathlib import Path
from unittest import mock

from benchmarks.workloads import WORKLOADS, Workload, noisy, waves
from pyc50 import C5_0
from pyc50._engine.core.structures import FitOptions, Shortcuts

FITS = {name: WORKLOADS[name] for name in ("credit", "churn", "letters", "large")} | {
    "rules": Workload("100,000 x 20, rules", lambda _: noisy(100_000), rules=True),
    "rounded": Workload("100,000 x 20, few values", lambda _: noisy(100_000).round(1)),
    "gaps": Workload("300,000 x 20 with gaps", lambda _: waves(300_000, gaps=True)),
    "million": Workload("1,000,000 x 20", lambda _: waves(1_000_000, gaps=False)),
}


def count(folder: Path, name: str, *shortcuts: str) -> None:
    """Under valgrind. Each fork's count includes its parent's so far, which the first fork shows."""
    work, counts = FITS[name], []
    table = work.table(folder)
    fit = partial(C5_0, f"{table.columns[-1]} ~ .", trials=work.trials, rules=work.rules, n_jobs=1, progress=False)
    fit(table.sample(500, random_state=1))  # Whatever it imports on use.
    for off in [None, {}, *({shortcut: False} for shortcut in shortcuts)]:
        if (child := os.fork()) == 0:
            if off is not None:
                with mock.patch("pyc50._learn.c50.FitOptions", partial(FitOptions, shortcuts=Shortcuts(**off))):
                    fit(table, control={"earlyStopping": False})
            os._exit(0)
        os.wait()
        counts.append(int(re.findall(r"summary: (\d+)", (folder / str(child)).read_text())[0]))
    idle, every, *without = counts
    print(f"| {work.title} |", *(f"{1 - (every - idle) / (each - idle):.0%} |" for each in without), flush=True)


def main(shortcuts: list[str]) -> None:
    print("| fit |", *(f"`{name}` |" for name in shortcuts), "\n" + "| --- " * (len(shortcuts) + 1) + "|", flush=True)
    for name in FITS:
        with tempfile.TemporaryDirectory() as folder:
            valgrind = ["valgrind", "--tool=cachegrind", "--cache-sim=no", f"--cachegrind-out-file={folder}/%p"]
            code = f"from benchmarks.shortcuts import *; count(Path({folder!r}), {name!r}, *{shortcuts})"
            subprocess.run([*valgrind, f"--log-file={folder}/log", sys.executable, "-c", code], check=True)


if __name__ == "__main__":
    main(sys.argv[1:] or [field.name for field in fields(Shortcuts) if field.name != "subtree_threads"])
