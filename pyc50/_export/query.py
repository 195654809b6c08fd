"""The stages of the query, each a common table expression. In their text, `@name` stands for the stage `pyc50_name`."""

from collections.abc import Iterable, Sequence
from textwrap import dedent, indent
from typing import Any

import numpy as np

from pyc50._columns.labels import text_of
from pyc50._export.dialects import Dialect, double, real, split_single
from pyc50._export.graph import Branch, End, Graph
from pyc50._export.values import Values
from pyc50._model.fit import Fit
from pyc50._model.scoring import smoothing_text

_SINGLES = ("cases", "node_cases", "low", "cut", "high", "amount", "prior", "cost")
_DOUBLES = ("above", "up_to")


class Query:
    def __init__(self, fit: Fit, dialect: Dialect, table: Sequence[str]) -> None:
        self.fit, self.dialect, self.graph = fit, dialect, Graph(fit)
        self.table = ".".join(map(dialect.quote, table))
        self.tested = sorted({branch.next_test for branch in self.graph.branches} - {-1})
        self.classes = [] if fit.declares_costs else list(range(len(fit.schema.classes)))  # Those with a probability.
        if len(self.tested) + len(self.classes) + 3 > dialect.most_columns:
            raise ValueError(
                f"{dialect.name} allows {dialect.most_columns} columns, too few for {len(self.tested)} predictors"
            )
        values = Values(dialect, "pyc50_t", fit.schema.kinds)
        self.values = {f"pyc50_x{p}": values.of(fit.schema.predictors[p]) for p in self.tested}
        self.stages: list[str] = []

    def text(self) -> str:
        self._add_model()
        self._add_cases()
        self._add_walk()
        if self.fit.has_rules:
            self._add_rule_scores()
        else:
            self._add_tree_scores()
        self._add_results()
        return "WITH RECURSIVE\n" + ",\n".join(self.stages) + "\n" + self._select()

    def _add(self, name: str, body: str, *, kept: bool = True) -> None:
        """Add a stage written in our own words. `kept` stops a database from inlining it, and so repeating its work."""
        self._add_verbatim(name, indent(dedent(body).strip().replace("@", "pyc50_"), "  "), kept=kept)

    def _add_verbatim(self, name: str, body: str, *, kept: bool = True) -> None:
        """For a stage that holds the user's names or levels, in which nothing may be replaced."""
        self.stages.append(f"pyc50_{name} AS {'MATERIALIZED ' if kept else ''}(\n{body}\n)")

    def _add_table(self, name: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        exact = self.fit.learner == "C5.0"  # Its figures are singles, which nine digits identify.

        def literal(column: str, value: Any) -> str:
            if not isinstance(value, float):
                return str(value)
            return real(float(f"{value:.9g}") if column in _SINGLES and exact else value)

        def typed(column: str) -> str:
            cast = split_single(double(column)) if column in _SINGLES and exact else double(column)
            return f"{cast} AS {column}" if column in _SINGLES + _DOUBLES else column

        lines = ",\n".join(f"({', '.join(map(literal, columns, row))})" for row in rows)
        self._add(f"{name}_rows({', '.join(columns)})", f"VALUES\n{lines}", kept=False)
        self._add(name, f"SELECT {', '.join(map(typed, columns))}\nFROM @{name}_rows")

    @property
    def _is_soft(self) -> bool:
        return any(branch.high > branch.low for branch in self.graph.branches)

    def _add_model(self) -> None:
        width = len(Branch._fields) - (0 if self._is_soft else 3)
        self._add_table("branches", Branch._fields[:width], (branch[:width] for branch in self.graph.branches))
        self._add_table("ends", End._fields, self.graph.ends)
        self._add_table("classes", ("trial", "label", "prior", "preferred"), self.graph.priors)

    def _add_cases(self) -> None:
        """Number the rows and compute their values.

        SQLite cannot leave a row number out of `*`, so there the distinct values are numbered and joined back.
        """
        values = [f"\n    {value} AS {name}" for name, value in self.values.items()]
        table, whole_row = f"\n  FROM {self.table} AS pyc50_t", self.dialect.whole_row
        rest = (
            f"{','.join([whole_row, *values])}{table}"
            if whole_row
            else f"* FROM (SELECT DISTINCT{','.join(values) or ' 0'}{table})"
        )
        self._add_verbatim("source", f"  SELECT ROW_NUMBER() OVER () AS pyc50_row, {rest}")
        rounded = "".join(f",\n  {split_single(f'@x{p}')} AS x{p}" for p in self.tested)
        self._add("cases", f"SELECT pyc50_row AS id{rounded}\nFROM @source")

    def _add_walk(self) -> None:
        """Each row is part of a case at a node, with the value that the node tests."""
        single, whens = self.dialect.single, " ".join(f"WHEN {p} THEN c.x{p}" for p in self.tested)
        value = double(f"CASE b.next_test {whens} END" if whens else "NULL")
        known = "w.part"
        if self._is_soft:
            known = """w.part * CASE WHEN b.high = b.low THEN 1 ELSE 0.5e0 + b.side * CASE
                  WHEN w.x <= b.low THEN 0.5e0 WHEN w.x >= b.high THEN -0.5e0
                  WHEN w.x <= b.cut THEN 0.5e0 - 0.5e0 * (w.x - b.low) / (b.cut - b.low + 1e-10)
                  ELSE 0.5e0 * (w.x - b.high) / (b.cut - b.high + 1e-10) - 0.5e0 END END"""
        shared = single(f"{single('w.part * b.cases')} / b.node_cases")
        self._add(
            "walk(id, node, part, x)",
            f"""
            SELECT c.id, b.child, {double("1")}, {value}
            FROM @cases AS c CROSS JOIN @branches AS b WHERE b.node = 0
            UNION ALL
            SELECT w.id, b.child, CASE WHEN w.x IS NULL THEN {shared} ELSE {known} END, {value}
            FROM @walk AS w JOIN @branches AS b ON b.node = w.node JOIN @cases AS c ON c.id = w.id
            WHERE CASE WHEN w.x IS NULL THEN b.cases > 1e-4
              ELSE w.x > b.above AND w.x <= b.up_to AND (b.side = 0 OR {known} >= 1e-6) END
            """,
            kept=False,
        )

    def _add_scores(self, **aggregates: str) -> None:
        columns = "".join(f",\n              {value} AS {name}" for name, value in aggregates.items())
        self._add(
            "scores",
            f"""
            SELECT w.id, e.trial, e.label{columns}
            FROM @walk AS w JOIN @ends AS e ON e.node = w.node
            GROUP BY w.id, e.trial, e.label
            """,
        )

    def _add_ranking(self, source: str, order: str) -> None:
        self._add(
            "ranked",
            f"""
            SELECT s.*, k.prior, SUM(s.weight) OVER (PARTITION BY s.id, s.trial) AS support,
              ROW_NUMBER() OVER (PARTITION BY s.id, s.trial ORDER BY {order}, s.label) AS place
            FROM @{source} AS s JOIN @classes AS k ON k.trial = s.trial AND k.label = s.label
            """,
        )

    def _add_tree_scores(self) -> None:
        single, costs = self.dialect.single, self.fit.cost_table
        share = single(f"{single('w.part * e.amount')} / e.cases")
        self._add_scores(score=f"SUM({share})", weight=f"SUM(e.counted * {single('w.part * e.cases')})")
        if costs is None:
            self._add_ranking("scores", "s.score DESC, k.preferred DESC")
        else:
            self._add_table(
                "costs", ("predicted", "truth", "cost"), ((*at, float(cost)) for at, cost in np.ndenumerate(costs))
            )
            self._add(
                "risks",
                """
                SELECT s.id, s.trial, s.label, s.score, s.weight, SUM(o.score * m.cost) AS risk
                FROM @scores AS s JOIN @scores AS o ON o.id = s.id AND o.trial = s.trial
                  JOIN @costs AS m ON m.predicted = s.label AND m.truth = o.label
                GROUP BY s.id, s.trial, s.label, s.score, s.weight
                """,
            )
            self._add_ranking(
                "risks", "CASE WHEN s.score <> 0 AND s.risk < 1e10 THEN s.risk ELSE 3e10 - 1e10 * k.preferred END"
            )
        self._add_verdicts(amount="support * score", confidence=smoothing_text("support", "score", "prior"))

    def _add_rule_scores(self) -> None:
        # Packing a rule's rank above its vote lets MIN find the vote of the most specific.
        specific = "MIN(CASE WHEN e.counted = 1 THEN CAST(e.cases * 1e7 + e.amount AS BIGINT) END) % 10000000"
        self._add_scores(score="SUM(e.amount)", weight="SUM(e.counted)", own=f"{double(specific)} / 1000")
        self._add_ranking("scores", "s.score DESC, k.preferred DESC")
        share = "score / (1000 * support)"
        amount = f"CASE WHEN score = 0 THEN 0 WHEN (own > {share}) = (place = 1) THEN own ELSE {share} END"
        self._add_verdicts(amount=amount, confidence=f"CASE WHEN support = 0 THEN 0.5e0 ELSE {amount} END")

    def _add_verdicts(self, amount: str, confidence: str) -> None:
        """For each case and class, an amount that its probability is in proportion to, and whether it wins."""
        if self.fit.trials.kept == 1:
            self._add("verdicts", f"SELECT id, label, {amount} AS amount, place FROM @ranked", kept=False)
            return
        self._add(
            "verdicts",
            f"""
            SELECT id, label, amount, ROW_NUMBER() OVER (
              PARTITION BY id ORDER BY amount DESC, label = {self.fit.classifiers[0].default} DESC, label) AS place
            FROM (SELECT id, label, SUM({confidence}) AS amount
              FROM @ranked WHERE place = 1 GROUP BY id, label) AS votes
            """,
        )

    def _add_results(self) -> None:
        alone = self.fit.trials.kept == 1
        priors = [prior * alone for _, _, prior, _ in self.graph.priors[: len(self.classes)]]
        total = f"NULLIF(SUM(amount) + {real(sum(priors))}, 0)"
        shares = "".join(
            f",\n  COALESCE((SUM(CASE WHEN label = {c} THEN amount ELSE 0 END) + {real(prior)})"
            f" / {total}, {real(1 / len(priors))}) AS p{c}"
            for c, prior in enumerate(priors)
        )
        self._add(
            "results",
            f"SELECT id, MAX(CASE WHEN place = 1 THEN label END) AS label{shares}\nFROM @verdicts GROUP BY id",
        )

    def _class_literals(self) -> list[str]:
        classes = self.fit.schema.classes
        kinds = set(map(type, classes))
        if kinds in ({int}, {bool}):
            return list(map(text_of, classes))
        return [real(label) if kinds <= {int, float} else self.dialect.string(text_of(label)) for label in classes]

    def _select(self) -> str:
        dialect, classes = self.dialect, self.fit.schema.classes
        labels = " ".join(f"WHEN {c} THEN {literal}" for c, literal in enumerate(self._class_literals()))
        columns = [
            dialect.own_columns.format(", ".join(["pyc50_row", *self.values])),
            f"CASE r.label {labels} END AS prediction",
            *(f"r.p{c} AS {dialect.quote(f'prob_{text_of(classes[c])}')}" for c in self.classes),
        ]
        source = "pyc50_source AS t JOIN pyc50_results AS r ON r.id = t.pyc50_row\nORDER BY t.pyc50_row"
        if not dialect.whole_row:
            same = f"({', '.join(f's.{name}' for name in self.values)}) IS ({', '.join(self.values.values())})"
            source = (
                f"{self.table} AS pyc50_t\n  LEFT JOIN pyc50_source AS s ON {same if self.values else 'TRUE'}"
                "\n  LEFT JOIN pyc50_results AS r ON r.id = s.pyc50_row"
            )
        return "SELECT " + ",\n  ".join(columns) + f"\nFROM {source}"
