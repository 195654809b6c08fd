"""What the SQL of every combination shares: conditions, and the choice of a class."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from pyc50._columns.labels import text_of
from pyc50._columns.numbers import TEMPORAL
from pyc50._engine.core.structures import Relation
from pyc50._export.sql.dialects import Dialect, real
from pyc50._export.sql.levels import case_sql
from pyc50._export.sql.stages import Chain, Stages
from pyc50._fitted.cuts import cut_text, greatest_at
from pyc50._fitted.layout import Test
from pyc50._frame.schema import Schema


@dataclass(frozen=True)
class Scores:
    """What one classifier, or a vote, makes of a row."""

    label: str  # Its class.
    confidences: list[str]  # For each class, its vote if it is that class,
    amounts: list[str]  # and what its probability is in proportion to.
    total: str  # The sum of those. Where it is NULL, all classes are equally likely.
    needs: list[str]  # The columns that these use.
    may_have_no_total: bool = False


class Writer:
    """`columns` has the name of each tested predictor's column."""

    def __init__(self, stages: Stages, schema: Schema, columns: Mapping[int, str]) -> None:
        self.stages = stages
        self.dialect = stages.dialect
        self.schema = schema
        self.columns = columns
        self.classes = _class_literals(stages.dialect, schema.classes)

    def chain_for(self, title: str, tests: Iterable[Test]) -> Chain:
        """One whose first columns can make these tests."""
        return Chain(self.stages, title, {self.columns[test.predictor] for test in tests})

    def condition(self, test: Test) -> str:
        """The test in SQL. A missing value makes it NULL, unless it tests whether the value is missing."""
        x = self.columns[test.predictor]
        predictor = self.schema.predictors[test.predictor]
        if test.relation == Relation.MISSING:
            return f"{x} IS NULL"
        if test.relation in (Relation.EQUALS, Relation.AMONG):
            return self.dialect.among(x, list(dict.fromkeys(predictor.spellings[value] for value in test.values)))
        sign = "<=" if test.relation == Relation.AT_MOST else ">"
        condition = f"{x} {sign} {real(greatest_at(test.cut, predictor.origin))}"
        if predictor.kind in TEMPORAL or predictor.origin:
            condition += f" /* {cut_text(predictor, test.cut)} */"
        return condition

    def winner(self, prefix: str, merits: Sequence[str], preferred: int, slack: float = 0) -> tuple[str, list[str]]:
        """The class of greatest merit, or within the slack of it; and the columns that it needs, the greatest last.

        Each merit is a column or a constant. `preferred` wins a tie, and otherwise the first.
        """
        greatest = self.dialect.greatest(merits)
        if slack:
            greatest += f" - {real(slack)}"
        best = self.stages.define("best", f"{prefix}best", greatest, merits)
        *order, last = [preferred, *(c for c in range(len(merits)) if c != preferred)]
        label = case_sql([(f"{merits[c]} >= {best}", self.classes[c]) for c in order], self.classes[last])
        return label, [*merits, best]


def _class_literals(dialect: Dialect, classes: Sequence[object]) -> list[str]:
    kinds = set(map(type, classes))
    if kinds in ({int}, {bool}):
        return list(map(text_of, classes))
    if kinds <= {int, float}:
        return [real(label) for label in classes if isinstance(label, int | float)]
    return [dialect.string(text_of(label)) for label in classes]
