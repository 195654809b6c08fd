"""A query as a series of stages, each of which computes named columns from those before it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from pyc50._export.sql.dialects import Dialect
from pyc50._support.checks import listing

_ROW = "pyc50_row"
_MOST_UNLISTED = 50  # A stage with more columns lists those that it carries on.


@dataclass
class _Stage:
    title: str
    columns: dict[str, str] = field(default_factory=dict)
    uses: set[str] = field(default_factory=set)


class Stages:
    """A column goes in the first stage that has all it needs. It is carried on only as far as its last use."""

    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self._stages = [_Stage("inputs")]
        self._floor = 1
        self._places: dict[str, int] = {}
        self._names: dict[str, str] = {}  # By their SQL, so that nothing is computed twice.

    def read(self, name: str, sql: str) -> str:
        """Name a value of the table's row."""
        return self._names.get(sql) or self._put(0, name, sql)

    def define(self, title: str, name: str, sql: str, needs: Iterable[str | None]) -> str:
        """Name an expression of the columns that it `needs`. If it begins a stage, that gets the title."""
        if sql in self._places or sql in self._names:
            return self._names.get(sql, sql)
        uses = self._columns_among(needs)
        place = max([self._floor, *(self._places[used] + 1 for used in uses)])
        if place == len(self._stages):
            self._stages.append(_Stage(title))
        self._stages[place].uses |= uses
        return self._put(place, name, sql)

    def close(self) -> None:
        """Later columns go in new stages."""
        self._floor = len(self._stages)

    def _put(self, place: int, name: str, sql: str) -> str:
        name = _unique(re.sub(r"[^a-z0-9]+", "_", name.lower())[:40].strip("_"), self._places)
        self._places[name] = place
        self._names[sql] = name
        self._stages[place].columns[name] = sql
        return name

    def _columns_among(self, values: Iterable[str | None]) -> set[str]:
        """A value may be a constant, which needs no carrying."""
        return self._places.keys() & values

    def query(
        self, table: Sequence[str], outputs: Mapping[str, str], needs: Sequence[str], keep: Sequence[str] | None
    ) -> str:
        """The table's own columns, or those to `keep`, and then the outputs, which use the columns in `needs`."""
        if twice := [name for name in keep or () if name.lower() in map(str.lower, outputs)]:
            raise ValueError(f"keep names {listing(twice)}, which the query gives already")
        source = f"{'.'.join(map(self.dialect.quote, table))} AS {self.dialect.alias}"
        guarded = source + self._guard(source, outputs) if keep is None else source
        if self.dialect.whole_row:
            return self._carrying_rows(guarded, outputs, needs, keep)
        return self._joined_back(source, guarded, outputs, needs, keep)

    def _carrying_rows(
        self, source: str, outputs: Mapping[str, str], needs: Sequence[str], keep: Sequence[str] | None
    ) -> str:
        """The table's own columns ride through the stages."""
        dialect = self.dialect
        if keep is None:
            riders = {_ROW: dialect.whole_row or ""}
            own = [dialect.row_columns]
        else:
            riders = {f"{_ROW}_{number}": dialect.column(name) for number, name in enumerate(keep, 1)}
            own = [f"{rider} AS {dialect.quote(name)}" for rider, name in zip(riders, keep, strict=True)]
        first = riders | self._stages[0].columns
        stages, last = self._with_clause("", first, source, self._columns_among(needs) | riders.keys())
        return self._result(stages, own, outputs, last)

    def _joined_back(
        self, source: str, guarded: str, outputs: Mapping[str, str], needs: Sequence[str], keep: Sequence[str] | None
    ) -> str:
        """SQLite cannot carry a row as one value, so the distinct inputs go through the stages alone."""
        dialect = self.dialect
        inputs = self._stages[0].columns
        results = {name: self.define("results", "result", sql, needs) for name, sql in outputs.items()}
        stages, last = self._with_clause(" DISTINCT", inputs, guarded, {*inputs, *results.values()})
        own = [f"{dialect.alias}.*"] if keep is None else list(map(dialect.column, keep))
        same = "TRUE"
        if inputs:
            same = f"({', '.join(f'r.{name}' for name in inputs)}) IS ({', '.join(inputs.values())})"
        qualified = {name: f"r.{column}" for name, column in results.items()}
        return self._result(stages, own, qualified, f"{source} LEFT JOIN {last} AS r ON {same}")

    def _with_clause(self, start: str, first: dict[str, str], source: str, needed: set[str]) -> tuple[str, str]:
        """All the stages, and the name of the last, which has the `needed` columns."""
        carried: list[set[str]] = []
        for stage in reversed(self._stages[1:]):
            carried.insert(0, needed - stage.columns.keys())
            needed = carried[0] | stage.uses

        first = first or {_ROW: "0"}
        title = "c50_inputs"
        present = list(first)
        parts = {title: self._select(start, first, len(first), source)}
        for stage, kept in zip(self._stages[1:], carried, strict=True):
            passed = " *,"
            if len(present) + len(stage.columns) > _MOST_UNLISTED:
                present = [name for name in present if name in kept]
                passed = "".join(f" {name}," for name in present)
            present += stage.columns
            body = self._select(passed, stage.columns, len(present), title)
            title = _unique(f"c50_{stage.title}", parts)
            parts[title] = body
        parts[title] += self.dialect.last_fence
        return ", ".join(f"{name} AS (\n{body}\n)" for name, body in parts.items()), title

    def _result(self, stages: str, own: list[str], outputs: Mapping[str, str], source: str) -> str:
        added = [f"{sql} AS {self.dialect.quote(name)}" for name, sql in outputs.items()]
        return f"WITH {stages}\nSELECT " + ",\n  ".join(own + added) + f"\nFROM {source}"

    def _guard(self, source: str, outputs: Iterable[str]) -> str:
        """A condition that holds, but is ambiguous if the table has a column that would hide one of the outputs."""
        names = list(map(self.dialect.quote, outputs))
        names = list({name.lower(): name for name in reversed(names)}.values())[::-1]
        ours = f"(SELECT {', '.join(f'0 AS {name}' for name in names)}) AS to_score_again_pass_keep"
        return f"\nWHERE NOT EXISTS (SELECT {', '.join(names)} FROM {source}, {ours} WHERE FALSE)"

    def _select(self, start: str, columns: Mapping[str, str], width: int, source: str) -> str:
        if width > self.dialect.most_columns:
            raise ValueError(
                f"{self.dialect.name} allows {self.dialect.most_columns:,} columns, and this model needs {width:,}: "
                "it has too many predictors or classes"
            )
        listed = ",".join(f"\n  {sql} AS {name}" for name, sql in columns.items())
        return f"SELECT{start}{listed}\nFROM {source}{self.dialect.fence}"


class Chain:
    """Columns that are worked out in turn. Each may use those before it, and those that the chain says it `needs`."""

    def __init__(self, stages: Stages, title: str, needs: Iterable[str | None] = ()) -> None:
        self.stages = stages
        self._title = title
        self._usable = [column for column in needs if column]
        self._added: list[str] = []

    @property
    def columns(self) -> list[str]:
        return self._usable + self._added

    def needs(self, *columns: str | None) -> None:
        self._usable += filter(None, columns)

    def add(self, name: str, sql: str) -> str:
        """Name an expression. Those that are added together cannot use each other."""
        self._added.append(self.stages.define(self._title, name, sql, self._usable))
        return self._added[-1]

    def then(self, title: str | None = None) -> None:
        """From now on, the columns that were added can be used."""
        self._usable = self.columns
        self._added = []
        self._title = title or self._title

    def step(self, name: str, sql: str) -> str:
        """Name an expression that the next can use."""
        column = self.add(name, sql)
        self.then()
        return column


def _unique(name: str, taken: Mapping[str, object]) -> str:
    number = 1
    free = name
    while free in taken:
        number += 1
        free = f"{name}_{number}"
    return free
