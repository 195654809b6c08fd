"""What each command does, given its parsed arguments."""

import argparse
import io
import sys
from dataclasses import fields
from pathlib import Path
from typing import Any

import pandas as pd

from pyc50._api import evaluation
from pyc50._api.functions import load, read_rds
from pyc50._api.model import Model
from pyc50._checks import listing, optional
from pyc50._cli.new_rows import labelled_rows, new_rows
from pyc50._cli.output import output_to
from pyc50._cli.training_files import TrainingFile, read_cost_file
from pyc50._columns.labels import text_of
from pyc50._columns.tables import Table
from pyc50._control import C5_0Control
from pyc50._files.disk import write_file
from pyc50._learn.c50 import C5_0
from pyc50._progress import Progress
from pyc50.r import set_seed


def _load(options: argparse.Namespace) -> Model:
    is_rs = options.model.lower().endswith((".rds", ".rdata", ".rda"))
    return read_rds(options.model, options.name) if is_rs else load(options.model)


def fit(options: argparse.Namespace) -> None:
    file = TrainingFile(options)
    given = {field.name: getattr(options, field.name, None) for field in fields(C5_0Control)}
    if options.seed is not None:
        set_seed(options.seed)  # The rows to test on follow R's generator.
    model = C5_0(
        options.formula,
        file.table,
        weights=file.weights,
        subset=options.rows,
        na_action=options.na_action,
        costs=options.costs and read_cost_file(options.costs),
        n_jobs=options.n_jobs,
        trials=options.trials,
        rules=options.rules,
        control=C5_0Control(**{name: value for name, value in given.items() if value is not None}),
        progress=not options.no_progress,
    )
    model = file.remembered_by(model)
    if options.output:
        (model.to_rds if options.output.lower().endswith(".rds") else model.save)(options.output)
    print(model.summary(), end="")


def summary(options: argparse.Namespace) -> None:
    print(_load(options).summary(), end="")


def predict(options: argparse.Namespace) -> None:
    model = _load(options)
    with output_to(options.output) as output, Progress(not options.no_progress, "Predicting", 1) as bar:
        for rows in new_rows(options, model._fit.schema, options.keep):
            result = model.predict(rows.table, options.trials, options.type, unseen=options.unseen)
            added = (
                {text_of(label): column for label, column in result.items()}
                if options.type == "prob"
                else {"prediction": result}
            )
            if twice := added.keys() & rows.kept.keys():
                raise ValueError(f"--keep names {listing(twice)}, which the output has already")
            output.write(rows.kept | added)
            bar.reach(rows.done)


def evaluate(options: argparse.Namespace) -> None:
    model = _load(options)
    print(evaluation.evaluate(model, **_labelled(options, model)))


def report(options: argparse.Namespace) -> None:
    model = _load(options)
    page = model.to_html(None, **(_labelled(options, model) if options.data else {}))
    if options.output:
        write_file(options.output, page.encode())
    else:
        sys.stdout.write(page)


def _labelled(options: argparse.Namespace, model: Model) -> dict[str, Any]:
    """The arguments that give the rows to judge a model on."""
    table, outcome = labelled_rows(options, model._fit.schema)
    weights = options.weights and pd.to_numeric(Table(table, options.data).columns([options.weights])[options.weights])
    return {"newdata": table, "y": outcome, "weights": weights, "positive": options.positive, "unseen": options.unseen}


def plot(options: argparse.Namespace) -> None:
    optional("matplotlib", "plot").use("Agg")
    figure = _load(options).plot(options.trial, options.subtree, max_depth=options.max_depth)
    picture = io.BytesIO()
    figure.savefig(picture, format=Path(options.output).suffix[1:].lower() or "png")
    write_file(options.output, picture.getvalue())
