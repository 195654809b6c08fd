"""What a model does beyond C5.0, in words: its class weights, its calibration and its decision."""

from collections.abc import Callable
from typing import Any

import numpy as np

from pyc50._columns.labels import text_of
from pyc50._fitted.costs import Costs
from pyc50._fitted.fit import Fit


def costs_text(fit: Fit, costs: Costs, named: Callable[[Any], str] = text_of) -> str:
    classes = list(map(named, fit.schema.classes))
    matrix = costs.of_errors
    pairs = np.argwhere(matrix)
    listed = [f"{classes[true]} taken for {classes[said]} costs {matrix[said, true]:g}" for said, true in pairs[:12]]
    if len(pairs) > len(listed):
        listed.append(f"and so on for {len(pairs) - len(listed):,} more pairs in costMatrix")
    return ", ".join(listed)


def last_stage_facts(fit: Fit, named: Callable[[Any], str] = text_of, costs_are: str | None = None) -> dict[str, str]:
    """`costs_are` stands for a list of the costs."""
    classes = list(map(named, fit.schema.classes))
    facts = {}

    def by_class(values: np.ndarray) -> str:
        return ", ".join(f"{name} {value:.4g}" for name, value in zip(classes, values, strict=True))

    if fit.class_weights is not None:
        facts["Class weights"] = by_class(fit.class_weights)
    if calibration := fit.calibration:
        parameters = f"slope {calibration.slope:.4g}; intercepts {by_class(calibration.intercepts)}"
        facts["Calibration"] = f"learnt from {calibration.rows:,} held-out predictions; {parameters}"
    if (decision := fit.last_stage) and decision.costs:
        facts["Decision"] = (
            f"the class of least expected cost, where {costs_are or costs_text(fit, decision.costs, named)}"
        )
    elif decision and decision.label is not None:
        facts["Decision"] = f"{classes[decision.label]} from a probability of {decision.threshold:g} up"
    elif decision:
        facts["Decision"] = "the most probable class"
    return facts


def last_stage_text(fit: Fit) -> str:
    return "".join(f"{name}: {text}\n" for name, text in last_stage_facts(fit).items())
