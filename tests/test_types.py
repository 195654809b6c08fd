"""What a type checker makes of calls to the public functions."""

import importlib.util
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

PREAMBLE = """
from typing import Any, assert_type
import numpy as np, pandas as pd, polars as pl
from pyc50 import *
f, d = "Species ~ .", data("iris")
m = C5_0(f, d)
"""
ACCEPTED = """
assert_type(predict(m, d, type="prob"), pd.DataFrame)
assert_type(predict(m, d, 1, "prob"), pd.DataFrame)
assert_type(m.predict(d, type="prob", smoothing="laplace"), pd.DataFrame)
assert_type(predict(m, d), "pd.Series[Any]")
assert_type(predict(m, pl.DataFrame(), type="prob"), pd.DataFrame)
assert_type(cross_validate(f, d, trials=3, folds=r.createFolds(d["Species"])), Assessment)
assert_type(m.explain({"a": 1})[0], Explanation)
C5_0(np.ones((2, 2)), ["a", "b"], costs=[[0, 1], [2, 0]], na_action=r.na_omit, control={"CF": 0.1})
C5_0(x=pl.DataFrame(), y=pl.Series(), weights="w", subset=d["Sepal.Width"] > 3)
"""
REJECTED = """
predict(m, d, type="probs")
predict(d, m)
C5_0(f, d, trials="10")
C5_0(f, d, trails=10)
m.to_sql("t", dialect="oracle")
C5imp(m, metric="gini")
prune(m, "best")
cross_validate(f, d, rules="yes")
"""


def test_mypy_rejects_just_the_wrong_calls(tmp_path):
    if not (importlib.util.find_spec("mypy") and importlib.util.find_spec("pandas-stubs")):
        pytest.skip("needs the lint extra")
    code = PREAMBLE + ACCEPTED + REJECTED
    (tmp_path / "calls.py").write_text(code)
    root = Path(__file__).parents[1]
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", tmp_path / "calls.py"]
    report = subprocess.run(
        command, capture_output=True, text=True, cwd=root, env=os.environ | {"NO_COLOR": "1"}
    ).stdout
    flagged = {code.splitlines()[int(line) - 1] for line in re.findall(r"calls.py:(\d+): error", report)}
    assert flagged == set(REJECTED.strip().splitlines()), report
