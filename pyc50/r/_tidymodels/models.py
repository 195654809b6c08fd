"""parsnip's specifications of a model."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

import pandas as pd

from pyc50._columns.labels import as_label
from pyc50._fitted.control import C5_0Control
from pyc50._support.checks import describe, listing, number, one_of, refuse_unknown, whole
from pyc50._support.limits import MAX_TRIALS

_OF_ENGINE = {field.name for field in fields(C5_0Control)} - {"minCases", "sample"} | {"rules", "costs"}


class ToTune:
    def __repr__(self) -> str:
        return "tune()"


@dataclass(frozen=True, repr=False)
class Specification:
    function: str
    arguments: dict[str, Any]  # Those that were given.

    def __repr__(self) -> str:
        return f"{self.function}({', '.join(f'{name}={describe(value)}' for name, value in self.arguments.items())})"

    @property
    def tuned(self) -> list[str]:
        return [name for name, value in self.arguments.items() if isinstance(value, ToTune)]

    def options(self, rows: int, seed: int | None = None) -> dict[str, Any]:
        """For `fit_c50`, on so many rows."""
        if self.tuned:
            raise ValueError(f"{listing(self.tuned)} is still tune(); pass the model to tune_grid, or finalize_model")
        given: dict[str, Any] = {"seed": seed} | self.arguments
        trials = whole("trees", given.pop("trees", 1 if self.function == "decision_tree" else 15), 1, MAX_TRIALS)
        options = {
            "trials": trials,
            "rules": given.pop("rules", self.function == "C5_rules"),
            "costs": given.pop("costs", None),
        }
        given["minCases"] = min(number("min_n", given.pop("min_n", 2), 0), rows)
        given["sample"] = number("sample_size", given.pop("sample_size", 0), 0, 0.999)
        return options | {"control": C5_0Control(**given)}


def _specified(function: str, mode: str, engine: str, own: dict[str, Any], others: dict[str, Any]) -> Specification:
    one_of("mode", mode, ("classification", "unknown"))
    one_of("engine", engine, ("C5.0",))
    refuse_unknown(function, {name: x for name, x in others.items() if name not in _OF_ENGINE}, [*own, *_OF_ENGINE])
    return Specification(function, {name: value for name, value in (own | others).items() if value is not None})


def decision_tree(
    mode: str = "classification", engine: str = "C5.0", *, min_n: int | ToTune | None = None, **options: object
) -> Specification:
    """parsnip's `decision_tree`, with the C5.0 engine.

    Parameters
    ----------
    mode, engine, min_n, **options
        As for `boost_tree`.

    Returns
    -------
    specification
        For `fit`, `fit_resamples`, `tune_grid` and `last_fit`.

    Examples
    --------
    >>> from pyc50 import data, r
    >>> iris = data("iris")
    >>> r.fit(r.decision_tree(min_n=10), "Species ~ .", iris).size
    3
    """
    return _specified("decision_tree", mode, engine, {"min_n": min_n}, options)


def boost_tree(
    mode: str = "classification",
    engine: str = "C5.0",
    *,
    trees: int | ToTune | None = None,
    min_n: int | ToTune | None = None,
    sample_size: float | ToTune | None = None,
    **options: object,
) -> Specification:
    """parsnip's `boost_tree`, with the C5.0 engine. Any argument may be `r.tune()`.

    Parameters
    ----------
    mode, engine
        `"classification"` and `"C5.0"`, which are the only ones.
    trees
        C5.0's `trials`, by default 15.
    min_n
        Its `minCases`, by default 2, and at most the number of rows.
    sample_size
        Its `sample`, the share of the rows to train on.
    **options
        What R gives to `set_engine`: `rules`, `costs`, or the other options of `C5_0Control`.

    Returns
    -------
    specification
        For `fit`, `fit_resamples`, `tune_grid` and `last_fit`.

    Examples
    --------
    >>> from pyc50 import r
    >>> r.boost_tree(trees=r.tune(), CF=0.1)
    boost_tree(trees=tune(), CF=0.1)
    """
    return _specified("boost_tree", mode, engine, {"trees": trees, "min_n": min_n, "sample_size": sample_size}, options)


def C5_rules(
    mode: str = "classification",
    trees: int | ToTune | None = None,
    min_n: int | ToTune | None = None,
    engine: str = "C5.0",
    **options: object,
) -> Specification:
    """parsnip's `C5_rules`, which is `boost_tree` with `rules=True`.

    Parameters
    ----------
    mode, trees, min_n, engine, **options
        As for `boost_tree`.

    Returns
    -------
    specification
        For `fit`, `fit_resamples`, `tune_grid` and `last_fit`.

    Examples
    --------
    >>> from pyc50 import data, r
    >>> iris = data("iris")
    >>> r.fit(r.C5_rules(trees=1), "Species ~ .", iris).rbm
    True
    """
    return _specified("C5_rules", mode, engine, {"trees": trees, "min_n": min_n}, options)


def tune() -> ToTune:
    """tidymodels' mark of an argument that `tune_grid` is to choose. It is not `pyc50.tune`.

    Returns
    -------
    mark
        For an argument of `boost_tree` or its kin.

    Examples
    --------
    >>> from pyc50 import r
    >>> r.decision_tree(min_n=r.tune())
    decision_tree(min_n=tune())
    """
    return ToTune()


def finalize_model(x: Specification, parameters: pd.DataFrame | Mapping[str, Any]) -> Specification:
    """tune's `finalize_model`: a specification with values in place of `tune()`.

    Parameters
    ----------
    x
        The specification.
    parameters
        A table of one row, as from `select_best`, or a dict.

    Returns
    -------
    specification
        A new one.

    Examples
    --------
    >>> from pyc50 import r
    >>> r.finalize_model(r.boost_tree(trees=r.tune()), {"trees": 5})
    boost_tree(trees=5)
    """
    points: Any = parameters.to_dict("records") if isinstance(parameters, pd.DataFrame) else [parameters]
    if len(points) != 1 or any(name not in points[0] for name in checked(x).tuned):
        raise ValueError(f"parameters must give one value for each of {listing(checked(x).tuned)}")
    return replace(x, arguments=x.arguments | {name: as_label(points[0][name]) for name in x.tuned})


def checked(model: object) -> Specification:
    if not isinstance(model, Specification):
        raise TypeError(f"the model must come from r.decision_tree, r.boost_tree or r.C5_rules, not {describe(model)}")
    return model
