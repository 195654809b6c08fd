"""Export: a `Fit` in, and one SQL query out. Read `query` first.

Nested CASE expressions cannot divide a row with a missing value between branches without repeating each subtree,
and soon pass a database's nesting limit. So the model goes into the query as two tables, of branches and of ends,
and a recursive query walks each row through them as `predict` does. docs/sql.md has an outline.
"""

from pyc50._checks import one_of
from pyc50._export.dialects import DIALECTS
from pyc50._export.query import Query
from pyc50._model.fit import Fit


def model_sql(fit: Fit, table: str | tuple[str, ...], dialect: str) -> str:
    parts = (table,) if isinstance(table, str) else table
    if not (isinstance(parts, tuple) and parts and all(isinstance(part, str) and part for part in parts)):
        raise TypeError(f"table must be a name, or a tuple such as ('schema', 'table'), not {table!r}")
    known = "postgresql" if dialect == "postgres" else dialect
    return Query(fit, DIALECTS[one_of("dialect", known, DIALECTS)], parts).text()
