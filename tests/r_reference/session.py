"""A real R, driven through rpy2."""

import atexit
import importlib.util
import json
import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

AVAILABLE = bool(importlib.util.find_spec("rpy2") and (os.environ.get("R_HOME") or shutil.which("R")))
MISSING = "needs rpy2, and R with C50 on PATH: see docs/contributing.md"


class RFailure(Exception):
    pass


@cache
def _worker():
    """R runs in another process, since its C++ runtime may be newer than the one NumPy has loaded here."""
    script = Path(__file__).with_name("worker.py")
    worker = subprocess.Popen([sys.executable, script], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    atexit.register(worker.communicate)
    return worker


def _described(value):
    if isinstance(value, pd.DataFrame | dict):
        kind = "list" if isinstance(value, dict) else "data.frame"
        return {"kind": kind, "values": {name: _described(item) for name, item in value.items()}}
    if not isinstance(value, pd.Series | np.ndarray):
        return value
    column = pd.Series(value)
    if isinstance(column.dtype, pd.CategoricalDtype):
        levels = {"levels": list(map(str, column.cat.categories)), "ordered": bool(column.cat.ordered)}
        return {"kind": "factor", "values": (column.cat.codes.astype(int) + 1).tolist(), **levels}
    if column.dtype.kind in "iuf":
        return {"kind": "numeric", "values": column.astype(float).tolist()}
    return {"kind": "character", "values": [None if pd.isna(text) else text for text in column]}


def run(code, **variables):
    """The value of some R code, by way of JSON."""
    request = {"code": code, "variables": {name: _described(value) for name, value in variables.items()}}
    print(json.dumps(request), file=_worker().stdin, flush=True)
    result = json.loads(_worker().stdout.readline())
    if isinstance(result, dict) and "failed" in result:
        raise RFailure(result["failed"])
    return result
