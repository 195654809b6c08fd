"""Export: a `Fit` in, and one SQL query out. Read `query` first.

The query is a series of `stages`, each of which adds named columns to every row. `inputs` reads the table, with
`levels`, `amounts` and `moments` for its text. `values` computes the predictors, `trees` and `rules` give each
classifier's verdict, and `query` counts the votes.
"""

from collections.abc import Iterable

from pyc50._checks import one_of
from pyc50._export.dialects import DIALECTS
from pyc50._export.query import query_text
from pyc50._model.fit import Fit


def model_sql(
    fit: Fit, table: str | tuple[str, ...], dialect: str, unseen: str, keep: str | Iterable[str] | None
) -> str:
    parts = (table,) if isinstance(table, str) else table
    if not (isinstance(parts, tuple) and parts and all(isinstance(part, str) and part for part in parts)):
        raise TypeError(f"table must be a name, or a tuple such as ('schema', 'table'), not {table!r}")
    known = "postgresql" if dialect == "postgres" else dialect
    kept = None if keep is None else [keep] if isinstance(keep, str) else list(dict.fromkeys(keep))
    if not all(isinstance(name, str) and name for name in kept or ()):
        raise TypeError(f"keep must list names of the table's columns, not {keep!r}")
    unseen = one_of("unseen", unseen, ("null", "missing"))
    return query_text(fit, DIALECTS[one_of("dialect", known, DIALECTS)], parts, unseen, kept)
