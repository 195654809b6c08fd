"""What each command does, given its parsed arguments."""

import argparse
import csv
import io
import sys
from dataclasses import fields
from pathlib import Path

from pyc50._api.functions import load, read_rds
from pyc50._api.model import Model
from pyc50._checks import optional
from pyc50._cli.tables import TrainingFile, inert, new_rows
from pyc50._control import C5_0Control
from pyc50._files.disk import write_file
from pyc50._learn.c50 import C5_0


def _load(options: argparse.Namespace) -> Model:
    is_rs = options.model.lower().endswith((".rds", ".rdata", ".rda"))
    return read_rds(options.model, options.name) if is_rs else load(options.model)


def fit(options: argparse.Namespace) -> None:
    file = TrainingFile(options)
    given = {field.name: getattr(options, field.name, None) for field in fields(C5_0Control)}
    model = C5_0(
        options.formula,
        file.table,
        weights=file.weights,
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
    table = new_rows(options, model._fit.schema)
    result = model.predict(table, options.trials, options.type, unseen=options.unseen)

    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    if options.type == "prob":
        writer.writerows([list(map(inert, result.columns)), *result.to_numpy().tolist()])
    else:
        cells = list(map(inert, model.levels))
        writer.writerows([["prediction"], *([cells[code]] for code in result.cat.codes)])
    if options.output:
        write_file(options.output, text.getvalue().encode())
    else:
        sys.stdout.write(text.getvalue())


def plot(options: argparse.Namespace) -> None:
    optional("matplotlib", "plot").use("Agg")
    figure = _load(options).plot(options.trial, options.subtree, max_depth=options.max_depth)
    picture = io.BytesIO()
    figure.savefig(picture, format=Path(options.output).suffix[1:].lower() or "png")
    write_file(options.output, picture.getvalue())
