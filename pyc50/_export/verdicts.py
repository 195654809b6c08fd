"""What the SQL for trees and for rules share: conditions, and the choice of a class."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pyc50._columns.labels import text_of
from pyc50._columns.numbers import TEMPORAL
from pyc50._engine.core.structures import Relation
from pyc50._export.dialects import Dialect, real
from pyc50._export.levels import case_sql
from pyc50._export.stages import Stages
from pyc50._frame.schema import Schema
from pyc50._model.cuts import cut_text, greatest_at
from pyc50._model.layout import Test


@dataclass(frozen=True)
class Verdict:
    """One classifier's answer for a row."""

    label: str  # Its class.
    confidences: list[str]  # For each class, its vote if it is that class,
    amounts: list[str]  # and what its probability is in proportion to.
    total: str  # The sum of those.


class Writer:
    """`columns` has the name of each tested predictor's column."""

    def __init__(self, stages: Stages, schema: Schema, columns: Mapping[int, str]) -> None:
        self.stages, self.dialect, self.schema, self.columns = stages, stages.dialect, schema, columns
        self.classes = _class_literals(stages.dialect, schema.classes)

    def condition(self, test: Test) -> str:
        """It is NULL for a missing value."""
        x, predictor = self.columns[test.predictor], self.schema.predictors[test.predictor]
        if test.relation in (Relation.EQUALS, Relation.AMONG):
            return self.dialect.among(x, list(dict.fromkeys(predictor.spellings[value] for value in test.values)))
        note = f" /* {cut_text(predictor, test.cut)} */" if predictor.kind in TEMPORAL or predictor.origin else ""
        cut = real(greatest_at(test.cut, predictor.origin))
        return f"{x} {'<=' if test.relation == Relation.AT_MOST else '>'} {cut}{note}"

    def winner(self, prefix: str, merits: Sequence[str], preferred: int, slack: str = "") -> str:
        """The class of greatest merit, or within the slack of it. `preferred` wins a tie, and otherwise the first."""
        best = self.stages.define("best", f"{prefix}best", self.dialect.greatest(merits) + slack)
        *order, last = [preferred, *(c for c in range(len(merits)) if c != preferred)]
        return case_sql([(f"{merits[c]} >= {best}", self.classes[c]) for c in order], self.classes[last])


def _class_literals(dialect: Dialect, classes: Sequence[object]) -> list[str]:
    kinds = set(map(type, classes))
    if kinds in ({int}, {bool}):
        return list(map(text_of, classes))
    are_numbers = kinds <= {int, float}
    return [
        real(label) if are_numbers and isinstance(label, int | float) else dialect.string(text_of(label))
        for label in classes
    ]
