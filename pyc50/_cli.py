"""The command line: fit, summary, predict and plot."""

import argparse
import csv
import io
import os
import re
import sys
import warnings
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any, NoReturn

import pandas as pd

from pyc50._api.functions import load, read_rds
from pyc50._api.model import Model
from pyc50._checks import optional
from pyc50._columns.labels import text_of
from pyc50._control import C5_0Control
from pyc50._files.disk import write_file
from pyc50._formula.expressions import Column
from pyc50._formula.places import without_place
from pyc50._learn.c50 import C5_0
from pyc50._version import __version__
from pyc50.r._read import make_names, read_csv

_FORMULA_START = re.compile(r"\s*[=+\-@]|[\t\r\n]")
_NUMBER = re.compile(r"[-+]?[0-9.]+([eE][-+]?[0-9]+)?")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"pyc50: error: {message} (see {self.prog} --help)\n")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="pyc50", description="C5.0 decision trees and rules, with the results of R's C50.")
    parser.add_argument("--version", action="version", version=f"pyc50 {__version__}")
    commands = parser.add_subparsers(required=True, metavar="command")

    def command(name: str, run: Any, purpose: str, output: str | None, *, model: bool, table: bool) -> Any:
        sub = commands.add_parser(name, help=purpose, description=purpose)
        sub.set_defaults(run=run)
        if model:
            sub.add_argument("model", help="a model file: .json, or R's .rds")
        if table:
            sub.add_argument("data", help="a CSV file with a header; blank cells and NA are missing")
            sub.add_argument("--sep", help="the separator, if it cannot be worked out")
            sub.add_argument("--dec", help="the decimal mark, likewise")
            sub.add_argument("--encoding", help="the file's encoding, likewise")
        if output:
            sub.add_argument("-o", "--output", help=output, required=name == "plot")
        return sub

    fit = command(
        "fit",
        _fit,
        "fit a model and print its summary",
        "save the model: .json, or .rds for R",
        model=False,
        table=True,
    )
    fit.add_argument("formula", help='such as "y ~ ."')
    fit.add_argument("--trials", type=int, default=1, help="boosting trials, 1 to 100")
    fit.add_argument("--rules", action="store_true", help="make rules, not a tree")
    fit.add_argument("--weights", metavar="COLUMN", help="a column of case weights")
    fit.add_argument("--cf", dest="CF", type=float, help="the confidence factor (default 0.25)")
    fit.add_argument("--min-cases", dest="minCases", type=int, help="the least cases in two branches (default 2)")
    fit.add_argument("--winnow", action="store_true", help="drop unhelpful predictors first")
    fit.add_argument("--fuzzy-threshold", dest="fuzzyThreshold", action="store_true", help="use soft thresholds")
    fit.add_argument("--no-progress", action="store_true", help="never show a progress bar")
    command("summary", _summary, "print a model's summary", None, model=True, table=False)
    predict = command(
        "predict", _predict, "write predictions as CSV", "a file, in place of standard output", model=True, table=True
    )
    predict.add_argument("--type", choices=["class", "prob"], default="class", help="classes or probabilities")
    predict.add_argument("--trials", type=int, help="use only the first so many trials")
    predict.add_argument("--unseen", choices=["error", "missing"], default="error", help="how to take a new level")
    plot = command("plot", _plot, "draw a model", "the picture: .png, .svg or .pdf", model=True, table=False)
    plot.add_argument("--trial", type=int, default=0, help="which trial, counting from 0")
    plot.add_argument("--subtree", type=int, help="draw only this node and what is below it")
    plot.add_argument("--max-depth", type=int, help="fold the tree below this depth")
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with warnings.catch_warnings(record=True) as caught:
            _refuse_overwriting_input(options)
            options.run(options)
            sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python would complain again on exit.
        return 1
    except KeyboardInterrupt:
        _tell("error", "interrupted")
        return 130
    except (ValueError, TypeError, OSError, ImportError, MemoryError) as error:
        _tell(
            "error", f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and error.filename else error
        )
        return 1
    for warning in caught:
        _tell("warning", warning.message)
    return 0


