"""The report's tables: errors, confusion, attribute usage and rule utility."""

import math
from collections.abc import Iterator, Sequence

from pyc50._engine.predict.evaluate import ErrorCounts, Score
from pyc50._fitted.fit import Fit
from pyc50._fitted.single_precision import usage_percents
from pyc50._text.drawing import width
from pyc50._text.kinds import words_for


def evaluation_text(fit: Fit, evaluation: ErrorCounts, *, usage: bool) -> str:
    parts = [*_error_table(fit, evaluation), confusion_text(fit, evaluation)]
    if usage:
        parts.append(usage_text(fit, evaluation))
    if fit.is_single("rules") and fit.c50_control.bands and fit.classifiers[0].size:
        parts += _utility(fit, evaluation)
    return "".join(parts)


def confusion_text(fit: Fit, evaluation: ErrorCounts) -> str:
    classes = fit.schema.class_spellings
    lines = _confusion_matrix if len(classes) <= 20 else _confusion_summary
    return "".join(lines(evaluation, classes))


def usage_text(fit: Fit, evaluation: ErrorCounts) -> str:
    lines = []
    for predictor, percent in usage_percents(evaluation).items():
        padding = " " * ((percent < 100) + (percent < 10))
        lines.append(f"\t{padding}{percent:.2f}%\t{fit.schema.name_spellings[predictor]}\n")
    return "".join(["\n\n\tAttribute usage:\n\n", *lines]) if lines else ""


def _figures(fit: Fit, evaluation: ErrorCounts, score: Score, columns: int = 4) -> str:
    cases = max(evaluation.cases, 1)
    cost = "" if fit.cost_table is None else f"{score.cost / cases:7.2f}"
    return f"{score.errors:{columns}d}({100 * score.errors / cases:4.1f}%){cost}"


def _error_table(fit: Fit, evaluation: ErrorCounts) -> Iterator[str]:
    words = words_for(fit)
    title, rule, heads = words.heading if fit.cost_table is None else words.heading_with_costs
    rows = [
        f"  {classifier.size:4d} {_figures(fit, evaluation, score)}"
        for classifier, score in zip(fit.classifiers, evaluation.trials, strict=True)
    ]
    if len(rows) == 1:
        yield f"\n\t{title}\n\t{rule}\n\t{heads}\n\n\t{rows[0]}   <<\n"
        return
    yield f"\nTrial\t{title}\n-----\t{rule}\n\t{heads}\n\n"
    yield from (f"{trial:4d}\t{row}\n" for trial, row in enumerate(rows))
    yield f"boost\t{words.boost_indent}{_figures(fit, evaluation, evaluation.overall, words.boost_columns)}   <<\n"


def _cell_width(largest: int, least: int) -> int:
    return math.floor(math.log10(max(largest, least) + 100)) + 2


def _confusion_matrix(evaluation: ErrorCounts, classes: Sequence[str]) -> Iterator[str]:
    cell = _cell_width(evaluation.confusion.max(), 10_000)
    letters = [f"({chr(ord('a') + i)})" for i in range(len(classes))]
    yield "\n\n\t" + "".join(letter.rjust(cell) for letter in letters) + "    <-classified as\n"
    yield "\t" + ("  " + "-" * (cell - 2)) * len(classes) + "\n"
    for letter, name, row in zip(letters, classes, evaluation.confusion.tolist(), strict=True):
        yield "\t" + "".join(str(count or "").rjust(cell) for count in row) + f"    {letter}: class {name}\n"


def _confusion_summary(evaluation: ErrorCounts, classes: Sequence[str]) -> Iterator[str]:
    confusion = evaluation.confusion
    totals = confusion.sum(axis=1)
    right = confusion.diagonal()
    cell = _cell_width(totals.max(), 100_000)
    margin = max(5, *map(width, classes))
    rows = [("Class", "Cases", "False", "False"), ("", "", "Pos", "Neg"), ("-----",) * 4]
    rows += zip(classes, totals, confusion.sum(axis=0) - right, totals - right, strict=True)
    yield "\n\n"
    for name, *fields in rows:
        yield f"\t  {name}{' ' * (margin - width(name))}" + "".join(f" {field:>{cell}}" for field in fields) + "\n"


def _utility(fit: Fit, evaluation: ErrorCounts) -> Iterator[str]:
    cost, dashes = ("", "") if fit.cost_table is None else ("   Cost", "   ----")
    yield f"\nRule utility summary:\n\n\tRules\t      Errors{cost}\n\t-----\t      ------{dashes}\n"
    for last, score in evaluation.bands:
        yield f"\t{'1-' if last > 1 else ''}{last}\t {_figures(fit, evaluation, score)}\n"
