"""What each command does, given its parsed arguments."""

import argparse
import io
import sys
from collections.abc import Iterator
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import pandas as pd

from pyc50._cli.output import write_batches
from pyc50._columns.labels import text_of
from pyc50._columns.source import QUOTED_NA, Overrides
from pyc50._columns.tables import FileTable, Table
from pyc50._decode.text import cell_text
from pyc50._decode.whole_tables import file_decoders
from pyc50._files.disk import write_file
from pyc50._fitted.control import C5_0Control, ScorecardControl
from pyc50._fitted.costs import ListedCosts
from pyc50._learn.c50 import C5_0
from pyc50._learn.scorecard import scorecard
from pyc50._model import evaluation
from pyc50._model.functions import load, read_rds
from pyc50._model.model import Model
from pyc50._read.c45 import read_listed_costs
from pyc50._read.formats import read_batches, read_table
from pyc50._read.opening import PathOrFile, opened
from pyc50._read.options import ReadOptions, overrides_of
from pyc50._read.read_data import read_data
from pyc50._support.checks import listing, number, optional
from pyc50._support.progress import Progress
from pyc50._views.columns import columns_table, columns_text
from pyc50._views.drift import drift_table
from pyc50.r import set_seed

_R_SUFFIXES = (".rds", ".rdata", ".rda")
DRIFTED = 3  # The status. That of an error is 1, and that of a misspelt command 2.


def _file(given: argparse.Namespace, path: str | None = None) -> tuple[PathOrFile, ReadOptions]:
    types = dict(kind.rsplit("=", 1) for kind in given.types if "=" in kind)
    options = ReadOptions(
        sep=given.sep and given.sep.replace("\\t", "\t"),
        encoding=given.encoding,
        header=given.header,
        header_rows=given.header_rows,
        skip=given.skip,
        sheet=given.sheet,
        overrides=overrides_of(given.dec, given.na_values, given.dayfirst, given.latest_year, types),
    )
    path = path or given.data
    return sys.stdin.buffer if path == "-" else path, options


def _costs(path: str) -> Any:
    """C5.0's `.costs`, or a matrix with the predicted classes down its side and the true ones along its top."""
    if ".costs" in path.lower():
        with opened(path) as file:
            return ListedCosts(read_listed_costs(file.text(), path))
    labels = _as_written(read_table(path, ReadOptions()).frame.iloc[:, 0]).tolist()
    table = read_data(path)
    if table.shape[1] - len(labels) not in (0, 1):
        raise ValueError(f"{path} must have the true classes as its header, and begin each row with a predicted class")
    return table.iloc[:, -len(labels) :].set_axis(labels)


def _class_weight(given: list[str]) -> Any:
    pairs = [pair.rpartition("=") for pair in given]
    try:
        if given == ["balanced"]:
            return "balanced"
        return {label: float(weight) for label, _, weight in pairs}
    except ValueError:
        raise ValueError(f"--class-weight must be balanced, or pairs such as bad=5, not {listing(given)}") from None


def _load(options: argparse.Namespace) -> Model:
    is_rs = options.model.lower().endswith(_R_SUFFIXES)
    if is_rs:
        return read_rds(options.model, options.name)
    return load(options.model)


def fit(options: argparse.Namespace) -> None:
    """Fit a model and print its summary."""
    table: Any = read_table(*_file(options))
    common: dict[str, Any] = {
        "weights": options.weights,
        "subset": options.rows,
        "na_action": options.na_action,
        "n_jobs": options.n_jobs,
        "progress": not options.no_progress,
    }
    learn = _c50 if options.scorecard is None else _scorecard
    model = learn(options, table, common)
    if options.output:
        save = model.to_rds if options.output.lower().endswith(".rds") else model.save
        save(options.output)
    print(model.summary(), end="")


def _c50(options: argparse.Namespace, table: Any, common: dict[str, Any]) -> Model:
    if options.max_conditions is not None or options.monotone:
        raise ValueError("--max-conditions and --monotone are for a scorecard; pass --scorecard SIZE with them")
    given = {field.name: getattr(options, field.name, None) for field in fields(C5_0Control)}
    if options.seed is not None:
        set_seed(options.seed)  # The rows to test on follow R's generator.
    return C5_0(
        options.formula,
        table,
        groups=options.groups,
        costs=options.costs and _costs(options.costs),
        class_weight=options.class_weight and _class_weight(options.class_weight),
        calibrate=options.calibrate,
        trials=options.trials,
        rules=options.rules,
        control=C5_0Control(**{name: value for name, value in given.items() if value is not None}),
        **common,
    )


def _scorecard(options: argparse.Namespace, table: Any, common: dict[str, Any]) -> Model:
    """Any costs choose the class from the card's probabilities."""
    changed = [each for each in options.of_c50 if getattr(options, each.dest) != each.default]
    if changed:
        raise ValueError(f"{changed[0].option_strings[0]} is an option of C5.0's, so it does not go with --scorecard")
    if not all("=" in pair for pair in options.monotone):
        raise ValueError(f"--monotone takes pairs such as Income=good, not {listing(options.monotone)}")
    card = scorecard(
        options.formula,
        table,
        size=options.scorecard,
        max_conditions=ScorecardControl.max_conditions if options.max_conditions is None else options.max_conditions,
        monotone=dict(pair.rsplit("=", 1) for pair in options.monotone),
        **common,
    )
    return card.with_decision(_costs(options.costs)) if options.costs else card