def _tell(kind: str, message: object) -> None:
    text = re.sub(r"\b(sep|dec|unseen)=", r"--\1 ", without_place(str(message))).replace("fileEncoding=", "--encoding ")
    text = re.sub(r"; pass fill=True.*| C5_0Control\(bug_compatible.*", "", text)  # Advice that only Python can take.
    print(f"pyc50: {kind}: {' '.join(text.splitlines())}", file=sys.stderr)


def _refuse_overwriting_input(options: argparse.Namespace) -> None:
    output = getattr(options, "output", None)
    for source in filter(None, (getattr(options, name, None) for name in ("model", "data"))):
        if output and Path(output).is_file() and Path(output).samefile(source):
            raise ValueError(f"the output {output} would overwrite an input")


def _load(path: str) -> Model:
    return read_rds(path) if path.lower().endswith(".rds") else load(path)


def _read(options: argparse.Namespace, as_written: Any, **more: Any) -> pd.DataFrame:
    """Columns get R's names, except where `as_written` holds for the name in the file."""
    file = {
        "sep": options.sep and options.sep.replace("\\t", "\t"),
        "dec": options.dec,
        "fileEncoding": options.encoding,
    }
    table = read_csv(options.data, check_names=False, **file, **more)
    names = zip(table.columns, make_names(list(table.columns)), strict=True)
    return table.set_axis([written if written and as_written(written) else tidy for written, tidy in names], axis=1)


def _fit(options: argparse.Namespace) -> None:
    table = _read(
        options,
        lambda name: f"`{name}`" in options.formula or name == options.weights,
        na_strings=["NA", ""],
        stringsAsFactors=True,
    )
    given = {field.name: getattr(options, field.name, None) for field in fields(C5_0Control)}
    model = C5_0(
        options.formula,
        table,
        weights=options.weights,
        trials=options.trials,
        rules=options.rules,
        control=C5_0Control(**{name: value for name, value in given.items() if value is not None}),
        progress=not options.no_progress,
    )
    if options.output:
        (model.to_rds if options.output.lower().endswith(".rds") else model.save)(options.output)
    print(model.summary(), end="")


def _summary(options: argparse.Namespace) -> None:
    print(_load(options.model).summary(), end="")


def _predict(options: argparse.Namespace) -> None:
    model = _load(options.model)
    schema = model._fit.schema
    # A column of text levels stays text even if, in this file, they all look like numbers.
    texts = {
        p.expression.name: p
        for p in schema.predictors
        if isinstance(p.expression, Column) and any(isinstance(level, str) for level in p.levels)
    }
    table = _read(
        options,
        schema.inputs.__contains__,
        na_strings=[],
        blank_lines_skip=False,
        colClasses=lambda name: "character" if name in texts or make_names([name])[0] in texts else None,
    )
    for name in table.columns.intersection(schema.inputs):
        blanks = [blank for blank in ("", "NA") if name not in texts or blank not in texts[name].levels]
        table[name] = table[name].mask(table[name].isin(blanks))
    result = model.predict(table, options.trials, options.type, unseen=options.unseen)

    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    if options.type == "prob":
        writer.writerows([list(map(_inert, result.columns)), *result.to_numpy().tolist()])
    else:
        cells = list(map(_inert, model.levels))
        writer.writerows([["prediction"], *([cells[code]] for code in result.cat.codes)])
    if options.output:
        write_file(options.output, text.getvalue().encode())
    else:
        sys.stdout.write(text.getvalue())


def _inert(label: Any) -> str:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    text = text_of(label)
    return f"'{text}" if _FORMULA_START.match(text) and not _NUMBER.fullmatch(text) else text


def _plot(options: argparse.Namespace) -> None:
    optional("matplotlib", "plot").use("Agg")
    figure = _load(options.model).plot(options.trial, options.subtree, max_depth=options.max_depth)
    picture = io.BytesIO()
    figure.savefig(picture, format=Path(options.output).suffix[1:].lower() or "png")
    write_file(options.output, picture.getvalue())
