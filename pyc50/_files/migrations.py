"""The state of a model from an older format version, as the present one has it. It predicts as it did."""

from typing import Any

from pyc50._columns.numerals import OTHER_MARK
from pyc50._decode.dates import LATEST_BY_POSIX
from pyc50._decode.formats import has_day, order_of


def migrated(model: Any, version: int) -> Any:
    if version < 2:  # It did not record what its input columns were.
        model = _with_schema(model, inputs=[])
    if version < 3:
        model = _from_version_2(model)
    if version < 4:
        model = _from_version_3(model)
    if version < 5:  # It had only trees and rules, and did not say which.
        model = model | {"kind": "trees" if "nodes" in model["classifiers"][0] else "rules"}
    return model


def _with_schema(model: Any, **parts: Any) -> Any:
    return model | {"schema": model["schema"] | parts}


def _from_version_2(model: Any) -> Any:
    """It took a cost below 1 as 1, measured every number from 0, and interpreted no text."""
    predictors = [predictor | {"origin": 0.0} for predictor in model["schema"]["predictors"]]
    inputs = [each | {"unit": "", "format": None, "missing": [], "as_r": True} for each in model["schema"]["inputs"]]
    costs = model["costs"] and model["costs"] | {"unit": 1.0}
    model = _with_schema(model, predictors=predictors, inputs=inputs)
    return model | {"costs": costs, "class_weights": None, "calibration": None, "decision": None}


def _from_version_3(model: Any) -> Any:
    """It kept only C5.0's own counts and cuts, and not where its weights came from."""
    predictors = [predictor | {"cuts": []} for predictor in model["schema"]["predictors"]]
    inputs = list(map(_input_from_version_3, model["schema"]["inputs"]))
    return _with_schema(model, predictors=predictors, inputs=inputs, weights=None) | {"tally": None}


def _input_from_version_3(entry: Any) -> Any:
    """Its other mark always set off thousands, its centuries were POSIX's, and a time of day was a date in 1970."""
    entry = entry | {"left_out": None, "case_matters": False, "codes": False, "merged": []}
    entry["signs"] = OTHER_MARK.get(entry["decimal"], "")
    entry["latest_year"] = LATEST_BY_POSIX
    entry["formats"] = []
    entry["order"] = None
    if format := entry["format"]:
        entry["formats"] = [format]
        entry["order"] = order_of(format)
        if not has_day(format):
            entry["kind"] = "time"
    if entry["kind"] in ("text", "factor") and not entry["as_r"]:
        entry["missing"] = ["?", *entry["missing"]]
    return entry
