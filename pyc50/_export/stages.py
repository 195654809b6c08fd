"""A query as a series of stages, each of which computes named columns from those before it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from pyc50._checks import listing
from pyc50._export.dialects import Dialect

_WORD = re.compile(r"\b[a-z_][a-z0-9_]*")
_TEXT_OR_WORD = re.compile(rf"'[^']*'|{_WORD.pattern}")
_ROW = "pyc50_row"


@dataclass
class _Stage:
    title: str
    columns: dict[str, str] = field(default_factory=dict)
    uses: set[str] = field(default_factory=set)


class Stages:
    """A column goes in the first stage that has all it needs. It is carried on only as far as its last use."""

    def __init__(self, dialect: Dialect) -> None:
        self.dialect, self._stages, self._floor = dialect, [_Stage("inputs")], 1
        self._places: dict[str, int] = {}
        self._names: dict[str, str] = {}  # By their SQL, so that nothing is computed twice.

    def read(self, name: str, sql: str) -> str:
        """Name a value of the table's row."""
        return self._names.get(sql) or self._put(0, name, sql)

    def define(self, title: str, name: str, sql: str) -> str:
        """Name an expression of earlier names. If it begins a stage, that gets the title."""
        if sql in self._places or sql in self._names:
            return self._names.get(sql, sql)
        uses = self._used_by([sql])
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
        self._places[name], self._names[sql], self._stages[place].columns[name] = place, name, sql
        return name

    def _used_by(self, expressions: Iterable[str]) -> set[str]:
        """A level that looks like a name only makes that column go further than it need."""
        return {word for sql in expressions for word in _WORD.findall(sql)} & self._places.keys()

    def query(self, table: Sequence[str], outputs: Mapping[str, str], keep: Sequence[str] | None) -> str:
        """The table's own columns, or those to `keep`, and then the outputs.

        SQLite cannot carry a row as one value. There the distinct inputs go through the stages, and are joined back.
        """
        dialect, inputs = self.dialect, self._stages[0].columns
        source = f"{'.'.join(map(dialect.quote, table))} AS {dialect.alias}"
        if twice := [name for name in keep or () if name.lower() in map(str.lower, outputs)]:
            raise ValueError(f"keep names {listing(twice)}, which the query gives already")
        kept_as = {f"{_ROW}_{number}": name for number, name in enumerate(keep or (), 1)}
        riders = (
            {_ROW: dialect.whole_row or ""}
            if keep is None
            else {k: dialect.column(name) for k, name in kept_as.items()}
        )
        needed = self._used_by(outputs.values()) | set(riders if dialect.whole_row else inputs)
        carried: list[set[str]] = []
        for stage in reversed(self._stages[1:]):
            carried.insert(0, needed - stage.columns.keys())
            needed = carried[0] | stage.uses

        first = (riders | inputs if dialect.whole_row else inputs) or {_ROW: "0"}
        guard = self._guard(source, outputs) if keep is None else ""
        title, present = "c50_inputs", list(first)
        parts = {title: self._select("" if dialect.whole_row else " DISTINCT", first, len(first), source + guard)}
        for stage, kept in zip(self._stages[1:], carried, strict=True):
            is_small = len(present) + len(stage.columns) <= 50
            present = [name for name in present if is_small or name in kept]
            passed = " *," if is_small else "".join(f" {name}," for name in present)
            present += stage.columns
            body = self._select(passed, stage.columns, len(present), title)
            title = _unique(f"c50_{stage.title}", parts)
            parts[title] = body

        parts[title] += dialect.last_fence
        own, rows = [f"{k} AS {dialect.quote(name)}" for k, name in kept_as.items()], title
        own = [dialect.row_columns] if keep is None else own
        if not dialect.whole_row:
            same = f"({', '.join(f'r.{name}' for name in inputs)}) IS ({', '.join(inputs.values())})"
            own = [f"{dialect.alias}.*"] if keep is None else list(riders.values())
            rows = f"{source} LEFT JOIN {title} AS r ON {same if inputs else 'TRUE'}"
            outputs = {name: _TEXT_OR_WORD.sub(self._qualified, sql) for name, sql in outputs.items()}
        added = (f"{sql} AS {dialect.quote(name)}" for name, sql in outputs.items())
        stages = ", ".join(f"{title} AS (\n{body}\n)" for title, body in parts.items())
        return f"WITH {stages}\nSELECT " + ",\n  ".join([*own, *added]) + f"\nFROM {rows}"

    def _guard(self, source: str, outputs: Iterable[str]) -> str:
        """A condition that holds, but is ambiguous if the table has a column that would hide one of the outputs."""
        names = list(map(self.dialect.quote, outputs))
        names = list({name.lower(): name for name in reversed(names)}.values())[::-1]
        ours = f"(SELECT {', '.join(f'0 AS {name}' for name in names)}) AS to_score_again_pass_keep"
        return f"\nWHERE NOT EXISTS (SELECT {', '.join(names)} FROM {source}, {ours} WHERE FALSE)"

    def _qualified(self, match: re.Match[str]) -> str:
        return f"r.{match[0]}" if match[0] in self._places else match[0]

    def _select(self, start: str, columns: Mapping[str, str], width: int, source: str) -> str:
        if width > self.dialect.most_columns:
            raise ValueError(
                f"{self.dialect.name} allows {self.dialect.most_columns:,} columns, and this model needs {width:,}: "
                "it has too many predictors or classes"
            )
        listed = ",".join(f"\n  {sql} AS {name}" for name, sql in columns.items())
        return f"SELECT{start}{listed}\nFROM {source}{self.dialect.fence}"


def _unique(name: str, taken: Mapping[str, object]) -> str:
    number, free = 1, name
    while free in taken:
        number += 1
        free = f"{name}_{number}"
    return free
