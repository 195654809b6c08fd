"""The options that shape each learner."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, fields
from typing import Any

from pyc50._columns.labels import as_label, text_of
from pyc50._support.checks import describe, flag, number, refuse_unknown, whole
from pyc50._support.limits import MAX_CARD_CONDITIONS, MAX_CARD_RULES
from pyc50._support.rng import draw_index, just_drawn

_MOST_CASES = 2**31 - 1


class _Control:
    def __new__(cls, *_: Any, **given: Any) -> Any:
        known = [field.name for field in fields(cls)]  # type: ignore[arg-type]
        refuse_unknown(cls.__name__, {name: given[name] for name in given if name not in known}, known)
        return super().__new__(cls)

    def _settle(self, **checked: Any) -> None:
        vars(self).update(checked)


@dataclass(frozen=True)
class C5_0Control(_Control):
    """Options for `C5_0`, with R's names and defaults.

    Parameters
    ----------
    subset
        Let a test group the levels of a categorical predictor.
    bands
        Order rules by their effect on the errors, and report on this many bands of them (2 to 10,000).
    winnow
        Drop unhelpful predictors before the fit.
    noGlobalPruning
        Skip the last pruning step.
    CF
        The confidence factor. Smaller values prune more.
    minCases
        The least weight in at least two branches of a test.
    fuzzyThreshold
        Share a case near a threshold between both branches.
    sample
        The share of rows to train on, up to 0.999; the report then tests on others. 0 uses them all.
    seed
        The seed for `sample`, modulo 4096. By default it is drawn from `pyc50.r`'s generator, as in R.
    earlyStopping
        Let boosting stop when a classifier is very accurate or very inaccurate.
    label
        The outcome's name in the report.
    bug_compatible
        Give R's result, without an `RCompatWarning`, where R's is wrong.
    maxDepth
        The most tests on any path, and so the most conditions in a rule, or None for no limit. R has no such option.

    Examples
    --------
    >>> from pyc50 import C5_0, C5_0Control, data
    >>> iris = data("iris")
    >>> C5_0("Species ~ .", iris, control=C5_0Control(minCases=20)).size
    3
    """

    subset: bool = True
    bands: int = 0
    winnow: bool = False
    noGlobalPruning: bool = False
    CF: float = 0.25
    minCases: float = 2
    fuzzyThreshold: bool = False
    sample: float = 0
    seed: int | None = None
    earlyStopping: bool = True
    label: str = "outcome"
    _: KW_ONLY
    bug_compatible: bool = False
    maxDepth: int | None = None

    def __post_init__(self) -> None:
        switches = ("subset", "winnow", "noGlobalPruning", "fuzzyThreshold", "earlyStopping", "bug_compatible")
        self._settle(
            **{name: flag(name, getattr(self, name)) for name in switches},
            bands=int(number("bands", self.bands, 0, 10000)),
            CF=number("CF", self.CF, 0, 1),
            minCases=number("minCases", self.minCases, -_MOST_CASES, _MOST_CASES),
            sample=number("sample", self.sample, 0, 0.999),
            maxDepth=_checked_depth(self.maxDepth),
        )
        if self.bands == 1:
            raise ValueError("bands must be 0, or between 2 and 10000, not 1")
        if not isinstance(self.label, str):
            raise TypeError(f"label must be a string, not {self.label!r}")
        if self.seed is None:
            self._settle(seed=draw_index(4096))
            just_drawn(self)
        else:
            self._settle(seed=int(number("seed", self.seed) % 4096))


@dataclass(frozen=True)
class ID3Control(_Control):
    """Options for `ID3`.

    Parameters
    ----------
    minCases
        The least number of cases in at least two branches of a test.
    minGain
        The information gain, in bits, that a test must reach.
    maxDepth
        The most tests on any path, or None for no limit.

    Examples
    --------
    >>> from pyc50 import ID3, ID3Control, data
    >>> credit = data("credit_data")
    >>> ID3("Status ~ Records", credit, control=ID3Control(maxDepth=0)).size
    1
    """

    minCases: float = 1
    minGain: float = 0
    maxDepth: int | None = None

    def __post_init__(self) -> None:
        self._settle(**_early_limits(self))


@dataclass(frozen=True)
class C4_5Control(_Control):
    """Options for `C4_5`.

    Parameters
    ----------
    CF
        The confidence factor, above 0 and up to 0.5. Smaller values prune more.
    minCases, minGain, maxDepth
        As for `ID3Control`.
    prune
        Prune the grown tree pessimistically, with subtree raising.

    Examples
    --------
    >>> from pyc50 import C4_5, C4_5Control, data
    >>> iris = data("iris")
    >>> C4_5("Species ~ .", iris, control=C4_5Control(maxDepth=2)).size
    3
    """

    CF: float = 0.25
    minCases: float = 2
    minGain: float = 0
    maxDepth: int | None = None
    prune: bool = True

    def __post_init__(self) -> None:
        self._settle(**_early_limits(self), CF=number("CF", self.CF, 1e-12, 0.5), prune=flag("prune", self.prune))


@dataclass(frozen=True)
class ScorecardControl(_Control):
    """The arguments of `scorecard` that shape it. `monotone` is kept as pairs of a name and a class's text."""

    size: int = 20
    max_conditions: int = 3
    monotone: Any = ()

    def __post_init__(self) -> None:
        self._settle(
            size=whole("size", self.size, 1, MAX_CARD_RULES),
            max_conditions=whole("max_conditions", self.max_conditions, 1, MAX_CARD_CONDITIONS),
            monotone=_checked_monotone(self.monotone),
        )


def _checked_monotone(monotone: Any) -> tuple[tuple[str, str], ...]:
    if isinstance(monotone, Mapping):
        monotone = list(monotone.items())
    pairs = () if monotone is None else monotone
    if not (
        isinstance(pairs, list | tuple) and all(isinstance(pair, list | tuple) and len(pair) == 2 for pair in pairs)
    ):
        raise TypeError(
            f"monotone must map each predictor to the class that more of it favours, as in {{'Income': 'good'}}, not "
            f"{describe(monotone)}"
        )
    return tuple((str(name), text_of(as_label(label))) for name, label in pairs)


Control = C5_0Control | ID3Control | C4_5Control | ScorecardControl


def _early_limits(control: ID3Control | C4_5Control) -> dict[str, float | None]:
    return {
        "minCases": number("minCases", control.minCases, 1, _MOST_CASES),
        "minGain": number("minGain", control.minGain, 0),
        "maxDepth": _checked_depth(control.maxDepth),
    }


def _checked_depth(depth: Any) -> int | None:
    if depth is None:
        return None
    return whole("maxDepth", depth, 0, _MOST_CASES)
