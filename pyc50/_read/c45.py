"""The files of C4.5 and C5.0: `.names` declares the attributes, and `.data`, `.test` and `.cases` hold rows."""

import datetime as dt
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from pyc50._columns.tables import WEIGHTS_KEY
from pyc50._read.declared import DeclaredColumn, frame_of
from pyc50._support.checks import listing

_UNCOMMENTED = re.compile(r"(?:[^|\\]|\\.?)*+")
_WORDS = ("continuous", "ignore", "label", "date", "time", "timestamp")
_HALF = pd.Timedelta(seconds=30)
_SELECTIONS = ("attributes included", "attributes excluded")
WEIGHTS = "case weight"


class Unsupported(ValueError):
    """The declarations are sound, but use a feature that pyc50 lacks."""


@dataclass(frozen=True)
class Names:
    kinds: dict[str, list[str]]  # For each value in a row: its levels, or the one word that gives its type.
    outcome: str
    cuts: list[float]  # Those that make classes of a continuous outcome.
    excluded: set[str]


def _entries(text: str) -> Iterator[tuple[int, str]]:
    """Each entry or row, with its line. It ends with the line, unless that ends with a comma or a colon."""
    pending = ""
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        pending = f"{pending} {_UNCOMMENTED.match(line)[0]}".strip()  # type: ignore[index]
        if pending and not re.search(r"(?<!\\)[,:]$", pending):
            yield number, pending
            pending = ""
    if pending:
        yield number, pending


def _split(text: str, separator: str) -> list[str]:
    return re.split(rf"(?<!\\){separator}", text)


def _values(text: str) -> list[str]:
    return [re.sub(r"\\(.)", r"\1", " ".join(value.split())) for value in _split(text, ",")]


def read_names(text: str, file: str) -> Names:
    entries = [(n, part) for n, entry in _entries(text) for part in _split(entry, r"\.(?:\s+|$)") if part.strip()]
    if len(entries) < 2:
        raise ValueError(f"{file} does not declare classes and attributes")
    kinds: dict[str, list[str]] = {}
    selections: dict[str, list[str]] = {}
    for line, entry in entries[1:]:
        head, *rest = _split(entry, ":")
        name = ", ".join(_values(head))
        body = ":".join(rest)
        if body.startswith("="):
            raise Unsupported(f"{file}, line {line}: {name!r} is defined with ':=', which is not supported")
        kind = _values(body)
        is_sound = len(kind) > 1 or name in _SELECTIONS or kind[0] in _WORDS or re.fullmatch(r"discrete \d+", kind[0])
        if not body.strip() or name in kinds or not is_sound:
            raise ValueError(f"{file}, line {line}: {entry!r:.60} does not declare a new attribute as C5.0 would")
        (selections if name in _SELECTIONS else kinds)[name] = kind
    if unknown := [name for names in selections.values() for name in names if name not in kinds]:
        raise ValueError(f"{file} includes or excludes {listing(unknown)}, which it does not declare")

    target, *cuts = _split(entries[0][1], ":")
    classes = _values(target)
    if len(classes) > 1:  # The class is one more value, at the end of each row.
        outcome = "class"
        while outcome in kinds:
            outcome += "_"
        kinds[outcome] = classes
    elif (outcome := classes[0]) not in kinds:
        raise ValueError(f"{file} begins with {outcome!r:.60}, which is neither a list of classes nor an attribute")
    try:
        thresholds = sorted({float(cut) for cut in _values(cuts[0])}) if cuts else []
    except ValueError:
        raise ValueError(f"{file}: the cuts in {entries[0][1]!r:.60} must be numbers") from None
    included = selections.get(_SELECTIONS[0], kinds)
    excluded = selections.get(_SELECTIONS[1], [])
    return Names(kinds, outcome, thresholds, ({*kinds} - {*included} | {*excluded}) - {outcome, WEIGHTS})


def read_listed_costs(text: str, file: str) -> dict[tuple[str, str], float]:
    """A `.costs` file, whose lines are `predicted, true: cost`."""
    costs = {}
    for number, line in enumerate(text.splitlines(), 1):
        if entry := _UNCOMMENTED.match(line)[0].strip():  # type: ignore[index]
            try:
                pair, cost = _split(entry, ":")
                predicted, true = _values(pair)
                costs[predicted, true] = float(cost.strip().removesuffix("."))
            except ValueError:
                raise ValueError(f"{file}, line {number}: {entry!r} should be 'predicted, true: cost'") from None
    return costs


def read_cases(text: str, file: str, names: Names) -> pd.DataFrame:
    lines = []
    rows = []
    for line, entry in _entries(text):
        lines.append(line)
        rows.append(_values(re.sub(r"(?<!\\)\.$", "", entry)))
        if len(rows[-1]) != len(names.kinds):
            raise ValueError(f"{file}, line {line}: a row has {len(names.kinds)} values, but this {len(rows[-1])}")

    columns = {}
    labels = None
    for place, (name, kind) in enumerate(names.kinds.items()):
        texts = [row[place] for row in rows]
        if kind == ["label"]:
            labels = pd.Index(texts, name=name)
        elif kind != ["ignore"] and name not in names.excluded:
            missing = ("?", "N/A") if len(kind) == 1 and kind[0] in _WORDS else ("?",)
            column = DeclaredColumn(file, name, [None if text in missing else text for text in texts], lines)
            columns[name] = _column(column, kind)
    if names.cuts:
        columns[names.outcome] = _classes(columns[names.outcome], names.outcome, names.cuts)
    table = frame_of(columns, len(rows), names.outcome)
    if names.kinds.get(WEIGHTS) == ["continuous"]:
        table.attrs[WEIGHTS_KEY] = WEIGHTS
    return table if labels is None else table.set_axis(labels)


def _column(column: DeclaredColumn, kind: list[str]) -> Any:
    if len(kind) > 1:
        levels = [kind[0].removeprefix("[ordered]").strip(), *kind[1:]]
        not_applicable = ["N/A"] if "N/A" in column.distinct else []
        return column.factor(levels + not_applicable, ordered=kind[0].startswith("[ordered]"))
    if kind == ["date"]:
        return column.dates(lambda text: _moment(text, "%Y-%m-%d"), "a date like 2024-01-31")
    if kind == ["timestamp"]:
        return (column.dates(lambda text: _moment(text, "%Y-%m-%d %H:%M:%S"), "a date and a time") + _HALF).floor("min")
    if kind == ["time"]:
        return column.numbers(lambda text: (_moment(text, "%H:%M:%S") - dt.datetime(1900, 1, 1)).seconds, "a time")
    if kind == ["continuous"]:
        return column.numbers()
    return column.factor(list(column.distinct))


def _moment(text: str, pattern: str) -> dt.datetime:
    return dt.datetime.strptime(text.replace("/", "-"), pattern)


def _classes(values: Any, name: str, cuts: list[float]) -> Any:
    if not isinstance(values, np.ndarray):
        raise ValueError(f"{name!r} is cut into classes, so it must be continuous")
    between = [f"{low:g} < {name} <= {high:g}" for low, high in pairwise(cuts)]
    classes = pd.Index([f"{name} <= {cuts[0]:g}", *between, f"{name} > {cuts[-1]:g}"])
    return pd.Categorical.from_codes(np.where(np.isnan(values), -1, np.searchsorted(cuts, values)), classes)
