"""What the learners' functions share."""

from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np

from pyc50._columns.names import quoted_name
from pyc50._engine.core.structures import Doubles, Sample, tests_of
from pyc50._fitted.control import Control
from pyc50._fitted.cuts import values_at
from pyc50._fitted.fit import Fit
from pyc50._fitted.tally import tallied
from pyc50._frame.training import Encoded
from pyc50._support.caller import warn
from pyc50._support.checks import describe, listing
from pyc50._text.overview import changed_options

_C = TypeVar("_C", bound=Control)


def checked_control(control: Any, kind: type[_C]) -> _C:
    """The given options, which like R's may be a plain mapping, or the defaults."""
    if control is None or isinstance(control, Mapping):
        return kind(**(control or {}))
    if not isinstance(control, kind):
        raise TypeError(f"control must be made by {kind.__name__}(...), not {describe(control)}")
    return control


def call_of(function: str, arguments: Mapping[str, str], control: Control | None = None) -> str:
    """The call as a summary shows it, with the options that were changed."""
    parts = [f"{name}={text}" for name, text in arguments.items()]
    if control is not None and (changed := changed_options(control)):
        parts.append("control=" + call_of(type(control).__name__, {k: describe(v) for k, v in changed.items()}))
    return f"{function}({', '.join(parts)})"


def ready_to_show(made: Fit, encoded: Encoded, training: Sample, weights: Doubles | None, threads: int = 1) -> Fit:
    """With what its tables and plots need to know of the training rows: their counts, and their values at its cuts."""
    made = tallied(made, training, weights, threads)
    places = encoded.precise.keys() & made.tested_predictors
    if not places:
        return made
    tests = np.concatenate([tests_of(classifier) for classifier in made.scorer.rounded])
    cuts = {}
    for place in places:
        own = tests["cut"][tests["predictor"] == place].astype(np.float32)
        if values := values_at(own, encoded.rows.cells[place], encoded.precise[place], made.schema.predictors[place]):
            cuts[place] = values
    if cuts:
        return made.annotated(schema=made.schema.with_cuts(cuts))
    return made


def hint_at_serial_numbers(made: Fit, encoded: Encoded) -> None:
    """A DataFrame's numbers are predictors, as in R, even if they only number the rows."""
    tested = [made.schema.predictors[place].name for place in encoded.serial_numbers if place in made.tested_predictors]
    if tested:
        warn(
            f"the model tests {listing(tested)}, whose whole numbers never repeat. If it is an identifier, it says "
            f"nothing of new rows; leave it out, as in y ~ . - {quoted_name(tested[0])}"
        )
