"""The commands and their options."""

import argparse
import shlex
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NoReturn

import pyc50._cli.commands as run
from pyc50._export.sql.dialects import DIALECTS
from pyc50._support.version import __version__


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"pyc50: error: {message} (see {self.prog} --help)\n")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="pyc50", description="C5.0 decision trees and rules, with the results of R's C50.")
    parser.add_argument("--version", action="version", version=f"pyc50 {__version__}")
    commands = parser.add_subparsers(required=True, metavar="command")

    def command(action: Callable[[argparse.Namespace], int | None], output: str = "") -> argparse.ArgumentParser:
        name = action.__name__
        sub = commands.add_parser(name, help=action.__doc__, description=action.__doc__)
        sub.set_defaults(run=action)
        if name not in ("fit", "columns"):
            sub.add_argument("model", help="a model file: .json, or R's .rds or .RData")
        if name != "fit":
            sub.add_argument("--name", help="which model, if R's file has several")
        if name == "drift":
            sub.add_argument("reference", help="a table of rows that the model is known to suit")
        if name not in ("summary", "plot", "export"):
            _add_reading_options(sub, name)
        if output:
            sub.add_argument("-o", "--output", help=output, required=name in ("plot", "export"))
        return sub

    _add_fit_options(command(run.fit, "save the model: .json, or .rds for R"))
    command(run.columns)
    command(run.summary)
    predict = command(run.predict, "a .csv, .tsv or .parquet file, in place of CSV on standard output")
    predict.add_argument("--trials", type=int, help="use only the first so many trials")
    predict.add_argument("--keep", nargs="+", action="extend", default=[], metavar="COLUMN", help="columns to copy")
    predict.add_argument("--reasons", type=int, metavar="N", help="add each row's N strongest reasons for a class")
    predict.add_argument("--target", metavar="CLASS", help="that class, by default the rarer of two")
    judges = command(run.evaluate), command(run.report, "the .html file, in place of standard output")
    for judge in judges:
        judge.add_argument("--outcome", dest="y", metavar="COLUMN", help="the true classes, if not the model's outcome")
        judge.add_argument("--weights", metavar="COLUMN", help="a column of how much each row counts")
        judge.add_argument("--costs", metavar="FILE", help="the cost of each error, as for fit; no prediction changes")
        judge.add_argument("--by", metavar="COLUMN", help="give the figures for each group of this column too")
        judge.add_argument("--positive", metavar="CLASS", help="the class that curves are for")
    for reader in (predict, *judges):
        reader.add_argument("--unseen", choices=["error", "missing"], default="error", help="how to take a new level")
    drift = command(run.drift)
    drift.add_argument("--above", type=float, metavar="PSI", help=f"end with status {run.DRIFTED} if any is above this")
    export = command(run.export, "the file: .onnx, or .sql")
    export.add_argument("--table", nargs="+", metavar="NAME", help="for SQL, the table to score, after any schema")
    export.add_argument("--dialect", choices=list(DIALECTS), help="for SQL, the database (default duckdb)")
    export.add_argument("--keep", nargs="*", metavar="COLUMN", help="for SQL, the columns to carry (default all)")
    export.add_argument("--unseen", choices=["null", "missing"], default="null", help="how to take a new level")
    plot = command(run.plot, "the picture: .png, .svg or .pdf")
    plot.add_argument("--trial", type=int, default=0, help="which trial, counting from 0")
    plot.add_argument("--subtree", type=int, help="draw only this node and what is below it")
    plot.add_argument("--max-depth", type=int, help="fold the tree below this depth")
    return parser


def as_flag(name: str, value: object) -> str:
    """An argument of the Python functions, as the command line has it."""
    flag = "outcome" if name == "y" else name.replace("_", "-")
    if isinstance(value, bool):
        return f"--{flag}" if value else f"--no-{flag}"
    if name == "types":
        pairs = value.items() if isinstance(value, Mapping) else ()
        return " ".join(f"--type {shlex.quote(f'{column}={kind}')}" for column, kind in pairs) or "--type"
    if isinstance(value, list):  # A value that begins with a dash would be taken for a flag.
        return " ".join(f"--{flag}={shlex.quote(each)}" for each in value)
    if value is None:
        return f"--{flag}"
    return f"--{flag} {shlex.quote(str(value))}"


def _type(outputs: Sequence[str], text: str) -> str:
    if "=" not in text and text not in outputs:
        raise argparse.ArgumentTypeError(f"{text!r} is not {', '.join([*outputs, 'NAME=KIND'])}")
    return text


