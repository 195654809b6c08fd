"""Export: a `Fit` in, and one SQL query out. Read `query` first.

The query is a series of `stages`, each of which adds named columns to every row. `values` and `levels` read the
predictors, `trees` and `rules` give each classifier's verdict, and `query` counts the votes. See docs/sql.md.
"""

from pyc50._checks import one_of
from pyc50._export.dialects import DIALECTS
from pyc50._export.query import query_text
from pyc50._model.fit import Fit


def model_sql(fit: Fit, table: str | tuple[str, ...], dialect: str) -> str:
    parts = (table,) if isinstance(table, str) else table
    if not (isinstance(parts, tuple) and parts and all(isinstance(part, str) and part for part in parts)):
        raise TypeError(f"table must be a name, or a tuple such as ('schema', 'table'), not {table!r}")
    known = "postgresql" if dialect == "postgres" else dialect
    return query_text(fit, DIALECTS[one_of("dialect", known, DIALECTS)], parts)
