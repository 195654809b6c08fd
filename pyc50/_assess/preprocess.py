"""caret's pre-processing steps, learnt from training rows as expressions that the model then carries."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
import pandas as pd

from pyc50._columns.numbers import as_doubles, kind_of
from pyc50._engine.core.structures import Doubles
from pyc50._formula.design import imputed, scaled, shifted
from pyc50._formula.expressions import Column, Expression
from pyc50._support.checks import one_of

Step = Literal["zv", "nzv", "center", "scale", "range", "medianImpute"]


@dataclass(frozen=True, eq=False)
class Preprocessed:
    table: pd.DataFrame
    expressions: dict[str, Expression]
    columns: dict[str, list[str]]  # Those that each step changed, and those under "ignore" and "remove".


def checked_steps(steps: str | Sequence[str] | None) -> list[str]:
    if isinstance(steps, str):
        named = [steps]
    else:
        named = [] if steps is None else list(steps)
    named = [one_of("preProcess", step, get_args(Step)) for step in dict.fromkeys(named)]
    if "range" in named and {"center", "scale"} & set(named):
        raise ValueError("preProcess may have 'range', or 'center' and 'scale', but not both")
    return named


def preprocess(steps: Sequence[str], table: pd.DataFrame) -> Preprocessed:
    """The steps apply in caret's order, however they are listed, and only to numbers."""
    touched: dict[str, list[str]] = {step: [] for step in (*steps, "ignore", "remove") if step not in ("zv", "nzv")}
    columns = {}
    expressions = dict[str, Expression]()
    for name in table.columns:
        if kind_of(table[name], name) != "numeric":
            touched["ignore"].append(name)
            columns[name] = table[name].array
            expressions[name] = Column(name)
        elif _is_dropped(values := as_doubles(table[name]), steps):
            touched["remove"].append(name)
        else:
            columns[name], expressions[name], applied = _transformed(values, Column(name), steps)
            for step in applied:
                touched[step].append(name)
    if not columns:
        raise ValueError("preProcess removes every predictor")
    return Preprocessed(pd.DataFrame(columns), expressions, touched)


def _is_dropped(values: Doubles, steps: Sequence[str]) -> bool:
    if "zv" not in steps and "nzv" not in steps:
        return False
    counts = np.sort(np.unique(_known(values), return_counts=True)[1])
    if len(counts) < 2:
        return True
    return "nzv" in steps and bool(counts[-1] / counts[-2] > 19 and 100 * len(counts) / len(values) <= 10)


def _transformed(values: Doubles, x: Expression, steps: Sequence[str]) -> tuple[Doubles, Expression, list[str]]:
    applied = [step for step in steps if step in ("center", "scale", "medianImpute")]
    if "center" in steps:
        centre = _mean(_known(values))
        values = values - centre
        x = shifted(x, centre)
    if "scale" in steps:
        known = _known(values)
        spread = math.sqrt(math.fsum((known - _mean(known)) ** 2) / max(len(known) - 1, 1)) or 1.0
        values = values / spread
        x = scaled(x, spread)
    if "range" in steps and len(known := _known(values)) and (width := float(np.ptp(known))):
        least = float(known.min())
        values = (values - least) / width
        x = scaled(shifted(x, least), width)
        applied.append("range")
    if "medianImpute" in steps:
        median = float(np.median(known)) if len(known := _known(values)) else 0.0
        values = np.where(np.isnan(values), median, values)
        x = imputed(x, median)
    return values, x, applied


def _known(values: Doubles) -> Doubles:
    return values[~np.isnan(values)]


def _mean(values: Doubles) -> float:
    """With R's second pass, by which the mean of a constant is exact."""
    rough = math.fsum(values) / max(len(values), 1)
    return rough + math.fsum([*values, *[-rough] * len(values)]) / max(len(values), 1)