def columns(options: argparse.Namespace) -> None:
    """Show how each column of a table is read; or of a model, how it was."""
    if options.data.lower().endswith((".json", *_R_SUFFIXES)):
        table = _load(argparse.Namespace(model=options.data, name=options.name)).columns
    else:
        table = columns_table(file_decoders(read_table(*_file(options))))
    print(columns_text(table), end="")


def summary(options: argparse.Namespace) -> None:
    """Print a model's summary."""
    print(_load(options).summary(), end="")


def predict(options: argparse.Namespace) -> None:
    """Write a prediction for each row."""
    model = _load(options)
    if options.reasons is not None and options.trials is not None:
        raise ValueError("--reasons are for all of a model's trials, so they do not go with --trials")
    write_batches(options.output, _predictions(model, options))


def _predictions(model: Model, options: argparse.Namespace) -> Iterator[dict[str, Any]]:
    rows: Any
    kind: Any = next((kind for kind in reversed(options.types) if "=" not in kind), "class")
    with Progress(not options.no_progress, "Predicting", 1) as bar:
        for rows, done in read_batches(*_file(options)):
            result: Any = model.predict(rows, options.trials, kind, unseen=options.unseen)
            if result.ndim == 1:
                added = {"prediction": result}
            else:
                added = dict(result.rename(columns=text_of).items())
            if options.reasons is not None:
                reasons: Any = model.reasons(rows, options.target, top=options.reasons, unseen=options.unseen)
                added |= dict(reasons.items())
            if twice := added.keys() & options.keep:
                raise ValueError(f"--keep names {listing(twice)}, which the output has already")
            yield _kept(rows, options) | added
            bar.reach(done)


def _kept(rows: FileTable, options: argparse.Namespace) -> dict[str, Any]:
    """Some of the file's columns, as they were written: each a Series, or an array of Arrow's."""
    if not options.keep:
        return {}
    every_column = replace(rows, source=replace(rows.source, overrides=Overrides()))
    kept = Table(every_column, options.data).columns(options.keep)
    if rows.source.policy.untyped:
        return {name: _as_written(column) for name, column in kept.items()}
    if hasattr(rows.cells, "column_names"):
        return {name: rows.cells.column(name) for name in kept}
    return kept


def _as_written(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """A column of delimited text or of a sheet, as text."""
    if column.dtype == object:
        return column.map(cell_text, na_action="ignore").astype(object)
    return column.replace(QUOTED_NA, "NA")


def evaluate(options: argparse.Namespace) -> None:
    """Judge a model on rows with known classes."""
    print(evaluation.evaluate(_load(options), **_labelled(options)))


def report(options: argparse.Namespace) -> None:
    """Write a model's report."""
    if not options.data and (options.costs or options.by):
        raise ValueError("--costs and --by are for judging the model on rows; name a table after the model")
    page = _load(options).to_html(None, **(_labelled(options) if options.data else {}))
    if options.output:
        write_file(options.output, page.encode())
    else:
        sys.stdout.write(page)


def _labelled(options: argparse.Namespace) -> dict[str, Any]:
    """The arguments that give the rows to judge a model on."""
    given = {name: getattr(options, name) for name in ("y", "weights", "by", "positive", "unseen")}
    given["costs"] = options.costs and _costs(options.costs)
    return given | {"newdata": read_table(*_file(options))}


def export(options: argparse.Namespace) -> None:
    """Write a model as ONNX or as SQL."""
    suffix = Path(options.output).suffix.lower()
    if suffix == ".onnx":
        if options.table or options.dialect or options.keep is not None:
            raise ValueError("--table, --dialect and --keep are for SQL, but the output ends in .onnx")
        _load(options).to_onnx(options.output, unseen=options.unseen)
    elif suffix == ".sql":
        if not options.table:
            raise ValueError("a query needs --table, the name of the table that it scores")
        table = tuple(options.table)
        query = _load(options).to_sql(table, options.dialect or "duckdb", unseen=options.unseen, keep=options.keep)
        write_file(options.output, f"{query}\n".encode())
    else:
        raise ValueError(f"the output must end in .onnx or .sql, but it is {options.output}")


def drift(options: argparse.Namespace) -> int:
    """Show how far new rows have moved from a reference."""
    if options.reference == options.data == "-":
        raise ValueError("only one of the two tables can be standard input")
    limit = None if options.above is None else number("--above", options.above, 0)
    tables = (read_table(*_file(options, path)) for path in (options.reference, options.data))
    table = drift_table(_load(options)._fit, *tables)
    print(table.to_string(float_format="{:.4f}".format))
    if limit is None or not (table["psi"] > limit).any():
        return 0
    print(f"pyc50: psi is above {limit:g} for {listing(table.index[table['psi'] > limit], 20)}", file=sys.stderr)
    return DRIFTED


def plot(options: argparse.Namespace) -> None:
    """Draw a model."""
    optional("matplotlib", "plot").use("Agg")
    figure = _load(options).plot(options.trial, options.subtree, max_depth=options.max_depth)
    picture = io.BytesIO()
    figure.savefig(picture, format=Path(options.output).suffix[1:].lower() or "png")
    write_file(options.output, picture.getvalue())
