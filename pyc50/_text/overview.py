"""What `print(model)` shows, and the `Call:` that it shares with `summary`."""

from collections.abc import Iterator
from dataclasses import fields
from statistics import fmean

from pyc50._columns.labels import number_text, r_text
from pyc50._fitted.control import C5_0Control, Control
from pyc50._fitted.fit import Fit
from pyc50._fitted.layout import TreeLayout
from pyc50._formula.functions import rounded
from pyc50._text.console import matrix_text, wrapped
from pyc50._text.kinds import words_for
from pyc50._text.last_stage import last_stage_text


def changed_options(control: Control) -> dict[str, object]:
    """The options that are not at their defaults. A seed matters only to `sample`."""
    unused = () if getattr(control, "sample", 0) else ("seed",)
    values = {field.name: (getattr(control, field.name), field.default) for field in fields(control)}
    return {name: value for name, (value, default) in values.items() if value != default and name not in unused}


def sizes(fit: Fit) -> list[int]:
    """As R's `size`, which for one tree counts the empty leaves that are drawn, though the report does not."""
    if fit.is_single("trees"):
        return [TreeLayout(fit.trees.fitted[0], fit.schema).drawn_leaves]
    return [classifier.size for classifier in fit.classifiers]


def call_text(fit: Fit) -> str:
    return f"\nCall:\n{wrapped(fit.call)}\n\n"


def overview_text(fit: Fit) -> str:
    words = words_for(fit)
    text = f"{call_text(fit)}{words.title}\n"
    text += f"Number of samples: {fit.rows} \nNumber of predictors: {len(fit.schema.predictors)} \n\n"
    kept = fit.trials.kept
    if fit.requested == 1:
        text += f"{words.size}: {sizes(fit)[0]} \n\n"
    else:
        stopped = f"requested;  {kept} used due to early stopping" if kept < fit.requested else ""
        text += f"Number of boosting iterations: {fit.requested} {stopped}\n"
        text += f"{words.average_size}: {_one_decimal(fmean(sizes(fit)))} \n\n"
    if phrases := ", ".join(_phrases(fit)):
        text += wrapped(f"Non-standard options: {phrases}") + "\n\n"
    if fit.costs is not None and fit.declares_costs:
        names = [r_text(fit.schema.classes[place]) for place in fit.costs.order]
        text += "Cost Matrix:\n" + matrix_text(fit.costs.given, names, names)
    return text + last_stage_text(fit)


def _phrases(fit: Fit) -> Iterator[str]:
    control = fit.control
    if not isinstance(control, C5_0Control):
        yield from (f"{name} = {value}" for name, value in changed_options(control).items())
        return
    phrases = {
        "attempt to group attributes": control.subset,
        "winnowing": control.winnow,
        "no global pruning": control.noGlobalPruning,
        f"confidence level: {number_text(control.CF)}": control.CF != 0.25,
        f"minimum number of cases: {number_text(control.minCases)}": control.minCases != 2,
        "fuzzy thresholds": control.fuzzyThreshold,
        f"{control.bands} utility bands": control.bands > 0,
        # R prints this when early stopping is off.
        "early stopping for boosting": fit.requested > 1 and not control.earlyStopping,
        f"{_one_decimal(100 * control.sample)}% sub-sampling": control.sample > 0,
        f"at most {control.maxDepth} tests on a path": control.maxDepth is not None,
    }
    yield from (phrase for phrase, applies in phrases.items() if applies)


def _one_decimal(x: float) -> str:
    return number_text(float(rounded(x, 1)))
