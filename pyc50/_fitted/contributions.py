"""How far each predictor moves a row's probability of one class. docs/explaining.md has the definitions.

They are first found by the model's kind, for its own probabilities of some *outputs*: the target and all the other
classes together, or every class if a calibration will mix them.
"""

from dataclasses import dataclass

import numpy as np

from pyc50._engine.core.structures import Doubles
from pyc50._fitted.calibration import FLOOR, Calibration
from pyc50._fitted.kinds.scorer import Question
from pyc50._fitted.predict import Predictions
from pyc50._fitted.softmax import exact_along, gauss_rule

_MOST_VALUES = 1 << 22  # Worked on at a time.


@dataclass(frozen=True, eq=False)
class Contributions:
    values: Doubles  # For each row, and each of the schema's `players`.
    base: Doubles


def contributions_of(made: Predictions, target: int) -> Contributions:
    fit = made.fit
    size = len(made.index)
    fit.require_probabilities()
    classes = np.eye(len(fit.schema.classes))
    if fit.calibration:
        outputs = classes
    else:
        outputs = np.column_stack([classes[target], 1 - classes[target]])
    step = _MOST_VALUES // (len(fit.schema.players) * outputs.shape[1]) + 1
    if size <= step:
        return _of_some(made, outputs, target)
    parts = [
        _of_some(made.take(np.arange(start, min(start + step, size))), outputs, target)
        for start in range(0, size, step)
    ]
    return Contributions(np.concatenate([part.values for part in parts]), np.concatenate([part.base for part in parts]))


def _of_some(made: Predictions, outputs: Doubles, target: int) -> Contributions:
    fit = made.fit
    own = made.own_probabilities()
    sizes = fit.class_sizes * (1 if fit.class_weights is None else fit.class_weights)
    values, base = fit.scorer.contributions(Question(made.cells, own, outputs, sizes / sizes.sum(), made.n_jobs))
    if fit.calibration is None:
        return Contributions(values[:, :, 0], base[:, 0])
    slopes = _mean_slopes(fit.calibration, base, own, target)
    return Contributions(np.einsum("rpo,ro->rp", values, slopes), fit.calibration.applied(base)[:, target])


def _mean_slopes(calibration: Calibration, base: Doubles, own: Doubles, target: int) -> Doubles:
    """Of the target's calibrated probability in each of the model's own, on the line from the base to the row."""
    way = own - base
    slopes = np.zeros(own.shape)
    for point, weight in gauss_rule(own.shape[1]):
        shares = calibration.applied(here := base + point * way)
        is_target = np.arange(own.shape[1]) == target
        slopes += weight * calibration.slope * shares[:, [target]] * (is_target - shares) / (here + FLOOR)
    return exact_along(slopes, way, (calibration.applied(own) - calibration.applied(base))[:, target])
