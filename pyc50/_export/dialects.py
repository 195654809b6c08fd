"""What differs between the databases."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Dialect:
    name: str
    number: str  # These are templates for a column: as a double, with NaN as NULL,
    days: str  # and as days since 1970.
    whole_row: str | None  # How to carry a row of the table `pyc50_t` along with other columns,
    own_columns: str  # and a template to select its columns again without those.
    most_columns: int
    longest_name: float = math.inf

    def quote(self, name: str) -> str:
        if len(name.encode()) > self.longest_name or "\0" in name:
            raise ValueError(f"{self.name} cannot have a column or table named {name!r:.100}")
        return '"' + name.replace('"', '""') + '"'

    def string(self, text: str) -> str:
        if "\0" in text:
            raise ValueError(f"{self.name} cannot hold the text {text!r:.100}")
        quoted = "'" + text.replace("'", "''") + "'"
        # With E, a backslash means the same whatever the server's settings.
        return "E" + quoted.replace("\\", "\\\\") if self.name == "PostgreSQL" and "\\" in text else quoted

    def single(self, x: str) -> str:
        """A double rounded to single precision."""
        return split_single(x) if self.name == "SQLite" else double(f"CAST({x} AS REAL)")


def double(x: str) -> str:
    return f"CAST({x} AS DOUBLE PRECISION)"


def split_single(x: str) -> str:
    """Veltkamp's splitting, which rounds a double to 24 bits by arithmetic alone."""
    return f"(({x}) * 536870913 - (({x}) * 536870913 - ({x})))"


def real(x: float) -> str:
    """With an exponent, so that DuckDB takes it as a double and not a decimal."""
    if not math.isfinite(x):
        return "NULL" if math.isnan(x) else real(math.copysign(1e300, x))
    text = repr(float(x))
    return text if "e" in text else f"{text.removesuffix('.0')}e0"


_NAN = double("'NaN'")
DIALECTS = {
    "duckdb": Dialect(
        "DuckDB", f"NULLIF(TRY_{double('{0}')}, {_NAN})", "EPOCH({}) / 86400", "pyc50_t.*", "t.* EXCLUDE ({})", 100_000
    ),
    "sqlite": Dialect(
        "SQLite",
        f"CASE WHEN CAST({{0}} AS NUMERIC) = {{0}} THEN {double('{0}')} END",  # A bare cast reads '4,5' as 4.
        "(JULIANDAY({}) - 2440587.5)",
        None,
        "pyc50_t.*",
        2000,
    ),
    "postgresql": Dialect(
        "PostgreSQL",
        f"NULLIF({double('{0}')}, {_NAN})",
        double("EXTRACT(EPOCH FROM {})") + " / 86400",
        "pyc50_t",
        "(t.pyc50_t).*",
        1600,
        63,
    ),
}
