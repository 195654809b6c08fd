"""A plan as one SQL query. Read `query` first.

The query is a series of `stages`, each of which adds named columns to every row. `inputs` reads the table, with
`levels`, `amounts` and `moments` for its text. `values` computes the predictors, `trees` and `rules` give each
classifier's `scores`, and `query` counts the votes.
"""

from collections.abc import Iterable

from pyc50._export.plan import Plan
from pyc50._export.sql.dialects import DIALECTS
from pyc50._export.sql.query import query_text
from pyc50._support.checks import one_of


def model_sql(
    plan: Plan, table: str | tuple[str, ...], dialect: str, unseen: str, keep: str | Iterable[str] | None
) -> str:
    parts = (table,) if isinstance(table, str) else table
    if not (isinstance(parts, tuple) and parts and all(isinstance(part, str) and part for part in parts)):
        raise TypeError(f"table must be a name, or a tuple such as ('schema', 'table'), not {table!r}")
    if dialect == "postgres":
        dialect = "postgresql"
    if isinstance(keep, str):
        keep = [keep]
    kept = None if keep is None else list(dict.fromkeys(keep))
    if not all(isinstance(name, str) and name for name in kept or ()):
        raise TypeError(f"keep must list names of the table's columns, not {keep!r}")
    unseen = one_of("unseen", unseen, ("null", "missing"))
    return query_text(plan, DIALECTS[one_of("dialect", dialect, DIALECTS)], parts, unseen, kept)