def _add_reading_options(command: argparse.ArgumentParser, name: str) -> None:
    add = command.add_argument
    formats = "CSV or the like, a workbook, Parquet, ARFF, or C4.5's .data beside its .names"
    add("data", nargs="?" if name == "report" else None, help=f"a table: {formats}; - is standard input")
    add("--no-progress", action="store_true", help="never show a progress bar")
    add("--no-header", dest="header", action="store_false", help="the first line is a row; call the columns V1, V2...")
    add("--sep", help="the separator, if it cannot be worked out")
    add("--dec", choices=[".", ","], help="the decimal mark, likewise")
    add("--encoding", help="the file's encoding, likewise")
    add("--skip", type=int, help="the number of lines above the header, likewise")
    add("--dayfirst", action=argparse.BooleanOptionalAction, help="whether 01/02/2024 is in February, likewise")
    add("--header-rows", type=int, metavar="N", help="how many rows the header has; the names are those of the first")
    add("--latest-year", type=int, metavar="YEAR", help="the last year that a year of two digits can be")
    kinds = "a column's kind: number, category, date, ignore, or a format such as %%d/%%m/%%Y; it may be repeated"
    outputs = ("class", "prob") if name == "predict" else ()
    if outputs:
        kinds = f"class (the default) or prob, for what to write; or {kinds}"
    add(
        "--type",
        dest="types",
        action="append",
        default=[],
        type=partial(_type, outputs),
        metavar="NAME=KIND",
        help=kinds,
    )
    add("--sheet", help="a workbook's sheet, by its name or its number from 1")
    add("--na-values", nargs="+", action="extend", default=[], metavar="CELL", help="cells that mean a missing value")


def _add_fit_options(fit: argparse.ArgumentParser) -> None:
    """Those of the control go under its own names."""
    add = fit.add_argument
    add("formula", help='such as "y ~ ."')
    add("--weights", metavar="COLUMN", help="a column of case weights")
    add("--costs", metavar="FILE", help="a labelled CSV matrix with a row for each predicted class, or C5.0's .costs")
    add("--subset", dest="rows", metavar="CONDITION", help='the rows to use, such as "age > 30"')
    add("--na-action", choices=["pass", "omit", "fail"], help="what to do with rows that have missing values")
    add("--n-jobs", type=int, help="the number of threads")

    add = fit.add_argument_group("a scorecard").add_argument
    add("--scorecard", type=int, metavar="SIZE", help="fit a scorecard of at most so many rules, in place of C5.0")
    add("--max-conditions", type=int, metavar="N", help="the most conditions in a rule (default 3)")
    favours = "a predictor of which more never counts against that class"
    add("--monotone", nargs="+", action="extend", default=[], metavar="NAME=CLASS", help=favours)

    add = fit.add_argument_group("C5.0").add_argument
    of_c50 = [
        add("--trials", type=int, default=1, help="boosting trials, 1 to 100"),
        add("--rules", action="store_true", help="make rules, not a tree"),
        add("--groups", metavar="COLUMN", help="a column whose groups --calibrate keeps together; it is no predictor"),
        add(
            "--class-weight", nargs="+", metavar="CLASS=WEIGHT", help="the word balanced, or a weight for some classes"
        ),
        add("--calibrate", action="store_true", help="calibrate the probabilities; any costs then choose the class"),
        add("--cf", dest="CF", type=float, help="the confidence factor (default 0.25)"),
        add("--min-cases", dest="minCases", type=int, help="the least cases in two branches (default 2)"),
        add("--max-depth", dest="maxDepth", type=int, help="the most tests on a path"),
        add("--winnow", action="store_true", help="drop unhelpful predictors first"),
        add("--fuzzy-threshold", dest="fuzzyThreshold", action="store_true", help="use soft thresholds"),
        add("--no-subset", dest="subset", action="store_false", help="give each level a branch of its own"),
        add("--no-global-pruning", dest="noGlobalPruning", action="store_true", help="skip the last pruning step"),
        add("--no-early-stopping", dest="earlyStopping", action="store_false", help="run every boosting trial"),
        add("--bands", type=int, help="order rules by their effect, and report on so many bands of them"),
        add("--sample", type=float, help="the share of rows to train on; the report tests on others"),
        add("--seed", type=int, help="the seed for --sample"),
        add("--label", help="the outcome's name in the report"),
        add("--bug-compatible", action="store_true", help="give R's result even where it is wrong"),
    ]
    fit.set_defaults(of_c50=of_c50)
