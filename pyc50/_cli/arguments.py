"""The commands and their options."""

import argparse
from typing import Any, NoReturn

import pyc50._cli.commands as run
from pyc50._version import __version__


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"pyc50: error: {message} (see {self.prog} --help)\n")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="pyc50", description="C5.0 decision trees and rules, with the results of R's C50.")
    parser.add_argument("--version", action="version", version=f"pyc50 {__version__}")
    commands = parser.add_subparsers(required=True, metavar="command")

    def command(name: str, action: Any, purpose: str, output: str | None, *, model: bool, table: bool) -> Any:
        sub = commands.add_parser(name, help=purpose, description=purpose)
        sub.set_defaults(run=action)
        if model:
            sub.add_argument("model", help="a model file: .json, or R's .rds or .RData")
            sub.add_argument("--name", help="which model, if R's file has several")
        if table:
            formats = "CSV or the like, Parquet, ARFF, or C4.5's .data beside its .names"
            sub.add_argument(
                "data", nargs="?" if name == "report" else None, help=f"a table: {formats}; - is standard input"
            )
            sub.add_argument("--no-progress", action="store_true", help="never show a progress bar")
            sub.add_argument(
                "--no-header", action="store_true", help="the first line is a row; call the columns V1, V2..."
            )
            sub.add_argument("--sep", help="the separator, if it cannot be worked out")
            sub.add_argument("--dec", choices=[".", ","], help="the decimal mark, likewise")
            sub.add_argument("--encoding", help="the file's encoding, likewise")
        if output:
            sub.add_argument("-o", "--output", help=output, required=name == "plot")
        return sub

    fit = command(
        "fit",
        run.fit,
        "fit a model and print its summary",
        "save the model: .json, or .rds for R",
        model=False,
        table=True,
    )
    _add_fit_options(fit)
    command("summary", run.summary, "print a model's summary", None, model=True, table=False)
    predict = command(
        "predict",
        run.predict,
        "write a prediction for each row",
        "a .csv, .tsv or .parquet file, in place of CSV on standard output",
        model=True,
        table=True,
    )
    predict.add_argument("--type", choices=["class", "prob"], default="class", help="classes or probabilities")
    predict.add_argument("--trials", type=int, help="use only the first so many trials")
    predict.add_argument(
        "--keep", nargs="+", action="extend", default=[], metavar="COLUMN", help="columns to copy through"
    )
    evaluate = command(
        "evaluate", run.evaluate, "judge a model on rows with known classes", None, model=True, table=True
    )
    report = command(
        "report",
        run.report,
        "write a model's report",
        "the .html file, in place of standard output",
        model=True,
        table=True,
    )
    for judge in (evaluate, report):
        judge.add_argument("--outcome", metavar="COLUMN", help="the true classes, if not the model's own outcome")
        judge.add_argument("--weights", metavar="COLUMN", help="a column of how much each row counts")
        judge.add_argument("--positive", metavar="CLASS", help="the class that curves are for")
    for reader in (predict, evaluate, report):
        reader.add_argument("--unseen", choices=["error", "missing"], default="error", help="how to take a new level")
    plot = command("plot", run.plot, "draw a model", "the picture: .png, .svg or .pdf", model=True, table=False)
    plot.add_argument("--trial", type=int, default=0, help="which trial, counting from 0")
    plot.add_argument("--subtree", type=int, help="draw only this node and what is below it")
    plot.add_argument("--max-depth", type=int, help="fold the tree below this depth")
    return parser


def _add_fit_options(fit: argparse.ArgumentParser) -> None:
    """Those of the control go under its own names."""
    add = fit.add_argument
    add("formula", help='such as "y ~ ."')
    add("--trials", type=int, default=1, help="boosting trials, 1 to 100")
    add("--rules", action="store_true", help="make rules, not a tree")
    add("--weights", metavar="COLUMN", help="a column of case weights")
    add("--costs", metavar="FILE", help="a labelled CSV matrix with a row for each predicted class, or C5.0's .costs")
    add("--subset", dest="rows", metavar="CONDITION", help='the rows to use, such as "age > 30"')
    add("--na-action", choices=["pass", "omit", "fail"], help="what to do with rows that have missing values")
    add("--cf", dest="CF", type=float, help="the confidence factor (default 0.25)")
    add("--min-cases", dest="minCases", type=int, help="the least cases in two branches (default 2)")
    add("--max-depth", dest="maxDepth", type=int, help="the most tests on a path")
    add("--winnow", action="store_true", help="drop unhelpful predictors first")
    add("--fuzzy-threshold", dest="fuzzyThreshold", action="store_true", help="use soft thresholds")
    add("--no-subset", dest="subset", action="store_false", help="give each level a branch of its own")
    add("--no-global-pruning", dest="noGlobalPruning", action="store_true", help="skip the last pruning step")
    add("--no-early-stopping", dest="earlyStopping", action="store_false", help="run every boosting trial")
    add("--bands", type=int, help="order rules by their effect, and report on so many bands of them")
    add("--sample", type=float, help="the share of rows to train on; the report tests on others")
    add("--seed", type=int, help="the seed for --sample")
    add("--label", help="the outcome's name in the report")
    add("--bug-compatible", action="store_true", help="give R's result even where it is wrong")
    add("--n-jobs", type=int, help="the number of threads")
