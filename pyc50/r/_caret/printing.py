"""The text that caret prints for the result of `train`."""

from collections.abc import Iterator, Sequence
from typing import Any

from pyc50._columns.labels import number_text, r_text
from pyc50._text.console import common_format, wrapped_lines
from pyc50.r._caret.control import resampling_name
from pyc50.r._caret.record import TrainRecord

_LABELS = {
    "C5.0": "C5.0",
    "C5.0Cost": "Cost-Sensitive C5.0",
    "C5.0Tree": "Single C5.0 Tree",
    "C5.0Rules": "Single C5.0 Ruleset",
}
_STEPS = {"center": "centered", "scale": "scaled", "range": "re-scaling to [0, 1]", "medianImpute": "median imputation"}
_RULES = {"oneSE": " the one SE rule", "tolerance": " a tolerance rule"}


def train_text(fitted: TrainRecord) -> str:
    lines = [f"{_LABELS[fitted.method]} ", "", *_data(fitted), "", *_resampling(fitted)]
    return "\n".join(lines if fitted.control.method == "none" else [*lines, *_results(fitted)])


def _data(fitted: TrainRecord) -> Iterator[str]:
    rows, predictors, classes = map(str, (len(fitted.trainingData), fitted._predictors, len(fitted.levels)))
    width = max(map(len, (rows, predictors, classes)))
    yield f"{rows:>{width}} samples"
    # caret compares the padded count with 1, as text.
    is_plural = len(predictors) == width and predictors != "1"
    yield f"{predictors:>{width}} {'predictors' if is_plural else 'predictor'}"
    yield f"{classes:>{width}} classes: " + ", ".join(f"'{r_text(label)}'" for label in fitted.levels) + " "


def _resampling(fitted: TrainRecord) -> Iterator[str]:
    control = fitted.control
    if fitted.preProcess is None:
        yield "No pre-processing"
    else:
        steps = [f"{_STEPS.get(step, step)} ({len(names)})" for step, names in fitted.preProcess.items() if names]
        yield _wrapped(f"Pre-processing: {', '.join(steps) or ' (None)'}") + " "
    yield f"Resampling: {resampling_name(control)} "
    if control.method != "none":
        sizes = [str(len(rows)) for rows in control.index.values()]
        yield f"Summary of sample sizes: {', '.join(sizes if len(sizes) < 6 else [*sizes[:6], '...'])} "
    if control.sampling:  # The spelling is caret's.
        before = "" if fitted.preProcess is None else " prior to pre-processing"
        yield from (f"Addtional sampling using {control.sampling}-sampling{before}", "")


def _results(fitted: TrainRecord) -> Iterator[str]:
    results = fitted.results
    best = fitted.bestTune.to_dict("records")[0]
    varied = [name for name in results.columns if name in best and results[name].nunique() > 1]
    shown = (results.sort_values(varied) if varied else results)[[*varied, *fitted.perfNames]]
    yield "Resampling results across tuning parameters:" if len(results) > 1 else "Resampling results:"
    yield ""
    columns = [_padded([name, *_cells(shown[name].tolist())]) for name in shown.columns]
    yield from ("".join(f"  {cell}" for cell in row) for row in zip(*columns, strict=True))
    yield ""
    if held := [name for name in best if name not in (*varied, "parameter")]:
        sentences = (f"Tuning parameter '{name}' was held constant at a value of {_text(best[name])}" for name in held)
        yield _wrapped("\n".join(sentences))
    if len(results) > 1:
        rule = _RULES.get(fitted.control.selectionFunction, f"the {'largest' if fitted.maximize else 'smallest'} value")
        yield _wrapped(f"{fitted.metric} was used to select the optimal model using {rule}.")
        *others, last = (f"{name} = {_text(value, 7)}" for name, value in best.items())
        yield _wrapped(f"The final values used for the model were {', '.join(others)} and {last}.")


def _text(value: Any, digits: int = 15) -> str:
    if isinstance(value, float):
        return number_text(value, digits)
    return r_text(value)


def _cells(values: Sequence[Any]) -> list[str]:
    if isinstance(values[0], str):
        return list(values)
    if isinstance(values[0], bool):
        texts = list(map(r_text, values))
    else:
        texts = common_format(values)
    return [text.rjust(max(map(len, texts))) for text in texts]


def _padded(cells: Sequence[str]) -> list[str]:
    return [cell.ljust(max(map(len, cells))) for cell in cells]


def _wrapped(text: str) -> str:
    first, *rest = wrapped_lines(text)
    return "\n".join([first, *rest[-2:]])  # Of a longer text, caret loses the lines between.
